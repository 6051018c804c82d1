"""HTML, XML and SGML.

Each has a parser that turns a file into `events`: tags and pieces of text. `visible` drops what is
not text. From the rest, `text` reads raw text to tag, and `words` reads a corpus that has an
element for each word.
"""

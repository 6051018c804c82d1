"""HTML, XML and SGML.

Each has a parser that turns a file into `events`: tags and pieces of text. From the visible ones,
`text` reads raw text to tag, and `words` reads a corpus that has an element for each word.
"""

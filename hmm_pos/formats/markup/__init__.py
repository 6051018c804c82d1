"""HTML, XML and SGML.

`parsers` turns a file into tags and pieces of text. From those, `text` reads raw text to tag, and
`words` reads a corpus that has an element for each word.
"""

"""Tagging many texts at once, into columns.

`texts` cuts the input into pieces of work, an `annotator.Annotator` tags each piece, and a
`table.Annotation` joins the results. Start at `Annotator.table`.
"""

"""Tables with a word or a document in each row.

`detect.decide` makes a `Layout` from a table's first lines: `dialects` divides them into cells,
and `columns` and `named_layouts` say which column is which. `reader` and `documents` then read it.
"""

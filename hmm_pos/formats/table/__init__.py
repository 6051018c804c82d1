"""Tables with a word or a document in each row.

`detect.decide` makes a `Layout` from a table's first lines: `dialects` divides them into cells,
and `columns` says which column is which. `reader` then reads it.
"""

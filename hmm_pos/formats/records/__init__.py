"""Files of records: a sentence's tokens, or a document's text, in each.

`reader.Records` decides which fields to read. Its subclasses supply the records: `jsonl` from JSON,
`parquet` from Parquet, and `list_cells` from a table that has lists in its cells.
"""

"""Tagging many texts at once, into columns.

An `annotator.Annotator` cuts the input into pieces of work and tags each, and a `table.Annotation`
joins the results. Start at `Annotator.table`.
"""

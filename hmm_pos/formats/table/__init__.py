"""Tables with a word or a document in each row. `layout` decides how one is read."""

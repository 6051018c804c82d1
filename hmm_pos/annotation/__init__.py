"""Many texts to columns: `Annotator` reads them, and an `Annotation` is the result."""

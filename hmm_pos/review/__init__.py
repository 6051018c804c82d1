"""Help for a human annotator: `sentences` picks text to correct, and `errors` finds wrong tags."""

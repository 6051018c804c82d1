"""The `hmm_tagger` component. spaCy finds it through the entry points in pyproject.toml."""

"""The `hmm-pos` command."""

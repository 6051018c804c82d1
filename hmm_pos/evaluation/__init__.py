"""Scoring a tagger against a gold corpus: on its words, or from its raw text."""

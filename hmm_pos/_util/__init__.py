"""Helpers that know nothing of tagging: argument checks, array idioms, atomic writes."""

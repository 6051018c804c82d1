"""From counts and options to the decoder's tables, deterministically."""

"""Stage 1: raw text to words and sentences.

UTF-8 comes in, and sentences of words with their offsets go out. The text is cut at whitespace
into runs (`run_reader`), and each distinct run is cut into words once (`run_cache`, by
`word_rules` and `word_boundaries`). Start reading at `scanner.pyx`, which also ends the sentences.
`train` estimates the `tables` that all of this reads.
"""

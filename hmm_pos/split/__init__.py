"""Stage 1: raw text to words and sentences.

UTF-8 comes in, and sentences of words with their offsets go out. Start reading at `scanner.pyx`.

- A *run* is the text between two spaces, such as "don't,". `run_reader` finds the runs.
- A run has one or more *tokens*. A token is one word, or several, as French "au" is "à le".
  `run_cache` cuts each distinct run once, by `forms`, `word_rules` and `word_boundaries`.
- A *gap* is a place where a token or a sentence may end. `sentence_ends` judges the gaps between
  runs, by rules and by a classifier over `sentence_features`.

All of that is the *first pass*, which runs no HMM. The scanner hands the gaps that remain in doubt
to a callback, which `hmm_pos.pipeline.rescoring` answers. `train` estimates the `tables`.
"""

"""Functions with the names, arguments and conventions of NLTK's, which do not need NLTK.

`tokenizing` has `sent_tokenize` and `word_tokenize`, and `tagging` has `pos_tag`.
"""

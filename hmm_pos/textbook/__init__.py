"""The HMM as textbooks have it: models from given tables, and Baum-Welch.

Probability tables or untagged sentences come in, and a `Tagger` goes out. Both are first turned
into counts, which ordinary training reads. Start at `models`.
"""

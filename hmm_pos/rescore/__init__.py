"""Rescoring: a log-linear model that looks again where the first pass is in doubt.

The *first pass* is the splitter of `hmm_pos.split` or the HMM of `hmm_pos.tag`, which learn from
counts alone. A rescorer learns from real passages, and sees the HMM's tags for the whole sentence.
Its users are `split_rescoring` and `tag_rescoring` in `hmm_pos.pipeline`.

This package knows only numbers. A doubtful place comes in as a row of *atoms*: single facts, such
as a hash of the word before it. Each *template* combines some atoms into one feature. The sum of
the features' weights goes out, to be added to the first pass's score.

Start reading at `rescorer`. `scorer.pyx` adds up the weights; `train` and `learner.pyx` fit them.
"""

"""Rescoring: a log-linear model that looks again where the first pass is in doubt.

The first pass learns from counts alone. A rescorer learns from real passages, and sees the first
pass's tags. This package knows only numbers: a caller describes a doubtful place by its *atoms*,
such as the word before it, and *templates* combine the atoms into features. Start reading at
`rescorer`; `scorer.pyx` adds up the weights, and `learner.pyx` fits them.
"""

"""The HMM's states: which there are, and how often each occurs.

`Counts` come in, and `Frequencies` go out to the estimators. Start at `frequencies`. A state has up
to three layers (tag, UPOS and features); one with only a tag is called bare.
"""

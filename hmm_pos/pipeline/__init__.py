"""The stages together.

In training, counts come in and a `Model` goes out: start at `learning`. It has `build` run every
stage's estimator, and then adds what needs `held_out` passages: the rescorers, by `split_training`
and `tag_training`, and untagged text, by `self_training`.

In tagging, text or words come in: start at `worker`, which splits and tags a batch with the tables
that `runtime` opened. `decoder`, `collector` and `posterior` then read its result as lists, as
arrays or as probabilities, and get its lemmas from `lemma_lookup`. `split_rescoring` lets the
splitter consult the HMM, which is why it lies here and not in `hmm_pos.split`. `tag_rescoring`
reconsiders the HMM's doubts.
"""

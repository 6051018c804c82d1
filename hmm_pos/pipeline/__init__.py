"""The stages together.

The subpackage `train` joins them for training.

In tagging, text or words come in: start at `worker`, which splits and tags a batch with the tables
that `runtime` opened. `decoder`, `collector` and `posterior` then read its result as lists, as
arrays or as probabilities, and get its lemmas from `lemma_lookup`. `split_rescoring` lets the
splitter consult the HMM, which is why it lies here and not in `hmm_pos.split`. `tag_rescoring`
reconsiders the HMM's doubts.
"""

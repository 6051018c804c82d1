"""The stages together.

The subpackage `train` joins them for training.

In tagging, text or words come in: start at `worker`, which splits and tags a batch with the tables
that `runtime` opened. `decoder`, `collector` and `posterior` then read its result as lists, as
arrays or as probabilities, and get its lemmas from `lemma_lookup`. `caches` bounds a worker's
memory. The subpackage `rescoring` reconsiders ambiguous tags and doubtful sentence ends.
"""

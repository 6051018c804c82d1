"""The stages together.

In training, `build` runs every stage's estimator on the counts. In tagging, `runtime` opens the
tables, and a `worker` takes a batch of text through splitting, tagging and lemmatising. `decoder`,
`collector` and `posterior` then read its result as lists, as columns or as probabilities.
"""

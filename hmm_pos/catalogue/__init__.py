"""Languages and treebanks by name. Nothing else in the package uses the network.

A name such as "de" or "ud:German-GSD" comes in, and a folder of the cache goes out. `languages`
says which treebank a language stands for, `treebanks` fetches it, and `cache` keeps it.
`hmm_pos.treebank_models` trains the model.
"""

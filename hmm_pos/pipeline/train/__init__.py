"""The stages joined for training. Counts come in, and a model goes out.

Start at `learning`. `build` estimates the tables, and `held_out` makes the folds on which
`split_training` and `tag_training` fit the rescorers, and `self_training` tags untagged text.
"""

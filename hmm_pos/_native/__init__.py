"""Building blocks of the compiled code: memory, growing arrays, UTF-8, hashing and so on.

The compiled modules of every stage index their arrays unchecked. Each stage's `tables.check` has
therefore examined those arrays first, whether they came from training or from a file.
"""

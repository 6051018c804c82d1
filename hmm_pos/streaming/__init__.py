"""Tagging files of any size in constant memory. This is the engine of `hmm-pos tag`.

A reader from `formats` gives batches of input, `batches.BatchTagger` tags each one, and a writer
from `formats` turns the result into bytes. Start at `files.tag_files`, which connects the three.
`output` opens the destination, and sees to it that an existing file loses nothing.
"""

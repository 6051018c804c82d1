"""Every reader and writer. docs/reference/files.md describes the formats.

A file comes in; tagged sentences or batches of text to tag go out, and writers turn tagged batches
into bytes. Start at `core.base` for what they exchange, and at `detect` for who reads which file.
"""

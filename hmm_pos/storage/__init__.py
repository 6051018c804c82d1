"""The model file. A `Model` comes in and bytes go out, or the reverse.

Start at `model_file`, which says what a file holds. `container` lays that out as bytes.
"""

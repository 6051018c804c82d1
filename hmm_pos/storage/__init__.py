"""The model file: `model_file` says what it holds, and `container` how that is laid out."""

"""The bundled English model, and the lists of languages and of what tags mean."""

import os

BUNDLED = os.path.join(os.path.dirname(__file__), "english.hmm")


def rows_of(name: str) -> list[list[str]]:
    """The rows of one of the lists in this folder, without its header."""
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return [line.split("\t") for line in file.read().splitlines()[1:]]

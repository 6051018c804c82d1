"""The bundled English model, and the lists of languages and of what tags mean."""

import os

BUNDLED = os.path.join(os.path.dirname(__file__), "english.hmm")


def rows_of(name: str) -> list[list[str]]:
    """The rows of one of the lists in this folder, without its header and at full width."""
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        header, *rows = (line.split("\t") for line in file.read().splitlines())
    return [row + [""] * (len(header) - len(row)) for row in rows]

"""The bundled English model, and tables of facts about languages and tags."""

import os
from functools import cache

BUNDLED = os.path.join(os.path.dirname(__file__), "english.hmm")


def rows_of(name: str) -> list[list[str]]:
    """The rows of one of the tables in this folder, without its header and at full width."""
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        header, *rows = (line.split("\t") for line in file.read().splitlines())
    return [row + [""] * (len(header) - len(row)) for row in rows]


@cache
def rows_by_key(name: str) -> dict[str, list[list[str]]]:
    """A table's rows without their first column, under each of the keys that it lists."""
    found: dict[str, list[list[str]]] = {}
    for keys, *row in rows_of(name):
        for key in keys.split():
            found.setdefault(key, []).append(row)
    return found


def tag_map(name: str) -> dict[str, str]:
    """A map of `tag_maps.tsv`, such as "penn>upos". One that is not listed is empty."""
    rows = rows_by_key("tag_maps.tsv").get(name, [])
    return {tag: label for label, tags, _ in rows for tag in tags.split()}


def word_set(name: str) -> frozenset[str]:
    return frozenset(rows_by_key("word_sets.tsv")[name][0][0].split())

"""Bracketed trees, as in the Penn Treebank's .mrg files. Only their leaves are read."""

import re
from reprlib import repr as brief

from hmm_pos.formats.line_formats import WordReader, Words

_START = re.compile(r"\s*\(\s*(?:[A-Z][^\s()]*\s*)?(?:\([A-Z][^\s()]*\s*)+ [^\s()]+\s*\)")
_PART = re.compile(r"[()]|[^\s()]+")
_ASIDE = ("*x*", "#", "%%", "<")  # lines between trees
_NOT_WORDS = ("-NONE-", "CODE", "ID")  # traces, and the historical corpora's notes


def begins(head: list[str]) -> bool:
    """Whether a file's first lines begin a tree."""
    lines = [line for line in head if line.strip() and not line.startswith(_ASIDE)]
    return bool(_START.match(" ".join(lines[:40])))


class Trees(WordReader):
    def words(self) -> Words:
        source = self.source
        node: list[str] | None = None  # what follows the last "(", until a bracket comes
        depth = start = 0
        for number, line in source.lines():
            if not depth and line.startswith(_ASIDE):
                continue
            for part in _PART.findall(line):
                if part not in "()" and node is not None and len(node) < 2:
                    node.append(part)
                elif part == "(" and len(node or ()) < 2:
                    start, depth, node = start if depth else number, depth + 1, []
                elif part == ")" and depth:
                    if node and len(node) == 2 and node[0] not in _NOT_WORDS:
                        yield number, node[1], node[0], ""
                    depth, node = depth - 1, None
                    if not depth:
                        yield None
                else:
                    raise source.error(
                        number,
                        f"{brief(part)} is out of place; every word must be written as (TAG word), "
                        "and the brackets must balance",
                    )
        if depth:
            raise source.error(start, "this tree is never closed; add the missing bracket")

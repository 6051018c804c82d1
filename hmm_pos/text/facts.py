"""Reads `data/writing.tsv`, which lists facts about characters and words."""

from hmm_pos.data import rows_of

_ROWS = rows_of("writing.tsv")


def facts(table: str) -> dict[str, str]:
    """One of the file's tables, as the value of each key. A later row overrules an earlier one.

    Spaces part a row's keys. A key such as U+00AD is a character, and U+200B-200F a range of them.
    """
    values: dict[str, str] = {}
    for name, keys, value, _ in _ROWS:
        for key in keys.split() if name == table else ():
            if key.startswith("U+"):
                codes = [int(code, 16) for code in key[2:].split("-")]
                values |= dict.fromkeys(map(chr, range(codes[0], codes[-1] + 1)), value)
            else:
                values[key] = value
    return values

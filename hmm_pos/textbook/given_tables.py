"""Probability tables, checked and turned into the counts that stand for them."""

import math
from collections.abc import Iterable, Mapping
from reprlib import repr as brief
from typing import Any

import numpy as np

from hmm_pos._util.arrays import CountTable, pack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import BOUNDARY, MAX_STATES, State

GivenRow = Mapping[str, float]
GivenRows = Mapping[str, GivenRow]

OTHER = "(other)"  # the word, and the tag, that complete an excerpt
_OBSERVATIONS = 1000  # each row of probabilities becomes the counts of this many observations
_TOLERANCE = 1e-6
_MOST_NAMED = 20  # the most rows that an error message names


def given_counts(
    start: GivenRow,
    transitions: GivenRows,
    emissions: GivenRows,
    end: GivenRow | None,
    excerpt: bool,
) -> Counts:
    """Counts whose relative frequencies are the tables."""
    first, last = _row(start, "start"), _row({} if end is None else end, "end")
    following, emitted = _rows(transitions, "transitions"), _rows(emissions, "emissions")
    _check_tags(first, following, emitted, last)
    # The start and the end are transitions too, from and to a boundary with the tag "".
    steps = {"": first} | {t: following.get(t, {}) | {"": last.get(t, 0)} for t in emitted}
    if excerpt:
        _complete(emitted)
        if _complete(steps) and OTHER not in emitted:  # this tag emits itself, and is never left
            emitted[OTHER], steps[OTHER] = {OTHER: 1}, {OTHER if end is None else "": 1}
    _check_sums(steps, emitted, end is not None)

    tags = sorted(emitted)
    ids = {tag: i for i, tag in enumerate(["", *tags])}
    words = sorted({word for row in emitted.values() for word, p in row.items() if p})
    word_ids = {word: i for i, word in enumerate(words)}
    pairs = _table((0, 2 * ids[a], 2 * ids[b], p) for a in ids for b, p in steps[a].items())
    # The tables say nothing of a word's neighbours, so its own state takes their place.
    seen = ((word_ids[w], ids[t], ids[t], p) for t in tags for w, p in emitted[t].items() if p)
    sides = _table(seen)
    return Counts.assemble(words, [BOUNDARY, *map(State, tags)], [pairs, sides, sides], {})


def _table(entries: Iterable[tuple[int, int, int, float]]) -> CountTable:
    first, second, third, shares = map(np.array, zip(*(e for e in entries if e[3]), strict=True))
    return CountTable(pack(first, second, third), _OBSERVATIONS * shares)


def _items(table: Any, name: str, example: str) -> list[tuple[str, Any]]:
    if not isinstance(table, Mapping):
        fix = "; convert a DataFrame by .to_dict('index'), a Series by .to_dict()"
        raise TypeError(
            f"{name} must be a dictionary, as in {example}; got {brief(table)}"
            + fix * hasattr(table, "to_dict")
        )
    for key in table:
        if not isinstance(key, str):
            raise TypeError(
                f"{name} has the key {brief(key)}; tags and words must be strings, as in {example}"
            )
    return [(str(key), value) for key, value in table.items()]


def _row(row: Any, name: str) -> dict[str, float]:
    items = _items(row, name, "{'a': 0.8, 'b': 0.2}")
    for key, p in items:
        number = hasattr(p, "__float__") and np.ndim(p) == 0
        if not (number and 0 <= float(p) <= 1 + _TOLERANCE):
            raise ValueError(
                f"{name}[{brief(key)}] is {brief(p)}; give a probability from 0 to 1, "
                "not a count, a percentage or a log"
            )
    return {key: float(p) for key, p in items}


def _rows(rows: Any, name: str) -> dict[str, dict[str, float]]:
    items = _items(rows, name, "{'DT': {'a': 0.8, 'b': 0.2}}")
    return {tag: _row(row, f"{name}[{brief(tag)}]") for tag, row in items}


def _check_tags(first: GivenRow, following: GivenRows, emitted: GivenRows, last: GivenRow) -> None:
    if not 0 < len(emitted) < MAX_STATES:
        raise ValueError(
            f"emissions has {len(emitted):,} rows; give one for each tag, up to {MAX_STATES - 1:,}"
        )
    if not all(tag.strip() for tag in emitted):
        raise ValueError("emissions has a blank tag; give it a name")
    named = {"start": first, "transitions": following, "end": last}
    named |= {f"transitions[{brief(tag)}]": row for tag, row in following.items()}
    for name, tags in named.items():
        for tag in tags:
            if tag not in emitted:
                raise ValueError(
                    f"{name} has the tag {brief(tag)}, but emissions has rows only for "
                    f"{brief(sorted(emitted))}. Emissions go by tag and then by word, and the "
                    "probabilities of a sentence's boundaries go in start and end"
                )


def _complete(rows: dict[str, dict[str, float]]) -> bool:
    """Give what each row lacks to OTHER, and say whether any lacked something."""
    short = [row for row in rows.values() if 1 - math.fsum(row.values()) > _TOLERANCE]
    for row in short:
        row[OTHER] = row.get(OTHER, 0) + (1 - math.fsum(row.values()))
    return bool(short)


def _check_sums(steps: GivenRows, emitted: GivenRows, has_end: bool) -> None:
    sums = {"start": math.fsum(steps[""].values())}
    for tag in sorted(emitted):
        name = f"transitions[{brief(tag)}]" + f" with end[{brief(tag)}]" * has_end
        sums[name] = math.fsum(steps[tag].values())
    sums |= {f"emissions[{brief(tag)}]": math.fsum(row.values()) for tag, row in emitted.items()}
    wrong = {name: total for name, total in sums.items() if abs(total - 1) > _TOLERANCE}
    if not wrong:
        return
    named = [f"{name} sums to {total:.7g}" for name, total in wrong.items()]
    more = f", and {len(named) - _MOST_NAMED:,} more do not" if len(named) > _MOST_NAMED else ""
    fixes = ["A row holds the probabilities given one tag; check that no table is transposed."]
    if min(wrong.values()) < 1:
        fixes.append(
            "If a table shows only some of the words or tags, pass excerpt=True: what its rows "
            f"lack then goes to {OTHER!r}, and your numbers stay as they are."
        )
    if any(abs(total - 1) < 0.02 for total in wrong.values()):
        fixes.append("If the numbers were rounded, adjust one, or write fractions such as 1/3.")
    raise ValueError(
        f"each row must sum to 1, but {', '.join(named[:_MOST_NAMED])}{more}. {' '.join(fixes)}"
    )

"""Rare tags that look like typos for common ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from hmm_pos._util.arrays import unpack
from hmm_pos._util.progress import warn
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.tagsets import STANDARD_TAGS, UPOS_TAGS

_MOST_TYPOS = 2  # a tag seen more often than this is taken to be intended
_LEAST_RATIO = 3  # the intended tag must be this many times as common as the typo
_SHORTEST, _LONGEST = 3, 24  # the lengths of tag in which one wrong letter is suspicious
_CROWDED = 0.15  # if this share of the tags are one letter apart, such differences are intended
_LONG_TAIL = 40  # if this many tags are rare, as in positional tag sets, rarity is no evidence
_MOST_HINTS = 10
# A user cannot mend a released treebank, so its typos are not reported. A small file with such a
# name may be the user's own.
_RELEASED = re.compile(r"[a-z]+_[a-z0-9]+-ud-[\w-]+\.conllu[.\w]*, line \d+$")
_LEAST_RELEASED = 5000  # tokens


def warn_of_typos(counts: Counts, first_seen: Mapping[str, str]) -> None:
    """Log a warning for each probable typo among the tags whose place is known."""
    states = np.bincount(unpack(counts.before.keys)[1], counts.before.counts, len(counts.states))
    if counts.n_tokens >= _LEAST_RELEASED:
        first_seen = {tag: at for tag, at in first_seen.items() if not _RELEASED.search(at)}
    hints: dict[str, str] = {}
    for layer in 0, 1:  # the tags, and UPOS
        tags: Counter[str] = Counter()
        for state, count in zip(counts.states, states.tolist(), strict=True):
            tags[state[layer]] += round(count)
        del tags[""]
        for rare, common in _typos(tags):
            if rare in first_seen:
                times = "once" if tags[rare] == 1 else "twice"
                hints[rare] = (
                    f"{first_seen[rare]}: the tag {rare!r} occurs only {times}; "
                    f"is it a typo for {common!r} ({tags[common]:,} times)?"
                )
    for hint in list(hints.values())[:_MOST_HINTS]:
        warn(hint)


def _typos(tags: Counter[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a rare tag and the common one that was probably meant."""
    rare = [tag for tag in tags if tags[tag] <= _MOST_TYPOS]
    if not rare:
        return
    usual = [tag for tag in tags if tags[tag] > _MOST_TYPOS]
    by_key = defaultdict(set)
    for tag in usual:
        for key in _keys(tag):
            by_key[key].add(tag)

    def near(tag: str) -> set[str]:
        return {other for key in _keys(tag) for other in by_key.get(key, ())} - {tag}

    standard = next((known for known in STANDARD_TAGS if known.issuperset(usual)), frozenset())
    crowded = not standard and sum(bool(near(tag)) for tag in usual) > _CROWDED * len(usual)
    suspects = set(rare) - standard
    if len(suspects) >= _LONG_TAIL:
        suspects = {tag for tag in suspects if tag != tag.strip()}
    for tag in sorted(suspects):
        meant = [
            other
            for other in sorted(near(tag))
            if tags[other] >= _LEAST_RATIO * tags[tag] and _is_typo(tag, other, crowded)
        ]
        if meant:
            yield tag, max(meant, key=tags.__getitem__)


def _keys(tag: str) -> set[str]:
    """Keys that two tags share if they differ by one letter, by a swap of two, or in case."""
    tag = tag.strip().casefold()
    return {tag, *(tag[:i] + tag[i + 1 :] for i in range(len(tag) * (len(tag) <= _LONGEST)))}


def _is_typo(rare: str, common: str, crowded: bool) -> bool:
    if rare.strip().casefold() == common.casefold():
        return True
    if rare.upper() in UPOS_TAGS or any({rare, common} <= known for known in STANDARD_TAGS):
        return False
    crowded |= not common.isalpha()  # as PRON_REC and PRON_REF are
    if len(rare) != len(common):
        doubled = any(rare == common[: i + 1] + common[i:] for i in range(len(common)))
        return (doubled and common.isalpha()) or (not crowded and len(common) >= _SHORTEST)
    apart = [i for i in range(len(rare)) if rare[i] != common[i]]
    swapped = len(apart) == 2 and apart[1] == apart[0] + 1 and sorted(rare) == sorted(common)
    if crowded:
        return swapped and len(common) >= _SHORTEST and common.isalpha()
    return len(common) >= _SHORTEST and (swapped or len(apart) == 1)

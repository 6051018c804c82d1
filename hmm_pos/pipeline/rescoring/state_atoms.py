"""What the rescorer of tags knows of each state: its atoms, and its labels.

States are renumbered whenever a model is estimated, so atoms are hashes of names, and a rescorer
keeps a list of its labels' names. Model files depend on the meaning of both.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.corpus.states import State
from hmm_pos.corpus.tagsets import TagMap
from hmm_pos.rescore.scorer import BLOCK, N_LABELS

# The kinds of word of which the rescorer finds the nearest on each side. A *boundary* is a mark or
# a word that often opens a clause, and a *non-nominal* is one that no simple noun phrase has.
KINDS = "verb", "finite", "noun", "adposition", "nonadverb", "nonnominal", "boundary"
FIRST_NAMED_LABEL = 16  # the lower labels depend on the sentence; see `tag_atoms.pxd`
_AGREEING = "Case", "Gender", "Number", "Person"
_MOST_LABELS = 16  # of one state
_ROW = np.dtype([  # the struct `StateAtoms`
    *((name, "u4") for name in ("tag", "class", "state", "inflection")),
    ("label_blocks", "u8"),
    *((name, "u4") for name in ("kinds", "n_labels")),
    ("labels", "u2", _MOST_LABELS),
])  # fmt: skip


class SearchedState(NamedTuple):
    """A state of one search. In the first search, it may stand for a group of the model's."""

    state: State  # with only the features that the whole group has
    upos: str
    commonest: State  # of the group


def searched_states(states: Sequence[State], groups: Sequence[int] = ()) -> list[SearchedState]:
    """The states of a search that tells these `groups` apart, or without them all `states`."""
    members: dict[int, list[int]] = {}
    for number, group in enumerate(groups or range(len(states))):
        members.setdefault(group, []).append(number)
    classes, found = TagMap(states).upos, []
    for _, (first, *others) in sorted(members.items()):
        feats = states[first].feats.split("|")
        shared = set(feats).intersection(*(states[i].feats.split("|") for i in others))
        state = states[first]._replace(feats="|".join(part for part in feats if part in shared))
        found.append(SearchedState(state, classes[first], states[first]))
    return found


def label_names(searched: Sequence[SearchedState], earlier: Sequence[str] = ()) -> list[str]:
    """The `earlier` names, and then one for each other set of states that have a part in common."""
    owners: dict[str, list[int]] = {name: [] for name in earlier}
    for number, state in enumerate(searched[1:]):
        for name in _names(state):
            owners.setdefault(name, []).append(number)
    firsts = {tuple(numbers): name for name, numbers in reversed(owners.items())}
    new = [name for name in list(owners)[len(earlier) :] if firsts[tuple(owners[name])] == name]
    return [*earlier, *new][: N_LABELS - FIRST_NAMED_LABEL]


def state_atoms(searched: Sequence[SearchedState], names: Sequence[str]) -> Array:
    """A `StateAtoms` struct for each state, as a row of bytes."""
    numbers = dict(zip(names, range(FIRST_NAMED_LABEL, N_LABELS), strict=False))
    rows = []
    for item in searched:
        labels = [numbers[name] for name in _names(item) if name in numbers][:_MOST_LABELS]
        values = {part.partition("=")[0]: part for part in item.state.parts}
        inflection = [
            atom_of(values[name]) % 127 + 1 if name in values else 0 for name in _AGREEING
        ]
        rows.append((
            atom_of(item.state.tag.partition("|")[0]),
            atom_of(item.upos or item.state.tag),
            atom_of("\t".join(item.state)),
            int.from_bytes(inflection, "little"),
            sum({1 << label // BLOCK for label in labels}),
            sum(is_kind << i for i, is_kind in enumerate(_kinds(item))),
            len(labels),
            labels + [0] * (_MOST_LABELS - len(labels)),
        ))  # fmt: skip
    return np.array(rows, _ROW).view("u1").reshape(len(rows), -1)


def atom_of(name: str) -> int:
    return zlib.crc32(name.encode("utf-8", "surrogatepass"))


def _names(item: SearchedState) -> list[str]:
    names = ["\t".join(item.state), item.state.tag, item.upos, *item.state.parts]
    return [name for name in dict.fromkeys(names) if name]


def _kinds(item: SearchedState) -> tuple[bool, ...]:
    """In the order of `KINDS`."""
    upos, parts = item.upos, item.commonest.parts
    names = {part.partition("=")[0] for part in parts}
    return (
        upos in ("VERB", "AUX"),
        "VerbForm=Fin" in parts or ("Mood" in names and "VerbForm" not in names),
        upos in ("NOUN", "PROPN", "PRON"),
        upos == "ADP",
        upos != "ADV" and not (upos == "PART" and "Polarity=Neg" in parts),
        upos not in ("ADV", "ADJ", "DET", "NUM", "NOUN", "PROPN") and "Poss=Yes" not in parts,
        upos in ("PUNCT", "SCONJ", "CCONJ") or "PronType=Rel" in parts or "PronType=Int" in parts,
    )

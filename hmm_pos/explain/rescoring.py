"""What the rescorer changed in one sentence, and the features that weighed most."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from hmm_pos._util.escaping import shortened
from hmm_pos.corpus.states import State
from hmm_pos.explain.layout import LONGEST_TAG, LONGEST_WORD
from hmm_pos.pipeline.rescoring.state_atoms import KINDS, SearchedState
from hmm_pos.pipeline.rescoring.tag_atoms import ATOMS
from hmm_pos.pipeline.runtime import Runtime

_MOST_FEATURES = 3
_ATOM = re.compile(r"(\w+)\[([-+]?)(\w+)]")


class Change(NamedTuple):
    """A word that the HMM alone would have tagged `before`, and that rescoring tagged `after`.

    `features` has the weightiest reasons, each with the natural logs that it gave to `after`.
    """

    position: int
    word: str
    before: str
    after: str
    features: list[tuple[str, float]]

    def __str__(self) -> str:
        word = shortened(self.word, LONGEST_WORD)
        before, after = (shortened(name, 2 * LONGEST_TAG) for name in (self.before, self.after))
        reasons = (f"\n  {weight:+.2f}  {feature}" for feature, weight in self.features)
        return f"Rescoring changed {word} from {before} to {after}" + "".join(reasons)


def changes(
    runtime: Runtime, words: list[str], allowed: dict[int, tuple[int, ...]] | None, final: list[int]
) -> list[Change]:
    """`final` has the lattice's state that each word got in the end."""
    if runtime.tag_rescorer is None:
        return []
    first_states, doubts = runtime.tag_rescorer.weigh(runtime.workers, words, allowed)
    searched = runtime.searched
    n_states = Counter(each.state.tag for each in searched)
    facts = [_facts(w, searched[i], n_states) for w, i in zip(words, first_states, strict=True)]
    found = []
    for at, (nearest, atoms, weights) in doubts.items():
        before, after = first_states[at], final[at]
        if after == before:
            continue
        gains = weights.get(after, weights[before]) - weights[before]
        features = []
        for i in np.argsort(-gains, kind="stable")[:_MOST_FEATURES].tolist():
            if gains[i] > 0:
                template = runtime.tag_rescorer.template_texts[i].split()
                shown = (_shown(atom, facts, at, nearest, atoms) for atom in template)
                features.append((", ".join(shown), float(gains[i])))
        old, new = _contrasted(searched[before].state, searched[after].state)
        found.append(Change(at, words[at], old, new, features))
    return found


def _facts(word: str, searched: SearchedState, n_states: Counter[str]) -> dict[str, str]:
    """The readable atoms of a word in the first pass. `n_states` counts each tag's states."""
    state = searched.state
    return {f"suffix{size}": word[-size:] for size in range(1, 5)} | {
        "word": word,
        "prefix": word[:3],
        "tag": state.tag,
        "class": searched.upos or state.tag,
        "state": "/".join(filter(None, state)) if n_states[state.tag] > 1 else state.tag,
    }


def _contrasted(first: State, second: State) -> tuple[str, str]:
    """The two tags. If those are the same, each is followed by the layers that differ."""
    if first.tag != second.tag:
        return first.tag, second.tag
    old, new = (
        {"": state.upos} | {pair.partition("=")[0]: pair for pair in state.feats.split("|") if pair}
        for state in (first, second)
    )
    keys = [key for key in old if new.get(key, old[key]) != old[key]] or sorted(
        old.keys() ^ new.keys()
    )
    old_name, new_name = ("|".join(side[key] for key in keys if key in side) for side in (old, new))
    return f"{first.tag} {old_name}".strip(), f"{second.tag} {new_name}".strip()


def _shown(
    atom: str, facts: list[dict[str, str]], at: int, nearest: list[bytes], atoms: list[int]
) -> str:
    """An atom's name and, where that is more than a hash or a class of numbers, its value."""
    if atom in ("finite_before", "finite_after"):
        return f"{atom}={('no', 'in another clause', 'yes')[atoms[ATOMS.index(atom)]]}"
    if atom == "last_shape":
        return f"{atom}=like {shortened(facts[-1]['word'], LONGEST_WORD)}"
    name, place = ("word", 0) if atom == "first_word" else ("", at)
    if parts := _ATOM.fullmatch(atom):
        name, sign, where = parts.groups()
        if where in KINDS:
            distance = nearest[sign == "+"][KINDS.index(where)]
            place = at + int(f"{sign}{distance}") if distance else -1
        else:
            place = at + int(sign + where)
    if not 0 <= place < len(facts):
        return f"{atom}=none"
    values = facts[place] | {"distance": str(abs(place - at))}
    return f"{atom}={shortened(values[name], LONGEST_WORD)}" if name in values else atom

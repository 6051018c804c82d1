"""What the rescorer changed in one sentence, and the features that weighed most."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmm_pos._util.escaping import shortened
from hmm_pos.corpus.states import State
from hmm_pos.explain.layout import LONGEST_TAG, LONGEST_WORD
from hmm_pos.pipeline.rescoring.state_atoms import KINDS, SearchedState, searched_states
from hmm_pos.pipeline.rescoring.tag_atoms import ATOMS
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage.model_file import Model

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
    model: Model,
    runtime: Runtime,
    names: Sequence[str],
    words: list[str],
    allowed: Mapping[int, tuple[int, ...]] | None,
    states: Sequence[int],
) -> list[Change]:
    """`states` are those that the words got in the end, and `names` names the lattice's states."""
    if runtime.tag_rescorer is None:
        return []
    first_states, doubts = runtime.tag_rescorer.weigh(runtime.workers, words, allowed)
    searched = searched_states(model.states, model.groups)
    first_pass = [
        (word, searched[i], names[i]) for word, i in zip(words, first_states, strict=True)
    ]
    found = []
    for at, (nearest, atoms, weights) in doubts.items():
        before, after = first_states[at], model.groups[states[at]] if model.groups else states[at]
        if after == before:
            continue
        gains = weights.get(after, weights[before]) - weights[before]
        features = []
        for i in np.argsort(-gains, kind="stable")[:_MOST_FEATURES].tolist():
            if gains[i] > 0:
                template = runtime.tag_rescorer.template_texts[i].split()
                shown = (_shown(atom, first_pass, at, nearest, atoms) for atom in template)
                features.append((", ".join(shown), float(gains[i])))
        old, new = _contrasted(searched[before].state, searched[after].state)
        found.append(Change(at, words[at], old, new, features))
    return found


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
    atom: str,
    first_pass: list[tuple[str, SearchedState, str]],
    at: int,
    nearest: list[bytes],
    atoms: list[int],
) -> str:
    """An atom's name and, where that is more than a hash or a class of numbers, its value."""
    if atom in ("finite_before", "finite_after"):
        return f"{atom}={('no', 'in another clause', 'yes')[atoms[ATOMS.index(atom)]]}"
    if atom == "last_shape":
        return f"{atom}=like {shortened(first_pass[-1][0], LONGEST_WORD)}"
    name, place = ("word", 0) if atom == "first_word" else ("", at)
    if parts := _ATOM.fullmatch(atom):
        name, sign, where = parts.groups()
        if where in KINDS:
            distance = nearest[sign == "+"][KINDS.index(where)]
            place = at + int(f"{sign}{distance}") if distance else -1
        else:
            place = at + int(sign + where)
    if not 0 <= place < len(first_pass):
        return f"{atom}=none"
    word, searched, state_name = first_pass[place]
    values = {f"suffix{size}": word[-size:] for size in range(1, 5)} | {
        "word": word,
        "prefix": word[:3],
        "tag": searched.state.tag,
        "class": searched.upos or searched.state.tag,
        "state": state_name,
        "distance": str(abs(place - at)),
    }
    return f"{atom}={shortened(values[name], LONGEST_WORD)}" if name in values else atom

"""Training the rescorers of tags and of features on held-out passages.

The rescorer "tags" serves the main search. If that groups the states, the rescorer "features"
serves the second search, which chooses within a group.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from hmm_pos._util.arrays import Array, starts_of
from hmm_pos.corpus.states import State
from hmm_pos.options import Options
from hmm_pos.pipeline.rescoring.state_atoms import label_names, searched_states, state_atoms
from hmm_pos.pipeline.rescoring.tag_atoms import ATOMS
from hmm_pos.pipeline.rescoring.tag_rescoring import RECORDED_CHOICE, TagRecorder
from hmm_pos.pipeline.train.held_out import LEAST_SENTENCES, Fold
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.rescore.train import (
    Decisions,
    Fitting,
    blank_rescorer,
    joined,
    trained_learner,
    trained_rescorer,
    useful_templates,
)
from hmm_pos.storage.model_file import Model, unpack_rescorer
from hmm_pos.tag.tables import MANY_STATES

_SETTINGS: dict[str, Any] = {"trust": 0.6, "labels": []}  # see `TagRescorer`
# Each pair has a setting's value for few examples, and its value for very many.
_MARGIN, _STRENGTH, _RATE, _DROPOUT = (2.2, 2.4), (0.66, 0.95), (0.021, 0.02), (0.15, 0.1)
_N_TEMPLATES = {"tags": (28, 31), "features": (16, 16)}
_HALFWAY = 100_000  # examples
# In a bigram model of many states half the words are ambiguous, so its rescorer must be cheaper.
_LEAN_MARGIN, _LEAN_TEMPLATES = 1.5, 24
_TRAINING_MARGIN = 6.0  # also the least beam. It is wide, because clear cases teach much too.
_PASSES = 4
_UPDATE_DAMPING = 100  # so that a little new text does not undo what much old text taught
# A trial shows which templates help. It sees half the data, so its scores get the weight 0.5.
_TRIAL_PASSES, _TRIAL_STRENGTH = 2, 0.5
_MOST_TESTED = 100_000  # examples in the trial
_WEIGHTS_FOR_A_CHOICE, _WEIGHT_RANGE = 8, (1 << 16, 1 << 20)


def with_tag_rescorers(model: Model, options: Options, folds: list[Fold]) -> Model:
    """The model with weights learnt from the ambiguous words of these folds, added to its own.

    It gets a new rescorer only if that corrects more held-out words than it spoils.
    """
    if sum(len(fold.sentences) for fold in folds) < LEAST_SENTENCES:
        return model
    tasks = ["tags", "features"] if model.groups else ["tags"]
    trainers = [_RescorerTrainer(model, task) for task in tasks]
    wide = replace(options, beam=options.beam and max(options.beam, _TRAINING_MARGIN))
    for fold in folds:
        recorders = {trainer.task: trainer.recorder(fold.first_pass) for trainer in trainers}
        fold.tagged(wide, recorders)
        for trainer in trainers:
            trainer.add(recorders.pop(trainer.task), fold.first_pass, fold.gold_states)
    trained = {trainer.task: found for trainer in trainers if (found := trainer.trained())}
    return model._replace(rescorers={**model.rescorers, **trained})


class _RescorerTrainer:
    """Gathers examples from one search of the model, and trains its rescorer on them."""

    def __init__(self, model: Model, task: str) -> None:
        self.task, self._earlier = task, unpack_rescorer(model, task, "the model")
        searched = searched_states(model.states, self._groups_of(model))
        self._is_lean = model.options["order"] == 2 and len(searched) > MANY_STATES
        settings = self._earlier.settings if self._earlier else _SETTINGS
        labels = label_names(searched, settings["labels"])
        self._settings: dict[str, Any] = settings | {"labels": labels}
        self._by_state = state_atoms(searched, labels)
        self._numbers = dict(zip(model.states, self._groups_of(model), strict=True))
        # A bare tag that has layers elsewhere in the corpus stands for each state with that tag.
        self._firsts = {s.state.tag: i for i, s in reversed(list(enumerate(searched)))}
        self._tags = np.array([self._firsts[s.state.tag] for s in searched])
        self._parts: list[Decisions] = []  # by fold

    def _groups_of(self, model: Model) -> list[int]:
        return model.groups if self.task == "tags" and model.groups else [*range(len(model.states))]

    def _renumbering(self, first_pass: Model) -> Array:
        """For each state of this search in a first pass, its number in the model's."""
        firsts = np.unique(self._groups_of(first_pass), return_index=True)[1].tolist()
        states = (first_pass.states[i] for i in firsts)
        return np.array([self._numbers.get(state, self._firsts[state.tag]) for state in states])

    def recorder(self, first_pass: Model) -> TagRecorder:
        return TagRecorder(self._by_state[self._renumbering(first_pass)], _TRAINING_MARGIN)

    def add(self, recorder: TagRecorder, first_pass: Model, gold: list[State]) -> None:
        """Keep the recorded words whose choices include their `gold` state."""
        choices = np.frombuffer(recorder.choices, RECORDED_CHOICE)
        words, states = choices["word"], self._renumbering(first_pass)[choices["state"]]
        _, firsts, owners = np.unique(words, return_index=True, return_inverse=True)
        exact = np.array([self._numbers.get(state, -1) for state in gold])[words]
        is_right = states == exact
        if self.task == "tags":
            tags = np.array([self._firsts[state.tag] for state in gold])[words]
            is_right |= (exact < 0) & (self._tags[states] == tags)
        golds = np.full(len(firsts), -1)
        solved, places = np.unique(owners[is_right], return_index=True)
        golds[solved] = np.flatnonzero(is_right)[places] - firsts[solved]
        examples = Decisions(
            np.frombuffer(recorder.atoms, "u4").reshape(-1, len(ATOMS)),
            np.append(firsts, len(choices)),
            np.float32(self._settings["trust"]) * choices["prior"],
            starts_of(choices["n_labels"]),
            np.frombuffer(recorder.labels, "u2"),
            golds,
        )
        self._parts.append(examples.where(golds >= 0))

    def trained(self) -> Rescorer | None:
        examples = joined(self._parts)
        share = len(examples.golds) / (len(examples.golds) + _HALFWAY)
        margin, strength, rate, dropout, n_templates = (
            round(few + share * (many - few), 3)
            for few, many in (_MARGIN, _STRENGTH, _RATE, _DROPOUT, _N_TEMPLATES[self.task])
        )
        if self._is_lean:
            margin, n_templates = _LEAN_MARGIN, _LEAN_TEMPLATES
        fitting = Fitting(_PASSES, rate, l2=0, dropout=dropout, damping=1)
        if self._earlier:
            start, fitting = self._earlier, fitting._replace(damping=_UPDATE_DAMPING)
        else:
            size = np.clip(_WEIGHTS_FOR_A_CHOICE * len(examples.priors), *_WEIGHT_RANGE)
            blank = blank_rescorer("tags", int(size))
            templates = self._tried_templates(blank, fitting, round(n_templates))
            if not templates:
                return None
            start = blank._replace(templates=templates)
        settings = {"margin": margin, "strength": strength} | self._settings
        return trained_rescorer(start, ATOMS, examples, fitting)._replace(settings=settings)

    def _tried_templates(self, blank: Rescorer, fitting: Fitting, count: int) -> tuple[str, ...]:
        """The templates that help most with held-out words; none if rescoring does not help."""
        fitting = fitting._replace(passes=_TRIAL_PASSES)
        # Each half has some of both folds, whose first passes make opposite errors.
        examples, sizes = joined(self._parts), [len(part.golds) for part in self._parts]
        is_early = np.concatenate([np.arange(size) < size // 2 for size in sizes])
        is_sampled = np.arange(len(is_early)) % (len(is_early) // _MOST_TESTED + 1) == 0
        tested, contributions = [], []
        for half in is_early, ~is_early:
            learner = trained_learner(blank, ATOMS, examples.where(~half), fitting)
            tested.append(examples.where(half & is_sampled))
            contributions.append(learner.contributions(tested[-1]))
        examples, added = joined(tested), np.concatenate(contributions)
        if _gain(examples, added.sum(axis=1)) <= 0:
            return ()
        return tuple(blank.templates[i] for i in useful_templates(examples, added, count))


def _gain(examples: Decisions, added: Array) -> int:
    """How many more words come out right, when a trial rescorer adds so much to each outcome."""
    if not len(examples.golds):
        return 0
    scores = _TRIAL_STRENGTH * (examples.priors + added)
    scores += (1 - _TRIAL_STRENGTH) * examples.priors / _SETTINGS["trust"]
    firsts = examples.starts[:-1]
    is_right = scores[firsts + examples.golds] == np.maximum.reduceat(scores, firsts)
    return int(is_right.sum() - (examples.golds == 0).sum())

"""From examples of doubtful places to a rescorer's weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array
from hmm_pos.rescore.learner import RescorerLearner
from hmm_pos.rescore.scorer import SCALE, Templates


class Examples(NamedTuple):
    """Each example is a choice among some outcomes.

    A label is a number that names an outcome, or something that several outcomes share. An
    outcome's score is its prior, plus a weight for each pair of a feature and one of its labels.
    """

    atoms: Array  # by example and atom
    starts: Array  # by example, and one more: where its outcomes start in the next two arrays
    priors: Array  # by outcome: the first pass's log probability, give or take a constant
    labels: Array  # by outcome, a row of labels; 0 stands for none
    golds: Array  # by example: which of its outcomes is right, counted from 0

    def checked(self, n_atoms: int) -> "Examples":
        """These examples, with the types and shapes that the compiled learner takes on trust."""
        typed = Examples(*map(np.ascontiguousarray, self, ("u4", "i8", "f4", "u4", "i8")))
        sizes = np.diff(typed.starts)
        if not (
            typed.atoms.shape == (len(typed.golds), n_atoms) == (len(sizes), n_atoms)
            and typed.starts[0] == 0
            and typed.starts[-1] == len(typed.priors) == len(typed.labels)
            and ((typed.golds >= 0) & (typed.golds < sizes)).all()
        ):
            raise ValueError("the arrays of the examples do not fit together")
        return typed


class Fitting(NamedTuple):
    """The settings of training by AdaGrad."""

    passes: int  # how often each example is visited
    rate: float  # the learning rate
    l2: float  # the strength of the L2 penalty
    dropout: float  # the share of an example's features that each step leaves out
    damping: float  # AdaGrad's first sum of squares: the larger, the less a rare feature learns


def fitted_weights(
    templates: Sequence[str],
    atoms: Sequence[str],
    examples: Examples,
    fitting: Fitting,
    earlier: Array,
) -> Array:
    """Weights as a `Rescorer` keeps them. Training starts from the `earlier` weights."""
    weights = earlier.astype("f4") / SCALE
    learner = RescorerLearner(Templates(templates, atoms), weights, fitting)
    for seed in range(fitting.passes):
        learner.fit(examples, shuffled(len(examples.golds), seed))
    return np.asarray(np.rint(weights.clip(-100, 100) * SCALE), "i2")


def shuffled(count: int, seed: int) -> Array:
    """The numbers below `count` in a random order, which is the same in every version of NumPy."""
    order = np.argsort(pair_keys(pair_keys(np.arange(count), seed), seed), kind="stable")
    return order.astype("i8")

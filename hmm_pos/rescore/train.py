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

    An outcome's score is its prior, plus a weight for each feature and each of its labels.
    """

    atoms: Array  # by example and atom
    starts: Array  # by example, and one more: where its outcomes start in the next two arrays
    priors: Array  # by outcome: the first pass's log probability, give or take a constant
    labels: Array  # by outcome, a row of labels, filled up with zeros
    golds: Array  # by example: the place of the right outcome among its own

    def checked(self, n_atoms: int) -> "Examples":
        """The same, with the types and shapes that the compiled learner takes on trust."""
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
    passes: int
    rate: float
    l2: float
    dropout: float  # the share of an example's features that each step leaves out
    damping: float  # AdaGrad's first sum of squares: the larger, the less a rare feature learns


def fitted_weights(
    templates: Sequence[str],
    atoms: Sequence[str],
    examples: Examples,
    fitting: Fitting,
    earlier: Array,
) -> Array:
    """Weights as a `Rescorer` keeps them, trained on from `earlier`."""
    weights = earlier.astype("f4") / SCALE
    learner = RescorerLearner(Templates(templates, atoms), weights, fitting)
    for seed in range(fitting.passes):
        learner.fit(examples, shuffled(len(examples.golds), seed))
    return np.asarray(np.rint(weights.clip(-100, 100) * SCALE), "i2")


def shuffled(count: int, seed: int) -> Array:
    """A permutation that no version of NumPy changes."""
    order = np.argsort(pair_keys(pair_keys(np.arange(count), seed), seed), kind="stable")
    return order.astype("i8")

"""From examples of doubtful places to a rescorer's templates and weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, starts_of
from hmm_pos.data import rows_of
from hmm_pos.rescore.learner import RescorerLearner
from hmm_pos.rescore.rescorer import MOST_STEP, Rescorer
from hmm_pos.rescore.scorer import N_LABELS, SCALE

_MOST_CLIPPED = 10
_NEWTON_STEPS = 3
_PULL = 20.0  # the strength of an L2 penalty that pulls each factor towards 1


class Decisions(NamedTuple):
    """Each example is a choice among some outcomes.

    A label is a number that names an outcome, or something that several outcomes share. An
    outcome's score is its prior, plus a weight for each pair of a feature and one of its labels.
    """

    atoms: Array  # by example and atom
    starts: Array  # by example, and one more: where its outcomes start in the next two arrays
    priors: Array  # by outcome: the first pass's log probability, give or take a constant
    label_starts: Array  # by outcome, and one more: where its labels start in the next array
    labels: Array  # no outcome has the same one twice
    golds: Array  # by example: which of its outcomes is right, counted from 0

    def checked(self, n_atoms: int) -> "Decisions":
        """These examples, with the types and shapes that the compiled learner takes on trust."""
        typed = Decisions(*map(np.ascontiguousarray, self, ("u4", "i8", "f4", "i4", "u2", "i8")))
        sizes = np.diff(typed.starts)
        if not (
            typed.atoms.shape == (len(typed.golds), n_atoms) == (len(sizes), n_atoms)
            and typed.starts[0] == typed.label_starts[0] == 0
            and typed.starts[-1] == len(typed.priors) == len(typed.label_starts) - 1
            and typed.label_starts[-1] == len(typed.labels)
            and (np.diff(typed.label_starts) >= 0).all()
            and ((typed.labels > 0) & (typed.labels < N_LABELS)).all()
            and ((typed.golds >= 0) & (typed.golds < sizes)).all()
        ):
            raise ValueError("the arrays of the examples do not fit together")
        return typed

    def where(self, chosen: Array) -> "Decisions":
        """The examples that a mask chooses."""
        sizes, n_labels = np.diff(self.starts), np.diff(self.label_starts)
        outcomes = np.repeat(chosen, sizes)
        return Decisions(
            self.atoms[chosen],
            starts_of(sizes[chosen]),
            self.priors[outcomes],
            starts_of(n_labels[outcomes]),
            self.labels[np.repeat(outcomes, n_labels)],
            self.golds[chosen],
        )


def joined(parts: Sequence[Decisions]) -> Decisions:
    atoms, _, priors, _, labels, golds = map(np.concatenate, zip(*parts, strict=True))
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
    label_starts = starts_of(np.concatenate([np.diff(part.label_starts) for part in parts]))
    return Decisions(atoms, starts, priors, label_starts, labels, golds)


class Fitting(NamedTuple):
    """The settings of training by AdaGrad."""

    passes: int  # how often each example is visited
    rate: float  # the learning rate
    l2: float  # the strength of the L2 penalty
    dropout: float  # the share of an example's features that each step leaves out
    damping: float  # AdaGrad's first sum of squares: the larger, the less a rare feature learns
    least_error: float = 0.003  # a smaller error makes no step, which keeps the weights sparse


def blank_rescorer(task: str, n_weights: int) -> Rescorer:
    """A rescorer with a task's templates. A saved one keeps its own, so they may change freely."""
    templates = tuple(text for name, text in rows_of("rescorer_templates.tsv") if name == task)
    return Rescorer(templates, np.zeros(n_weights, "i1"), 1, {})


def trained_rescorer(
    earlier: Rescorer, atoms: Sequence[str], examples: Decisions, fitting: Fitting
) -> Rescorer:
    """The `earlier` rescorer, trained on from its weights."""
    weights = trained_learner(earlier, atoms, examples, fitting).weights * SCALE
    # The few largest weights are clipped, so that the others keep their precision.
    sizes = np.sort(np.abs(weights))
    step = int(np.clip(np.ceil(sizes[-_MOST_CLIPPED] / 127), 1, MOST_STEP))
    return earlier._replace(weights=np.rint(weights / step).clip(-127, 127).astype("i1"), step=step)


def trained_learner(
    earlier: Rescorer, atoms: Sequence[str], examples: Decisions, fitting: Fitting
) -> RescorerLearner:
    weights = earlier.weights * (earlier.step / SCALE)
    learner = RescorerLearner(earlier.templates, atoms, weights, fitting)
    for seed in range(fitting.passes):
        learner.fit(examples, shuffled(len(examples.golds), seed))
    return learner


def shuffled(count: int, seed: int) -> Array:
    """The numbers below `count` in a random order, which is the same in every version of NumPy."""
    order = np.argsort(pair_keys(pair_keys(np.arange(count), seed), seed), kind="stable")
    return order.astype("i8")


def useful_templates(examples: Decisions, contributions: Array, n_kept: int) -> list[int]:
    """The numbers of the `n_kept` templates to keep, in order. Each one costs time in tagging.

    `contributions` is by outcome and template, from weights that never saw these examples. Each
    template's contribution gets a factor. The templates are then dropped one at a time: each time,
    the one that the others' factors can best make up for. This is Optimal Brain Surgeon (Hassibi
    and Stork, 1993).
    """
    count = contributions.shape[1]
    factors = np.ones(count)
    for _ in range(_NEWTON_STEPS):
        gradient, hessian = _derivatives(examples, contributions, factors)
        factors -= np.linalg.solve(hessian, gradient)
    kept = list(range(count))
    while len(kept) > n_kept:
        inverse = np.linalg.inv(hessian[np.ix_(kept, kept)])
        losses = np.maximum(factors, 0) ** 2 / (2 * inverse.diagonal())
        worst = int(losses.argmin())
        factors -= factors[worst] / inverse[worst, worst] * inverse[worst]
        factors = np.delete(factors, worst)
        del kept[worst]
    return kept


def _derivatives(examples: Decisions, contributions: Array, factors: Array) -> tuple[Array, Array]:
    """The gradient and the Hessian of the penalised log loss, with respect to the factors."""
    firsts, sizes = examples.starts[:-1], np.diff(examples.starts)
    scores = examples.priors + contributions @ factors
    masses = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
    probabilities = masses / np.repeat(np.add.reduceat(masses, firsts), sizes)
    weighted = probabilities[:, None] * contributions
    means = np.add.reduceat(weighted, firsts)
    gradient = (means - contributions[firsts + examples.golds]).sum(axis=0)
    hessian = weighted.T @ contributions - means.T @ means
    return gradient + _PULL * (factors - 1), hessian + _PULL * np.eye(len(factors))

"""Which templates a rescorer needs. Each one costs time, and many repeat what others say.

A rescorer with all the templates is tried on held-out examples, with one factor for each template's
contribution. The templates are then dropped one at a time: each time, the one that the others'
factors can best make up for. This is Optimal Brain Surgeon (Hassibi and Stork, 1993).
"""

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.rescore.train import Decisions

_NEWTON_STEPS = 3
_PULL = 20.0  # the strength of an L2 penalty that pulls each factor towards 1


def useful_templates(examples: Decisions, contributions: Array, n_kept: int) -> list[int]:
    """The numbers of the `n_kept` templates to keep, in order.

    `contributions` is by outcome and template, from weights that never saw these examples.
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

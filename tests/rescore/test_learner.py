"""The rescorer's learner, against the same AdaGrad written out in Python."""

import math
import random
import zlib

import numpy as np
import pytest

from hmm_pos._native.hashing import pair_keys
from hmm_pos.rescore.scorer import SCALE, Templates
from hmm_pos.rescore.train import Examples, Fitting, fitted_weights, shuffled

ATOMS, TEMPLATES, SIZE = ("a", "b", "c"), ("a", "b c", "c a b"), 256
FITTING = Fitting(passes=2, rate=0.3, l2=0.01, dropout=0, damping=1)


def random_examples(generator):
    rows = []
    for _ in range(60):
        atoms = generator.choices(range(3), k=3)
        outcomes = [
            (generator.uniform(-1, 1), generator.choices(range(4), k=2))
            for _ in range(generator.randint(1, 4))
        ]
        rows.append((atoms, outcomes, atoms[0] % len(outcomes)))
    return rows


def as_arrays(rows):
    atoms, outcomes, golds = zip(*rows, strict=True)
    priors, labels = zip(*(outcome for own in outcomes for outcome in own), strict=True)
    starts = np.cumsum([0, *map(len, outcomes)])
    return Examples(*map(np.array, (atoms, starts, priors, labels, golds)))


def slots(atoms, labels):
    for label in filter(None, labels):
        for template in TEMPLATES:
            key = [zlib.crc32(template.encode())]
            for name in template.split():
                key = pair_keys(key, atoms[ATOMS.index(name)])
            yield int(pair_keys([label], int(key[0]) % 2**32)[0]) % SIZE


@pytest.mark.parametrize("seed", range(5))
def test_the_weights_are_those_of_plain_adagrad(seed):
    rows = random_examples(random.Random(seed))
    weights, squares = [0.0] * SIZE, [FITTING.damping] * SIZE
    for number in range(FITTING.passes):
        for atoms, outcomes, gold in (rows[i] for i in shuffled(len(rows), number)):
            used = [list(slots(atoms, labels)) for _, labels in outcomes]
            masses = [
                math.exp(prior + sum(weights[slot] for slot in own))
                for (prior, _), own in zip(outcomes, used, strict=True)
            ]
            for i, own in enumerate(used):
                error = masses[i] / sum(masses) - (i == gold)
                for slot in own if abs(error) > 0.003 else ():
                    gradient = error + FITTING.l2 * weights[slot]
                    squares[slot] += gradient**2
                    weights[slot] -= FITTING.rate * gradient / math.sqrt(squares[slot])
    found = fitted_weights(TEMPLATES, ATOMS, as_arrays(rows), FITTING, np.zeros(SIZE, "i2"))
    assert max(map(abs, weights)) > 0.3
    assert found / SCALE == pytest.approx(weights, abs=0.02)


@pytest.mark.parametrize(
    "change",
    [
        lambda e: e._replace(atoms=e.atoms[:, :2]),
        lambda e: e._replace(golds=e.golds + 4),
        lambda e: e._replace(labels=e.labels[1:]),
        lambda e: e._replace(starts=e.starts + 1),
    ],
)
def test_examples_that_do_not_fit_together_never_reach_the_kernel(change):
    examples = change(as_arrays(random_examples(random.Random(0))))
    with pytest.raises(ValueError, match="do not fit"):
        fitted_weights(TEMPLATES, ATOMS, examples, FITTING, np.zeros(SIZE, "i2"))


def test_a_template_names_only_known_atoms():
    with pytest.raises(ValueError, match="'d'"):
        Templates(["a d"], ATOMS)

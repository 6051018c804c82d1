"""The rescorer's learner, against the same AdaGrad written out in Python."""

import math
import random
import zlib

import numpy as np
import pytest

from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.rescore.scorer import N_LABELS, SCALE, Templates
from hmm_pos.rescore.train import Decisions, Fitting, joined, shuffled, trained_rescorer

ATOMS, TEMPLATES, N_ROWS = ("a", "b", "c"), ("a", "b c", "c a b"), 4000
BLANK = Rescorer(tuple(TEMPLATES), np.zeros(N_ROWS + N_LABELS, "i1"), 1, {})
FITTING = Fitting(passes=2, rate=0.3, l2=0.01, dropout=0, damping=1)


def random_examples(generator):
    rows = []
    for _ in range(60):
        atoms = generator.choices(range(3), k=3)
        outcomes = [
            (generator.uniform(-1, 1), generator.sample(range(1, 5), generator.randrange(3)))
            for _ in range(generator.randint(1, 4))
        ]
        rows.append((atoms, outcomes, atoms[0] % len(outcomes)))
    return rows


def as_arrays(rows):
    atoms, outcomes, golds = zip(*rows, strict=True)
    priors, labels = zip(*(outcome for own in outcomes for outcome in own), strict=True)
    starts = np.cumsum([0, *map(len, outcomes)])
    label_starts = np.cumsum([0, *map(len, labels)])
    flat = [label for own in labels for label in own]
    return Decisions(*map(np.array, (atoms, starts, priors, label_starts, flat, golds)))


def slots(atoms, label):
    for template in TEMPLATES:
        key = zlib.crc32(template.encode()) << 32
        for name in template.split():
            key = (key + atoms[ATOMS.index(name)]) * 0x9E3779B97F4A7C15 % 2**64
        yield ((key >> 32) * N_ROWS >> 32) + label


@pytest.mark.parametrize("seed", range(5))
def test_the_weights_are_those_of_plain_adagrad(seed):
    rows = random_examples(random.Random(seed))
    weights, squares = [0.0] * len(BLANK.weights), [FITTING.damping] * len(BLANK.weights)
    for number in range(FITTING.passes):
        for atoms, outcomes, gold in (rows[i] for i in shuffled(len(rows), number)):
            masses = [
                math.exp(prior + sum(weights[slot] for x in labels for slot in slots(atoms, x)))
                for prior, labels in outcomes
            ]
            errors = [mass / sum(masses) - (i == gold) for i, mass in enumerate(masses)]
            for label in range(1, 5):
                error = sum(e for e, own in zip(errors, outcomes, strict=True) if label in own[1])
                for slot in slots(atoms, label) if abs(error) > 0.003 else ():
                    gradient = error + FITTING.l2 * weights[slot]
                    squares[slot] += gradient**2
                    weights[slot] -= FITTING.rate * gradient / math.sqrt(squares[slot])
    found = trained_rescorer(BLANK, ATOMS, as_arrays(rows), FITTING)
    most = 127 * found.step / SCALE
    assert max(map(abs, weights)) > 0.3
    expected = np.clip(weights, -most, most)
    assert found.weights * (found.step / SCALE) == pytest.approx(expected, abs=0.02)


def test_examples_can_be_chosen_and_joined():
    rows = random_examples(random.Random(0))
    examples, is_odd = as_arrays(rows), np.arange(len(rows)) % 2 == 1
    found = joined([examples.where(is_odd), examples.where(~is_odd)])
    assert all(map(np.array_equal, found, as_arrays(rows[1::2] + rows[::2])))


@pytest.mark.parametrize(
    "change",
    [
        lambda e: e._replace(atoms=e.atoms[:, :2]),
        lambda e: e._replace(golds=e.golds + 4),
        lambda e: e._replace(labels=e.labels[1:]),
        lambda e: e._replace(labels=e.labels + N_LABELS - 4),
        lambda e: e._replace(label_starts=e.label_starts[::-1]),
        lambda e: e._replace(starts=e.starts + 1),
    ],
)
def test_examples_that_do_not_fit_together_never_reach_the_kernel(change):
    examples = change(as_arrays(random_examples(random.Random(0))))
    with pytest.raises(ValueError, match="do not fit"):
        trained_rescorer(BLANK, ATOMS, examples, FITTING)


def test_a_template_names_only_known_atoms():
    with pytest.raises(ValueError, match="'d'"):
        Templates(["a d"], ATOMS, len(BLANK.weights))

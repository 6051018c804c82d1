"""Choosing templates, on examples whose useful templates are known."""

import numpy as np
import pytest

from hmm_pos.rescore.train import Decisions, useful_templates

N_EXAMPLES = 4000


@pytest.mark.parametrize("seed", range(3))
def test_noise_and_a_repeated_template_are_dropped(seed):
    generator = np.random.default_rng(seed)
    strong, weak, noise = generator.normal(size=(3, N_EXAMPLES)) * [[2], [0.7], [1]]
    golds = (generator.logistic(size=N_EXAMPLES) < strong + weak).astype(int)
    contributions = np.zeros((2 * N_EXAMPLES, 4))
    contributions[1::2] = np.column_stack([strong / 2, noise, strong / 2, weak])
    starts, priors = 2 * np.arange(N_EXAMPLES + 1), np.zeros(2 * N_EXAMPLES)
    examples = Decisions(None, starts, priors, None, None, golds)
    assert useful_templates(examples, contributions, 2) in ([0, 3], [2, 3])
    assert useful_templates(examples, contributions, 4) == [0, 1, 2, 3]

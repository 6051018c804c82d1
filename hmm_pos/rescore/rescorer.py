"""A trained rescorer as a model file keeps it: templates, weights, and any settings."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables, require

MOST_STEP = 64


class Rescorer(NamedTuple):
    """The templates and weights for one kind of decision.

    Other tables can be estimated again from a model's counts. A rescorer cannot, because its
    passages are never saved. So every later release must be able to read it.

    A template names its atoms with spaces between, as in "tag[-1] word[1]". A feature's weight lies
    at a hash of the template's text and the atoms' values, so templates can be added or reordered.
    """

    templates: tuple[str, ...]
    weights: Array  # signed bytes
    step: int  # a weight times this is log odds times `scorer.SCALE`
    settings: dict[str, Any]  # whatever else the caller saves with it, such as a threshold

    def to_tables(self) -> Tables:
        description = json.dumps([self.templates, self.step, self.settings], sort_keys=True)
        return {
            "description": np.frombuffer(description.encode("ascii"), "u1"),
            "weights": self.weights.view("u1"),
        }

    @classmethod
    def from_tables(cls, tables: Tables) -> "Rescorer":
        templates, step, settings = json.loads(tables["description"].tobytes())
        weights = tables["weights"]
        require(weights.dtype == "u1" and weights.ndim == 1, "weights", "type")
        require(type(step) is int and 0 < step <= MOST_STEP, "step", "range")
        require(all(isinstance(template, str) for template in templates), "templates", "type")
        return cls(tuple(templates), weights.view("i1"), step, dict(settings))


def atom_numbers(templates: Sequence[str], atoms: Sequence[str]) -> list[list[int]]:
    """For each template, the places of its atoms among `atoms`."""
    numbers = {name: i for i, name in enumerate(atoms)}
    for name in {name for template in templates for name in template.split()} - numbers.keys():
        raise ValueError(f"a template reads {name!r}, which this hmm_pos does not know")
    return [[numbers[name] for name in template.split()] for template in templates]

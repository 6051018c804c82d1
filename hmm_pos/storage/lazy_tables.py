"""The sets of tables that only some uses of a model need. Each stays packed until it is used."""

from collections.abc import Callable
from typing import NamedTuple

from hmm_pos._util.tables import Tables
from hmm_pos.lemmatize import tables as lemma_tables
from hmm_pos.split import tables as splitting_tables
from hmm_pos.tag import tables

# The second HMM, which chooses morphology. Model files store its tables under this name.
MORPHOLOGY = "features"


class LazySet(NamedTuple):
    version: int  # raise it when the set's estimator or layout changes
    check: Callable[[Tables, int], None]  # given the number of states; raises ValueError


def _check_morphology(morphology: Tables, n_states: int) -> None:
    if morphology:  # empty if the first search already tells all states apart
        tables.check(morphology, n_states)


LAZY_SETS = {
    MORPHOLOGY: LazySet(tables.VERSION, _check_morphology),
    "lemmas": LazySet(lemma_tables.VERSION, lemma_tables.check),
    "splitting": LazySet(
        splitting_tables.VERSION, lambda splitting, _: splitting_tables.check(splitting)
    ),
}

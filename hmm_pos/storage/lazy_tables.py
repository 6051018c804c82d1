"""The sets of tables that not every use of a model needs. They stay packed until one does."""

from collections.abc import Callable
from typing import NamedTuple

from hmm_pos._util.tables import Tables
from hmm_pos.lemmatize import tables as lemma_tables
from hmm_pos.split import tables as splitting_tables
from hmm_pos.tag import tables


class Extra(NamedTuple):
    version: int  # raise it when the set's estimator or layout changes, as `tables.VERSION`
    check: Callable[[Tables, int], None]  # given the number of states; raises ValueError


def _check_features(features: Tables, n_states: int) -> None:
    if features:  # a model whose lattice has all its states needs none
        tables.check(features, n_states)


EXTRAS = {
    "features": Extra(tables.VERSION, _check_features),
    "lemmas": Extra(lemma_tables.VERSION, lemma_tables.check),
    "splitting": Extra(
        splitting_tables.VERSION, lambda splitting, _: splitting_tables.check(splitting)
    ),
}

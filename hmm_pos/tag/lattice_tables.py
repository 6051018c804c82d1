"""Estimated rows, in the form in which the lattice's edge score reads them."""

import numpy as np

from hmm_pos._util.arrays import pack, tally, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.tag.emissions.contexts import Contexts
from hmm_pos.tag.sparse_rows import Rows
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.tables import CONTEXT_WIDTH
from hmm_pos.unknown.fitting import interleave

_STEPS = 16  # to a natural log, in a context


def trigram_tables(trigrams: Rows) -> Tables:
    order = np.argsort(pack(trigrams.rows, trigrams.columns, 0), kind="stable")
    lengths = np.bincount(1 + trigrams.rows, minlength=1 + len(trigrams.backoffs)).astype("u2")
    return {
        "row_offsets": interleave(lengths, trigrams.columns[order].astype("u2")),
        "row_lengths": lengths,
        "row_backoffs": np.concatenate([[0], trigrams.backoffs]),
        "row_columns": trigrams.columns[order],
        "row_values": trigrams.values[order],
    }


def context_tables(contexts: Contexts, frequencies: Frequencies, weight: float) -> Tables:
    """Each log ratio is rounded to a whole number of steps, which a byte can hold."""
    backoffs, keys, values = [], [], []
    for number, side in enumerate([frequencies.before, frequencies.after]):
        words, states, neighbors = unpack(side.keys)
        if neighbors.max() >= CONTEXT_WIDTH:
            side = tally(pack(words, states, np.minimum(neighbors, CONTEXT_WIDTH - 1)), side.counts)
        rows = contexts.rows(side).scaled(_STEPS)
        backoffs.append(np.clip(np.rint(-rows.backoffs), 0, 255))
        ratios = np.rint(rows.backoffs[rows.rows] + rows.values)
        values.append(np.clip(ratios + backoffs[-1][rows.rows], 0, 255))
        keys.append(pack(2 * rows.rows + number, rows.columns, 0))
    entries = tally(np.concatenate(keys), np.concatenate(values))
    sides, columns, _ = unpack(entries.keys)
    return {
        "context_step": np.array([weight / _STEPS]),
        "context_backoffs": np.column_stack(backoffs),
        "context_lengths": np.bincount(sides, minlength=2 * contexts.size).reshape(-1, 2),
        "context_columns": columns,
        "context_values": entries.counts,
    }

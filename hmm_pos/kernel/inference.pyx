"""Answers beyond the best path, for one sentence."""

from libc.math cimport INFINITY

from hmm_pos.kernel.decoder cimport Batch, Decoder, entry_of
from hmm_pos.kernel.lattice cimport Candidate, Column, Lattice

# A beam that finds the best path still drops paths that matter to a sum.
cdef float SUM_BEAM_FACTOR = 2

cdef object new_tuple = tuple.__new__


cdef class Posterior:
    """A sentence's lattice, with the best path marked and all paths summed.

    Unless `exact`, the sum leaves out paths far below the best.
    """

    cdef Decoder decoder
    cdef Batch batch
    cdef readonly double log_total

    def __cinit__(self, Decoder decoder not None, sentence, dict allowed=None,
                  bint exact=False, bint narrow=False):
        cdef Batch batch = decoder.start()
        decoder.read(batch, sentence, allowed, narrow)
        batch.lattice.best_path(batch.columns, batch.n_columns, decoder.beam)
        if not exact:
            batch.lattice.build(batch.columns, batch.n_columns, SUM_BEAM_FACTOR * decoder.beam)
        # A path that leads early and then fails can crowd the best one out of the wider beam.
        if exact or not batch.lattice.has_best_path(batch.columns, batch.n_columns):
            batch.lattice.build(batch.columns, batch.n_columns, INFINITY)
        self.log_total = batch.lattice.sum_paths()
        self.decoder, self.batch = decoder, batch

    def __dealloc__(self):
        if self.decoder is not None and self.batch is not None:
            self.decoder.finish(self.batch)

    def states(self):
        cdef Py_ssize_t i
        return [self.batch.columns[i].best.state for i in range(self.batch.n_columns)]

    def tokens(self, token_type, list labels, list classes=None):
        """A `token_type` tuple for each word; `labels` has each state's (tag, pos, morph).

        `classes`, if given, has each word's pos instead.
        """
        cdef Lattice lattice = self.batch.lattice
        cdef const Column* column
        cdef Py_ssize_t i
        cdef list tokens = []
        cdef tuple label
        if classes is not None and len(classes) != self.batch.n_columns:
            raise ValueError("expected one class for each word")
        for i in range(self.batch.n_columns):
            column = &self.batch.columns[i]
            label = labels[column.best.state]
            alternatives = tag_probabilities(lattice, column, i + 1, labels)
            tokens.append(new_tuple(token_type, (
                <object> entry_of(column).word, label[0],
                label[1] if classes is None else classes[i], label[2],
                entry_of(column).known != 0, alternatives[label[0]], alternatives,
            )))
        return tokens

    def edges(self):
        """For each word, and for the end if the model has one, the edges that lead to it."""
        return [self.batch.lattice.edges(level) for level in range(1, self.batch.lattice.n_levels)]

    def terms(self):
        """(transition, emission, context) for each step of the best path, the end included."""
        cdef Lattice lattice = self.batch.lattice
        cdef Candidate* boundary = &lattice.transitions.boundary
        cdef Candidate* first = boundary
        cdef Candidate* second = boundary
        cdef Candidate* third
        cdef Py_ssize_t i
        cdef list terms = []
        for i in range(lattice.n_levels - 1):
            third = self.batch.columns[i].best if i < self.batch.n_columns else boundary
            terms.append(lattice.terms(first, second, third))
            first, second = second, third
        return terms


cdef dict tag_probabilities(Lattice lattice, const Column* column, Py_ssize_t level, list labels):
    """Each candidate tag's probability, summed over its states, the likeliest first."""
    cdef dict by_tag = {}
    cdef Py_ssize_t i, node = lattice.levels[level], end = lattice.levels[level + 1]
    cdef double mass, least = 2
    cdef bint ranked = True
    for i in range(column.count):
        mass = 0
        while node < end and lattice.nodes[node].candidate == &column.candidates[i]:
            mass += lattice.masses[node]
            node += 1
        tag = (<tuple> labels[column.candidates[i].state])[0]
        earlier = by_tag.get(tag)
        by_tag[tag] = min(mass if earlier is None else mass + <double> earlier, 1.0)
    for value in by_tag.values():
        ranked &= <double> value <= least
        least = value
    if ranked:
        return by_tag
    return {tag: by_tag[tag] for tag in sorted(by_tag, key=by_tag.get, reverse=True)}

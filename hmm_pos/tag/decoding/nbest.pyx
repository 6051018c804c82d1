"""The best distinct tag sequences of a whole lattice, each summed over its paths of states.

Tag prefixes are extended a word at a time. A prefix's priority is its score with its best
completion. That ranking is exact where every tag has one state. Otherwise the sum over a sequence's
paths may exceed the priority of its prefix, so more prefixes are kept than asked for.

A level is a word, or the sentence's end. A node is a pair of candidates at two levels in a row,
numbered `first * count + second`.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, exp, log1p
from libc.stdint cimport int32_t, uint16_t
from libc.stdlib cimport qsort

from hmm_pos._native.scratch cimport Scratch, grow
from hmm_pos.tag.lattice cimport EdgeTables, column_at, edge_score, is_possible

cdef enum:
    SLACK = 32


cdef struct PrefixNode:  # a node, and the log of the sum over a prefix's paths to it
    int32_t first, second
    double score


cdef struct Prefix:
    double priority
    Py_ssize_t start, end  # the range of its nodes, which are grouped by their second candidate
    Py_ssize_t before  # the place of the prefix that it extends
    int32_t state  # any state that has its last tag


cdef class NBestSearch(Scratch):
    cdef EdgeTables transitions
    cdef const uint16_t* tags
    cdef const Column* columns
    cdef double* completions  # by node of each level: the best score from it to the end
    cdef Prefix* prefixes  # those of each level in turn
    cdef PrefixNode* sources  # the nodes of the level before
    cdef PrefixNode* nodes
    cdef Py_ssize_t n_words, n_prefixes, n_nodes

    cdef inline const Column* column(self, Py_ssize_t i) noexcept:
        return column_at(self.transitions, self.columns, self.n_words, i)

    cdef inline Py_ssize_t size(self, Py_ssize_t level) noexcept:
        return self.column(level - 1).count * self.column(level).count

    cdef inline double edge(self, Py_ssize_t level, int a, int b, int c) noexcept:
        return edge_score(
            &self.transitions.scores, &self.column(level - 2).candidates[a],
            &self.column(level - 1).candidates[b], &self.column(level).candidates[c],
        )

    cdef int score_completions(self, Py_ssize_t n_levels) except -1:
        """Fill `completions`, by running Viterbi backwards from the end."""
        cdef Py_ssize_t level, node, start = 0
        cdef int c, count, following
        cdef double best
        for level in range(n_levels):
            start += self.size(level)
        grow(self, &self.completions, start * sizeof(double))
        for level in range(n_levels - 1, -1, -1):
            start -= self.size(level)
            count = self.column(level).count
            following = self.column(level + 1).count if level + 1 < n_levels else 0
            for node in range(self.size(level)):
                PyErr_CheckSignals()
                best = -INFINITY if following else 0
                for c in range(following):
                    best = max(best, (
                        self.edge(level + 1, node // count, node % count, c)
                        + self.completions[start + self.size(level) + node % count * following + c]
                    ))
                self.completions[start + node] = best
        return 0

    cdef int extend(
        self, Py_ssize_t before, Py_ssize_t level, int c, const double* completions
    ) except -1:
        """Extend a prefix by the tag of candidate `c`, and add the result if it is possible."""
        cdef const Column* column = self.column(level)
        cdef Prefix prefix = self.prefixes[before]
        cdef const PrefixNode* node
        cdef Py_ssize_t i, start = self.n_nodes
        cdef int state = column.candidates[c].state
        cdef double score, priority = -INFINITY
        for c in range(c, column.count):
            if self.tags[column.candidates[c].state] != self.tags[state]:
                continue
            grow(self, &self.nodes, (self.n_nodes + prefix.end - prefix.start) * sizeof(PrefixNode))
            for i in range(prefix.start, prefix.end):
                node = &self.sources[i]
                score = node.score + self.edge(level, node.first, node.second, c)
                if i > prefix.start and node.second == self.sources[i - 1].second:
                    self.n_nodes -= 1
                    score = log_add(score, self.nodes[self.n_nodes].score)
                self.nodes[self.n_nodes] = PrefixNode(node.second, c, score)
                self.n_nodes += 1
        for i in range(start, self.n_nodes):
            node = &self.nodes[i]
            score = node.score + completions[node.first * column.count + node.second]
            priority = log_add(priority, score)
        if is_possible(priority):
            grow(self, &self.prefixes, (self.n_prefixes + 1) * sizeof(Prefix))
            self.prefixes[self.n_prefixes] = Prefix(priority, start, self.n_nodes, before, state)
            self.n_prefixes += 1
        return 0

    cdef bint is_first_of_tag(self, const Column* column, int c) noexcept:
        cdef int i
        for i in range(c):
            if self.tags[column.candidates[i].state] == self.tags[column.candidates[c].state]:
                return False
        return True


cdef inline double log_add(double a, double b) noexcept:
    if min(a, b) == -INFINITY:
        return max(a, b)
    return max(a, b) + log1p(exp(min(a, b) - max(a, b)))


cdef int by_priority(const void* first, const void* second) noexcept nogil:
    cdef const Prefix* a = <Prefix*> first
    cdef const Prefix* b = <Prefix*> second
    if a.priority != b.priority:
        return -1 if a.priority > b.priority else 1
    return -1 if a.start < b.start else 1


cdef list best_sequences(
    WordTables words, const Column* columns, Py_ssize_t n_words, Py_ssize_t n, list tags
):
    """Up to `n` (tags, log score) pairs, best first. `tags` is by lattice state."""
    cdef NBestSearch self = NBestSearch()
    cdef Py_ssize_t level, i, at, first = 0, last, n_levels = n_words + words.transitions.has_end
    cdef Py_ssize_t width = n if len(set(tags)) == len(tags) else 2 * n + SLACK
    cdef int c
    cdef list sequences = [], sequence
    self.transitions, self.tags = words.transitions, words.state_tags
    self.columns, self.n_words = columns, n_words
    self.score_completions(n_levels)
    cdef const double* completions = self.completions
    grow(self, &self.nodes, sizeof(PrefixNode))
    grow(self, &self.sources, sizeof(PrefixNode))
    grow(self, &self.prefixes, sizeof(Prefix))
    self.nodes[0], self.prefixes[0], self.n_prefixes = PrefixNode(0, 0, 0), Prefix(0, 0, 1, 0, 0), 1
    for level in range(n_levels):
        self.sources, self.nodes = self.nodes, self.sources
        last, self.n_nodes = self.n_prefixes, 0
        for c in range(self.column(level).count):
            if self.is_first_of_tag(self.column(level), c):
                for i in range(first, last):
                    PyErr_CheckSignals()
                    self.extend(i, level, c, completions)
        completions += self.size(level)
        qsort(self.prefixes + last, self.n_prefixes - last, sizeof(Prefix), by_priority)
        first, self.n_prefixes = last, min(self.n_prefixes, last + width)
    for i in range(first, min(first + n, self.n_prefixes)):
        PyErr_CheckSignals()
        sequence, at = [], i
        while at > 0:
            sequence.append(tags[self.prefixes[at].state])
            at = self.prefixes[at].before
        sequences.append((sequence[::-1][:n_words], self.prefixes[i].priority))
    return sequences

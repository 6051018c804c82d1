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
from libc.stdlib cimport free, qsort

from hmm_pos.tag.lattice cimport EdgeTables, column_at, edge_score
from hmm_pos._native.memory cimport reserve
from hmm_pos.tag.decoding.zero_probability cimport is_possible

cdef enum:
    SLACK = 32


cdef struct PrefixNode:  # a node, and the log of the sum over a prefix's paths to it
    int32_t first, second
    double score


cdef struct PathStep:  # the last tag of a prefix
    int32_t before  # the shorter prefix's place in its level
    int32_t state  # any state that has the tag


cdef struct Prefix:
    double priority
    Py_ssize_t start, end  # the range of its nodes, which are grouped by their second candidate
    PathStep step


cdef struct SearchLevel:
    Prefix* prefixes
    PrefixNode* nodes
    Py_ssize_t n_prefixes, n_nodes, prefix_capacity, node_capacity


cdef class NBestSearch:
    cdef EdgeTables transitions
    cdef const uint16_t* tags
    cdef const Column* columns
    cdef Py_ssize_t n_words
    cdef SearchLevel now, following
    cdef double* completions  # by node of each level: the best score from it to the end
    cdef PathStep* steps  # the last tags of each level's prefixes, to trace the sequences back
    cdef Py_ssize_t completion_capacity, step_capacity

    def __dealloc__(self):
        free(self.now.prefixes)
        free(self.now.nodes)
        free(self.following.prefixes)
        free(self.following.nodes)
        free(self.completions)
        free(self.steps)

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
        reserve(<void**> &self.completions, &self.completion_capacity, start, sizeof(double))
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

    cdef int extend(self, int32_t before, Py_ssize_t level, int c, const double* completions) except -1:
        """Add to `following` a prefix of `now`, with the tag of candidate `c`."""
        cdef const Column* column = self.column(level)
        cdef const Prefix* prefix = &self.now.prefixes[before]
        cdef const PrefixNode* source
        cdef SearchLevel* out = &self.following
        cdef Py_ssize_t i, start = out.n_nodes
        cdef int state = column.candidates[c].state
        cdef double score, priority = -INFINITY
        for c in range(c, column.count):
            if self.tags[column.candidates[c].state] != self.tags[state]:
                continue
            reserve(<void**> &out.nodes, &out.node_capacity,
                    out.n_nodes + prefix.end - prefix.start, sizeof(PrefixNode))
            for i in range(prefix.start, prefix.end):
                source = &self.now.nodes[i]
                score = source.score + self.edge(level, source.first, source.second, c)
                if i > prefix.start and source.second == self.now.nodes[i - 1].second:
                    out.n_nodes -= 1
                    score = log_add(score, out.nodes[out.n_nodes].score)
                out.nodes[out.n_nodes] = PrefixNode(source.second, c, score)
                out.n_nodes += 1
        for i in range(start, out.n_nodes):
            source = &out.nodes[i]
            score = source.score + completions[source.first * column.count + source.second]
            priority = score if i == start else log_add(priority, score)
        if not is_possible(priority):
            out.n_nodes = start
            return 0
        reserve(<void**> &out.prefixes, &out.prefix_capacity, out.n_prefixes + 1, sizeof(Prefix))
        out.prefixes[out.n_prefixes] = Prefix(priority, start, out.n_nodes, PathStep(before, state))
        out.n_prefixes += 1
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
    cdef Py_ssize_t level, i, at, n_steps = 0, n_levels = n_words + words.transitions.has_end
    cdef Py_ssize_t width = n if len(set(tags)) == len(tags) else 2 * n + SLACK
    cdef int c
    cdef list starts = [], sequences = [], sequence
    self.transitions, self.tags = words.transitions, words.state_tags
    self.columns, self.n_words = columns, n_words
    self.score_completions(n_levels)
    cdef const double* completions = self.completions
    reserve(<void**> &self.now.nodes, &self.now.node_capacity, 1, sizeof(PrefixNode))
    reserve(<void**> &self.now.prefixes, &self.now.prefix_capacity, 1, sizeof(Prefix))
    self.now.nodes[0], self.now.prefixes[0] = PrefixNode(0, 0, 0), Prefix(0, 0, 1, PathStep(0, 0))
    self.now.n_prefixes = 1
    for level in range(n_levels):
        self.following.n_prefixes = self.following.n_nodes = 0
        for c in range(self.column(level).count):
            if self.is_first_of_tag(self.column(level), c):
                for i in range(self.now.n_prefixes):
                    PyErr_CheckSignals()
                    self.extend(i, level, c, completions)
        completions += self.size(level)
        self.now, self.following = self.following, self.now
        qsort(self.now.prefixes, self.now.n_prefixes, sizeof(Prefix), by_priority)
        self.now.n_prefixes = min(self.now.n_prefixes, width)
        reserve(<void**> &self.steps, &self.step_capacity, n_steps + self.now.n_prefixes,
                sizeof(PathStep))
        starts.append(n_steps)
        for i in range(self.now.n_prefixes):
            self.steps[n_steps + i] = self.now.prefixes[i].step
        n_steps += self.now.n_prefixes
    for i in range(min(n, self.now.n_prefixes)):
        PyErr_CheckSignals()
        sequence, at = [], i
        for start in reversed(starts):
            sequence.append(tags[self.steps[<Py_ssize_t> start + at].state])
            at = self.steps[<Py_ssize_t> start + at].before
        sequences.append((sequence[::-1][:n_words], self.now.prefixes[i].priority))
    return sequences

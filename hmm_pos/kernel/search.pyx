"""Viterbi, with a beam, over many stretches of text in step.

Two words in a row with one candidate each fix the trigram's history, so a sentence falls into
independent stretches around its ambiguous words. Within one, the processor would wait for each
table lookup and mispredict each short loop. Taking the first words of some stretches, then their
second words and so on gives long, flat loops of independent work. None affects another's result.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from hmm_pos.kernel.lattice cimport (
    Pair, Scores, entry, pair_at, pair_score, rows_of, trigram_score,
)
from hmm_pos.kernel.memory cimport Arena, allocate, clear, reserve, take

cdef enum:
    LANES = 64  # searched together: enough for long loops, and few enough for the first cache
    MAX_NODES = 1 << 30


cdef class Search:
    """Scratch space for one thread, and the transition rows that it has needed."""

    def __cinit__(self, Transitions transitions not None, float beam):
        self.transitions, self.beam = transitions, beam
        self.rows = <float**> allocate(transitions.n_pairs + transitions.n_symbols, sizeof(float*))
        self.lanes = <Lane*> allocate(LANES, sizeof(Lane))

    def __dealloc__(self):
        clear(&self.arena)
        free(self.rows)
        free(self.lanes)
        free(self.nodes)
        free(self.holders)

    cdef void shrink(self) noexcept nogil:
        free(self.nodes)
        free(self.holders)
        self.nodes, self.holders = NULL, NULL
        self.node_capacity = self.holder_capacity = 0

    cdef int best_paths(self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n) except -1 nogil:
        """Set the `best` of each column of `n` sentences, which stop at `ends`."""
        cdef Py_ssize_t sentence, start = 0
        self.n_lanes = self.n_keys = self.widest = 0
        reserve(<void**> &self.nodes, &self.node_capacity, 2 * LANES, sizeof(Node))
        for sentence in range(n):
            add_sentence(self, columns + start, ends[sentence] - start)
            start = ends[sentence]
        return search(self) if self.n_lanes else 0


cdef inline int add_sentence(Search self, Column* columns, Py_ssize_t n) except -1 nogil:
    cdef Py_ssize_t i, first = 0
    cdef uint32_t ambiguous = 0  # a bit for each word, the latest lowest
    cdef int widest = 1
    for i in range(n):
        columns[i].best = columns[i].candidates
        widest = max(widest, columns[i].count)
        first = first if ambiguous & 7 else i
        ambiguous = ambiguous << 1 | (columns[i].count > 1)
        if ambiguous & 15 == 8:  # two settled words would do, but a lane has a cost of its own
            add_lane(self, columns, first, i, widest, False)
            widest = 1
    return add_lane(self, columns, first, n, widest, True) if ambiguous & 7 else 0


cdef int add_lane(
    Search self, Column* columns, Py_ssize_t first, Py_ssize_t stop, Py_ssize_t widest, bint at_end
) except -1 nogil:
    """Its first two nodes are for the words before it."""
    cdef Py_ssize_t number = self.n_lanes
    cdef Lane* lane = &self.lanes[number]
    cdef Candidate* boundary = &self.transitions.boundary
    if stop - first >= MAX_NODES:
        too_big()
    lane.columns, lane.n, lane.keys = columns + first, stop - first, self.n_keys
    lane.steps, lane.last, lane.top = lane.n + (at_end and self.transitions.has_end), -1, -INFINITY
    lane.candidates[1] = columns[first - 1].candidates if first else boundary
    self.nodes[number].key = columns[first - 2].candidates.symbol if first > 1 else 0
    self.nodes[LANES + number] = Node(0, number, number, 0, 0)
    self.n_lanes += 1
    self.n_keys += widest * widest
    self.widest = max(self.widest, widest)
    if self.n_lanes == LANES or self.n_keys > 1 << 16:
        search(self)
        self.n_lanes = self.n_keys = self.widest = 0
    return 0


cdef int too_big() except -1 with gil:
    raise MemoryError("the lattice is too big; set beam or max_candidates")


cdef int search(Search self) except -1 nogil:
    cdef const Lane* lane
    cdef Column* column
    cdef Py_ssize_t i, node, end, position = 0, first = LANES, last = LANES + self.n_lanes
    reserve(<void**> &self.holders, &self.holder_capacity, self.n_keys, sizeof(int32_t))
    memset(self.holders, 0, self.n_keys * sizeof(int32_t))
    while first < last:
        end = last + (last - first) * self.widest
        if end >= MAX_NODES:
            too_big()
        reserve(<void**> &self.nodes, &self.node_capacity, end, sizeof(Node))
        end = prune(self, last, extend(self, first, last, position))
        first, last = last, merge(self, last, end)
        position += 1
    for i in range(self.n_lanes):
        lane = &self.lanes[i]
        node = self.nodes[lane.last].back if lane.steps > lane.n else lane.last
        for position in range(lane.n - 1, -1, -1):
            column = &lane.columns[position]
            column.best, node = column.candidates + self.nodes[node].index, self.nodes[node].back
    return 0


cdef inline Py_ssize_t extend(
    Search self, Py_ssize_t first, Py_ssize_t last, Py_ssize_t position
) except -1 nogil:
    """Continue each node's path to each candidate at `position`; return where those paths end."""
    cdef const Scores* scores = &self.transitions.scores
    cdef const float* steps = scores.steps
    cdef size_t width = scores.width
    cdef Node* nodes = self.nodes
    cdef Node* new = nodes + last
    cdef Node* node
    cdef Lane* lane
    cdef const Column* column
    cdef const Candidate* previous
    cdef const Candidate* candidate
    cdef const Pair* history
    cdef const float* row
    cdef const uint8_t* after
    cdef Py_ssize_t source, at
    cdef size_t before
    cdef int i, count, key
    cdef float base, score, top
    for source in range(first, last):
        node = &nodes[source]
        lane = &self.lanes[node.lane]
        column = &lane.columns[position]
        if position >= lane.n:
            column = &self.transitions.end
            if position >= lane.steps:
                if lane.last < 0 or node.score > nodes[lane.last].score:
                    lane.last = source
                continue
        previous = lane.candidates[~position & 1] + node.index
        candidate = lane.candidates[position & 1] = column.candidates
        node.key = previous.symbol
        history = pair_at(scores, nodes[node.back].key, previous.symbol)
        at = history - scores.pairs
        at += (self.transitions.n_pairs + previous.symbol + 1) & at >> 63
        row = self.rows[at]
        if row == NULL:
            row = self.rows[at] = new_row(self, history, previous.symbol)
        before, after = 2 * min(<size_t> previous.state, width - 1), rows_of(previous.context) + 1
        base, top = node.score + previous.context.leave, lane.top
        count, key = column.count, lane.keys + node.index * column.count
        for i in range(count):
            if candidate.symbol < width:
                score = base + candidate.enter + row[candidate.symbol] + steps[
                    rows_of(candidate.context)[before] + after[2 * <size_t> candidate.state]
                ]
            else:
                score = node.score + rare_edge(scores, history, previous, candidate)
            top = top if top > score else score
            new[0] = Node(score, source, node.lane, i, key + i)
            new += 1
            candidate += 1
        lane.top = top
    return new - nodes


cdef float rare_edge(
    const Scores* scores, const Pair* history, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    cdef const Pair* pair = pair_at(scores, previous.symbol, candidate.symbol)
    return pair_score(scores, pair, previous, candidate) + trigram_score(scores, history, candidate)


cdef float* new_row(Search self, const Pair* history, int symbol) except NULL nogil:
    """The edge score's bigram and trigram terms after a pair, for the commonest next symbols."""
    cdef const Scores* scores = &self.transitions.scores
    cdef float* row = <float*> take(&self.arena, (scores.width * sizeof(float) + 63) // 64 * 64)
    cdef int i
    for i in range(scores.width):
        row[i] = pair_at(scores, symbol, i).value + (history.backoff + entry(scores, history.row, i))
    return row


cdef inline Py_ssize_t prune(Search self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """Keep the paths within the beam."""
    cdef Node* node = self.nodes + first
    cdef Node* kept = node
    cdef const Node* end = self.nodes + last
    cdef const Lane* lanes = self.lanes
    cdef float score, floor = -self.beam
    while node < end:
        score = node.score - lanes[node.lane].top
        kept[0] = node[0]
        kept.score = score
        kept += not score < floor  # so that even a NaN leaves the lane with a node
        node += 1
    return kept - self.nodes


cdef inline Py_ssize_t merge(Search self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """Of paths that end in the same two candidates, keep the best.

    Earlier paths come through likelier candidates, so those win ties.
    """
    cdef Node* nodes = self.nodes
    cdef int32_t* holders = self.holders
    cdef Lane* lanes = self.lanes
    cdef Py_ssize_t i, holder, kept = first
    for i in range(first, last):
        lanes[nodes[i].lane].top = -INFINITY
        holder = holders[nodes[i].key]
        if holder < first:
            holders[nodes[i].key] = kept
            nodes[kept] = nodes[i]
            kept += 1
        elif nodes[i].score > nodes[holder].score:
            nodes[holder] = nodes[i]
    return kept

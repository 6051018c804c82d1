"""Viterbi, with a beam, over many sentences in step.

A word's nodes depend on the previous word's, so within one sentence the processor would wait
for each table lookup and mispredict each short loop. Taking the first words of some sentences,
then their second words and so on gives long, flat loops of independent work. No sentence
affects another's result.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from hmm_pos.kernel.lattice cimport Bits, Scores, pair_of, pair_score, trigram_score
from hmm_pos.kernel.memory cimport reserve, reserve_zeroed

cdef enum:
    GROUP_PAIRS = 4096  # of candidates, in the sentences searched together: about a cache's worth
    MAX_NODES = 1 << 30


cdef inline int64_t offer(float score, int32_t source) noexcept nogil:
    """A path as one number above 0: higher for a better score, and then for an earlier source.

    Earlier sources come through likelier candidates, so those win ties.
    """
    cdef Bits bits
    bits.real = score
    cdef uint32_t ordered = bits.integer ^ (<uint32_t> (bits.integer >> 31) | 0x80000000U)
    return <int64_t> ordered << 31 | MAX_NODES - source


cdef inline float score_of(int64_t path) noexcept nogil:
    cdef Bits bits
    cdef int32_t ordered = <int32_t> (path >> 31)
    bits.integer = ordered ^ (<uint32_t> (~ordered >> 31) | 0x80000000U)
    return bits.real


cdef class Search:
    """Scratch space for one thread."""

    def __cinit__(self, Transitions transitions not None, float beam):
        self.transitions, self.beam = transitions, beam

    def __dealloc__(self):
        free(self.nodes)
        free(self.lanes)
        free(self.offers)

    cdef int best_paths(self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n) except -1 nogil:
        """Set the `best` of each column of `n` sentences, which stop at `ends`."""
        cdef Py_ssize_t sentence, i, start = 0, n_lanes = 0, n_offers = 0, pairs = 0
        cdef Py_ssize_t before, size, widest
        for sentence in range(n):
            before = widest = 1
            for i in range(start, ends[sentence]):
                size = before * columns[i].count
                before, widest = columns[i].count, max(widest, size)
                pairs += size
            reserve(<void**> &self.lanes, &self.lane_capacity, n_lanes + 1, sizeof(Lane))
            self.lanes[n_lanes] = Lane(columns + start, ends[sentence] - start, 0, n_offers, -1)
            n_lanes, n_offers, start = n_lanes + 1, n_offers + widest, ends[sentence]
            if pairs + n_lanes >= GROUP_PAIRS or sentence == n - 1:
                search(self, n_lanes, n_offers)
                n_lanes = n_offers = pairs = 0
        return 0


cdef int search(Search self, int32_t n_lanes, Py_ssize_t n_offers) except -1 nogil:
    cdef Scores scores = self.transitions.scores
    cdef Candidate* boundary = &self.transitions.boundary
    cdef const Lane* lane
    cdef int32_t i, node, end, first = 0, last = n_lanes
    cdef Py_ssize_t position = 0
    reserve_zeroed(<void**> &self.offers, &self.offer_capacity, n_offers, sizeof(int64_t))
    reserve(<void**> &self.nodes, &self.node_capacity, n_lanes, sizeof(Node))
    for i in range(n_lanes):
        self.nodes[i] = Node(boundary, pair_of(&scores, boundary, boundary), 0, 0, 0, i)
    while first < last:
        if last + n_offers >= MAX_NODES:
            with gil:
                raise MemoryError("the lattice is too big; set beam or max_candidates")
        reserve(<void**> &self.nodes, &self.node_capacity, last + n_offers + 1, sizeof(Node))
        end = extend(self, &scores, first, last, position)
        first, last = last, prune(self, last, end)
        position += 1
    for i in range(n_lanes):
        lane = &self.lanes[i]
        node = self.nodes[lane.last].back if self.transitions.has_end else lane.last
        for position in range(lane.n - 1, -1, -1):
            lane.columns[position].best = self.nodes[node].candidate
            node = self.nodes[node].back
    return 0


cdef inline int32_t extend(
    Search self, const Scores* scores, int32_t first, int32_t last, Py_ssize_t position
) noexcept nogil:
    """Offer each node's path to each candidate at `position`; return where the new nodes end.

    A new node's `back` says for now where its best offer is kept.
    """
    cdef Node* nodes = self.nodes
    cdef Node* new = nodes + last
    cdef int64_t* offers = self.offers
    cdef Node node
    cdef Lane* lane
    cdef const Column* column
    cdef Candidate* candidate
    cdef const Pair* pair
    cdef int32_t source, i, count, place, lane_number = -1
    cdef int64_t path, held, top
    for source in range(first, last):
        node = nodes[source]
        lane = &self.lanes[node.lane]
        column = &lane.columns[position]
        if position >= lane.n:
            column = &self.transitions.end
            if position >= lane.n + self.transitions.has_end:
                if lane.last < 0 or node.score > nodes[lane.last].score:
                    lane.last = source
                continue
        # A lane's nodes are adjacent, and its first one starts its `top` afresh.
        top, lane_number = lane.top & -<int64_t> (node.lane == lane_number), node.lane
        candidate, count = column.candidates, column.count
        place = lane.offers + node.index * count
        for i in range(count):
            pair = pair_of(scores, node.candidate, candidate)
            path = offer(
                node.score + trigram_score(scores, node.pair, candidate)
                + pair_score(scores, pair, node.candidate, candidate),
                source,
            )
            held = offers[place + i]
            offers[place + i], top = max(held, path), max(top, path)
            new.candidate, new.pair, new.back = candidate, pair, place + i
            new.index, new.lane = i, node.lane
            new += held == 0
            candidate += 1
        lane.top = top
    return new - nodes


cdef inline int32_t prune(Search self, int32_t first, int32_t last) noexcept nogil:
    """Give the new nodes their best offers, and keep those within the beam."""
    cdef Node* nodes = self.nodes
    cdef int64_t* offers = self.offers
    cdef const Lane* lanes = self.lanes
    cdef float floor = -self.beam
    cdef Node node
    cdef int32_t i, kept = first
    cdef int64_t path
    for i in range(first, last):
        node = nodes[i]
        path, offers[node.back] = offers[node.back], 0
        node.score = score_of(path) - score_of(lanes[node.lane].top)
        node.back = MAX_NODES - (path & 0x7FFFFFFF)
        nodes[kept] = node
        kept += not node.score < floor  # so that even a NaN leaves the lane with a node
    return kept

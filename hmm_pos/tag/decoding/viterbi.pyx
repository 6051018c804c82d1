"""Viterbi, with a beam, over many stretches of text in step.

The best path that ends in the candidates b and c, at word i, has the score

    best[i, b, c] = max over a of best[i - 1, a, b] + edge_score(a, b, c)

`advance` drops the paths that are outside the beam, `extend` takes that maximum, and `trace_back`
follows the back pointers.

Two words in a row with one candidate each fix the trigram's history, so a sentence falls into
independent stretches around its ambiguous words. Within one, the processor would wait for each
table lookup and mispredict each short loop. Taking the first words of all stretches, then their
second words and so on, sorted by their number of candidates, gives long loops without branches. No
stretch affects another's result.

In a bigram model one such word is enough, and paths that end in the same candidate are merged.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memset

from hmm_pos._native.memory cimport prefetch
from hmm_pos._native.scratch cimport grow, trim
from hmm_pos._native.signals cimport check_signals
from hmm_pos._native.simd cimport (
    Quad, WithAvx2, has_avx2, quad_add, quad_keep_best, quad_max, quad_of, quad_offset, quad_prune,
    quad_store,
)
from hmm_pos.tag.decoding.max_marginals cimport Arc
from hmm_pos.tag.decoding.transition_rows cimport (
    BIGRAM_ROWS, FEW_SYMBOLS, MANY_SYMBOLS, History, Layout, edge_scores, find_history, history_size,
)
from hmm_pos.tag.lattice cimport Scores, context_of

cdef enum:
    GROUP_WORDS = 768  # words searched together: enough for long loops, few enough to stay cached
    MAX_ITEMS = 1 << 28

cdef int32_t PLACES[16][4]  # for each mask of four bits, the positions of those that are set
cdef uint8_t SIZES[16]
for bits in range(16):
    for place in range(4):
        PLACES[bits][SIZES[bits]] = place
        SIZES[bits] += bits >> place & 1


cdef struct Mode:  # mostly constants once inlined
    bint notes_arcs  # the `MaxMarginals` are wanted
    Layout layout


cdef class Viterbi(Scratch):
    """Scratch space for one thread."""

    def __cinit__(self, transitions: EdgeTables, float beam):
        self.transitions, self.beam = transitions, beam
        self.rows = TransitionRows(transitions)

    cdef int best_paths(
        self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n, MaxMarginals marginals=None
    ) except -1 nogil:
        """Set the `best` of each column of `n` sentences, which stop at `ends`.

        If `marginals` is given, it is filled with the words whose best candidate won narrowly.
        """
        cdef Py_ssize_t i, n_steps, first = 0, start = 0
        cdef long long done = 0
        cdef int status = 0
        if marginals is not None:
            marginals.n_ambiguous = marginals.n_choices = marginals.n_arcs = 0
        for i in range(n):
            if ends[i] - start + i - first >= GROUP_WORDS or i == n - 1:
                n_steps = start_stretches(self, columns, start, ends + first, i + 1 - first)
                if has_avx2():
                    advance_all_with_avx2(self, marginals, &done, &status)
                    if status < 0:
                        return -1
                else:
                    advance_all(self, marginals, &done)
                trace_back(self, n_steps)
                if marginals is not None:
                    find_ambiguous(self, marginals, columns, start, ends + first, i + 1 - first)
                first, start = i + 1, ends[i]
        trim(self)
        return 0


cdef inline int make_room(Scratch owner, void* field, size_t count, size_t size) except -1 nogil:
    """Grow an array for `count` items, as long as 32 bits can number them."""
    if count >= MAX_ITEMS:
        raise MemoryError("the lattice is too big; set beam or max_candidates")
    return grow(owner, field, (count + 1) * size)


cdef Py_ssize_t start_stretches(
    Viterbi self, Column* columns, Py_ssize_t start, const Py_ssize_t* ends, Py_ssize_t n
) except -1 nogil:
    """Make a step for each word and boundary, and one path at the start of each stretch.

    Returns the number of steps.
    """
    cdef Py_ssize_t sentence, i, n_words = ends[n - 1] - start, n_candidates = 0, n_stretches = 0
    make_room(self, &self.steps, n_words + 3 * n, sizeof(Step))
    make_room(self, &self.paths, n_words, sizeof(int32_t))
    cdef Step* steps = self.steps
    cdef int32_t* firsts = self.paths
    cdef Candidate* boundary = &self.transitions.boundary
    cdef Step edge = Step(&self.outside, boundary, -INFINITY, 0, 0, 1, LAST)
    cdef Step* step = steps
    cdef const Scores* scores = &self.transitions.scores
    cdef uint32_t ambiguous, count  # `ambiguous` has a bit for each word of the last n-gram
    cdef uint32_t oldest = 1 << history_size(self.rows)
    for sentence in range(n):
        step[0] = step[1] = edge
        step[1].first = n_candidates
        step += 2
        ambiguous, n_candidates = 0, n_candidates + 1
        for i in range(start, ends[sentence]):
            count = columns[i].count
            ambiguous = (2 * ambiguous + (count > 1)) & (2 * oldest - 1)
            step.column, step.candidates = &columns[i], columns[i].candidates
            step.top, step.winner, step.first = -INFINITY, 0, n_candidates
            step.count, step.kind = count, min(count, <uint32_t> MANY) & -(ambiguous != oldest)
            prefetch(context_of(scores, step.candidates))
            prefetch(context_of(scores, step.candidates + count // 2))
            prefetch(context_of(scores, step.candidates + count - 1))
            firsts[n_stretches] = step - steps
            n_stretches += ambiguous == 1
            n_candidates += count
            step += 1
        start = ends[sentence]
    step[0] = edge
    make_room(self, &self.successors, n_candidates, sizeof(int32_t))
    make_room(self, &self.nodes, 1, sizeof(BackPointer))
    make_room(self, &self.blocks, 0, sizeof(PathBlock))  # `advance` swaps it with `new_blocks`
    make_room(self, &self.new_blocks, n_stretches, sizeof(PathBlock))
    memset(self.successors, 0, n_candidates * sizeof(int32_t))
    self.nodes[0] = BackPointer(0, 0)
    self.n_nodes, self.n_blocks, self.n_candidates = 1, n_stretches, n_candidates
    self.first_new_block = 1
    cdef PathBlock* block = self.new_blocks
    cdef Step* before
    for i in range(n_stretches):
        before = steps + firsts[i] - 1
        before.top = 0
        quad_store(block.scores, quad_of(0, 0, 0, 0))
        block.candidates, block.step = before.candidates, before
        block.symbol = (before - 1).candidates.symbol
        block.backs[0], block.first, block.present = 0, 0, 1
        block += 1
    return step + 1 - steps


cdef inline int advance_all(Viterbi self, MaxMarginals marginals, long long* done) except -1 nogil:
    while self.n_blocks:
        check_signals(done, 16 * <long long> self.n_blocks)  # 4 paths, 4 edges each
        if self.rows.layout == FEW_SYMBOLS and marginals is None:
            advance(self, None, Mode(False, FEW_SYMBOLS))
        elif self.rows.layout == FEW_SYMBOLS:
            advance(self, marginals, Mode(True, FEW_SYMBOLS))
        elif self.rows.layout == BIGRAM_ROWS:
            advance(self, marginals, Mode(marginals is not None, BIGRAM_ROWS))
        else:
            advance(self, marginals, Mode(marginals is not None, MANY_SYMBOLS))
    return 0


ctypedef int (*Unchecked)(Viterbi, MaxMarginals, long long*) noexcept nogil


cdef WithAvx2 advance_all_with_avx2(
    Viterbi self, MaxMarginals marginals, long long* done, int* status
) noexcept nogil:
    """A `status` of -1 means that an exception is set, which the caller must pass on."""
    status[0] = (<Unchecked> advance_all)(self, marginals, done)


cdef inline int advance(Viterbi self, MaxMarginals marginals, Mode mode) except -1 nogil:
    """Keep the paths that are within the beam, and take each one step further."""
    self.blocks, self.new_blocks = self.new_blocks, self.blocks
    self.first_block, self.first_new_block = self.first_new_block, self.first_new_block + self.n_blocks
    cdef Py_ssize_t i, kind, size = 4 * self.n_blocks + 4
    make_room(self, &self.paths, KINDS * size, sizeof(int32_t))
    cdef int32_t* paths = self.paths
    cdef int32_t* ends[KINDS]
    cdef PathBlock* block = self.blocks
    cdef int bits
    cdef float floor = -self.beam
    for kind in range(KINDS):
        ends[kind] = paths + kind * size
    for i in range(self.n_blocks):
        bits = quad_prune(block.scores, block.step.top, floor) & block.present
        kind = block.step[1].kind
        quad_offset(ends[kind], PLACES[bits], 4 * i)
        ends[kind] += SIZES[bits]
        block += 1
    make_room(self, &self.nodes, self.n_nodes + size, sizeof(BackPointer))
    make_room(self, &self.new_blocks, size, sizeof(PathBlock))
    self.n_blocks = 0
    if mode.notes_arcs:
        make_room(marginals, &marginals.arcs, marginals.n_arcs + size, sizeof(Arc))
    extend(self, paths, ends[LAST], LAST, marginals, mode)
    extend(self, paths + size, ends[1], 1, marginals, mode)
    extend(self, paths + 2 * size, ends[2], 2, marginals, mode)
    extend(self, paths + 3 * size, ends[3], 3, marginals, mode)
    extend(self, paths + 4 * size, ends[4], 4, marginals, mode)
    return extend(self, paths + MANY * size, ends[MANY], MANY, marginals, mode)


cdef inline int extend(
    Viterbi self, const int32_t* path, const int32_t* end, int kind, MaxMarginals marginals,
    Mode mode,
) except -1 nogil:
    """Continue paths to each candidate of the next step. `kind` is a constant once inlined.

    Of paths that end in the same history, the best is kept. Earlier ones come through likelier
    candidates, so those win ties.
    """
    if path == end:
        return 0
    cdef const PathBlock* blocks = self.blocks
    cdef PathBlock* new_blocks = self.new_blocks
    cdef BackPointer* nodes = self.nodes
    cdef int32_t* successors = self.successors
    cdef bint notes_arcs = mode.notes_arcs
    cdef Layout layout = mode.layout
    cdef float scale = self.transitions.scores.steps[1]
    cdef Py_ssize_t node = self.n_nodes, n_blocks = self.n_blocks
    cdef const PathBlock* block
    cdef PathBlock* new
    cdef Step* step
    cdef const Candidate* previous
    cdef History history
    cdef Quad scores
    cdef size_t place, index, history_end, successor, first, width, i
    cdef float score
    cdef Py_ssize_t n_arcs = marginals.n_arcs if notes_arcs else 0
    while path < end:
        block, place = blocks + (<size_t> path[0] >> 2), path[0] & 3
        previous, step, index = block.candidates + place, block.step + 1, block.first + place
        nodes[node] = BackPointer(block.backs[place], index)
        score = block.scores[place]
        index += block.step.first
        find_history(self.rows, block.symbol, previous, layout, &history)
        if kind == LAST:
            scores = quad_of(score, score, score, score)
            if self.transitions.has_end or step.candidates.state:
                scores = quad_add(scores, edge_scores(
                    self.rows, &history, layout, step.candidates, 1, 0, 0, 0, scale
                ))
            if notes_arcs:
                note_arc(&marginals.arcs[n_arcs], scores, score, 4 * self.first_block + path[0], 0, index)
                n_arcs += 1
            score = quad_max(scores, 1, -INFINITY)
            if step.winner == 0 or score > step.top:
                step.winner, step.top = node, score
        else:
            width = (step.count + 3) // 4 if kind == MANY else 1
            if kind == MANY:
                make_room(self, &self.new_blocks, n_blocks + width, sizeof(PathBlock))
                new_blocks = self.new_blocks
                if notes_arcs:
                    make_room(marginals, &marginals.arcs, n_arcs + width, sizeof(Arc))
            history_end = block.step.first if layout == BIGRAM_ROWS else index
            successor = successors[history_end]
            first = successor - 1 if successor else n_blocks
            successors[history_end] = first + 1
            for i in range(width):
                new, place = new_blocks + n_blocks + i, min(step.count - 4 * i, 4) if kind == MANY else kind
                # A block is kept if it is the first from this history. One spare costs less than a branch.
                if kind != MANY or not successor:
                    quad_store(new.scores, quad_of(-INFINITY, -INFINITY, -INFINITY, -INFINITY))
                    new.backs[0] = new.backs[1] = new.backs[2] = new.backs[3] = node
                    new.candidates, new.step, new.first = step.candidates + 4 * i, step, 4 * i
                    new.symbol, new.present = previous.symbol, (1 << place) - 1
                scores = quad_add(quad_of(score, score, score, score), edge_scores(
                    self.rows, &history, layout, step.candidates + 4 * i, min(kind, 4),
                    min(1, place - 1), min(2, place - 1), place - 1, scale,
                ))
                step.top = quad_max(scores, kind, step.top)
                quad_keep_best(new_blocks[first + i].scores, new_blocks[first + i].backs, scores, node)
                if notes_arcs:
                    note_arc(
                        &marginals.arcs[n_arcs], scores, score, 4 * self.first_block + path[0],
                        self.first_new_block + first + i, index,
                    )
                    n_arcs += 1
            n_blocks += 0 if successor else width
        node += 1
        path += 1
    self.n_nodes, self.n_blocks = node, n_blocks
    if notes_arcs:
        marginals.n_arcs = n_arcs
    return 0


cdef inline void note_arc(
    Arc* arc, Quad scores, float forward, int32_t source, int32_t target, int32_t candidate
) noexcept nogil:
    quad_store(arc.scores, scores)
    arc.forward, arc.source, arc.target, arc.candidate = forward, source, target, candidate


cdef void trace_back(Viterbi self, Py_ssize_t n_steps) noexcept nogil:
    """Follow the back pointers from the last step to the first, and set each column's `best`.

    Between stretches the node is 0, which chooses the first candidate and leads to itself.
    """
    cdef const BackPointer* nodes = self.nodes
    cdef const BackPointer* node = nodes
    cdef const Step* step = self.steps + n_steps
    while step > self.steps:
        step -= 1
        step.column.best = step.candidates + node.index
        node = nodes + (node.back | step.winner)


cdef int find_ambiguous(
    Viterbi self, MaxMarginals marginals, const Column* columns, Py_ssize_t start,
    const Py_ssize_t* ends, Py_ssize_t n,
) except -1 nogil:
    """Add the ambiguous words of the `n` sentences that were just searched."""
    cdef const Step* step = self.steps
    cdef Py_ssize_t sentence
    marginals.backward_pass(self.first_new_block, self.n_candidates)
    for sentence in range(n):
        marginals.find_ambiguous(columns, start, ends[sentence], marginals.scores + step[2].first)
        step += 2 + ends[sentence] - start
        start = ends[sentence]
    return 0

"""Cuts each distinct run of text into words once, and then finds the result by the run's bytes."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memchr, memcpy

from hmm_pos._native.hashing cimport find, mix
from hmm_pos._native.memory cimport allocate
from hmm_pos._native.scratch cimport grow
from hmm_pos.split.forms cimport before_closers
from hmm_pos.split.graphemes cimport Grapheme, Kind, is_word, key_of, letters_from
from hmm_pos.split.model cimport (
    FAMILIAR, UNKNOWN_TAG, FeatureKeys, Role, Stage, Trait, prefetch_weights, score_of, word_at,
)
from hmm_pos.split.sentence_features cimport GATE, Ending, Marker, describe_run
from hmm_pos.split.word_boundaries cimport cut
from hmm_pos.split.word_rules cimport Rule, apply_rules
from hmm_pos.split.wrapping cimport Origin

cdef enum:
    FIRST_SLOTS = 256
    QUADRUPLED_BELOW = 1 << 17  # a smaller table grows fourfold, as growing slows new text
    CROWDED_FROM = 1 << 17  # a larger table may be twice as full, since its later runs are rare
    LONGEST_STEM = 256  # bytes of a word whose ending is respelt
    LONGEST_ENDING = 3  # graphemes before a cut that may be respelt
    MOST_WORDS = 8  # words that one row of the dictionary may stand for


cdef inline int8_t coarse(int score) noexcept nogil:
    return max(-60, min(60, score // COARSE))


cdef inline uint64_t row_of(RunText run, Py_ssize_t start, Py_ssize_t end, int role) noexcept nogil:
    """The dictionary's row for these graphemes in this `Role`, counted from 1; or 0."""
    return find(&run.model.tokens, mix(key_of(run.at, start, end), role))


cdef Py_ssize_t copy_share(SplitModel model, uint64_t row, bint second, uint8_t* out) noexcept nogil:
    """Copy the first or the second word's share of a JUNCTION's row. Returns its size."""
    cdef Py_ssize_t i, size = 0
    cdef bint is_second = False
    for i in range(model.text_offsets[3 * (row - 1)], model.text_offsets[3 * (row - 1) + 1]):
        if model.text[i] == c"\t":
            is_second = True
        elif is_second == second:
            out[size] = model.text[i]
            size += 1
    return size


cdef bint is_new(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Whether a token may yet be several words. A rare "Ann's" in the vocabulary proves little."""
    cdef int count = word_at(run, start, end).count
    cdef Py_ssize_t i
    if 0 < count < FAMILIAR:
        for i in range(start + 1, end):
            if run.at[i].kind == Kind.APOSTROPHE:
                return True
    return count == 0


@cython.final
cdef class RunCache(Scratch):
    def __cinit__(self, model: SplitModel):
        self.model, self.graphemes, self.unwrapped = model, RunText(model), Unwrapped(model)
        self.clear()

    def __dealloc__(self) -> None:
        free(self.slot_memory)

    cdef int clear(self) except -1 nogil:
        self.free_arrays()
        self.arena_size = self.marked_size = 0
        return resize(self, FIRST_SLOTS)

    cdef size_t size(self) noexcept nogil:
        """In bytes."""
        return (self.mask + 1) * sizeof(RunSlot) + 8 * self.arena_size

    cdef void mark(self) noexcept nogil:
        self.marked_size = self.arena_size

    cdef int forget_after_mark(self) except -1 nogil:
        self.arena_size = self.marked_size
        return resize(self, self.mask + 1)

    cdef RunSlot* locate(self, const uint8_t* text, Py_ssize_t size, int variant, RunSlot* key) noexcept nogil:
        """Find the slot where a run belongs, and set `key` to the run's key."""
        cdef uint64_t low = 0, high = 0, part
        cdef Py_ssize_t i
        if size <= LONGEST_INLINE:
            for i in range(min(size, 8)):
                low |= <uint64_t> text[i] << 8 * i
            for i in range(8, size):
                high |= <uint64_t> text[i] << 8 * (i - 8)
            high |= <uint64_t> (variant << 4 | size) << 56
        else:
            for i in range(0, size, 8):
                memcpy(&part, text + min(i, size - 8), 8)
                low = mix(low, part)
            high = <uint64_t> (0x80 | variant << 4) << 56 | size
        key.low, key.high = low, high
        return probe(self.slots, self.mask, slot_hash(low, high), low, high)

    cdef int fetch(self, const uint8_t* text, Py_ssize_t size, int variant, Run* run) except -1 nogil:
        """Fill `run` from the cache, analysing the text first if it is new."""
        cdef RunSlot key
        cdef RunSlot* slot = self.locate(text, size, variant, &key)
        if holds(self.arena, slot, text, size):
            run[0] = slot.run
            return 0
        analyse(self, text, size, variant, run)
        self.n_runs += slot.high == 0
        slot[0] = RunSlot(key.low, key.high, run[0])
        if 8 * <uint64_t> self.n_runs > (3 if self.mask < CROWDED_FROM else 6) * self.mask:
            resize(self, (4 if self.mask < QUADRUPLED_BELOW else 2) * (self.mask + 1))
        return 0


cdef int resize(RunCache self, uint64_t size) except -1 nogil:
    """Move the runs that are still in the arena to a new table."""
    cdef void* memory = allocate(size + 1, sizeof(RunSlot))
    # The slots are aligned, so that no slot lies across two cache lines.
    cdef RunSlot* slots = <RunSlot*> ((<size_t> memory + 31) & ~<size_t> 31)
    cdef RunSlot* old
    cdef uint64_t i
    cdef int late
    # The runs met first are the commonest, so they have the first choice of slots.
    self.n_runs = 0
    for late in range(2 if self.arena_size else 0):
        for i in range(self.mask + 1):
            old = self.slots + i
            if (old.high != 0) & (old.run.details < self.arena_size) & (
                (old.run.details > self.arena_size // 8) == late
            ):
                self.n_runs += 1
                probe(slots, size - 1, slot_hash(old.low, old.high), old.low, old.high)[0] = old[0]
    free(self.slot_memory)
    self.slot_memory, self.slots, self.mask = memory, slots, size - 1
    return 0


cdef int analyse(RunCache self, const uint8_t* written, Py_ssize_t size, int variant, Run* run) except -1 nogil:
    """Cut a run into words, store them in the arena, and fill `run`."""
    cdef bint is_wrapped = memchr(written, c"\n", size) != NULL
    if is_wrapped:
        self.unwrapped.read(written, size)
        self.graphemes.read(self.unwrapped.text, self.unwrapped.size)
    else:
        self.graphemes.read(written, size)
    cdef const Grapheme* graphemes = self.graphemes.at
    cdef Py_ssize_t count = self.graphemes.count, tail = before_closers(graphemes, count)
    cdef Details details
    cdef FeatureKeys sides[2]
    describe_run(self.graphemes, &details.edges, sides)
    prefetch_weights(self.model, &sides[0])  # they load while the run is cut
    prefetch_weights(self.model, &sides[1])
    cdef int flags = details.edges.effects
    self.n_pieces = 0
    if variant == ONE_WORD:
        add_as_written(self, 0, count)
    else:
        apply_rules(self.graphemes, not variant & NOT_LAST)
        if is_wrapped:
            part_at_breaks(self.graphemes, self.unwrapped)
        flags |= add_tokens(self, variant, &details)
    if is_wrapped:
        rewrap(self)
    if self.n_pieces > 2 or self.pieces[0].flags or size > 255 or is_wrapped:
        flags |= SEVERAL
    elif self.n_pieces == 2:
        if self.pieces[1].size == 1 and written[size - 1] < 128 and not self.pieces[1].flags:
            flags, self.mark_entries[written[size - 1]] = flags | MARKED, self.pieces[1].entry
        else:
            flags |= SEVERAL

    details.has_period = graphemes[tail - 1].kind == Kind.PERIOD and is_word(graphemes[tail - 2].kind)
    details.edges.end_score = score_of(self.model, &sides[0])
    details.edges.begin_score = score_of(self.model, &sides[1])
    details.count = self.n_pieces
    details.length = self.unwrapped.length if is_wrapped else graphemes[count].start
    cdef Py_ssize_t kept = size if size > LONGEST_INLINE else 0
    cdef Py_ssize_t room = (sizeof(Details) + self.n_pieces * sizeof(RunWord) + kept + 7) // 8
    if self.arena_size + room > <Py_ssize_t> 0x7FFFFFFF:
        raise MemoryError("the cache of runs is full; clear it between batches")
    grow(self, &self.arena, 8 * (self.arena_size + room))
    cdef Details* stored = <Details*> (self.arena + self.arena_size)
    stored[0] = details
    memcpy(pieces_of(stored), self.pieces, self.n_pieces * sizeof(RunWord))
    memcpy(pieces_of(stored) + self.n_pieces, written, kept)
    run.entry, run.details = self.pieces[0].entry, self.arena_size
    run.flags, run.length = flags, <uint8_t> details.length
    # A gap deserves a closer look if the end score before it plus the begin score after it is > 0.
    run.end_score = coarse(details.edges.end_score)
    run.begin_score = coarse(details.edges.begin_score + self.model.end_scores[details.edges.opening] - GATE)
    if details.edges.ending != Ending.OPEN or graphemes[count - 1].code in (c"]", 0x2020, 0x2021):  # or a note
        run.end_score = LOOK_CLOSER
    if details.edges.marker > Marker.DASH_MARKER:
        run.begin_score = LOOK_CLOSER
    self.arena_size += room
    return 0


cdef void part_at_breaks(RunText run, Unwrapped unwrapped) noexcept nogil:
    """A very common word after a line's last hyphen is no part of a compound: "pre- and post-war"."""
    cdef Py_ssize_t i
    for i in range(1, run.count):
        if run.at[i].rule == Rule.COMPOUND and unwrapped.follows_break(run.at[i].offset):
            if word_at(run, i, i + letters_from(run.at, i, 1)).count == 255:
                run.at[i].rule = Rule.ALWAYS


cdef void rewrap(RunCache self) noexcept nogil:
    """Move the words' spans from the unwrapped run to the run as it is written."""
    cdef RunWord* word
    cdef Origin first, last
    cdef Py_ssize_t i, size
    for i in range(self.n_pieces):
        word = self.pieces + i
        first, last = self.unwrapped.origins[word.offset], self.unwrapped.origins[word.offset + word.size - 1]
        size = last.offset + 1 + last.hyphen_size - first.offset
        if size != word.size:
            word.flags |= RESPELT
        word.start, word.end = first.start, last.start + 1 + (last.hyphen_size > 0)
        word.offset, word.size = first.offset, size


cdef int add_tokens(RunCache self, int variant, Details* details) except -1 nogil:
    """Cut the run into tokens, and add their words. Returns the flags that they give the run."""
    cdef const Grapheme* graphemes = self.graphemes.at
    cdef Py_ssize_t i, first, start = 0, count = self.graphemes.count
    cdef int flags = 0
    cut(self.graphemes, 0, count, Stage.TOKENS)
    for i in range(1, count + 1):
        if i == count or graphemes[i].is_cut:
            first = self.n_pieces
            flags |= add_token(self, start, i, variant)
            if start:
                self.pieces[first].gap_kind = gap_kind(graphemes[start - 1].kind, graphemes[start].kind)
            elif row_of(self.graphemes, 0, i, Role.AMBIGUOUS):
                flags, details.ambiguous = flags | AMBIGUOUS, key_of(graphemes, 0, i)
            if is_word(graphemes[start].kind):
                variant = 0
            if i == count and word_at(self.graphemes, start, i).traits & Trait.STARTS_SPACED:
                flags |= MAY_JOIN
            start = i
    return flags


cdef int add_token(RunCache self, Py_ssize_t start, Py_ssize_t end, int variant) except -1 nogil:
    """Add the words of one token. Returns HAS_NAME if they depend on its being FIRST."""
    cdef Grapheme* graphemes = self.graphemes.at
    cdef Py_ssize_t i, piece = start, first = self.n_pieces
    cdef uint64_t row = row_of(self.graphemes, start, end, Role.WHOLE_TOKEN)
    cdef bint respelt = False, guessed = False
    cdef int flags = 0
    cdef bint whole = self.model.has_whole and word_at(self.graphemes, start, end).traits & Trait.IS_WHOLE
    if whole or variant & UNEXPANDED or row and start and (
        row_of(self.graphemes, start, end, Role.WHOLE_AFTER + UNKNOWN_TAG)
    ):
        row = 0
    elif row and graphemes[start].kind == Kind.UPPER and graphemes[end - 1].kind == Kind.LOWER:
        if not row_of(self.graphemes, start, end, Role.NAME_LIKE):
            flags, row = HAS_NAME, row if variant & FIRST else 0
    if row and self.model.token_cuts[row - 1] == 0:
        add_spelling(self, start, start, end, row)
        respelt = True
    else:
        if row:
            for i in range(start + 1, min(end, start + 64)):
                graphemes[i].is_cut = self.model.token_cuts[row - 1] >> (i - start) & 1
        elif self.model.mask and not whole and is_new(self.graphemes, start, end):
            cut(self.graphemes, start, end, Stage.WORDS)
            guessed = True
        for i in range(start + 1, end + 1):
            if i == end or graphemes[i].is_cut:
                if guessed and i - piece < end - start and add_respelt(self, piece, i):
                    respelt = True
                else:
                    add_as_written(self, piece, i)
                piece = i
    for i in range(first, self.n_pieces):
        if self.n_pieces > first + 1:
            self.pieces[i].flags = BEGINS_MULTIWORD if i == first else CONTINUES_MULTIWORD
        if respelt:
            self.pieces[i].flags |= RESPELT
            set_span(self.pieces + i, graphemes + start, graphemes + end)
    return flags


cdef inline void set_span(RunWord* word, const Grapheme* first, const Grapheme* end) noexcept nogil:
    word.start, word.end = first.start, end.start
    word.offset, word.size = first.offset, end.offset - first.offset


cdef RunWord* add_word(RunCache self, const uint8_t* form, Py_ssize_t size) except NULL nogil:
    """Add a word with this form, and as yet no span."""
    cdef void* entry = self.resolve(self.context, <const char*> form, size)
    grow(self, &self.pieces, (self.n_pieces + 1) * sizeof(RunWord))
    self.pieces[self.n_pieces] = RunWord(entry, 0, 0, 0, 0, 0, 0)
    self.n_pieces += 1
    return self.pieces + self.n_pieces - 1


cdef inline int add_as_written(RunCache self, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
    cdef const Grapheme* graphemes = self.graphemes.at
    cdef const uint8_t* form = self.graphemes.text + graphemes[start].offset
    cdef RunWord* word = add_word(self, form, graphemes[end].offset - graphemes[start].offset)
    set_span(word, graphemes + start, graphemes + end)
    return 0


cdef int add_respelt(RunCache self, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
    """Add a piece of the token that was just cut, if the corpus respells such pieces; else False."""
    cdef const Grapheme* graphemes = self.graphemes.at
    cdef bint fits = graphemes[end].offset - graphemes[start].offset < LONGEST_STEM
    cdef bint is_first = start == self.graphemes.start, is_last = end == self.graphemes.end
    cdef uint64_t before = 0 if is_first else row_of(self.graphemes, start, start + 1, Role.JUNCTION)
    cdef uint64_t after = 0 if is_last else row_of(self.graphemes, end, end + 1, Role.JUNCTION)
    cdef uint8_t form[LONGEST_STEM + 2 * 256]
    cdef Py_ssize_t size, first, stem = start
    if fits and (before or after):  # it shares a letter with the word before it, or after it
        size = copy_share(self.model, before, True, form) if before else 0
        first = graphemes[start + (size > 0)].offset
        memcpy(form + size, self.graphemes.text + first, graphemes[end].offset - first)
        size += graphemes[end].offset - first
        size += copy_share(self.model, after, False, form + size) if after else 0
        add_word(self, form, size)
        return True
    cdef uint64_t row = row_of(self.graphemes, start, end, Role.PIECE)
    if fits and not (row or is_last):
        for stem in range(max(start + 1, end - LONGEST_ENDING), end):
            row = row_of(self.graphemes, stem, end, Role.PIECE_ENDING)
            if row:
                break
    if not row or self.model.token_cuts[row - 1]:
        return False
    add_spelling(self, start, stem, end, row)
    return True


cdef int add_spelling(
    RunCache self, Py_ssize_t start, Py_ssize_t stem, Py_ssize_t end, uint64_t row
) except -1 nogil:
    """Add the words of a row, in the casing of the text. The graphemes before `stem` begin the first."""
    cdef const Grapheme* graphemes = self.graphemes.at
    cdef uint8_t form[LONGEST_STEM + 256]
    cdef int casing = graphemes[start].kind == Kind.UPPER and stem == start
    cdef Py_ssize_t last_letter = end - 1 - (graphemes[end - 1].kind == Kind.HYPHEN)
    if last_letter > start and graphemes[start].kind == graphemes[last_letter].kind == Kind.UPPER:
        casing = 2
    cdef Py_ssize_t i, first = self.n_pieces, size = graphemes[stem].offset - graphemes[start].offset
    cdef Py_ssize_t last = self.model.text_offsets[3 * (row - 1) + casing + 1]
    memcpy(form, self.graphemes.text + graphemes[start].offset, size)
    for i in range(self.model.text_offsets[3 * (row - 1) + casing], last + 1):
        if i < last and self.model.text[i] != c"\t":
            form[size] = self.model.text[i]
            size += 1
        elif size and self.n_pieces < first + MOST_WORDS:
            add_word(self, form, size)
            size = 0
    if self.n_pieces == first:  # a damaged row must not lose the token
        add_word(self, <const uint8_t*> "_", 1)
    return 0

"""Cuts each distinct run of text into words once, and then finds the result by the run's bytes."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memchr, memcpy

from hmm_pos.split.graphemes cimport Kind, Grapheme, is_word, key_of, letters_from
from hmm_pos.split.word_rules cimport Rule, apply_rules, before_closers
from hmm_pos.split.word_boundaries cimport Cut, Stage, Stretch, cut
from hmm_pos.split.sentence_features cimport GATE, Ending, Marker, describe_run
from hmm_pos.split.wrapping cimport Origin
from hmm_pos._native.hashing cimport find, mix
from hmm_pos._native.memory cimport allocate, reserve
from hmm_pos.split.model cimport (
    FAMILIAR, UNKNOWN_TAG, FeatureKeys, Role, Trait, known, prefetch_weights, score_of,
)

cdef enum:
    FIRST_SLOTS = 256
    QUADRUPLED_BELOW = 1 << 17  # a smaller table grows fourfold, as growing slows new text
    CROWDED_FROM = 1 << 17  # a larger table may be twice as full, since its later runs are rare
    LONGEST_STEM = 256  # bytes of a word whose ending is respelt
    LONGEST_ENDING = 3  # graphemes before a cut that may be respelt
    MOST_WORDS = 8  # words that one row of the dictionary may stand for


cdef inline int8_t coarse(int score) noexcept nogil:
    return max(-60, min(60, score // COARSE))


cdef inline uint64_t row_of(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end, int role
) noexcept nogil:
    """The dictionary's row for these graphemes in this `Role`, counted from 1; or 0."""
    return find(&model.tokens, mix(key_of(graphemes, start, end), role))


cdef Py_ssize_t copy_share(const SplitTables* model, uint64_t row, bint second, uint8_t* out) noexcept nogil:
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


cdef bint is_new(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Whether a token may yet be several words. A rare "Ann's" in the vocabulary proves little."""
    cdef int count = known(model, key_of(graphemes, start, end)).count
    cdef Py_ssize_t i
    if 0 < count < FAMILIAR:
        for i in range(start + 1, end):
            if graphemes[i].kind == Kind.APOSTROPHE:
                return True
    return count == 0


@cython.final
cdef class RunCache:
    def __cinit__(self, SplitModel owner not None):
        self.owner, self.model, self.graphemes = owner, &owner.model, Graphemes()
        self.unwrapped = Unwrapped(owner)
        self.clear()

    def __dealloc__(self):
        free(self.slot_memory)
        free(self.arena)
        free(self.marks)
        free(self.pieces)

    cdef int clear(self) except -1 nogil:
        free(self.arena)
        self.arena, self.arena_size, self.arena_capacity, self.marked_size = NULL, 0, 0, 0
        return self.resize(FIRST_SLOTS)

    cdef size_t size(self) noexcept nogil:
        """In bytes."""
        return (self.mask + 1) * sizeof(RunSlot) + 8 * self.arena_size

    cdef void mark(self) noexcept nogil:
        self.marked_size = self.arena_size

    cdef int forget_after_mark(self) except -1 nogil:
        self.arena_size = self.marked_size
        return self.resize(self.mask + 1)

    cdef int resize(self, uint64_t size) except -1 nogil:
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
        self.analyse(text, size, variant, run)
        self.n_runs += slot.high == 0
        slot[0] = RunSlot(key.low, key.high, run[0])
        if 8 * <uint64_t> self.n_runs > (3 if self.mask < CROWDED_FROM else 6) * self.mask:
            self.resize((4 if self.mask < QUADRUPLED_BELOW else 2) * (self.mask + 1))
        return 0

    cdef int analyse(self, const uint8_t* written, Py_ssize_t size, int variant, Run* run) except -1 nogil:
        """Cut a run into words, store them in the arena, and fill `run`."""
        cdef const uint8_t* text = written
        cdef Py_ssize_t n_skipped = 0
        if memchr(written, c"\n", size):
            self.unwrapped.read(written, size)
            text, n_skipped = self.unwrapped.text, size - self.unwrapped.size
        self.graphemes.read(text, size - n_skipped)
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef Py_ssize_t i, first, start = 0, count = self.graphemes.count
        reserve(<void**> &self.marks, &self.marks_capacity, 2 * count + 2, 1)
        cdef uint8_t* cuts = self.marks + count + 1
        cdef Stretch stretch = Stretch(graphemes, self.marks, 0, count, Stage.TOKENS)
        cdef Details details
        cdef FeatureKeys sides[2]
        describe_run(self.model, graphemes, count, &details.edges, sides)
        prefetch_weights(self.model, &sides[0])  # they load while the run is cut
        prefetch_weights(self.model, &sides[1])
        cdef int flags = details.edges.effects
        self.n_pieces = 0
        if variant == ONE_WORD:
            self.add_word(text, size - n_skipped, 0, count)
        else:
            apply_rules(self.model, graphemes, count, not variant & NOT_LAST, self.marks)
            if n_skipped:
                self.part_at_breaks()
            cut(self.model, &stretch, cuts)
            for i in range(1, count + 1):
                if i == count or cuts[i] == Cut.NEW_TOKEN:
                    first = self.n_pieces
                    flags |= self.add_token(text, start, i, variant)
                    if start:
                        self.pieces[first].gap_kind = gap_kind(
                            graphemes[start - 1].kind, graphemes[start].kind
                        )
                    if start == 0 and row_of(self.model, graphemes, 0, i, Role.AMBIGUOUS):
                        flags, details.ambiguous = flags | AMBIGUOUS, key_of(graphemes, 0, i)
                    if is_word(graphemes[start].kind):
                        variant = 0
                    if i == count and (
                        known(self.model, key_of(graphemes, start, i)).traits & Trait.STARTS_SPACED
                    ):
                        flags |= MAY_JOIN
                    start = i
        count = before_closers(graphemes, count)
        details.has_period = graphemes[count - 1].kind == Kind.PERIOD and is_word(graphemes[count - 2].kind)
        if n_skipped:
            self.rewrap()
        if self.n_pieces > 2 or self.pieces[0].flags or size > 255 or n_skipped:
            flags |= SEVERAL
        elif self.n_pieces == 2:
            if self.pieces[1].size == 1 and text[size - 1] < 128 and not self.pieces[1].flags:
                flags, self.mark_entries[text[size - 1]] = flags | MARKED, self.pieces[1].entry
            else:
                flags |= SEVERAL

        details.edges.end_score = score_of(self.model, &sides[0])
        details.edges.begin_score = score_of(self.model, &sides[1])
        details.count, details.size = self.n_pieces, size
        details.length = self.unwrapped.length if n_skipped else graphemes[self.graphemes.count].start
        cdef Py_ssize_t kept = size if size > LONGEST_INLINE else 0
        cdef Py_ssize_t room = (sizeof(Details) + self.n_pieces * sizeof(RunWord) + kept + 7) // 8
        if self.arena_size + room > <Py_ssize_t> 0x7FFFFFFF:
            with gil:
                raise MemoryError("the cache of runs is full; clear it between batches")
        reserve(<void**> &self.arena, &self.arena_capacity, self.arena_size + room, 8)
        cdef Details* stored = <Details*> (self.arena + self.arena_size)
        stored[0] = details
        memcpy(pieces_of(stored), self.pieces, self.n_pieces * sizeof(RunWord))
        memcpy(pieces_of(stored) + self.n_pieces, written, kept)
        run.entry, run.details = self.pieces[0].entry, self.arena_size
        run.flags, run.length = flags, <uint8_t> details.length
        # A gap deserves a closer look if the end score before it plus the begin score after it is > 0.
        run.end_score = coarse(details.edges.end_score)
        run.begin_score = coarse(
            details.edges.begin_score + self.model.end_scores[details.edges.opening] - GATE
        )
        cdef uint64_t last_code = self.graphemes.at[self.graphemes.count - 1].code
        if details.edges.ending != Ending.OPEN or last_code in (c"]", 0x2020, 0x2021):  # or a note
            run.end_score = LOOK_CLOSER
        if details.edges.marker > Marker.DASH_MARKER:
            run.begin_score = LOOK_CLOSER
        self.arena_size += room
        return 0

    cdef void part_at_breaks(self) noexcept nogil:
        """A very common word after a line's last hyphen is no part of a compound: "pre- and post-war"."""
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef Py_ssize_t i
        for i in range(1, self.graphemes.count):
            if self.marks[i] == Rule.COMPOUND and self.unwrapped.follows_break(graphemes[i].offset):
                if known(self.model, key_of(graphemes, i, i + letters_from(graphemes, i, 1))).count == 255:
                    self.marks[i] = Rule.ALWAYS

    cdef void rewrap(self) noexcept nogil:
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

    cdef int add_token(
        self, const uint8_t* text, Py_ssize_t start, Py_ssize_t end, int variant
    ) except -1 nogil:
        """Add the words of one token. Returns HAS_NAME if they depend on its being FIRST."""
        cdef const SplitTables* model = self.model
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef uint8_t* cuts = self.marks + self.graphemes.count + 1
        cdef Stretch stretch = Stretch(graphemes, self.marks, start, end, Stage.WORDS)
        cdef Py_ssize_t i, stem, piece = start, first = self.n_pieces
        cdef uint64_t row = row_of(model, graphemes, start, end, Role.WHOLE_TOKEN)
        cdef uint64_t before, after = 0  # the JUNCTION rows of the cuts on each side of a piece
        cdef bint respelt = False, guessed = False
        cdef int flags = 0
        cdef bint whole = model.has_whole and (
            known(model, key_of(graphemes, start, end)).traits & Trait.IS_WHOLE
        )
        if whole or variant & UNEXPANDED or row and start and (
            row_of(model, graphemes, start, end, Role.WHOLE_AFTER + UNKNOWN_TAG)
        ):
            row = 0
        elif row and graphemes[start].kind == Kind.UPPER and graphemes[end - 1].kind == Kind.LOWER:
            if not row_of(model, graphemes, start, end, Role.NAME_LIKE):
                flags, row = HAS_NAME, row if variant & FIRST else 0
        if row and model.token_cuts[row - 1] == 0:
            self.add_spelling(text, 0, row, start, end)
            respelt = True
        else:
            if row:
                for i in range(start + 1, min(end, start + 64)):
                    cuts[i] = Cut.NEW_WORD * (model.token_cuts[row - 1] >> (i - start) & 1)
            elif model.mask and not whole and is_new(model, graphemes, start, end):
                cut(model, &stretch, cuts)
                guessed = True
            for i in range(start + 1, end + 1):
                if i < end and cuts[i] != Cut.NEW_WORD:
                    continue
                row, stem, before, after = 0, piece, after, 0
                if guessed and i < end:
                    after = row_of(model, graphemes, i, i + 1, Role.JUNCTION)
                if (before or after) and graphemes[i].offset - graphemes[piece].offset < LONGEST_STEM:
                    self.add_joined(text, piece, i, before, after)
                    respelt, piece = True, i
                    continue
                if guessed and i - piece < end - start:
                    row = row_of(model, graphemes, piece, i, Role.PIECE)
                    if not row and i < end and graphemes[i].offset - graphemes[piece].offset < LONGEST_STEM:
                        for stem in range(max(piece + 1, i - LONGEST_ENDING), i):
                            row = row_of(model, graphemes, stem, i, Role.PIECE_ENDING)
                            if row:
                                break
                if row and model.token_cuts[row - 1] == 0:
                    self.add_spelling(
                        text + graphemes[piece].offset, graphemes[stem].offset - graphemes[piece].offset,
                        row, piece, i,
                    )
                    respelt = True
                else:
                    self.add_word(
                        text + graphemes[piece].offset, graphemes[i].offset - graphemes[piece].offset,
                        piece, i,
                    )
                piece = i
        for i in range(first, self.n_pieces):
            if self.n_pieces > first + 1:
                self.pieces[i].flags = BEGINS_MULTIWORD if i == first else CONTINUES_MULTIWORD
            if respelt:
                self.pieces[i].flags |= RESPELT
                self.pieces[i].start, self.pieces[i].end = graphemes[start].start, graphemes[end].start
                self.pieces[i].offset = graphemes[start].offset
                self.pieces[i].size = graphemes[end].offset - graphemes[start].offset
        return flags

    cdef int add_word(
        self, const uint8_t* form, Py_ssize_t size, Py_ssize_t start, Py_ssize_t end
    ) except -1 nogil:
        """Add a word with this form, and with the span of the graphemes from `start` to `end`."""
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef void* entry = self.resolve(self.context, <const char*> form, size)
        reserve(<void**> &self.pieces, &self.pieces_capacity, self.n_pieces + 1, sizeof(RunWord))
        self.pieces[self.n_pieces] = RunWord(
            entry, graphemes[start].start, graphemes[end].start,
            graphemes[start].offset, graphemes[end].offset - graphemes[start].offset, 0, 0,
        )
        self.n_pieces += 1
        return 0

    cdef int add_joined(
        self, const uint8_t* text, Py_ssize_t start, Py_ssize_t end, uint64_t before, uint64_t after
    ) except -1 nogil:
        """Add a word that shares a letter with the word before it, the word after it, or both.

        `before` and `after` are the JUNCTION rows of those letters, or 0.
        """
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef uint8_t form[LONGEST_STEM + 2 * 256]
        cdef Py_ssize_t size = copy_share(self.model, before, True, form) if before else 0
        cdef Py_ssize_t first = graphemes[start + (size > 0)].offset
        memcpy(form + size, text + first, graphemes[end].offset - first)
        size += graphemes[end].offset - first
        if after:
            size += copy_share(self.model, after, False, form + size)
        return self.add_word(form, size, start, end)

    cdef int add_spelling(
        self, const uint8_t* stem, Py_ssize_t size, uint64_t row, Py_ssize_t start, Py_ssize_t end
    ) except -1 nogil:
        """Add the words of a row, in the casing of the text, with `stem` before the first."""
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef uint8_t form[LONGEST_STEM + 256]
        cdef int casing = graphemes[start].kind == Kind.UPPER and size == 0
        cdef Py_ssize_t last_letter = end - 1 - (graphemes[end - 1].kind == Kind.HYPHEN)
        if last_letter > start and graphemes[start].kind == graphemes[last_letter].kind == Kind.UPPER:
            casing = 2
        cdef Py_ssize_t i, first = self.n_pieces
        cdef Py_ssize_t last = self.model.text_offsets[3 * (row - 1) + casing + 1]
        memcpy(form, stem, size)
        for i in range(self.model.text_offsets[3 * (row - 1) + casing], last + 1):
            if i < last and self.model.text[i] != c"\t":
                form[size] = self.model.text[i]
                size += 1
            elif size and self.n_pieces < first + MOST_WORDS:
                self.add_word(form, size, start, end)
                size = 0
        if self.n_pieces == first:  # a damaged row must not lose the token
            self.add_word(<const uint8_t*> "_", 1, start, end)
        return 0

"""Raw text to words and sentences, a batch at a time. `scanner.pxd` shows how to call it.

No decision looks back beyond the start of its sentence. That is what lets a batch, a stream or
another process take up the text at any sentence, with the same result.
"""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memmove

from hmm_pos.split.graphemes cimport key_of
from hmm_pos.split.sentence_features cimport (
    Edges, Effect, Ending, Gap, Marker, Opening, describe_end, ending_at, ends_line, is_sure_end,
)
from hmm_pos._native.hashing cimport find, mix
from hmm_pos._native.memory cimport reserve
from hmm_pos.split.run_cache cimport (
    AMBIGUOUS, FIRST, HAS_NAME, MARKED, MAY_JOIN, NOT_LAST, ONE_WORD, SEVERAL, UNEXPANDED,
    Details, RunWord, RunSlot, pieces_of,
)
from hmm_pos.split.run_reader cimport (
    LINE_BREAK, LOOKAHEAD, NO_SPACE, PARAGRAPH_BREAK, PLAIN_SPACE, ROOM,
)
from hmm_pos.split.model cimport SCALE, UNKNOWN_TAG, FeatureKeys, Role, Trait, known, score_of

cdef enum:
    BATCH = 4096  # words; a batch ends with the sentence that reaches this
    LONGEST_SENTENCE = 1000  # words; a sentence ends with the run that reaches this
    LONGEST_LINE = 100_000  # the same, where each line is a sentence
    LONGEST_SPACED = 200  # bytes of a word with spaces
    SHORT_LINE = 45  # code points; hard-wrapped prose has longer lines
    LONE_WORD = 3 * SCALE  # a corpus's sentences of one bare word had a line to themselves
    UNSURE = 2  # beside False and True: the answer depends on text yet to come

# What is known of the sentence so far.
cdef struct Progress:
    Py_ssize_t first_word, first_start, n_runs
    Py_ssize_t line_start  # in code points; -1 if the line began before the sentence
    int toggled, seen  # the runs' flags
    Run first, previous
    int ending  # after the last run that took a closer look, as every CLOSING one does


cdef class Splitter(SplitModel):
    """The tables of `hmm_pos.split.tables`, opened. Threads may share it."""


cdef inline const Details* details_of(RunCache cache, const Run* run) noexcept nogil:
    return <Details*> (cache.arena + run.details)


cdef inline const Edges* edges_of(RunCache cache, const Run* run) noexcept nogil:
    return &details_of(cache, run).edges


cdef inline bint is_certain_end(RunCache cache, const PlacedRun* item) noexcept nogil:
    """Whether a sentence ends after this run, whatever stands before it and follows it."""
    return item[1].space == PARAGRAPH_BREAK or (
        item[1].space == LINE_BREAK and ends_line(edges_of(cache, &item.run))
    )


cdef inline int ending_after(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil:
    cdef const Edges* left = edges_of(cache, &item.run)
    cdef int before = Ending.OPEN
    if left.ending == Ending.CLOSING and progress.n_runs > 1:
        before = edges_of(cache, &progress.previous).ending
    return ending_at(left, progress.ending if before == Ending.CLOSING else before)


cdef int ends_sentence(RunReader reader, const PlacedRun* item, const Progress* progress) noexcept nogil:
    cdef const PlacedRun* after = item + 1
    if is_certain_end(reader.cache, item):
        return True
    if after.size == 0:
        return 1 if reader.final else <int> UNSURE
    if reader.lines:
        return False
    cdef Gap gap
    cdef FeatureKeys features
    gap.left, gap.right = edges_of(reader.cache, &item.run), edges_of(reader.cache, &after.run)
    cdef bint listed, short_line
    cdef int last, score = 0, own = gap.left.end_score + gap.right.begin_score
    if after.space == LINE_BREAK:
        listed = edges_of(reader.cache, &progress.first).marker != Marker.NO_MARKER
        short_line = progress.line_start >= 0 and (
            item.start + details_of(reader.cache, &item.run).length < progress.line_start + SHORT_LINE
        )
        last = reader.text[item.offset + item.size - 1]
        if gap.right.marker != Marker.NO_MARKER and (
            listed or short_line or gap.right.marker == Marker.BULLET_MARKER
            or last == c":" or last == c";"
            or gap.right.marker == Marker.NUMBER_MARKER and after.size == 2
            and reader.text[after.offset] == c"1"
        ):
            return True
        if gap.right.opening not in (Opening.SMALL, Opening.TRAILER) and (
            gap.left.ending != Ending.LEADS_ON
        ):
            if short_line and progress.line_start == progress.first_start:
                if last != c"," or progress.n_runs <= 3:
                    return True
            score = (4 if listed or short_line else 1) * SCALE
    if progress.n_runs == 1 and gap.left.marker == Marker.NUMBER_MARKER:
        return False
    if progress.n_runs == 1 and after.space != LINE_BREAK and progress.ending == Ending.OPEN:
        score = -LONE_WORD
    if is_sure_end(reader.cache.model, gap.left, gap.right, own):
        return True
    gap.following = NULL
    if not is_certain_end(reader.cache, after):
        if after[1].size:
            gap.following = edges_of(reader.cache, &after[1].run)
        elif not reader.final:
            return UNSURE
    gap.previous = edges_of(reader.cache, &progress.previous) if progress.n_runs > 1 else NULL
    gap.length, gap.ending = progress.n_runs, progress.ending
    gap.effects = progress.toggled & (Effect.QUOTES | Effect.BRACKETS) | progress.seen & Effect.HAS_SMALL
    score += describe_end(reader.cache.model, &gap, &features)
    return score + own + score_of(reader.cache.model, &features) > 0


cdef int variant_of(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil:
    """How the run's first token is to be read, given what stands before it."""
    cdef const Edges* previous = edges_of(cache, &progress.previous) if progress.n_runs > 1 else NULL
    cdef int tag = 0
    if previous:
        tag = previous.final_tag if previous.final_tag else <int> UNKNOWN_TAG
    if item.run.flags & AMBIGUOUS:
        if find(&cache.model.tokens, mix(details_of(cache, &item.run).ambiguous, Role.WHOLE_AFTER + tag)):
            return UNEXPANDED
    if item.run.flags & HAS_NAME:
        if not previous or progress.n_runs == 2 and previous.opening == Opening.SIGNS:
            return FIRST
    return 0


cdef inline Word* put_words(
    Word* word, const PlacedRun* item, const uint8_t* text, void** mark_entries
) noexcept nogil:
    """Write the words of a run that is not SEVERAL. Returns where the next belongs."""
    cdef Py_ssize_t offset = item.offset, size = item.size, end = item.start + item.run.length
    word.entry, word.start, word.offset = item.run.entry, item.start, offset
    if item.run.flags & MARKED:
        word.end, word.size, word.flags = end - 1, size - 1, 0
        word, offset, size = word + 1, offset + size - 1, 1
        word.entry, word.start, word.offset = mark_entries[text[offset]], end - 1, offset
    word.end, word.size, word.flags = end, size, SPACE_AFTER
    return word + 1


cdef inline bint goes_on(const PlacedRun* item) noexcept nogil:
    """Whether the two runs' own scores show that no sentence ends after this one."""
    return item.run.end_score + item[1].run.begin_score <= 0


cdef inline PlacedRun* add_plain(Scanner scanner, PlacedRun* item, PlacedRun* limit, Progress* progress) noexcept nogil:
    """Add the runs that need no decision, which are most. Returns the first that does."""
    cdef PlacedRun* first = item
    cdef Word* word = scanner.words + scanner.n_words
    cdef const uint8_t* text = scanner.reader.text
    cdef void** mark_entries = scanner.cache.mark_entries
    cdef int toggled = 0, seen = 0
    while item < limit and goes_on(item) and not item.run.flags & (SEVERAL | HAS_NAME | MAY_JOIN | AMBIGUOUS):
        toggled, seen = toggled ^ item.run.flags, seen | item.run.flags
        word = put_words(word, item, text, mark_entries)
        item += 1
    if item > first:
        scanner.n_words, progress.previous = word - scanner.words, (item - 1).run
        progress.n_runs += item - first
        progress.toggled ^= toggled
        progress.seen |= seen
    return item


cdef void* keep_form(void* context, const char* utf8, Py_ssize_t size) except NULL nogil:
    with gil:
        (<list> context).append(utf8[:size])
        return <void*> <Py_ssize_t> len(<list> context)


@cython.final
cdef class Scanner:
    """Scans one text at a time, for one thread."""

    def __cinit__(self, Splitter splitter not None):
        self.cache = RunCache(splitter)
        self.reader = RunReader(self.cache)
        self.forms, self.finished = [], True
        self.install(keep_form, <void*> self.forms)

    def __dealloc__(self):
        free(self.words)
        free(self.ends)

    cdef int install(self, Resolve resolve, void* context) except -1 nogil:
        self.cache.resolve, self.cache.context = resolve, context
        return self.clear_cache()

    cdef Py_ssize_t cache_bytes(self) noexcept nogil:
        return (self.cache.mask + 1) * sizeof(RunSlot) + 8 * self.cache.arena_size

    cdef int clear_cache(self) except -1 nogil:
        return self.cache.clear()

    cdef void start(self, const char* text, Py_ssize_t size, bint lines, bint final) noexcept nogil:
        self.reader.text, self.reader.size = <const uint8_t*> text, size
        self.reader.lines, self.reader.final = lines, final
        self.settled = self.settled_length = self.n_words = self.n_sentences = 0
        self.finished = size == 0

    cdef Py_ssize_t scan(self) except -1 nogil:
        self.n_words = self.n_sentences = 0
        if self.finished:
            return 0
        self.reader.offset, self.reader.start = self.settled, self.settled_length
        self.reader.count, self.reader.exhausted = 0, False
        cdef PlacedRun* items = self.reader.items
        cdef PlacedRun* item = items
        cdef PlacedRun* limit = items
        cdef Progress progress
        cdef Py_ssize_t longest = LONGEST_LINE if self.reader.lines else LONGEST_SENTENCE
        cdef Py_ssize_t joined, spare, skip = 0
        cdef int ends, variant, flags
        progress.n_runs = progress.first_word = progress.ending = 0
        while True:
            if item >= limit:
                if not self.reader.exhausted:
                    self.reader.count -= item - items
                    memmove(items, item, self.reader.count * sizeof(PlacedRun))
                    item = items
                    while self.reader.count <= 2 * LOOKAHEAD and not self.reader.exhausted:
                        self.reader.read_block()
                limit = items + self.reader.count - (1 if self.reader.exhausted else LOOKAHEAD)
                if item >= limit:
                    break
                reserve(<void**> &self.words, &self.words_capacity, self.n_words + 2 * ROOM, sizeof(Word))
            if progress.n_runs == 0:
                progress.first, progress.first_start = item.run, item.start
                progress.line_start = -1 if item.in_line else item.start
                progress.toggled = progress.seen = 0
            if not skip:
                spare = (longest - 1 - (self.n_words - progress.first_word)) >> 1
                item = add_plain(self, item, item + max(0, min(limit - item, spare)), &progress)
                if item == limit:
                    continue
            flags = item.run.flags
            progress.n_runs += 1
            progress.toggled ^= flags
            progress.seen |= flags
            progress.ending = ending_after(self.cache, item, &progress)
            variant = variant_of(self.cache, item, &progress) if flags & (HAS_NAME | AMBIGUOUS) else 0
            if flags & MAY_JOIN and self.n_words - progress.first_word < longest and (
                details_of(self.cache, &item.run).count > skip
            ):
                joined = self.join(item, skip)
                if joined == -2:
                    break
                if joined:
                    progress.previous = item[joined - 1].run
                    item, skip = item + joined, 1
                    continue
            if self.n_words - progress.first_word >= longest - 1 and (
                item[1].size or item[1].space != NO_SPACE
            ):
                ends = True
            elif goes_on(item):
                ends = False
            else:
                ends = ends_sentence(self.reader, item, &progress)
            if ends == UNSURE:
                break
            if not ends and not skip and details_of(self.cache, &item.run).has_period:
                variant |= NOT_LAST
            self.add_words(item, 0 if skip else variant, skip)
            progress.previous, skip = item.run, 0
            if ends:
                self.end_sentence(item)
                progress.n_runs, progress.first_word = 0, self.n_words
                if self.n_words >= BATCH:
                    return self.n_sentences
            elif item[1].space == LINE_BREAK:
                progress.line_start = item[1].start
            item += 1

        self.finished, self.n_words = True, progress.first_word
        if progress.n_runs == 0:
            self.settled, self.settled_length = self.reader.spare, self.reader.spare_start
            if self.reader.final:
                self.settled, self.settled_length = item.offset, item.start
        return self.n_sentences

    cdef int add_words(self, const PlacedRun* item, int variant, Py_ssize_t skip) except -1 nogil:
        cdef Run run = item.run
        cdef const Details* details
        cdef const RunWord* piece
        cdef Word* word = self.words + self.n_words
        cdef Py_ssize_t i
        if not (variant or skip or run.flags & SEVERAL):
            self.n_words = put_words(word, item, self.reader.text, self.cache.mark_entries) - self.words
        else:
            if variant:
                self.cache.fetch(self.reader.text + item.offset, item.size, variant, &run)
            details = details_of(self.cache, &run)
            reserve(
                <void**> &self.words, &self.words_capacity,
                self.n_words + details.count + 2 * ROOM, sizeof(Word),
            )
            for i in range(skip, details.count):
                piece, word = pieces_of(details) + i, self.words + self.n_words
                word.entry, word.flags = piece.entry, piece.flags
                word.start, word.end = item.start + piece.start, item.start + piece.end
                word.offset, word.size = item.offset + piece.offset, piece.size
                self.n_words += 1
        if item[1].space != NO_SPACE:
            self.words[self.n_words - 1].flags |= SPACE_AFTER
        else:
            self.words[self.n_words - 1].flags &= ~SPACE_AFTER
        return 0

    cdef Py_ssize_t join(self, const PlacedRun* item, Py_ssize_t skip) except -1 nogil:
        """Add this run, if its last word starts a known word with spaces, and the longest such.

        Returns how many runs further on that word ends: 0 if there is none, -2 if it is too soon
        to say.
        """
        cdef uint8_t form[LONGEST_SPACED]
        cdef const Details* details = details_of(self.cache, &item.run)
        cdef RunWord piece = pieces_of(details)[details.count - 1], last
        cdef Py_ssize_t i, size = piece.size, best = 0, best_size = 0
        cdef int traits
        cdef Run run
        if piece.flags or size > LONGEST_SPACED:
            return 0
        memcpy(form, self.reader.text + item.offset + piece.offset, size)
        for i in range(1, LOOKAHEAD - 1):
            if item[i].space == NO_SPACE or is_certain_end(self.cache, item + i - 1):
                break
            if item[i].size == 0:
                if self.reader.final:
                    break
                return -2
            details = details_of(self.cache, &item[i].run)
            piece = pieces_of(details)[0]
            if piece.flags or size + 1 + piece.size > LONGEST_SPACED:
                break
            form[size] = c" "
            memcpy(form + size + 1, self.reader.text + item[i].offset, piece.size)
            size += 1 + piece.size
            self.cache.units.read(form, size)
            traits = known(self.cache.model, key_of(self.cache.units.at, 0, self.cache.units.count)).traits
            if traits & Trait.IS_SPACED:
                best, best_size, last = i, size, piece
            if details.count > 1 or not traits & Trait.STARTS_SPACED:
                break
        if best == 0:
            return 0
        self.cache.fetch(form, best_size, ONE_WORD, &run)
        self.add_words(item, 0, skip)
        cdef Word* word = self.words + self.n_words - 1
        word.entry, word.end = run.entry, item[best].start + last.end
        word.size, word.flags = item[best].offset + last.size - word.offset, 0
        if word.size != best_size or memcmp(form, self.reader.text + word.offset, best_size):
            word.flags = RESPELT
        return best

    cdef int end_sentence(self, const PlacedRun* last) except -1 nogil:
        reserve(<void**> &self.ends, &self.ends_capacity, self.n_sentences + 1, sizeof(Py_ssize_t))
        self.ends[self.n_sentences] = self.n_words
        self.n_sentences += 1
        self.settled = last.offset + last.size
        self.settled_length = last.start + details_of(self.cache, &last.run).length
        return 0

    def split(self, bytes text not None, bint lines=False, bint final=True):
        """The sentences of UTF-8 text, and how many bytes of it they settle.

        A word is (form, start, end, flags, offset, size). Not for a scanner with its own `resolve`.
        """
        if self.cache.resolve != keep_form:
            raise RuntimeError("this scanner's entries belong to its owner")
        cdef Py_ssize_t i, first
        cdef Word* word
        sentences = []
        self.start(text, len(text), lines, final)
        while self.scan():
            words = []
            for i in range(self.n_words):
                word = self.words + i
                form = self.forms[<Py_ssize_t> word.entry - 1].decode("utf-8", "surrogatepass")
                words.append((form, word.start, word.end, word.flags, word.offset, word.size))
            first = 0
            for i in range(self.n_sentences):
                sentences.append(words[first:self.ends[i]])
                first = self.ends[i]
        return sentences, self.settled

    def sentence_starts(self, words, spaces):
        """The positions of the words that start a sentence, among words cut by other rules.

        `spaces` has the whitespace after each word. A word that is whitespace starts none.
        """
        cdef bytes text = "".join(
            [word + space for word, space in zip(words, spaces, strict=True)]
        ).encode("utf-8", "surrogatepass")
        cdef Py_ssize_t i, at = 0, position = 0, start, count = len(words)
        starts = []
        self.start(text, len(text), False, True)
        while self.scan():
            for i in range(self.n_sentences):
                start = self.words[self.ends[i - 1] if i else 0].start
                while at < count and position + len(words[at]) <= start:
                    position += len(words[at]) + len(spaces[at])
                    at += 1
                # A sentence that would start inside a word is left with the one before.
                if at < count and not words[at][:start - position].strip():
                    starts.append(at)
        return starts

    def next_cut(self, bytes text not None, Py_ssize_t offset, bint lines=False):
        """The first place after `offset` at which the text can be cut and scanned apart, or -1.

        That is just after a blank line, or after a line that ends a sentence whatever follows.
        """
        cdef Py_ssize_t start, end = text.find(b"\n", offset)
        while end >= 0:
            if lines:
                return end + 1
            start = text.rfind(b"\n", 0, end) + 1
            if start and not text[start:end].strip():
                return end + 1
            # The last run that follows a space is read just as it would be in the whole text.
            while end > start and text[end - 1] in b" \t\r":
                end -= 1
            start = max(start, text.rfind(b" ", start, end) + 1)
            end = text.find(b"\n", end)
            self.start(<const char*> text + start, end + 1 - start, False, False)
            self.reader.offset = self.reader.start = self.reader.count = 0
            self.reader.exhausted, self.finished = False, True
            while not self.reader.exhausted:
                if self.reader.count == 2:
                    self.reader.items[0], self.reader.count = self.reader.items[1], 1
                self.reader.read_run()
            if self.reader.count == 2 and is_certain_end(self.cache, self.reader.items):
                return end + 1
            end = text.find(b"\n", end + 1)
        return -1

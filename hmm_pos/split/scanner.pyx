"""Raw text to words and sentences, a batch at a time. `scanner.pxd` shows how to call it.

`Scanner.scan` is the main loop. An `item` is a run at its place in the text. Most runs need no
decision, and `add_plain` copies their words. For any other run, the loop asks in turn:

1. Is its first token several words, as French "des" may be? (`judge_token`)
2. Does its last word start a word with spaces, as in "500 000"? (`join`)
3. Does a sentence end after it? (`sentence_ends.judge_gap`, and in doubt `rescore_run`)

Where an answer depends on text that is yet to come, the batch stops at the last sentence end.

No decision looks back beyond the last sentence end that lies between two runs. That is what lets a
batch, a stream or another process take up the text at any such end, with the same result.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy, memmove

from hmm_pos._native.hashing cimport find, mix
from hmm_pos._native.scratch cimport grow
from hmm_pos.rescore.scorer cimport SCALE
from hmm_pos.split.graphemes cimport N_KINDS, is_word
from hmm_pos.split.model cimport UNKNOWN_TAG, Role, Trait, word_at
from hmm_pos.split.run_cache cimport (
    AMBIGUOUS, CONTINUES_MULTIWORD, FIRST, HAS_NAME, MARKED, MAY_JOIN, NOT_LAST, ONE_WORD, RESPELT, SEVERAL,
    SPACE_AFTER, UNEXPANDED, Details, Run, RunWord, pieces_of,
)
from hmm_pos.split.run_reader cimport LINE_BREAK, LOOKAHEAD, NO_SPACE, ROOM, PlacedRun
from hmm_pos.split.sentence_ends cimport (
    Progress, Verdict, details_of, edges_of, ending_after, first_pass_verdict, goes_on, is_certain_end,
    judge_gap,
)
from hmm_pos.split.sentence_features cimport Ending, Opening

cdef enum:
    BATCH = 4096  # words; a batch ends with the sentence that reaches this
    LONGEST_SENTENCE = 1000  # words; a sentence ends with the run that reaches this
    LONGEST_LINE = 100_000  # words; this replaces LONGEST_SENTENCE where each line is a sentence
    LONGEST_SPACED = 200  # the most bytes in a word with spaces
    DOUBTFUL_ABOVE = -4 * SCALE  # a gap that the first pass scores lower is not rescored

HYPHENS = tuple([hyphen.encode() for hyphen in "-\xad\u2010\u2011"])


cdef class BaseSplitRescorer:
    """Answers a `DoubtfulGap`. That needs tags, so `pipeline.rescoring.split_rescoring` has the subclasses."""

    cdef int is_end(self, void* context, const DoubtfulGap* gap) except -1 nogil:
        return gap.first_pass.score > 0


cdef class Splitter(SplitModel):
    """The opened tables of `hmm_pos.split.tables`, and any rescorer. Threads may share it."""


cdef int name_variant(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil:
    """Which variant to take of a run that is cut one way as a name, and another way otherwise.

    Returns FIRST if the run opens its sentence, perhaps after a run of marks, since a capital there
    does not show a name. Otherwise returns 0.
    """
    if progress.n_runs == 2 and edges_of(cache, &progress.previous).opening == Opening.SIGNS:
        return FIRST
    return FIRST if progress.n_runs == 1 else 0


cdef inline Word* put_words(
    Word* word, const PlacedRun* item, const uint8_t* text, void** mark_entries
) noexcept nogil:
    """Write a run that is one word, or one word and a mark. Returns where the next word belongs."""
    cdef Py_ssize_t end = item.start + item.run.length
    word.entry, word.start = item.run.entry, item.start
    if item.run.flags & MARKED:
        word.end, word.flags = end - 1, 0
        word += 1
        word.entry, word.start = mark_entries[text[item.offset + item.size - 1]], end - 1
    word.end, word.flags = end, SPACE_AFTER
    return word + 1


cdef inline PlacedRun* add_plain(Scanner scanner, PlacedRun* item, PlacedRun* limit, Progress* progress) noexcept nogil:
    """Add the runs that need no decision, which are most. Returns the first run that needs one."""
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


cdef void* no_entry(void* context, const char* utf8, Py_ssize_t size) except NULL nogil:
    """The default `resolve`, for `next_cut`, which reads no entry."""
    return context


@cython.final
cdef class Scanner(Scratch):
    """Scans one text at a time, for one thread."""

    def __cinit__(self, splitter: Splitter):
        self.cache = RunCache(splitter)
        self.reader = RunReader(self.cache)
        self.rescorer, self.finished = splitter.rescorer, True
        self.cache.resolve, self.cache.context = no_entry, <void*> self

    cdef void start(self, const char* text, Py_ssize_t size, bint lines, bint final) noexcept nogil:
        self.reader.text, self.reader.size = <const uint8_t*> text, size
        self.reader.lines, self.reader.final = lines, final
        self.settled = self.settled_length = self.n_words = self.n_sentences = 0
        self.finished = size == 0

    cdef Py_ssize_t scan(self) except -1 nogil:
        """Make the next batch, and return its number of sentences: 0 once no more can be made."""
        self.n_words = self.n_sentences = 0
        if self.finished:
            return 0
        self.reader.restart(self.settled, self.settled_length)
        cdef PlacedRun* items = self.reader.items
        cdef PlacedRun* item = items
        cdef PlacedRun* limit = items
        cdef Progress progress
        cdef Py_ssize_t longest = LONGEST_LINE if self.reader.lines else LONGEST_SENTENCE
        cdef Py_ssize_t first, joined, spare
        cdef Py_ssize_t skip = 0  # 1 if `join` has already taken this run's first word
        cdef Py_ssize_t n_settled = 0  # the sentences that no further text can change
        cdef GapScore gap
        cdef Verdict verdict
        cdef int variant, flags
        progress.n_runs = progress.first_word = progress.ending = 0
        while True:
            if item >= limit:  # read more runs, so that LOOKAHEAD of them follow each one judged
                if not self.reader.exhausted:
                    self.reader.count -= item - items
                    memmove(items, item, self.reader.count * sizeof(PlacedRun))
                    item = items
                    while self.reader.count <= 2 * LOOKAHEAD and not self.reader.exhausted:
                        self.reader.read_block()
                limit = items + self.reader.count - (1 if self.reader.exhausted else LOOKAHEAD)
                if item >= limit:
                    break
                grow(self, &self.words, (self.n_words + 2 * ROOM) * sizeof(Word))
            if progress.n_runs == 0:  # a sentence begins
                progress.first, progress.first_start = item.run, item.start
                progress.line_start = -1 if item.in_line else item.start
                progress.first_offset, progress.citation_end = item.offset, -1
                progress.toggled = progress.seen = progress.n_periods = 0
            if not skip:
                # A plain run has at most two words, so this many keep the sentence within bounds.
                spare = (longest - 1 - (self.n_words - progress.first_word)) >> 1
                item = add_plain(self, item, item + max(0, min(limit - item, spare)), &progress)
                if item == limit:
                    continue
            flags = item.run.flags
            progress.n_runs += 1
            progress.toggled ^= flags
            progress.seen |= flags
            progress.ending = ending_after(self.cache, item, &progress)
            variant = name_variant(self.cache, item, &progress) if flags & HAS_NAME else 0
            if flags & AMBIGUOUS and not skip:
                verdict = <Verdict> judge_token(self, item, variant, &progress)
                if verdict == Verdict.TOO_SOON:
                    break
                if verdict == Verdict.GOES_ON:
                    variant = UNEXPANDED
            if flags & MAY_JOIN and self.n_words - progress.first_word < longest and (
                details_of(self.cache, &item.run).count > skip
            ):
                joined = join(self, item, skip)
                if joined == -2:  # too soon to say
                    break
                if joined:
                    progress.previous = item[joined - 1].run
                    item, skip = item + joined, 1
                    continue
            if self.n_words - progress.first_word >= longest - 1 and (
                item[1].size or item[1].space != NO_SPACE
            ):
                verdict = Verdict.ENDS
            elif goes_on(item):
                verdict = Verdict.GOES_ON
            else:
                verdict = judge_gap(self.reader, item, &progress, &gap)
            self.n_inner_ends = 0
            if self.rescorer is not None and verdict != Verdict.TOO_SOON and not self.reader.lines:
                if verdict == Verdict.SCORED or flags & SEVERAL:
                    verdict = <Verdict> rescore_run(self, item, skip, verdict, &gap)
            if verdict == Verdict.SCORED:
                verdict = first_pass_verdict(&gap)
            if verdict == Verdict.TOO_SOON:
                break
            if verdict == Verdict.GOES_ON and not skip and details_of(self.cache, &item.run).has_period:
                variant |= NOT_LAST
            first = self.n_words
            add_words(self, item, 0 if skip else variant, skip)
            add_inner_ends(self, first)
            progress.previous, skip = item.run, 0
            if verdict == Verdict.ENDS:
                end_sentence(self, self.n_words)
                self.settled, n_settled = item.offset + item.size, self.n_sentences
                self.settled_length = item.start + details_of(self.cache, &item.run).length
                progress.n_runs, progress.first_word = 0, self.n_words
                if self.n_words >= BATCH:
                    return self.n_sentences
            elif item[1].space == LINE_BREAK:
                progress.line_start = item[1].start
            item += 1

        # The text has run out. The words of an unfinished sentence are left out of the batch.
        self.finished, self.n_words, self.n_sentences = True, progress.first_word, n_settled
        if progress.n_runs == 0:
            self.settled = self.reader.spare
        return self.n_sentences

    def next_cut(self, text: bytes, Py_ssize_t offset, lines: bool = False) -> int:
        """The first place after `offset` at which the text can be cut and scanned apart, or -1.

        That is just after a blank line, or after a line that ends a sentence whatever follows.
        """
        cdef Py_ssize_t start, end = offset - 1
        while (end := text.find(b"\n", end + 1)) >= 0:
            start = text.rfind(b"\n", 0, end) + 1
            if lines or start and not text[start:end].strip():
                return end + 1
            # The last run that follows a space is read just as it would be in the whole text.
            start += text[start:end].rstrip(b" \t\r").rfind(b" ") + 1
            # A run after a hyphen may be the rest of a broken word, so it cannot be read alone.
            if text[max(start - LONGEST_SPACED, 0):start].rstrip().endswith(HYPHENS):
                continue
            self.start(<const char*> text + start, end + 1 - start, False, False)
            self.finished = True
            self.reader.restart(0, 0)
            while not self.reader.exhausted:
                if self.reader.count == 2:
                    self.reader.items[0], self.reader.count = self.reader.items[1], 1
                self.reader.read_run()
            if self.reader.count == 2 and is_certain_end(self.cache, self.reader.items):
                if self.reader.has_read_whole_line():
                    return end + 1
        return -1


cdef int add_words(Scanner self, const PlacedRun* item, int variant, Py_ssize_t skip) except -1 nogil:
    """Append a run's words, as this variant of the run has them, except the first `skip`."""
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
        grow(self, &self.words, (self.n_words + details.count + 2 * ROOM) * sizeof(Word))
        for i in range(skip, details.count):
            piece, word = pieces_of(details) + i, self.words + self.n_words
            word.entry, word.flags = piece.entry, piece.flags
            word.start, word.end = item.start + piece.start, item.start + piece.end
            self.n_words += 1
    if item[1].space != NO_SPACE:
        self.words[self.n_words - 1].flags |= SPACE_AFTER
    else:
        self.words[self.n_words - 1].flags &= ~SPACE_AFTER
    return 0


cdef Py_ssize_t join(Scanner self, const PlacedRun* item, Py_ssize_t skip) except -1 nogil:
    """If this run's last word starts a known word with spaces, add the run with that word whole.

    The longest such word wins. Returns how many runs further on it ends: 0 if there is none, and
    -2 if that depends on text that is yet to come.
    """
    cdef uint8_t form[LONGEST_SPACED]
    cdef const Details* details = details_of(self.cache, &item.run)
    cdef RunWord piece = pieces_of(details)[details.count - 1], last
    cdef Py_ssize_t i, offset = item.offset + piece.offset, size = piece.size, best = 0, best_size = 0
    cdef int traits
    cdef Run run
    if piece.flags or size > LONGEST_SPACED:
        return 0
    memcpy(form, self.reader.text + offset, size)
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
        self.cache.graphemes.read(form, size)
        traits = word_at(self.cache.graphemes, 0, self.cache.graphemes.count).traits
        if traits & Trait.IS_SPACED:
            best, best_size, last = i, size, piece
        if details.count > 1 or not traits & Trait.STARTS_SPACED:
            break
    if best == 0:
        return 0
    self.cache.fetch(form, best_size, ONE_WORD, &run)
    add_words(self, item, 0, skip)
    cdef Word* word = self.words + self.n_words - 1
    word.entry, word.end, word.flags = run.entry, item[best].start + last.end, 0
    if item[best].offset + last.size - offset != best_size or memcmp(form, self.reader.text + offset, best_size):
        word.flags = RESPELT
    return best


cdef int end_sentence(Scanner self, Py_ssize_t n_words) except -1 nogil:
    grow(self, &self.ends, (self.n_sentences + 1) * sizeof(Py_ssize_t))
    self.ends[self.n_sentences] = n_words
    self.n_sentences += 1
    return 0


cdef int rescore_run(
    Scanner self, const PlacedRun* item, Py_ssize_t skip, Verdict verdict, const GapScore* gap
) except -1 nogil:
    """Ask the rescorer about the doubtful gaps inside this run, and about the one after it.

    Fills `inner_ends`, and returns the new verdict on the gap after the run. The words of this
    run and of the next few are added for the rescorer to read, and then taken back.
    """
    cdef const Details* details = details_of(self.cache, &item.run)
    cdef bint is_end, is_doubtful = verdict == Verdict.SCORED and gap.score + gap.line_hint > (
        DOUBTFUL_ABOVE + self.rescorer.unmarked_margin * (gap.ending == Ending.OPEN)
    )
    cdef Py_ssize_t i, first = self.n_words, n_inner = 0
    for i in range(max(skip, 1), details.count):
        n_inner += inner_score(self, details, i) != 0
    if not (is_doubtful or n_inner):
        return verdict
    add_words(self, item, 0, skip)
    cdef Py_ssize_t last = self.n_words
    if verdict != Verdict.ENDS and not add_lookahead(self, item):
        self.n_words = first
        return Verdict.TOO_SOON
    cdef DoubtfulGap doubtful
    cdef Py_ssize_t start = 0  # the first word of the last sentence that began inside this run
    cdef GapScore inner = GapScore(0, 0, Ending.INSIDE_RUN, 0, 0)
    grow(self, &self.inner_ends, n_inner * sizeof(Py_ssize_t))
    for i in range(first + (skip == 0) if n_inner else last, last + is_doubtful):
        if i < last:
            inner.score = inner_score(self, details_of(self.cache, &item.run), skip + i - first)
            if inner.score == 0:
                continue
        doubtful = gap_before(self, i, inner if i < last else gap[0])
        doubtful.n_before = min(doubtful.n_before, i - start)
        is_end = self.rescorer.is_end(self.cache.context, &doubtful)
        if i == last:
            verdict = Verdict.ENDS if is_end else Verdict.GOES_ON
        elif is_end:
            self.inner_ends[self.n_inner_ends], start = self.words[i].start, i
            self.n_inner_ends += 1
    self.n_words = first
    return verdict


cdef int inner_score(Scanner self, const Details* details, Py_ssize_t word) noexcept nogil:
    """The first pass's score of the gap before one of a run's words; 0 if it is no end.

    A writer who ends a run with a final mark has left no end between two letters inside it.
    """
    cdef int kinds = pieces_of(details)[word].gap_kind
    if details.edges.ending != Ending.OPEN and is_word(kinds // N_KINDS) and is_word(kinds % N_KINDS):
        return 0
    return self.rescorer.inner_gap_scores[kinds]


cdef int judge_token(Scanner self, const PlacedRun* item, int variant, const Progress* progress) except -1 nogil:
    """Whether the run's first token is several words (ENDS) or one (GOES_ON), as "des" may be.

    The first pass goes by the commonest tag of the word before the token. A rescorer of tokens,
    if there is one, has the last word. Returns TOO_SOON if it needs text that is yet to come.
    """
    cdef int tag = 0
    if progress.n_runs > 1:
        tag = edges_of(self.cache, &progress.previous).final_tag or <int> UNKNOWN_TAG
    cdef uint64_t key = mix(details_of(self.cache, &item.run).ambiguous, Role.WHOLE_AFTER + tag)
    cdef bint is_cut = not find(&self.cache.model.tokens, key)
    if self.rescorer is None or not self.rescorer.rescores_tokens:
        return Verdict.ENDS if is_cut else Verdict.GOES_ON
    cdef DoubtfulGap gap
    cdef Word parts[MOST_PARTS]
    cdef Py_ssize_t first = self.n_words, n_parts = 1
    add_words(self, item, variant, 0)
    while first + n_parts < self.n_words and self.words[first + n_parts].flags & CONTINUES_MULTIWORD:
        n_parts += 1
    self.n_words = first
    if not 1 < n_parts <= MOST_PARTS:
        return Verdict.ENDS if is_cut else Verdict.GOES_ON
    memcpy(parts, self.words + first, n_parts * sizeof(Word))
    add_words(self, item, UNEXPANDED, 0)
    cdef Verdict verdict = Verdict.TOO_SOON
    if add_lookahead(self, item):
        gap = gap_before(self, first, GapScore(2 * SCALE if is_cut else -2 * SCALE, 0, 0, 0, 0))
        gap.parts, gap.n_parts = parts, n_parts
        verdict = Verdict.ENDS if self.rescorer.is_end(self.cache.context, &gap) else Verdict.GOES_ON
    self.n_words = first
    return verdict


cdef int add_lookahead(Scanner self, const PlacedRun* item) except -1 nogil:
    """Add the words that the rescorer reads after a run. False if they are yet to come."""
    cdef Py_ssize_t enough = self.n_words + WORDS_AHEAD
    while self.n_words < enough and not is_certain_end(self.cache, item):
        item += 1
        if item.size == 0:
            return self.reader.final
        grow(self, &self.words, (enough + 2 * ROOM) * sizeof(Word))
        add_words(self, item, 0, 0)
    return True


cdef DoubtfulGap gap_before(Scanner self, Py_ssize_t word, GapScore first_pass) noexcept nogil:
    """Describe the gap before `words[word]`. `add_lookahead` must have been called."""
    cdef Py_ssize_t start = self.ends[self.n_sentences - 1] if self.n_sentences else 0
    cdef Py_ssize_t n_after = min(self.n_words - word, <Py_ssize_t> WORDS_AHEAD)
    return DoubtfulGap(self.words + word, word - start, n_after, first_pass, NULL, 0)


cdef int add_inner_ends(Scanner self, Py_ssize_t first) except -1 nogil:
    """End sentences at `inner_ends`, among the words from `first` on."""
    cdef Py_ssize_t i, at = first
    for i in range(self.n_inner_ends):
        while at < self.n_words and self.words[at].start < self.inner_ends[i]:
            at += 1
        if at < self.n_words and self.words[at].start == self.inner_ends[i]:
            end_sentence(self, at)
    return 0

"""Cuts text into runs at whitespace, and finds them in the cache a block at a time.

Where a run ends depends only on the text from its start, so reading can resume at any run.

In a script that writes no spaces, a line may be wrapped anywhere. Such a line break is not
whitespace, nor is one between a word's hyphen and a letter. It stays in the run, and
`hmm_pos.split.wrapping` takes it out.
"""

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from hmm_pos._native.memory cimport load, lowest_bit, prefetch
from hmm_pos.split.graphemes cimport LONGEST_RUN, Kind, decode, is_letter, is_word, kind_of, may_close
from hmm_pos.split.run_cache cimport LONGEST_INLINE, LOOK_CLOSER, SEVERAL, RunSlot, holds, probe, slot_hash

cdef enum:
    WINDOW = 2 * BLOCK  # bytes
    SLACK = 16  # bytes that a key may read beyond them
    NEAR_LIMIT = LONGEST_RUN - 512  # from here on, a long run ends at the first convenient place
    WRAP_REACH = 40  # characters of a new line among which an unspaced script is looked for
    HYPHEN_REACH = 80  # bytes of white space between a line's last hyphen and the rest of its word
    RUN_ON_REACH = 40  # bytes of a run that starts a sentence without a space
    SOFT_HYPHEN = 0xAD
    LEFT_DOUBLE_QUOTE = 0x201C
    FULL_WIDTH_PERIOD = 0xFF0E

cdef struct RunKey:
    uint64_t low, high
    uint32_t hash
    uint16_t start, size  # in the window

# For each size of run, the masks that keep its bytes in the two halves of its key.
cdef uint64_t low_masks[LONGEST_INLINE + 1]
cdef uint64_t high_masks[LONGEST_INLINE + 1]
for size in range(LONGEST_INLINE + 1):
    low_masks[size], high_masks[size] = divmod((<object> 256) ** size - 1, 2**64)[::-1]


cdef inline uint64_t blanks(const uint8_t* at) noexcept nogil:
    """A bit for each of 64 bytes that is a space or a control character."""
    cdef uint64_t bits = 0, eight
    cdef int i
    for i in range(8):
        eight = load(at + 8 * i)
        eight = ~((eight & 0x7F7F7F7F7F7F7F7FULL) + 0x5F5F5F5F5F5F5F5FULL | eight)
        bits |= ((eight & 0x8080808080808080ULL) * 0x0002040810204081ULL >> 56) << 8 * i
    return bits


cdef Py_ssize_t find_keys(
    const uint8_t* text, Py_ssize_t room, const RunSlot* slots, uint64_t mask, RunKey* keys
) noexcept nogil:
    """List the keys of the text between a window's blanks, and prefetch their slots."""
    cdef uint16_t ends[WINDOW + 16]
    cdef uint16_t* last = ends
    cdef RunKey* key = keys
    cdef Py_ssize_t i, size, start = 0
    cdef uint64_t bits, low, high, hash
    for i in range((min(room, <Py_ssize_t> WINDOW) + 63) >> 6):
        bits = blanks(text + 64 * i)
        while True:  # sixteen blanks at a time, so that their number is seldom a branch
            for _ in range(16):
                last[0] = 64 * i + lowest_bit(bits | 1ULL << 63)
                last += bits != 0
                bits &= bits - 1
            if not bits:
                break
    for i in range(last - ends):
        size = min(ends[i] - start, <Py_ssize_t> LONGEST_INLINE)
        low = load(text + start) & low_masks[size]
        high = load(text + start + 8) & high_masks[size] | <uint64_t> size << 56
        hash = slot_hash(low, high)
        prefetch(slots + (hash & mask))
        key[0] = RunKey(low, high, hash, start, ends[i] - start)
        key += size > 0
        start = ends[i] + 1
    return key - keys


cdef inline Py_ssize_t take_known(
    RunReader reader, const uint8_t* window, Py_ssize_t base, const RunKey* keys, Py_ssize_t count
) noexcept nogil:
    """Add the leading runs that are cached, and have a plain space on each side. Returns how many."""
    cdef PlacedRun* item = reader.items + reader.count
    cdef RunSlot* slots = reader.cache.slots
    cdef const uint64_t* arena = reader.cache.arena
    cdef const RunKey* key = keys
    cdef const RunSlot* slot
    cdef RunSlot long_key
    cdef uint64_t mask = reader.cache.mask
    cdef Py_ssize_t end = reader.offset - base, position = reader.start, start, size
    cdef uint32_t is_open
    cdef Run before = reader.items[max(reader.count - 1, 0)].run
    if count == 0 or end >= key.start or window[end] != c" ":
        return 0
    while key < keys + count:
        start, size = key.start, key.size
        if start != end + 1 or window[start + size] != c" " or window[start + size + 1] <= c" ":
            break
        if size <= LONGEST_INLINE:
            slot = probe(slots, mask, key.hash, key.low, key.high)
        elif size < 256:
            slot = reader.cache.locate(window + start, size, 0, &long_key)
        else:
            break
        if not holds(arena, slot, window + start, size):
            break
        item.run, item.offset, item.start = slot.run, base + start, position + 1
        item.size, item.space, item.in_line = size, PLAIN_SPACE, True
        end, position = start + size, position + 1 + slot.run.length
        # The scanner will read the details on both sides of a gap that may end a sentence.
        is_open = -<uint32_t> ((before.end_score + slot.run.begin_score > 0) | slot.run.flags & SEVERAL != 0)
        prefetch(arena + (before.details & is_open) + 2)
        prefetch(arena + (slot.run.details & is_open) + 2)
        item, key, before = item + 1, key + 1, slot.run
    reader.offset, reader.start, reader.count = base + end, position, item - reader.items
    return key - keys


@cython.final
cdef class RunReader:
    def __cinit__(self, cache: RunCache):
        self.cache = cache

    cdef void restart(self, Py_ssize_t offset, Py_ssize_t start) noexcept nogil:
        self.offset, self.start, self.count, self.exhausted = offset, start, 0, False

    cdef int read_block(self) except -1 nogil:
        """Add at least one item and at most BLOCK + 1, unless the text is exhausted."""
        cdef uint8_t padded[WINDOW + SLACK]
        cdef RunKey keys[BLOCK + 1]
        cdef Py_ssize_t base = self.offset, room = self.size - base, i = 0
        cdef Py_ssize_t limit = self.count + BLOCK
        cdef const uint8_t* window = self.text + base
        if room < WINDOW + SLACK:
            memcpy(padded, window, room)
            memset(padded + room, c"x", min(64 + SLACK, WINDOW + SLACK - room))
            window = padded
        cdef Py_ssize_t n_keys = find_keys(window, room, self.cache.slots, self.cache.mask, keys)
        if n_keys == 0:
            return self.read_run()
        while i < n_keys and self.count < limit and not self.exhausted:
            i += take_known(self, window, base, keys + i, min(n_keys - i, limit - self.count))
            if i < n_keys:
                if self.offset < base + keys[i].start + keys[i].size:
                    self.read_run()
                else:
                    i += 1
        return 0

    cdef int read_run(self) except -1 nogil:
        """Add one item, whatever the text holds. Invisible runs count as whitespace."""
        cdef Py_ssize_t offset = self.offset, start = self.start, end = -1, length, width
        cdef Py_ssize_t line = offset, breaks = 0, mark = offset
        cdef int point, previous = 0
        cdef bint visible = False
        self.spare = offset
        while offset < self.size:
            width = decode(self.text + offset, self.size - offset, &point)
            if kind_of(point) != Kind.SPACE:
                end = run_end(self, offset, &length, &visible)
                if end < 0 or visible:
                    break
                width = end - offset
            else:
                length = 1
            if offset - mark > 2:  # enough follows `mark` to show that this is no mere space
                self.spare, mark = mark, offset
            offset, start, end = offset + width, start + length, -1
            if point == c"\n" or point == c"\r" or not self.lines and (
                point in (0x0B, 0x85, 0x2028, 0x2029)
            ):
                if point != c"\n" or previous != c"\r":
                    breaks += 1 + (point == 0x2029)
                line = mark = self.spare = offset
            previous = point
        cdef PlacedRun* item = self.items + self.count
        item.offset, item.start, item.size = offset, start, 0
        item.in_line = 1 <= offset - line <= 2
        item.space = (
            PARAGRAPH_BREAK if breaks > (not self.lines) or offset - self.offset > LONGEST_SPACE
            else LINE_BREAK if breaks else PLAIN_SPACE if offset > self.offset else NO_SPACE
        )
        if end < 0:
            self.exhausted = True
            memset(&item.run, 0, sizeof(Run))
        else:
            self.cache.fetch(self.text + offset, end - offset, 0, &item.run)
            item.size, self.offset, self.start = end - offset, end, start + length
        if end < 0 or item.space != PLAIN_SPACE:
            item.run.begin_score = LOOK_CLOSER
        self.count += 1
        return 0

    cdef int has_read_whole_line(self) except -1 nogil:
        """Whether the text, which is one line and has been read, gave the runs that it would give
        between any other lines. It may not if a run could go on over a line break at either end."""
        return self.items[self.count - 1].offset == self.size and not resumes_unspaced(self, 0, False)


cdef inline Py_ssize_t peek(RunReader self, Py_ssize_t offset, int* point) noexcept nogil:
    """Read one code point, and return its size. The end of the text reads as a line break of size 0.

    If more text may come there, the run at hand cannot be told yet, and the reader is exhausted.
    """
    cdef const uint8_t* at = self.text + offset
    cdef Py_ssize_t room = self.size - offset
    if room and (self.final or room > 3 or room > (at[0] >= 0xC2) + (at[0] >= 0xE0) + (at[0] >= 0xF0)):
        return decode(at, room, point)
    self.exhausted |= not self.final
    point[0] = c"\n"
    return 0


cdef Py_ssize_t run_end(RunReader self, Py_ssize_t offset, Py_ssize_t* length, bint* visible) except -2 nogil:
    """The end of the run that starts here, or -1 if that depends on text yet to come.

    Besides whitespace, a final mark such as "。" ends a run, with what closes after it.
    """
    cdef Py_ssize_t first = offset, width, count = 0
    cdef int point, kind, previous_point = 0, previous = Kind.EDGE, stop = Kind.EDGE
    cdef bint unspaced = False  # whether the run so far is in a script that writes no spaces
    cdef bint is_plain = True  # whether the run so far has no mark that an address may have
    cdef Py_ssize_t n_letters = 0, n_before = 0  # in a row: up to here, and before the last mark
    visible[0] = False
    while offset < self.size and offset - first < NEAR_LIMIT and 32 < self.text[offset] < 127:
        if offset > first and c"A" <= self.text[offset] <= c"Z" and self.text[offset - 1] in b"!?":
            break
        offset += 1
    if offset > first and offset < self.size and self.text[offset - 1] != c"-" and (
        self.text[offset] in b" \t"
        or self.text[offset] in b"\n\r" and not leads_on(self.text[offset - 1])
    ):
        length[0], visible[0] = offset - first, True  # nothing else ends a run of ASCII
        return offset
    offset = first
    while True:
        width = peek(self, offset, &point)
        if width == 0:
            break
        kind = kind_of(point)
        if kind == Kind.SPACE and n_before and not self.lines and (
            previous == Kind.HYPHEN or previous_point == SOFT_HYPHEN
        ):
            width = wrap_after_hyphen(self, offset, first + LONGEST_RUN - 8)
            if width == 0:
                break
            offset, count, previous, previous_point = offset + width, count + width, Kind.SPACE, 0
            continue
        if kind == Kind.UPPER and is_plain and n_before > 1 and previous == Kind.TERMINAL:
            if starts_sentence(self, offset):
                break
        if point in (c"\n", c"\r") and not self.lines and (unspaced or leads_on(previous_point)):
            if point == c"\r":  # a CR alone is always whitespace
                width += peek(self, offset + 1, &point)
            if point != c"\n" or offset + width - first > LONGEST_RUN:
                break
            if not resumes_unspaced(self, offset + width, previous == Kind.DIGIT or not unspaced):
                break
            offset, count = offset + width, count + width
            continue
        if kind == Kind.SPACE or offset + width - first > LONGEST_RUN:
            break
        if stop != Kind.EDGE and kind == Kind.HIRAGANA and may_close(previous):
            if starts_particle(self, offset):
                stop = Kind.EDGE
        if stop == Kind.STOP and (is_word(kind) or kind == Kind.OPENER or point == LEFT_DOUBLE_QUOTE):
            if not (kind == Kind.DIGIT and previous_point == FULL_WIDTH_PERIOD):
                break
        if stop == Kind.TERMINAL and Kind.IDEOGRAPH <= kind <= Kind.UNSPACED:
            break
        if offset - first > NEAR_LIMIT and previous != Kind.JOINER and (
            kind == Kind.EMOJI or previous == Kind.COMMA and kind < Kind.MARK
            or offset - first > LONGEST_RUN - 128 and kind < Kind.FLAG
        ):
            break
        if kind == Kind.STOP or kind == Kind.TERMINAL:
            stop = kind
        elif is_word(kind):
            stop = Kind.EDGE
        is_plain &= previous != Kind.PERIOD and point not in (c"/", c":", c"@", c"=", c"_", c"\\")
        if kind != Kind.MARK:
            n_before = n_letters if kind != previous else n_before
            n_letters = n_letters + 1 if is_letter(kind) else 0
        visible[0] |= kind <= Kind.MARK
        unspaced = is_unspaced(point, kind) or unspaced and kind != Kind.LETTER
        offset, count, previous, previous_point = offset + width, count + 1, kind, point
    length[0] = count
    return -1 if self.exhausted else offset


cdef Py_ssize_t wrap_after_hyphen(RunReader self, Py_ssize_t offset, Py_ssize_t limit) except -1 nogil:
    """The size of the white space here, if it has one line break and a letter follows; else 0."""
    cdef Py_ssize_t end = offset
    cdef int point, n_breaks = 0
    while peek(self, end, &point) and <Py_UCS4> point in " \t\r\n\f":
        n_breaks, end = n_breaks + (point == c"\n"), end + 1
        if n_breaks > 1 or end > min(limit, offset + HYPHEN_REACH):
            return 0
    return end - offset if n_breaks and is_letter(kind_of(point)) else 0


cdef int starts_sentence(RunReader self, Py_ssize_t offset) except -1 nogil:
    """Whether a new run starts at this capital, right after "!" or "?".

    It does if the rest of the run is a capitalised word, and no part of a name or an address.
    """
    cdef Py_ssize_t end = offset + RUN_ON_REACH
    cdef int point, kind, previous = Kind.EDGE
    while offset < end:
        offset += peek(self, offset, &point)
        kind = kind_of(point)
        if kind == Kind.SPACE:
            return True
        if kind == Kind.UPPER and previous != Kind.EDGE or is_word(kind) and previous == Kind.PERIOD:
            return False
        if kind in (Kind.DIGIT, Kind.OPENER, Kind.SYMBOL):
            return False
        previous = kind
    return False


cdef int resumes_unspaced(RunReader self, Py_ssize_t offset, bint needs_script) except -1 nogil:
    """Whether the line that starts here can go on with text without spaces.

    It can if such a script comes before the line's first space. Digits, marks and Latin letters
    may come before it, but Hangul may not, as Korean writes spaces. Unless `needs_script`, a
    line that is only a number can too.
    """
    cdef int i, point, kind
    for i in range(WRAP_REACH):
        offset += peek(self, offset, &point)
        if point in (c"\n", c"\r"):
            return i > 0 and not needs_script
        kind = kind_of(point)
        if is_unspaced(point, kind):
            return True
        if kind == Kind.SPACE or kind == Kind.LETTER or kind == Kind.BULLET and i == 0:
            return False
        needs_script |= kind != Kind.DIGIT
    return False


cdef bint starts_particle(RunReader self, Py_ssize_t offset) noexcept nogil:
    """Whether the hiragana here are a particle, which ties the quotation before it into a sentence."""
    cdef int first, second
    offset += peek(self, offset, &first)
    for _ in range(3):  # a line may be wrapped after the first
        offset += peek(self, offset, &second)
        if second not in (c"\n", c"\r"):
            break
    if <Py_UCS4> first == "と":  # common first words of a sentence begin so too: ところ, とても, とにかく...
        return <Py_UCS4> second not in "こてにうり"
    return <Py_UCS4> first in "っをのがに"


cdef inline bint is_unspaced(int point, int kind) noexcept nogil:
    """Whether this is a letter of a script that writes no spaces, or a CJK or full-width mark."""
    return Kind.IDEOGRAPH <= kind <= Kind.UNSPACED or kind != Kind.SPACE and (
        0x3000 <= point <= 0x303F or point == 0x30FB or 0xFF01 <= point <= 0xFF65
    )


cdef inline bint leads_on(int point) noexcept nogil:
    """Whether a sentence in an unspaced script may have got no further than this character."""
    return c"0" <= point <= c"9" or point == LEFT_DOUBLE_QUOTE

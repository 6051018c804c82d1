"""Cuts text into runs at whitespace, and finds them in the cache a block at a time.

Where a run ends depends only on the text from its start, so reading can resume at any run.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from hmm_pos.kernel.characters cimport Kind, decode, is_final, is_word, kind_of
from hmm_pos.kernel.memory cimport prefetch
from hmm_pos.kernel.run_cache cimport LONGEST_INLINE, RunSlot, probe, slot_hash


cdef extern from *:
    """
    #include <string.h>
    #if defined(_MSC_VER)
    #include <intrin.h>
    static inline int hmm_pos_lowest(uint64_t bits) {
        unsigned long index; _BitScanForward64(&index, bits); return (int) index;
    }
    #else
    #define hmm_pos_lowest(bits) __builtin_ctzll(bits)
    #endif
    static inline uint64_t hmm_pos_load(const uint8_t* at) {
        uint64_t bytes; memcpy(&bytes, at, 8);
    #if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        bytes = __builtin_bswap64(bytes);
    #endif
        return bytes;
    }
    """
    int lowest_bit "hmm_pos_lowest" (uint64_t bits) noexcept nogil
    uint64_t load "hmm_pos_load" (const uint8_t* at) noexcept nogil  # the first byte is lowest


cdef enum:
    WINDOW = 128  # bytes in a block: at most BLOCK runs
    SLACK = 16  # bytes that a key may read beyond them
    NEAR_LIMIT = LONGEST_RUN - 512

cdef struct Key:
    uint64_t low, high, hash
    Py_ssize_t offset, size

# By a run's size, the bytes of its two halves.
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


@cython.final
cdef class Reader:
    def __cinit__(self, RunCache cache not None):
        self.cache = cache

    cdef int read_block(self) except -1 nogil:
        """Add at least one item and at most BLOCK + 1, unless the text is exhausted."""
        cdef uint8_t padded[WINDOW + SLACK]
        cdef Key keys[BLOCK + 1]
        cdef Key* key
        cdef Py_ssize_t base = self.offset, room = self.size - base, n_keys = 0, half, i
        cdef Py_ssize_t start = 0, end, size, limit = self.count + BLOCK
        cdef const uint8_t* text = self.text + base
        cdef RunSlot* slots = self.cache.slots
        cdef uint64_t bits, mask = self.cache.mask
        if room < WINDOW + SLACK:
            memset(padded, c"x", WINDOW + SLACK)
            memcpy(padded, text, room)
            text = padded
        for half in range(0, min(room, <Py_ssize_t> WINDOW), 64):
            bits = blanks(text + half)
            while bits:
                end = half + lowest_bit(bits)
                bits &= bits - 1
                key = keys + n_keys
                key.offset, key.size = base + start, end - start
                size = min(end - start, <Py_ssize_t> LONGEST_INLINE)
                key.low = load(text + start) & low_masks[size]
                key.high = load(text + start + 8) & high_masks[size] | <uint64_t> size << 56
                key.hash = slot_hash(key.low, key.high)
                prefetch(slots + (key.hash & mask))
                n_keys += end > start
                start = end + 1
        if n_keys == 0:
            return self.read_run()

        cdef Item* item = self.items + self.count
        cdef RunSlot* slot
        cdef Py_ssize_t offset = self.offset, position = self.start
        text = self.text
        for i in range(n_keys):
            key = keys + i
            end = key.offset + key.size
            if key.offset == offset + 1 and text[offset] == c" " and key.size <= LONGEST_INLINE and (
                text[end] == c" " or text[end] == c"\n"
            ):
                slot = probe(slots, mask, key.hash, key.low, key.high)
                if slot.high:
                    item.run, item.offset, item.start = slot.run, key.offset, position + 1
                    item.size, item.space, item.in_line = key.size, PLAIN_SPACE, True
                    offset, position = end, position + 1 + slot.run.length
                    item += 1
                    continue
            if offset >= end:
                continue
            self.offset, self.start, self.count = offset, position, item - self.items
            self.read_run()
            if self.exhausted or self.offset < end or self.count >= limit:
                return 0
            offset, position, item = self.offset, self.start, self.items + self.count
            slots, mask = self.cache.slots, self.cache.mask
        self.offset, self.start, self.count = offset, position, item - self.items
        return 0

    cdef Py_ssize_t run_end(self, Py_ssize_t offset, Py_ssize_t* length, bint* visible) except -2 nogil:
        """The end of the run that starts here, or -1 if that depends on text yet to come.

        Besides whitespace, a final mark such as "。" ends a run, with what closes after it.
        """
        cdef Py_ssize_t first = offset, width, count = 0
        cdef int point, kind, previous = Kind.EDGE, stop = Kind.EDGE
        visible[0] = False
        while offset < self.size:
            if not self.final and is_incomplete(self.text + offset, self.size - offset):
                return -1
            width = decode(self.text + offset, self.size - offset, &point)
            kind = kind_of(point)
            if kind == Kind.SPACE or offset + width - first > LONGEST_RUN:
                break
            if stop == Kind.STOP and (is_word(kind) or kind == Kind.OPENER or point == 0x201C):
                if not (kind == Kind.DIGIT and previous == Kind.STOP and self.text[offset - 1] == 0x8E):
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
            visible[0] |= kind <= Kind.MARK
            offset, count, previous = offset + width, count + 1, kind
        else:
            if not self.final:
                return -1
        length[0] = count
        return offset

    cdef int read_run(self) except -1 nogil:
        """Add one item, whatever the text holds. Invisible runs count as whitespace."""
        cdef Py_ssize_t offset = self.offset, start = self.start, end = -1, length, width
        cdef Py_ssize_t line = offset, breaks = 0, mark = offset, mark_start = start
        cdef int point, previous = 0
        cdef bint visible = False
        self.spare, self.spare_start = offset, start
        while offset < self.size:
            width = decode(self.text + offset, self.size - offset, &point)
            if kind_of(point) != Kind.SPACE:
                end = self.run_end(offset, &length, &visible)
                if end < 0 or visible:
                    break
                width = end - offset
            else:
                length = 1
            if offset - mark > 2:  # enough follows `mark` to show that this is no mere space
                self.spare, self.spare_start, mark, mark_start = mark, mark_start, offset, start
            offset, start, end = offset + width, start + length, -1
            if point == c"\n" or point == c"\r" or not self.lines and (
                point in (0x0B, 0x0C, 0x85, 0x2028, 0x2029)
            ):
                if point != c"\n" or previous != c"\r":
                    breaks += 1 + (point == 0x2029)
                line = mark = self.spare = offset
                mark_start = self.spare_start = start
            previous = point
        cdef Item* item = self.items + self.count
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
        self.count += 1
        return 0


cdef inline bint is_incomplete(const uint8_t* at, Py_ssize_t room) noexcept nogil:
    """Whether the text ends inside this character."""
    cdef Py_ssize_t i
    if room > 3 or at[0] < 0xC2 or room >= 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0):
        return False
    for i in range(1, room):
        if at[i] & 0xC0 != 0x80:
            return False
    return True

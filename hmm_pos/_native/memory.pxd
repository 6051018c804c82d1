# Raw access to NumPy arrays, memory for tables, and arenas.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define hmm_pos_prefetch(address) __builtin_prefetch(address)
    #else
    #define hmm_pos_prefetch(address) ((void) (address))
    #endif

    #if defined(__linux__)
    #include <sys/mman.h>
    #endif
    static inline void hmm_pos_advise_huge(void* start, size_t size) {
    #if defined(MADV_HUGEPAGE)
        size_t before = (size_t) start % 4096;
        if (size >= 1 << 21) madvise((char*) start - before, size + before, MADV_HUGEPAGE);
    #endif
    }

    #include <stdint.h>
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
    void advise_huge "hmm_pos_advise_huge" (void* start, size_t size) noexcept nogil
    void prefetch "hmm_pos_prefetch" (const void* address) noexcept nogil
    int lowest_bit "hmm_pos_lowest" (uint64_t bits) noexcept nogil
    uint64_t load "hmm_pos_load" (const uint8_t* at) noexcept nogil  # the first byte is lowest
    # For a container that can be in no cycle, so that the garbage collector skips it.
    void untrack "PyObject_GC_UnTrack" (object container)


cdef enum:
    LINE = 64  # bytes in a line of the processor's cache
    AHEAD = 16  # how many items ahead a loop prefetches
    HUGE_PAGE = 1 << 21


cdef struct Block:  # the start of one of an arena's blocks
    Block* earlier
    char* end


# Memory that is handed out in pieces, and freed from the latest piece back. It starts as zeros.
# A copy of the struct is a *mark*: it divides the pieces before it from those after.
cdef struct Arena:
    Block* block  # the latest
    char* space
    size_t remaining, size  # the bytes left in the last block, and the bytes of all blocks


cdef inline void* data(object array, str dtype) except? NULL:
    """The first element of a contiguous array, which the caller must keep alive."""
    cdef Py_buffer view
    if array.dtype != dtype:
        raise TypeError(f"expected an array of {dtype}, got {array.dtype}")
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* first = view.buf
    PyBuffer_Release(&view)
    return first


cdef inline void* allocate(size_t count, size_t item_size) except NULL nogil:
    """Zeroed memory for a table, which the caller frees. Huge pages speed its random reads."""
    cdef void* items = calloc(max(count, 1), item_size)
    if items == NULL:
        with gil:
            raise MemoryError()
    advise_huge(items, count * item_size)
    return items


cdef inline char* aligned(char* start, size_t alignment) noexcept nogil:
    return start + (alignment - <size_t> start % alignment) % alignment


cdef inline size_t in_odd_lines(size_t size) noexcept nogil:
    """The size, rounded up to an odd number of lines.

    The first lines of rows of an even size would all compete for a part of the processor's cache.
    """
    return ((size + LINE - 1) // LINE | 1) * LINE


cdef inline int add_block(Arena* arena, size_t least) except -1 nogil:
    """Start a new block. A large arena asks for huge pages, which speed its random reads."""
    cdef bint huge = arena.size >= HUGE_PAGE // 2
    cdef size_t remaining = max(least, <size_t> (2 * HUGE_PAGE if huge else 1 << 17))
    cdef size_t alignment = HUGE_PAGE if huge else LINE
    cdef Block* block = <Block*> malloc(sizeof(Block) + alignment + remaining)
    if block == NULL:
        with gil:
            raise MemoryError()
    arena.space, arena.remaining = aligned(<char*> (block + 1), alignment), remaining
    block[0], arena.block = Block(arena.block, arena.space + remaining), block
    arena.size += remaining
    if huge:
        advise_huge(arena.space, remaining)
    return 0


cdef inline char* arena_alloc(Arena* arena, size_t size) except NULL nogil:
    """A piece of the arena, not zeroed. Pieces stay aligned as long as their sizes are."""
    if size > arena.remaining or arena.space == NULL:
        add_block(arena, size)
    arena.space += size
    arena.remaining -= size
    return arena.space - size


cdef inline bint is_after(const Arena* arena, const Arena* mark, const void* piece) noexcept nogil:
    """Whether a piece of the arena was handed out after the mark."""
    cdef const Block* block = arena.block
    while block != mark.block:
        if <size_t> block < <size_t> piece <= <size_t> block.end:
            return True
        block = block.earlier
    return <size_t> mark.space <= <size_t> piece <= <size_t> mark.space + mark.remaining


cdef inline void free_after(Arena* arena, const Arena* mark) noexcept nogil:
    cdef Block* block
    while arena.block != mark.block:
        block, arena.block = arena.block, arena.block.earlier
        free(block)
    arena[0] = mark[0]


cdef inline void arena_free(Arena* arena) noexcept nogil:
    cdef Arena empty = Arena(NULL, NULL, 0, 0)
    free_after(arena, &empty)

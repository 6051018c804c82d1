# Numbers that several threads read and write. No thread waits for another, so a fork is safe.

from libc.stdint cimport uint32_t

cdef extern from *:
    """
    #include <stdint.h>
    #if defined(_MSC_VER)
    #include <intrin.h>
    #if defined(_M_X64)
    #define hmm_pos_atomic_read(at) (*(volatile const uint32_t*) (at))
    #else
    #define hmm_pos_atomic_read(at) __ldar32((volatile uint32_t*) (at))
    #endif
    #define hmm_pos_atomic_write(at, value) _InterlockedExchange((volatile long*) (at), value)
    #define hmm_pos_atomic_add(at, amount) _InterlockedExchangeAdd((volatile long*) (at), amount)
    #else
    #define hmm_pos_atomic_read(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
    #define hmm_pos_atomic_write(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
    #define hmm_pos_atomic_add(at, amount) __atomic_fetch_add(at, amount, __ATOMIC_RELAXED)
    #endif
    """
    # A thread that reads a number also sees all that its writer had written before it.
    uint32_t atomic_read "hmm_pos_atomic_read" (const uint32_t* at) noexcept nogil
    void atomic_write "hmm_pos_atomic_write" (uint32_t* at, uint32_t value) noexcept nogil
    # Returns the number as it was.
    uint32_t atomic_add "hmm_pos_atomic_add" (uint32_t* at, uint32_t amount) noexcept nogil

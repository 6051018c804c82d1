"""A worker's caches, and the policy that keeps them within one limit.

Each cache points into the cache of words, so they all forget together. When they are three quarters
full they are marked, and when they are full they go back to that mark. The words that came first
are the commonest, and so they stay.
"""

cimport cython

cdef int SWEEPS_FOR_A_MARK = 8  # and then the caches start afresh, in case the text has changed


@cython.final
cdef class Caches:
    def __cinit__(self):
        self.words, self.views = WordCache(), {}

    cdef int tidy(self, size_t limit) except -1 nogil:
        """Call it between batches."""
        cdef size_t size = self.size()
        if size > limit and self.has_mark and self.n_sweeps < SWEEPS_FOR_A_MARK:
            self.n_sweeps += 1
            self.words.forget_after_mark()
            if self.runs is not None:
                self.runs.forget_after_mark()
            with gil:
                self.views, self.views_size = {}, 0
            size = self.size() + limit // 16  # a sweep that frees less than this is not enough
        if size > limit or self.words.stamp >> 31:
            self.has_mark, self.n_sweeps = False, 0
            self.words.clear()
            with gil:
                self.views, self.views_size = {}, 0
                if self.runs is not None:
                    self.runs.clear()
        elif size > limit // 4 * 3 and not self.has_mark:
            self.has_mark = True
            self.words.mark()
            if self.runs is not None:
                self.runs.mark()
        return 0

    cdef size_t size(self) noexcept nogil:
        """In bytes."""
        return self.words.size() + self.views_size + (0 if self.runs is None else self.runs.size())

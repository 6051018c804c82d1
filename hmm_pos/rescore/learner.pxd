# AdaGrad on hashed features, for the rescorers, the splitter and the lemmatiser. An example's
# features are `count` keys. The weight of a key for a `label` lies that many places after the key.
# Unless the number of weights is a power of 2, the caller must keep that place within them.

from cython cimport floating
from libc.math cimport fabs, sqrt
from libc.stdint cimport uint32_t


cdef struct Weight:
    float value
    float squares  # the sum of its squared gradients so far


cdef class AdaGrad:
    cdef object owner
    cdef Weight* table
    cdef uint32_t mask  # turns a key into an index of `table`
    cdef double rate, l2, least_error


cdef inline floating add_weights(
    AdaGrad learner, floating total, const uint32_t* keys, int count, int label
) noexcept nogil:
    """`total` plus the features' weights, added in the precision of `total`."""
    cdef int i
    for i in range(count):
        total += learner.table[keys[i] + label & learner.mask].value
    return total


cdef inline void descend(
    AdaGrad learner, floating error, const uint32_t* keys, int count, int label
) noexcept nogil:
    """Take one step down the gradient. `error` is the predicted probability, less the true one."""
    cdef floating gradient, rate = learner.rate, l2 = learner.l2
    cdef Weight* weight
    cdef int i
    for i in range(count if fabs(error) > learner.least_error else 0):
        weight = &learner.table[keys[i] + label & learner.mask]
        gradient = error + l2 * weight.value
        weight.squares += gradient * gradient
        weight.value -= rate * gradient / <floating> sqrt(weight.squares)

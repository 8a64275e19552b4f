/* Sums of bit planes. */
#ifndef KERNEL_VECTOR_ADDERS_H
#define KERNEL_VECTOR_ADDERS_H

#include "kernel/vector/vector.h"

typedef struct column_sum {
    vector parity, majority;
} column_sum;

/* Without three-input gates, two sums that have a and b in common share two of the operations. */
INLINE column_sum add3(vector a, vector b, vector far) {
#ifdef HAS_THREE_INPUT_GATES
    return (column_sum){GATE3(0x96, far, a, b), GATE3(0xe8, far, a, b)};
#else
    return (column_sum){(a ^ b) ^ far, (a & b) | ((a ^ b) & far)};
#endif
}

INLINE void sum_columns(vector c0, vector c1, vector c2, vector c3, column_sum sums[2]) {
    sums[0] = add3(c1, c2, c0);
    sums[1] = add3(c1, c2, c3);
}

#endif

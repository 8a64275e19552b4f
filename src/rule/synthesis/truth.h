/* Functions of up to nine inputs, as truth tables: bit i is the result for the inputs i. */
#ifndef RULE_SYNTHESIS_TRUTH_H
#define RULE_SYNTHESIS_TRUTH_H

#include "rule/circuit.h"

enum {
    TRUTH_WORDS = RULE_TABLE_BITS / 64,
    GATE_PARITY = 0x96,
    GATE_MAJORITY = 0xe8,
    GATE_SELECT = 0xca, /* x ? y : z */
};

typedef struct truth {
    uint64_t word[TRUTH_WORDS];
} truth;

/* A function that must be 1 on some inputs and 0 on others. The rest do not matter. */
typedef struct goal {
    truth on, off;
} goal;

static inline bool truth_at(const truth *truth, int index) {
    return truth->word[index / 64] >> index % 64 & 1;
}

static inline void goal_require(goal *goal, int index, bool result) {
    (result ? &goal->on : &goal->off)->word[index / 64] |= UINT64_C(1) << index % 64;
}

#endif

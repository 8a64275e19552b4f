#include "base/numbers.h"
#include "engine/dense/cpu_line/circuit.h"
#include "engine/simd/vector.h"

enum {
    STRETCH = LINE_STRETCH_WORDS / LANES,
    SELECT = 0xca,
    PARITY = 0x96,
    MAJORITY = 0xe8,
};

typedef uint64_t unaligned __attribute__((vector_size(8 * LANES), aligned(8), may_alias));

INLINE vector load(const uint64_t *at) {
    return *(const unaligned *)at;
}

/* The cells that lie `dx` to the right of those at `at`. */
INLINE vector cells_at(const uint64_t *at, int dx) {
    const vector own = *(const vector *)at;
    if (dx > 0)
        return own >> dx | load(at + 1) << (64 - dx);
    if (dx < 0)
        return own << -dx | load(at - 1) >> (64 + dx);
    return own;
}

static void step_elementary(int number, const uint64_t *from, uint64_t *to, int64_t words) {
#define STEP(table)                                                                                \
    for (int64_t i = 0; i < words; i += LANES)                                                     \
        *(vector *)(to + i) =                                                                      \
            GATE3(table, cells_at(from + i, -1), cells_at(from + i, 0), cells_at(from + i, 1));
    WITH_CONSTANT_TABLE(number, STEP)
}

INLINE void step_stretch(const line_circuit *circuit, const uint64_t *from, uint64_t *to,
                         int64_t count, int64_t stride, vector (*values)[STRETCH]) {
    vector(*next)[STRETCH] = values + LINE_FIRST_INPUT;
    for (int dx = -circuit->range; dx <= circuit->range; dx++)
        for (int plane = 0; plane < circuit->planes; plane++, next++)
            for (int64_t i = 0; i < count; i++)
                (*next)[i] = cells_at(from + plane * stride + i * LANES, dx);
    const line_gate *end = circuit->gates + circuit->gate_count;
    for (const line_gate *gate = circuit->gates; gate < end; gate++, next++) {
        const vector *x = values[gate->inputs[0]], *y = values[gate->inputs[1]],
                     *z = values[gate->inputs[2]];
        if (gate->kind == LINE_SELECT)
            for (int64_t i = 0; i < count; i++)
                (*next)[i] = GATE3(SELECT, x[i], y[i], z[i]);
        else if (gate->kind == LINE_PARITY)
            for (int64_t i = 0; i < count; i++)
                (*next)[i] = GATE3(PARITY, x[i], y[i], z[i]);
        else
            for (int64_t i = 0; i < count; i++)
                (*next)[i] = GATE3(MAJORITY, x[i], y[i], z[i]);
    }
    for (int plane = 0; plane < circuit->planes; plane++)
        for (int64_t i = 0; i < count; i++)
            ((vector *)(to + plane * stride))[i] = values[circuit->outputs[plane]][i];
}

static void step(const line_circuit *circuit, const uint64_t *from, uint64_t *to, int64_t words,
                 int64_t stride, uint64_t *scratch) {
    if (circuit->elementary >= 0) {
        step_elementary(circuit->elementary, from, to, words);
        return;
    }
    vector(*values)[STRETCH] = (void *)scratch;
    for (int i = 0; i < STRETCH; i++) {
        values[LINE_ZEROS][i] = (vector){0};
        values[LINE_ONES][i] = ~(vector){0};
    }
    int64_t done = 0;
    for (; done + LINE_STRETCH_WORDS <= words; done += LINE_STRETCH_WORDS)
        step_stretch(circuit, from + done, to + done, STRETCH, stride, values);
    if (done < words)
        step_stretch(circuit, from + done, to + done, ceil_div(words - done, LANES), stride,
                     values);
}

const line_kernel PER_ISA(line_kernel) = {step};

#include "base/numbers.h"
#include "engine/simd/circuits.h"
#include "engine/simd/tile_rows.h"

INLINE vector above(const vector *tile, int k) {
    return k ? tile[k - 1] : rows_above(tile[TILE_VECTORS - 1]);
}

INLINE vector below(const vector *tile, int k) {
    return k + 1 < TILE_VECTORS ? tile[k + 1] : rows_below(tile[0]);
}

/* These two lay out a tile's inputs to a circuit, STEPPER_STRETCH vectors apart. */
INLINE void give_row_sums(const vector *restrict tile, vector *restrict inputs) {
    vector sums[2][TILE_VECTORS];
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) {
        const vector own = tile[k], west = west_of(own), east = east_of(own);
        sums[0][k] = GATE3(0x96, west, own, east);
        sums[1][k] = GATE3(0xe8, west, own, east);
        inputs[CIRCUIT_CELL * STEPPER_STRETCH + k] = own;
    }
    UNROLLED for (int i = 0; i < 2 * TILE_VECTORS; i++) {
        const int k = i / 2, digit = i % 2;
        inputs[(CIRCUIT_A_PARITY + digit) * STEPPER_STRETCH + k] = sums[digit][k];
        inputs[(CIRCUIT_B_PARITY + digit) * STEPPER_STRETCH + k] = above(sums[digit], k);
        inputs[(CIRCUIT_FAR_PARITY + digit) * STEPPER_STRETCH + k] = below(sums[digit], k);
    }
}

INLINE void give_cells(const vector *restrict tile, vector *restrict inputs) {
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) {
        const vector rows[] = {below(tile, k), tile[k], above(tile, k)};
        UNROLLED for (int row = 0; row < 3; row++) {
            inputs[3 * row * STEPPER_STRETCH + k] = east_of(rows[row]);
            inputs[(3 * row + 1) * STEPPER_STRETCH + k] = rows[row];
            inputs[(3 * row + 2) * STEPPER_STRETCH + k] = west_of(rows[row]);
        }
    }
}

/* Replaces the live cells in a run of tiles by those that the rule says live. */
static void apply_rule(circuit_form form, const gate_code *circuit, vector *alive, int vectors) {
    vector inputs[CIRCUIT_MAX_INPUTS * STEPPER_STRETCH];
    for (; vectors > 0; vectors -= STEPPER_STRETCH, alive += STEPPER_STRETCH) {
        const int some = MIN(vectors, STEPPER_STRETCH);
        for (int x = 0; x < some; x += TILE_VECTORS)
            if (form == CIRCUIT_OF_ROW_SUMS)
                give_row_sums(alive + x, inputs + x);
            else
                give_cells(alive + x, inputs + x);
        gate_code_run(circuit, inputs, inputs, inputs, alive, some);
    }
}

static void step_circuit(const tile_stepper *stepper, bool odd, int count, vector *batch) {
    const int vectors = count * TILE_VECTORS, turn = odd && stepper->alternates;
    if (stepper->planes == 1) {
        apply_rule(stepper->forms[turn], &stepper->circuits[turn], batch, vectors);
        return;
    }
    vector alive[STEPPER_MAX_VECTORS];
    for (int x = 0; x < vectors; x++) {
        alive[x] = batch[x];
        for (int plane = 1; plane < stepper->planes; plane++)
            alive[x] &= ~batch[plane * vectors + x];
    }
    apply_rule(stepper->forms[turn], &stepper->circuits[turn], alive, vectors);
    advance_states_fn *const advance = PER_ISA(advance_states);
    advance(stepper->rule->states, vectors, (uint64_t *)batch, (uint64_t *)alive,
            (uint64_t *)batch);
}

INLINE void shift_signal(node_kind kind, const vector *from, vector *to, int vectors) {
#define FOR_EACH_VECTOR(value)                                                                     \
    for (; vectors; vectors -= TILE_VECTORS, from += TILE_VECTORS, to += TILE_VECTORS)             \
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) to[k] = (value)
    if (kind == NODE_WEST)
        FOR_EACH_VECTOR(west_of(from[k]));
    else if (kind == NODE_EAST)
        FOR_EACH_VECTOR(east_of(from[k]));
    else if (kind == NODE_NORTH)
        FOR_EACH_VECTOR(above(from, k));
    else
        FOR_EACH_VECTOR(below(from, k));
}

INLINE void copy_planes(int planes, int vectors, const vector *from, int from_stride, vector *to,
                        int to_stride) {
    for (int x = 0; x < vectors; x += TILE_VECTORS)
        for (int plane = 0; plane < planes; plane++)
            UNROLLED for (int k = 0; k < TILE_VECTORS; k++) to[plane * to_stride + x + k] =
                from[plane * from_stride + x + k];
}

static void step_netlist(const tile_stepper *stepper, int generations, int count, vector *batch) {
    const stages *stages = &stepper->stages;
    const int planes = stepper->planes, stride = stepper->stage_tiles * TILE_VECTORS,
              all = count * TILE_VECTORS;
    vector signals[(stages->signal_count + planes) * stride];
    vector *const next = signals + stages->signal_count * stride;
    for (int first = 0; first < all; first += stride) {
        const int vectors = MIN(stride, all - first);
        for (int generation = 0; generation < generations; generation++) {
            copy_planes(planes, vectors, generation ? next : batch + first,
                        generation ? stride : all, signals, stride);
            for (int stage = 0; stage < 2; stage++) {
                if (stages->code[stage].length)
                    stages_run(stages, stage, signals, next, vectors);
                for (const signal_shift *shift = stages->shifts[stage];
                     shift < stages->shifts[stage + 1]; shift++)
                    shift_signal(shift->kind, signals + shift->from * stride,
                                 signals + shift->to * stride, vectors);
            }
            stages_run(stages, 2, signals, next, vectors);
        }
        copy_planes(planes, vectors, next, stride, batch + first, all);
    }
}

void PER_ISA(step_tiles)(const tile_stepper *stepper, bool odd, int generations, int count,
                         vector *batch) {
    if (stepper->form == STEPPER_CIRCUITS)
        for (int generation = 0; generation < generations; generation++)
            step_circuit(stepper, (odd + generation) % 2, count, batch);
    else if (generations && stepper->form == STEPPER_NETLIST)
        step_netlist(stepper, generations, count, batch);
    else if (generations)
        for (int i = 0; i < count; i++)
            tile_step_cells(
                stepper, odd, generations,
                &(tile_words){(uint32_t *)(batch + i * TILE_VECTORS), LANES, count * STEPPER_SIDE});
}

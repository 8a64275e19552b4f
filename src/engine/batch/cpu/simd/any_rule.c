/* The rules that are not Life-like: a column's inputs are laid out, and then given to the rule's
 * circuit, or to its table, which is slower but needs no compiling and may differ among worlds. */
#include "engine/batch/cpu/simd/lines.h"
#include "engine/simd/circuits.h"
#include "engine/simd/mixed_cell.h"

static void spread_table(const uint64_t *bytes, int count, uint64_t *masks) {
    for (int i = 0; i < count; i++) {
        const vector bits = ((const vector *)bytes)[i / 8] >> i % 8 & 0x0101010101010101;
        ((vector *)masks)[i] = (bits << 8) - bits;
    }
}

static void make_polynomial(uint64_t *masks, int count) {
    vector *table = (vector *)masks;
    for (int variable = 1; variable < count; variable *= 2)
        for (int i = variable; i < count; i = (i + 1) | variable)
            table[i] ^= table[i - variable];
}

/* There are at least four inputs. */
static vector evaluate(const vector *table, const vector *const *inputs, int count, int64_t line) {
    const vector a = inputs[0][line], b = inputs[1][line], c = inputs[2][line], d = inputs[3][line];
    vector parts[RULE_TABLE_BITS / 16];
    int64_t left = 0;
    do {
        parts[left++] =
            AND_XOR(d, AND_XOR(c, polynomial(table + 12, a, b), polynomial(table + 8, a, b)),
                    AND_XOR(c, polynomial(table + 4, a, b), polynomial(table, a, b)));
        table += 16;
    } while (left < 1 << (count - 4));
    for (int input = 4; left > 1; input++) {
        left /= 2;
        for (int64_t i = 0; i < left; i++)
            parts[i] = AND_XOR(inputs[input][line], parts[2 * i + 1], parts[2 * i]);
    }
    return parts[0];
}

static void apply_rule(const strip *strip, int64_t column, void *const bases[3],
                       const vector *const *inputs, int count) {
    const vector *table = (const vector *)(strip->tables + column * strip->table_stride);
    vector lives[STRIP_MAX_LINES];
    if (strip->circuit)
        gate_code_run(strip->circuit, bases[0], bases[1], bases[2], lives, strip->lines);
    for (int64_t line = 0; line < strip->lines; line++)
        ((vector *)(strip->to + line * strip->own.stride))[column] =
            strip->circuit ? lives[line] : evaluate(table, inputs, count, line);
}

INLINE three_cells read_line(const strip *strip, const world_ends *ends, const line_span *span,
                             int64_t line, int64_t column) {
    return read_three(ends, strip->width > 64, strip->wraps,
                      line_of_span(span, line, strip->lines) + column * LANES);
}

static void step_any_rule(const strip *strip) {
    vector west[STRIP_MAX_LINES + 2], own[STRIP_MAX_LINES + 2], east[STRIP_MAX_LINES + 2];
    const vector *const inputs[] = {east + 2, own + 2, west + 2, east + 1, own + 1,
                                    west + 1, east,    own,      west};
    for (int64_t column = 0; column < strip->vectors; column++) {
        const world_ends ends = ends_of_column(strip, column);
        for (int64_t i = 0; i < strip->lines + 2; i++) {
            const three_cells cells = read_line(strip, &ends, &strip->own, i - 1, column);
            west[i] = cells.west;
            own[i] = cells.own;
            east[i] = cells.east;
        }
        apply_rule(strip, column, (void *[]){east, own, west}, inputs, 9);
    }
}

typedef vector line_inputs[STRIP_MAX_LINES];

INLINE column_sum sum_three(three_cells cells) {
    return add3(cells.west, cells.own, cells.east);
}

INLINE vector cell_of(const strip *strip, const line_span *span, int64_t line, int64_t column) {
    return ((const vector *)line_of_span(span, line, strip->lines))[column];
}

static void count_faces(const strip *strip, int64_t column, line_inputs *digits) {
    const world_ends ends = ends_of_column(strip, column);
    for (int64_t line = 0; line < strip->lines; line++) {
        const column_sum row = sum_three(read_line(strip, &ends, &strip->own, line, column));
        const column_sum layer = add3(row.parity, cell_of(strip, &strip->own, line - 1, column),
                                      cell_of(strip, &strip->own, line + 1, column));
        const column_sum ones = add3(layer.parity, cell_of(strip, &strip->front, line, column),
                                     cell_of(strip, &strip->back, line, column));
        const column_sum twos = add3(row.majority, layer.majority, ones.majority);
        digits[0][line] = ones.parity;
        digits[1][line] = twos.parity;
        digits[2][line] = twos.majority;
    }
}

static void count_cube(const strip *strip, int64_t column, line_inputs *digits) {
    const world_ends ends = ends_of_column(strip, column);
    vector nine[STRIP_MAX_LINES + 2][4]; /* the digits of a row's sums over three layers */
    for (int64_t line = -1; line <= strip->lines; line++) {
        const column_sum a = sum_three(read_line(strip, &ends, &strip->front, line, column));
        const column_sum b = sum_three(read_line(strip, &ends, &strip->own, line, column));
        const column_sum c = sum_three(read_line(strip, &ends, &strip->back, line, column));
        const column_sum low = add3(a.parity, b.parity, c.parity);
        const column_sum high = add3(a.majority, b.majority, c.majority);
        const vector carry = low.majority & high.parity;
        vector *sum = nine[line + 1];
        sum[0] = low.parity;
        sum[1] = low.majority ^ high.parity;
        sum[2] = high.majority ^ carry;
        sum[3] = high.majority & carry;
        if (line < 1)
            continue;
        vector carries[2] = {{0}, {0}};
        for (int digit = 0; digit < 4; digit++) {
            const column_sum three = add3(nine[line - 1][digit], nine[line][digit], sum[digit]);
            const column_sum total = add3(three.parity, carries[0], carries[1]);
            digits[digit][line - 1] = total.parity;
            carries[0] = three.majority;
            carries[1] = total.majority;
        }
        digits[4][line - 1] = carries[0] | carries[1];
    }
}

static void step_3d(const strip *strip) {
    line_inputs signals[6], *digits = signals + 1;
    vector *cells = signals[0];
    const vector *const inputs[] = {cells, digits[0], digits[1], digits[2], digits[3], digits[4]};
    const bool cube = strip->neighbourhood == NEIGHBOURS_CUBE;
    for (int64_t column = 0; column < strip->vectors; column++) {
        for (int64_t line = 0; line < strip->lines; line++)
            cells[line] = cell_of(strip, &strip->own, line, column);
        (cube ? count_cube : count_faces)(strip, column, digits);
        apply_rule(strip, column, (void *[]){cells, cells, cells}, inputs, cube ? 6 : 4);
    }
}

const batch_kernels PER_ISA(batch_kernels) = {
    .lanes = LANES,
    .advance_states = PER_ISA(advance_states),
    .step_life = PER_ISA(step_strip_life),
    .step_life_like = PER_ISA(step_strip_life_like),
    .step_any_rule = step_any_rule,
    .step_3d = step_3d,
    .step_coded = PER_ISA(step_strip_coded),
    .spread_table = spread_table,
    .make_polynomial = make_polynomial,
    .pack_run = PER_ISA(pack_run),
    .unpack_run = PER_ISA(unpack_run),
    .look_up = PER_ISA(look_up_cells),
    .transpose = PER_ISA(transpose_slices),
    .step_slices = PER_ISA(step_slices),
};

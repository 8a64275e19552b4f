/* Reads NumPy's .npy: a signature, a version, the length of a header, the header as a Python
 * dictionary, and the items. Those are true states, also under B0. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/float16.h"
#include "base/memory.h"
#include "io/formats/scan.h"
#include "rule/life/life.h"

enum {
    SIGNATURE_SIZE = 6,
    PIECE_CELLS = 1 << 12,
};

static uint64_t read_unsigned(const char *bytes, int size, bool big_endian) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return value;
}

static cw_status refuse_header(cw_error *error) {
    return FAIL(error, CW_ERROR_INPUT, "the .npy header is damaged or incomplete");
}

static const char *value_of(const char *dictionary, const char *key) {
    const char *found = strstr(dictionary, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? after_blanks(colon + 1) : NULL;
}

static cw_status read_type(const char *value, array_layout *array, cw_error *error) {
    const char *at = value + (*value == '\'' || *value == '"');
    array->big_endian = *at == '>';
    at += *at && strchr("<>|=", *at);
    array->kind = *at;
    if (*at && at[1] && strchr("1248", at[1]) && !is_digit(at[2]))
        array->item_size = at[1] - '0';
    if (array->item_size && (strchr("bui", *at) || (*at == 'f' && array->item_size >= 2)))
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT,
                "an array of dtype %.*s does not hold states; save array.astype(\"uint8\")",
                (int)MIN(strcspn(value, ","), 20), value);
}

static cw_status read_shape(const char *value, heading *heading, cw_error *error) {
    int64_t sides[3] = {0}, side;
    int count = 0;
    const char *at = value + (*value == '(');
    bool in_range = true;
    for (; scan_number(&at, &side); at += strspn(at, "L, ")) {
        in_range &= side >= 1 && side <= TOPOLOGY_MAX_SIDE;
        sides[count++ % 3] = side;
    }
    if (*at != ')')
        return refuse_header(error);
    if (count < 1 || count > 3 || !in_range)
        return FAIL(
            error, CW_ERROR_INPUT,
            "the array has the shape %.*s; a world is (W,), (H, W) or (D, H, W), with sides from "
            "1 to %d",
            (int)MIN(at + 1 - value, 80), value, TOPOLOGY_MAX_SIDE);
    heading->is_3d = count == 3;
    heading->width = sides[count - 1];
    heading->array.is_line = count == 1;
    heading->height = count == 1 ? 1 : sides[count - 2];
    heading->depth = heading->is_3d ? sides[0] : 1;
    heading->world = (topology){.kind = TOPOLOGY_DEAD_EDGES,
                                .width = heading->width,
                                .height = heading->height,
                                .depth = heading->is_3d ? heading->depth : 0};
    return CW_OK;
}

static double item_count(const heading *heading) {
    return (double)heading->width * (double)heading->height * (double)heading->depth;
}

static cw_status refuse_short(cw_error *error) {
    return FAIL(error, CW_ERROR_INPUT,
                "the array has fewer items than its shape; the file is incomplete");
}

static cw_status read_heading(input *in, heading *heading, cw_error *error) {
    if (in->end - in->at < SIGNATURE_SIZE + 6)
        return refuse_header(error);
    int version = (unsigned char)in->at[SIGNATURE_SIZE], length_size = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return FAIL(error, CW_ERROR_UNSUPPORTED, ".npy version %d is not supported", version);
    const char *start = in->at + SIGNATURE_SIZE + 2 + length_size;
    uint64_t length = read_unsigned(start - length_size, length_size, false);
    char dictionary[HEADING_LINE_SIZE] = {0};
    if (length > (uint64_t)(in->end - start))
        return refuse_header(error);
    memcpy(dictionary, start, (size_t)MIN(length, sizeof dictionary - 1));
    in->at = start + length;

    const char *type = value_of(dictionary, "descr"), *shape = value_of(dictionary, "shape");
    const char *order = value_of(dictionary, "fortran_order");
    if (!type || !shape || !order || !(starts_with(order, "True") || starts_with(order, "False")))
        return refuse_header(error);
    heading->array.fortran_order = starts_with(order, "True");
    TRY(read_type(type, &heading->array, error));
    TRY(read_shape(shape, heading, error));
    /* Before a world of that size is made. */
    if (item_count(heading) * heading->array.item_size > input_most_left(in))
        return refuse_short(error);
    return CW_OK;
}

static double item_value(const char *bytes, const array_layout *array) {
    uint64_t bits = read_unsigned(bytes, array->item_size, array->big_endian);
    int unused = 64 - 8 * array->item_size;
    union {
        uint32_t narrow_bits;
        float narrow;
        uint64_t wide_bits;
        double wide;
    } number;
    if (array->kind == 'f' && array->item_size == 2)
        return float16_value((uint16_t)bits);
    if (array->kind == 'f' && array->item_size == 4)
        return number.narrow_bits = (uint32_t)bits, (double)number.narrow;
    if (array->kind == 'f')
        return number.wide_bits = bits, number.wide;
    if (array->kind == 'i')
        return (double)((int64_t)(bits << unused) >> unused);
    return array->kind == 'b' ? bits != 0 : (double)bits;
}

/* The next `count` items, as states. */
static cw_status read_items(input *in, const array_layout *array, const rule *rule, int64_t count,
                            uint8_t *states, cw_error *error) {
    for (int64_t i = 0; i < count; i++, in->at += array->item_size) {
        if (in->end - in->at < array->item_size)
            TRY(input_fill(in, error));
        if (in->end - in->at < array->item_size)
            return refuse_short(error);
        if (array->item_size == 1 && (unsigned char)*in->at < 2) {
            states[i] = (uint8_t)*in->at;
            continue;
        }
        double value = item_value(in->at, array);
        if (!(value >= 0 && value < rule->states) || value != (uint8_t)value)
            return FAIL(error, CW_ERROR_INPUT,
                        "byte %" PRId64 ": the array holds %g, but rule %s has states 0..%d",
                        input_offset(in, in->at), value, BRIEF(rule->name), rule->states - 1);
        states[i] = (uint8_t)value;
    }
    return CW_OK;
}

/* `run` gives the first of `width` cells in a row. */
static cw_status send_states(const destination *to, cell_run run, uint8_t *states, int64_t width,
                             cw_error *error) {
    clip *clip = to->clip;
    /* Outside the world only a live cell is an error, whatever the background. */
    int64_t left = MAX(clip->left, run.x), right = MIN(clip->right, run.x + width);
    if (rule_background(to->rule, to->is_odd) && run.y >= clip->top && run.y < clip->bottom &&
        left < right)
        invert_states(states + (left - run.x), right - left);
    for (int64_t x = 0; x < width; x += run.length, run.x += run.length) {
        run.state = states[x];
        run.length = 1;
        while (x + run.length < width && states[x + run.length] == run.state)
            run.length++;
        if (run.state)
            TRY(clip_put(clip, run, error));
    }
    return CW_OK;
}

/* An array in Fortran's order must be held whole, in C's order and with as few bits as will do. */
typedef struct held_array {
    uint64_t *words; /* NULL for an array in C's order */
    int bits;
} held_array;

static cw_status hold_items(input *in, const heading *heading, const rule *rule,
                            const held_array *held, cw_error *error) {
    uint8_t states[PIECE_CELLS];
    int64_t x = 0, y = 0, z = 0;
    for (int64_t left = (int64_t)item_count(heading); left > 0; left -= PIECE_CELLS) {
        TRY(read_items(in, &heading->array, rule, MIN(left, PIECE_CELLS), states, error));
        for (int64_t i = 0; i < MIN(left, PIECE_CELLS); i++) {
            int64_t place = (z * heading->height + y) * heading->width + x;
            if (states[i])
                bits_merge(held->words, place * held->bits, held->bits, states[i]);
            z = z + 1 < heading->depth ? z + 1 : 0;
            y = z ? y : y + 1 < heading->height ? y + 1 : 0;
            x += !y && !z;
        }
    }
    return CW_OK;
}

static cw_status send_rows(input *in, const heading *heading, const destination *to,
                           const held_array *held, cw_error *error) {
    const int64_t width = heading->width, height = heading->height, depth = heading->depth;
    uint8_t states[PIECE_CELLS];
    for (int64_t row = 0; row < height * depth; row++)
        for (int64_t x = 0; x < width; x += PIECE_CELLS) {
            const int64_t count = MIN(width - x, PIECE_CELLS);
            if (!held->words)
                TRY(read_items(in, &heading->array, to->rule, count, states, error));
            for (int64_t i = 0; held->words && i < count; i++)
                states[i] =
                    (uint8_t)(bits_read(held->words, (row * width + x + i) * held->bits, 8) &
                              bits_low(held->bits));
            const cell_run first = {
                .x = x - width / 2, .y = row % height - height / 2, .z = row / height - depth / 2};
            TRY(send_states(to, first, states, count, error));
        }
    return CW_OK;
}

static cw_status read_cells(input *in, const heading *heading, const destination *to,
                            cw_error *error) {
    if (heading->array.is_line && to->rule->dimensions != 1)
        return FAIL(error, CW_ERROR_INPUT,
                    "the array has the shape (%" PRId64 ",), which needs a 1D rule, such as "
                    "--rule Rule110; in 2D a world is (H, W)",
                    heading->width);
    held_array held = {.bits = rule_planes(to->rule)};
    if (!heading->array.fortran_order)
        return send_rows(in, heading, to, &held, error);
    const double words = ceil((item_count(heading) * held.bits + 8) / 64);
    if (words * sizeof *held.words > INPUT_LOOKAHEAD)
        TRY(memory_check("an array in Fortran's order", words * sizeof *held.words, "this machine",
                         memory_available(), to->max_memory, error));
    *to->held_bytes = (uint64_t)words * sizeof *held.words;
    held.words = calloc((size_t)words, sizeof *held.words);
    if (!held.words)
        return FAIL_MEMORY(error);
    cw_status status =
        hold_items(in, heading, to->rule, &held, error) ?: send_rows(in, heading, to, &held, error);
    free(held.words);
    return status;
}

const format_reader npy_reader = {"npy", read_heading, read_cells, 8};

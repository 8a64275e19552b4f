/* Seeded random batches, and their comparison with the reference through the public calls. */
#ifndef SUPPORT_BATCH_CHECK_H
#define SUPPORT_BATCH_CHECK_H

#include <inttypes.h>
#include <math.h>

#include "engine/batch/batch.h"
#include "engine/batch/items.h"
#include "support/random.h"
#include "support/testing.h"

typedef enum batch_family {
    FAMILY_LIFE,
    FAMILY_LIFE_LIKE,
    FAMILY_HEXAGONAL,
    FAMILY_VON_NEUMANN,
    FAMILY_HENSEL,
    FAMILY_MAP,
    FAMILY_MIXED, /* any of those above for each rule */
    FAMILY_CUBE,
    FAMILY_FACES,
    FAMILY_COUNT,
} batch_family;

typedef enum batch_layout {
    LAYOUT_PACKED,
    LAYOUT_IN_PLACE,
    LAYOUT_PADDED,   /* rows are packed, with gaps between them */
    LAYOUT_SHUFFLED, /* axes in any order, with gaps, reversed or repeated */
    LAYOUT_COUNT,
} batch_layout;

typedef struct batch_case {
    uint64_t seed; /* of the rules, the cells and the strides */
    batch_family family;
    int states;
    bool without_b0;
    size_t rule_count;
    bool numbers_rules; /* gives rule_of_world */
    int64_t width, height, depth, count;
    bool wraps;
    cw_cell_type type;
    batch_layout layout;
    uint64_t generations, frames, every;
    bool spoilt; /* one number is no state */
    int threads;
    uint64_t max_memory;
    const char *const *rules; /* if not NULL, in place of random ones of the family */
    double noise;
    bool starts_on_look_ups; /* as a user's batch of tables does */
} batch_case;

/* A job on the host, and the allocations that hold its arrays. In place, `result` is `cells`. */
typedef struct batch_arrays {
    cw_batch_job job;
    int64_t strides[AXIS_COUNT];
    uint8_t *cells, *result;
    size_t cell_bytes, result_bytes;
    uint32_t *rule_of_world;
} batch_arrays;

/* Does the job in some other way than one plain call, such as on copies on a device. */
typedef cw_status batch_stepper(cw_batch *batch, const batch_arrays *arrays, cw_error *error);

static inline char *append_batch_counts(char *at, dice *dice, int first, int last,
                                        batch_family family) {
    const char *separator = "";
    for (int n = first; n <= last; n++) {
        if (roll(dice, 0, n ? 1 : 3))
            continue;
        at += sprintf(at, "%s%d", separator, n);
        separator = family >= FAMILY_CUBE ? "," : "";
        if (family == FAMILY_HENSEL && n % 8 && roll(dice, 0, 1)) {
            at = stpcpy(at, roll(dice, 0, 1) ? "-" : "");
            *at++ = "ceak"[roll(dice, 0, n % 6 == 1 ? 1 : 3)];
        }
    }
    *at = '\0';
    return at;
}

static inline void random_batch_rule(dice *dice, const batch_case *test, char *at) {
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static const int neighbours[FAMILY_COUNT] = {8, 8, 6, 4, 8, 8, 8, 26, 6};
    const batch_family family =
        test->family == FAMILY_MIXED ? (batch_family)roll(dice, 0, FAMILY_MAP) : test->family;
    if (family >= FAMILY_CUBE) {
        at = append_batch_counts(at, dice, 0, neighbours[family], family);
        at = append_batch_counts(stpcpy(at, "/"), dice, 1, neighbours[family], family);
        sprintf(at, "/%d/%s", test->states, family == FAMILY_CUBE ? "M" : "N");
        return;
    }
    if (family == FAMILY_LIFE) {
        at = stpcpy(at, "B3/S23");
    } else if (family == FAMILY_MAP) {
        at = stpcpy(at, "MAP");
        for (int i = 0; i < 85; i++)
            *at++ = base64[roll(dice, 0, !i && test->without_b0 ? 31 : 63)];
        at = stpcpy(at, roll(dice, 0, 1) ? "A" : "w");
    } else {
        at = append_batch_counts(stpcpy(at, "B"), dice, test->without_b0, neighbours[family],
                                 family);
        at = append_batch_counts(stpcpy(at, "/S"), dice, 0, neighbours[family], family);
    }
    if (test->states > 2)
        at += sprintf(at, "/%d", test->states);
    stpcpy(at, family == FAMILY_HEXAGONAL ? "H" : family == FAMILY_VON_NEUMANN ? "V" : "");
}

static inline int64_t random_batch_length(dice *dice, int64_t most) {
    static const int64_t boundaries[] = {2, 8, 16, 32, 32, 64, 64, 128, 256, 512, 1024, 2048};
    const int64_t near = PICK(dice, boundaries) + (roll(dice, 0, 1) ? roll(dice, -1, 1) : 0);
    return near <= most && roll(dice, 0, 2) ? near : roll(dice, 1, MAX(1, MIN(most, 80)));
}

/* It has at most `most_cells` cells in all its worlds. */
static inline batch_case random_batch_case(dice *dice, int64_t most_cells) {
    static const int states[] = {2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 5, 8, 17, 128, 129, 255, 256};
    batch_case test = {.seed = roll_bits(dice)};
    test.family = (batch_family)roll(dice, 0, FAMILY_COUNT - 1);
    test.states = PICK(dice, states);
    const bool solid = test.family >= FAMILY_CUBE;
    int64_t *const lengths[] = {&test.count, &test.width, &test.height, &test.depth};
    const int64_t axes = solid ? 4 : 3, first = roll(dice, 0, axes - 1);
    for (int64_t i = 0; i < axes; i++) {
        int64_t *length = lengths[(first + i) % axes];
        *length = random_batch_length(dice, solid && i < 3 ? most_cells / 4 : most_cells);
        most_cells /= *length;
    }
    test.rule_count =
        solid || roll(dice, 0, 1) ? 1 : (size_t)roll(dice, 2, MIN(test.count + 2, 70));
    test.numbers_rules = roll(dice, 0, 2) == 0;
    test.wraps = roll(dice, 0, 1);
    do
        test.type = (cw_cell_type)roll(dice, 0, CW_CELL_BIT);
    while (test.states > (test.type == CW_CELL_BIT ? 2 : test.type == CW_CELL_INT8 ? 128 : 256));
    test.layout = (batch_layout)roll(dice, 0, LAYOUT_COUNT - 1);
    test.generations = (uint64_t)roll(dice, 0, roll(dice, 0, 15) ? 4 : 40);
    test.frames =
        test.layout == LAYOUT_IN_PLACE || roll(dice, 0, 1) ? 1 : (uint64_t)roll(dice, 2, 4);
    test.every = (uint64_t)roll(dice, 1, 3);
    test.spoilt = roll(dice, 0, 7) == 0;
    test.threads = (int)roll(dice, 1, 3);
    static const double chances[] = {1e-4, 0.01, 0.3, 0.9};
    test.noise = test.seed % 16 < COUNT_OF(chances) ? chances[test.seed % 16] : 0;
    return test;
}

static inline cw_batch *create_case_batch(const batch_case *test, cw_device device,
                                          bool reference) {
    dice dice = {test->seed, 0};
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): a case has a rule
    char(*texts)[RULE_NAME_SIZE] = calloc(test->rule_count, sizeof *texts);
    const char **rules = (const char **)calloc(test->rule_count, sizeof *rules);
    for (size_t i = 0; i < test->rule_count; i++) {
        random_batch_rule(&dice, test, texts[i]);
        rules[i] = test->rules ? test->rules[i] : texts[i];
    }
    const cw_batch_options options = {sizeof options,
                                      rules,
                                      test->rule_count,
                                      test->width,
                                      test->height,
                                      test->depth,
                                      test->wraps ? CW_EDGES_WRAP : CW_EDGES_DEAD,
                                      reference,
                                      device,
                                      .threads = test->threads,
                                      .max_memory = reference ? 0 : test->max_memory};
    cw_batch *batch;
    assert_ok(cw_batch_create(&options, &batch, &error));
    if (!test->starts_on_look_ups)
        assert_ok(batch_compile(batch, &error));
    free((void *)rules);
    free(texts);
    return batch;
}

/* False if every item of the type is a state. */
static inline bool random_bad_item(dice *dice, const batch_case *test, uint64_t *item) {
    const int bits = 8 * (int)batch_item_bytes(test->type);
    const uint64_t sign = UINT64_C(1) << (bits - 1), one = batch_item_of_state(test->type, 1);
    const uint64_t too_high = batch_item_of_state(test->type, (unsigned)test->states);
    const uint64_t doubling = batch_item_of_state(test->type, 2) - one;
    /* NaN, -1, 0.5, 1.5, just over 1, the least above 0, and infinity. */
    const uint64_t floats[] = {too_high,           sign - 1, sign | one, one - doubling,
                               one + doubling / 2, one + 1,  1,          sign - doubling};
    const uint64_t integers[] = {too_high, ~UINT64_C(0), sign, sign / 2 + 1};
    *item = test->type >= CW_CELL_FLOAT16 ? PICK(dice, floats)
                                          : integers[roll(dice, 0, bits > 8 ? 3 : 1)];
    return test->type != CW_CELL_BIT && (test->type != CW_CELL_UINT8 || test->states < 256);
}

/* Sets the strides and `cell_bytes`, and returns the item at which the first cell lies. */
static inline int64_t lay_out_case(dice *dice, const batch_case *test,
                                   const int64_t lengths[AXIS_COUNT], batch_arrays *arrays) {
    int order[AXIS_COUNT] = {AXIS_ITEM, AXIS_ROW, AXIS_LAYER, AXIS_WORLD};
    const bool shuffled = test->layout == LAYOUT_SHUFFLED;
    for (int i = 1; shuffled && i < AXIS_COUNT; i++) {
        const int64_t other = roll(dice, 0, i);
        const int moved = order[i];
        order[i] = order[other];
        order[other] = moved;
    }
    int64_t items = 1, first = 0;
    for (int i = 0; i < AXIS_COUNT; i++) {
        const int axis = order[i];
        const int64_t gap = shuffled || (test->layout == LAYOUT_PADDED && i) ? roll(dice, 0, 1) : 0;
        const int64_t sign = shuffled ? PICK(dice, ((int[]){1, 1, 1, -1, -1, 0})) : 1;
        const int64_t reach = sign ? (items + gap) * (lengths[axis] - 1) : 0;
        arrays->strides[axis] = sign * (items + gap);
        first += sign < 0 ? reach : 0;
        items += reach;
    }
    arrays->cell_bytes = (size_t)(items * batch_item_bytes(test->type));
    return first;
}

/* The gaps between the cells hold rubbish. Returns whether a cell was spoilt. */
static inline bool make_case_arrays(const batch_case *test, batch_arrays *arrays) {
    dice dice = {~test->seed, 0};
    const int64_t size = batch_item_bytes(test->type);
    const int64_t lengths[AXIS_COUNT] = {test->count, MAX(test->depth, 1), test->height,
                                         batch_row_items(test->type, test->width)};
    const int64_t items = lengths[0] * lengths[1] * lengths[2] * lengths[3];
    const int64_t first = lay_out_case(&dice, test, lengths, arrays);
    arrays->cells = memset(malloc(arrays->cell_bytes), 0xfe, arrays->cell_bytes);
    arrays->result_bytes = (size_t)(items * size) * test->frames;
    arrays->result = test->layout == LAYOUT_IN_PLACE
                         ? arrays->cells
                         // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): it has cells
                         : memset(malloc(arrays->result_bytes), 0xa5, arrays->result_bytes);
    uint64_t bad_item;
    const bool spoilt = test->spoilt && random_bad_item(&dice, test, &bad_item);
    const int64_t bad_place = roll(&dice, 0, 1) ? items - 1 : roll(&dice, 0, items - 1);
    for (int64_t i = 0; i < items + spoilt; i++) {
        int64_t at = first, rest = i < items ? i : bad_place;
        for (int axis = AXIS_COUNT - 1; axis >= 0; rest /= lengths[axis--])
            // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no length is 0
            at += rest % lengths[axis] * arrays->strides[axis];
        const uint64_t bits = roll_bits(&dice);
        const unsigned state = (unsigned)(bits >> 32) % (bits & 3 ? 2 : (unsigned)test->states);
        uint64_t item = test->type == CW_CELL_BIT ? bits : batch_item_of_state(test->type, state);
        if (!item && test->type >= CW_CELL_FLOAT16 && test->seed % 2)
            item = (bits >> 8 & 1) << (8 * size - 1); /* -0.0 */
        memcpy(arrays->cells + at * size, i < items ? &item : &bad_item, (size_t)size);
    }
    arrays->rule_of_world =
        test->numbers_rules ? calloc((size_t)test->count, sizeof(uint32_t)) : NULL;
    for (int64_t i = 0; arrays->rule_of_world && i < test->count; i++)
        arrays->rule_of_world[i] = (uint32_t)roll(&dice, 0, (int64_t)test->rule_count - 1);
    arrays->job = (cw_batch_job){sizeof arrays->job,
                                 (uint64_t)test->count,
                                 arrays->cells + first * size,
                                 arrays->result,
                                 test->type,
                                 test->layout > LAYOUT_IN_PLACE ? arrays->strides : NULL,
                                 test->generations,
                                 test->frames,
                                 test->every,
                                 .rule_of_world = arrays->rule_of_world,
                                 .noise = test->noise,
                                 .noise_seed = test->seed,
                                 .noise_first_world = test->seed % 3,
                                 .noise_first_generation = test->seed % 2 * UINT32_MAX};
    return spoilt;
}

static inline void free_case_arrays(batch_arrays *arrays) {
    if (arrays->result != arrays->cells)
        free(arrays->result);
    free(arrays->cells);
    free(arrays->rule_of_world);
}

static inline void fail_batch_case(const batch_case *test, const char *problem) {
    fail_msg("%s; seed %" PRIu64 ", family %d, %d states, %zu rules%s, %" PRId64
             " worlds of %" PRId64 "x%" PRId64 "x%" PRId64
             ", wraps %d, type %d, layout %d, generations %" PRIu64 " + %" PRIu64
             " frames every %" PRIu64 ", noise %g",
             problem, test->seed, (int)test->family, test->states, test->rule_count,
             test->numbers_rules ? " by number" : "", test->count, test->width, test->height,
             test->depth, test->wraps, (int)test->type, (int)test->layout, test->generations,
             test->frames, test->every, test->noise);
}

/* `step` may be NULL. */
static inline void check_batch_case(const batch_case *test, cw_device device, batch_stepper *step) {
    batch_arrays plain, fast;
    const cw_status expected = make_case_arrays(test, &plain) ? CW_ERROR_INPUT : CW_OK;
    make_case_arrays(test, &fast);
    cw_batch *reference = create_case_batch(test, CW_DEVICE_CPU, true);
    cw_batch *batch = create_case_batch(test, device, false);
    cw_error problem = {"a bad number was accepted"};
    if (cw_batch_step(reference, &plain.job, &problem) != expected)
        fail_batch_case(test, problem.message);
    problem = (cw_error){"a bad number was accepted"};
    if ((step ? step(batch, &fast, &problem) : cw_batch_step(batch, &fast.job, &problem)) !=
        expected)
        fail_batch_case(test, problem.message);
    for (size_t i = 0; expected == CW_OK && i < plain.result_bytes; i++)
        if (plain.result[i] != fast.result[i]) {
            snprintf(problem.message, sizeof problem.message, "byte %zu is %d, not %d", i,
                     fast.result[i], plain.result[i]);
            fail_batch_case(test, problem.message);
        }
    cw_batch_free(batch);
    cw_batch_free(reference);
    free_case_arrays(&fast);
    free_case_arrays(&plain);
}

static inline void check_random_batches(uint64_t seed, int cases, int64_t most_cells,
                                        cw_device device, batch_stepper *step) {
    dice dice = {seed, 0};
    for (int i = 0; i < cases; i++) {
        const batch_case test = random_batch_case(&dice, most_cells);
        check_batch_case(&test, device, step);
    }
}

#endif

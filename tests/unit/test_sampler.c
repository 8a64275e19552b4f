#include "dataset/random_rules.h"
#include "support/testing.h"

enum {
    COUNT = 1500,
    FRAMES = 3,
    CELLS = 5 * 4,
};

typedef struct arrays {
    uint8_t cells[COUNT][FRAMES][CELLS];
    char rules[COUNT][CW_SAMPLE_RULE_SIZE];
    int64_t populations[COUNT][FRAMES], periods[COUNT];
} arrays;

static cw_dataset_options small_options(int threads) {
    cw_dataset_options options;
    cw_dataset_options_init(&options, sizeof options);
    options.width = 5;
    options.height = 4;
    options.frames = FRAMES;
    options.random_rules = true;
    options.threads = threads;
    return options;
}

static void fill(cw_sampler *sampler, uint64_t base, size_t from, size_t to, arrays *arrays) {
    cw_samples samples;
    cw_samples_init(&samples, sizeof samples);
    samples.first = base + from;
    samples.count = to - from;
    samples.cells = (uint8_t *)&arrays->cells[from];
    samples.rules = &arrays->rules[from];
    samples.populations = (int64_t *)&arrays->populations[from];
    samples.periods = &arrays->periods[from];
    assert_ok(cw_sampler_fill(sampler, &samples, &error));
}

static void ranges_may_come_in_any_order(void **state) {
    (void)state;
    static arrays whole, pieces;
    memset(&pieces, 0xff, sizeof pieces);
    const uint64_t base = UINT64_MAX - COUNT + 1;
    cw_dataset_options many = small_options(3), one = small_options(1);
    cw_sampler *first, *second;
    assert_ok(cw_sampler_create(&many, &first, &error));
    assert_ok(cw_sampler_create(&one, &second, &error));
    fill(first, base, 0, COUNT, &whole);
    fill(second, base, 77, COUNT, &pieces);
    fill(second, base, 5, 5, &pieces);
    fill(second, base, 0, 77, &pieces);
    assert_memory_equal(&whole, &pieces, sizeof whole);
    fill(second, (uint32_t)base, 0, 9, &pieces);
    assert_memory_not_equal(whole.cells, pieces.cells, 9 * sizeof whole.cells[0]);
    cw_sampler_free(first);
    cw_sampler_free(second);
}

static bool refuse(void *user, const cw_progress *progress) {
    (void)user, (void)progress;
    return false;
}

static void filling_can_be_cancelled_and_ends_below_2_to_the_64(void **state) {
    (void)state;
    cw_dataset_options options = small_options(2);
    options.progress = refuse;
    cw_sampler *sampler;
    assert_ok(cw_sampler_create(&options, &sampler, &error));
    cw_samples samples;
    cw_samples_init(&samples, sizeof samples);
    samples.count = UINT64_C(1) << 60;
    assert_fails(cw_sampler_fill(sampler, &samples, &error), CW_CANCELLED, "sampling");
    samples.first = UINT64_MAX;
    assert_fails(cw_sampler_fill(sampler, &samples, &error), CW_ERROR_ARGUMENT, "2^64");
    cw_sampler_free(sampler);
}

static void random_rules_have_their_canonical_names(void **state) {
    (void)state;
    random_family life;
    assert_int_equal(random_family_parse(NULL, &life, NULL), CW_OK);
    assert_int_equal(life.count, 1 << 17);
    for (uint32_t number = 0; number < life.count; number += 127) {
        char name[RULE_NAME_SIZE];
        random_rule_name(&life, number, name);
        const rule *parsed = parsed_rule(name);
        assert_string_equal(parsed->name, name);
        assert_int_equal(life_of(parsed)->birth >> 1 | life_of(parsed)->survival << 8, number);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_may_come_in_any_order),
        cmocka_unit_test(filling_can_be_cancelled_and_ends_below_2_to_the_64),
        cmocka_unit_test(random_rules_have_their_canonical_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

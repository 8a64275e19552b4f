#include "dataset/labels.h"

#include <math.h>
#include <string.h>

enum {
    FIXED_BYTES = 256 + CW_SAMPLE_RULE_SIZE + CW_SAMPLE_PART_SIZE,
    FRAME_BYTES = sizeof ",population_1048576",
};

size_t labels_row_bytes(const recipe *recipe) {
    const size_t long_name = recipe->longest_name >= CW_SAMPLE_RULE_SIZE ? recipe->longest_name : 0;
    return FIXED_BYTES + long_name + recipe->options.frames * FRAME_BYTES;
}

/* printf would take longer than making a small sample does. */
static char *put_number(uint64_t number, char *at) {
    char *end = at + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

static char *put_signed(int64_t number, char *at) {
    return number < 0 ? stpcpy(at, "-1") : put_number((uint64_t)number, at);
}

static char *put_field(int64_t number, char *at) {
    return put_signed(number, stpcpy(at, ","));
}

static char *put_fraction(double fraction, char *at) {
    return labels_put_density((uint32_t)lround(fraction * DENSITY_ONE), at);
}

char *labels_put_density(uint32_t density, char *at) {
    at = put_number(density / DENSITY_ONE, at);
    *at++ = '.';
    uint32_t unit = DENSITY_ONE;
    do {
        density %= unit;
        unit /= 10;
        *at++ = (char)('0' + density / unit);
    } while (density % unit);
    return at;
}

char *labels_put_header(const recipe *recipe, char *at) {
    at = stpcpy(at, recipe->split.count ? "index,rule,split" : "index,rule");
    at = stpcpy(at, ",density,died,cycle_start,period");
    for (uint64_t frame = 0; frame < recipe->options.frames; frame++)
        at = put_number(frame, stpcpy(at, ",population_"));
    return stpcpy(at, recipe->options.measures ? ",entropy,compression\n" : "\n");
}

char *labels_put_rows(const recipe *recipe, const cw_samples *samples, char *at) {
    const int64_t *population = samples->populations;
    for (size_t i = 0; i < samples->count; i++) {
        const char *rule = samples->long_rules[i] ?: samples->rules[i];
        bool quoted = strchr(rule, ',');
        at = put_number(samples->first + i, at);
        at = stpcpy(stpcpy(at, quoted ? ",\"" : ","), rule);
        at = stpcpy(at, quoted ? "\"," : ",");
        if (recipe->split.count)
            at = stpcpy(stpcpy(at, samples->parts[i]), ",");
        at = put_fraction(samples->densities[i], at);
        at = put_field(samples->died[i], at);
        at = put_field(samples->cycle_starts[i], at);
        at = put_field(samples->periods[i], at);
        for (uint64_t frame = 0; frame < recipe->options.frames; frame++)
            at = put_field(*population++, at);
        if (recipe->options.measures) {
            at = put_fraction(samples->entropies[i], stpcpy(at, ","));
            at = put_fraction(samples->compressions[i], stpcpy(at, ","));
        }
        *at++ = '\n';
    }
    return at;
}

char *labels_put_json(const recipe *recipe, const cw_samples *samples, size_t i, char *at) {
    at = put_number(samples->first + i, stpcpy(at, "{\"index\":"));
    at = stpcpy(stpcpy(at, ",\"rule\":\""), samples->long_rules[i] ?: samples->rules[i]);
    if (recipe->split.count)
        at = stpcpy(stpcpy(at, "\",\"split\":\""), samples->parts[i]);
    at = put_fraction(samples->densities[i], stpcpy(at, "\",\"density\":"));
    at = put_signed(samples->died[i], stpcpy(at, ",\"died\":"));
    at = put_signed(samples->cycle_starts[i], stpcpy(at, ",\"cycle_start\":"));
    at = put_signed(samples->periods[i], stpcpy(at, ",\"period\":"));
    const int64_t *populations = samples->populations + i * recipe->options.frames;
    for (uint64_t frame = 0; frame < recipe->options.frames; frame++)
        at = put_signed(populations[frame], stpcpy(at, frame ? "," : ",\"population\":["));
    at = stpcpy(at, "]");
    if (recipe->options.measures) {
        at = put_fraction(samples->entropies[i], stpcpy(at, ",\"entropy\":"));
        at = put_fraction(samples->compressions[i], stpcpy(at, ",\"compression\":"));
    }
    return stpcpy(at, "}");
}

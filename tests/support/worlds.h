/* Public calls on worlds, as single expressions that fail the test if they fail. */
#ifndef SUPPORT_WORLDS_H
#define SUPPORT_WORLDS_H

#include "support/testing.h"

static inline cw_world_options options_for(const char *rule, cw_engine engine, cw_device device) {
    cw_world_options options;
    cw_world_options_init(&options, sizeof options);
    options.rule = rule;
    options.engine = engine;
    options.device = device;
    return options;
}

static inline cw_world *parsed_with(const char *text, const cw_world_options *options) {
    cw_world *world;
    assert_ok(cw_world_parse(text, strlen(text), options, &world, &error));
    return world;
}

/* On the CPU. A `rule` of NULL is the text's own. */
static inline cw_world *parsed_world(const char *text, const char *rule, cw_engine engine) {
    const cw_world_options options = options_for(rule, engine, CW_DEVICE_CPU);
    return parsed_with(text, &options);
}

static inline cw_world_info info_of(cw_world *world) {
    cw_world_info info;
    cw_world_info_init(&info, sizeof info);
    cw_world_describe(world, &info);
    return info;
}

static inline cw_census census_of(cw_world *world) {
    cw_census census;
    cw_census_init(&census, sizeof census);
    assert_ok(cw_world_take_census(world, &census, &error));
    return census;
}

#endif

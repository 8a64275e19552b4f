#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "world/world.h"

void cw_world_options_init(cw_world_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_world_options){0}, sizeof *options);
}

cw_status world_read_options(const cw_world_options *given, cw_world_options *options,
                             cw_error *error) {
    cw_world_options_init(options, sizeof *options);
    TRY(sized_read(options, given, error));
    if ((unsigned)options->edges > CW_EDGES_WRAP || (unsigned)options->device > CW_DEVICE_CUDA ||
        (unsigned)options->engine > CW_ENGINE_REFERENCE)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown edges, engine or device in the options");
    if (options->engine == CW_ENGINE_REFERENCE && options->device == CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "the reference engine runs on the CPU only");
    bool sized = options->width || options->height;
    if (sized && (options->width < 1 || options->height < 1))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a %" PRId64 "x%" PRId64 " world: each side must be at least 1", options->width,
                    options->height);
    if (options->width > TOPOLOGY_MAX_SIDE || options->height > TOPOLOGY_MAX_SIDE)
        return FAIL(error, CW_ERROR_MEMORY,
                    "a %" PRId64 "x%" PRId64 " world is too large: the limit is %d cells a side",
                    options->width, options->height, TOPOLOGY_MAX_SIDE);
    return CW_OK;
}

static const char *suffix_of(const char *text) {
    const char *colon = text ? strchr(text, ':') : NULL;
    return colon ? colon + 1 : NULL;
}

static cw_status parse_rule(const char *text, rule *rule, cw_error *error) {
    return rule_parse(text, strcspn(text, ":"), rule, error);
}

cw_status world_settle_rule(const cw_world_options *options, const char *file_rule, rule *rule,
                            topology *topology, bool *blames_file, cw_error *error) {
    *topology = (struct topology){TOPOLOGY_UNBOUNDED};
    *blames_file = !options->rule;
    TRY(parse_rule(options->rule ?: file_rule ?: "B3/S23", rule, error));

    const char *suffix = suffix_of(options->rule);
    *blames_file = !suffix;
    bool file_overridden = options->width && options->edges;
    if (!suffix && !file_overridden)
        suffix = suffix_of(file_rule);
    if (suffix)
        TRY(topology_parse(suffix, topology, error));

    *blames_file = false;
    if (options->width) {
        if (topology->kind == TOPOLOGY_UNBOUNDED)
            topology->kind = TOPOLOGY_PLANE;
        topology->width = options->width;
        topology->height = options->height;
    }
    if (topology->kind == TOPOLOGY_UNBOUNDED)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "the world needs a size, as unbounded worlds are not supported yet: give "
                    "--size WxH, or a rule that ends in :PW,H or :TW,H");
    if (options->edges)
        topology->kind = options->edges == CW_EDGES_WRAP ? TOPOLOGY_TORUS : TOPOLOGY_PLANE;
    return CW_OK;
}

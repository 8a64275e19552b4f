#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "engine/registry.h"
#include "rule/life/life.h"
#include "world/settings.h"

enum {
    MAX_START_DIGITS = 4000 /* a file's header holds as many */
};

void cw_world_options_init(cw_world_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_world_options){0}, sizeof *options);
}

static bool is_for_the_plane(cw_engine id) {
    return id == CW_ENGINE_SPARSE || id == CW_ENGINE_HASHLIFE || id == CW_ENGINE_STREAMLIFE;
}

static cw_status check_size(const cw_world_options *options, cw_error *error) {
    int64_t width = options->width, height = options->height, depth = options->depth;
    char size[72];
    int length = snprintf(size, sizeof size, "%" PRId64 "x%" PRId64, width, height);
    if (depth)
        snprintf(size + length, sizeof size - (size_t)length, "x%" PRId64, depth);
    if ((width || height || depth) && (width < 1 || height < 1 || depth < 0))
        return FAIL(error, CW_ERROR_ARGUMENT, "a %s world: each side must be at least 1", size);
    if (MAX(MAX(width, height), depth) > TOPOLOGY_MAX_SIDE)
        return FAIL(error, CW_ERROR_MEMORY, "a %s world is too large: the limit is %d cells a side",
                    size, TOPOLOGY_MAX_SIDE);
    return CW_OK;
}

cw_status world_read_options(const cw_world_options *given, cw_world_options *options,
                             cw_error *error) {
    cw_world_options_init(options, sizeof *options);
    TRY(sized_read(options, given, error));
    if ((unsigned)options->edges > CW_EDGES_WRAP || !cw_device_name(options->device) ||
        (unsigned)options->engine > CW_ENGINE_STREAMLIFE)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown edges, engine or device in the options");
    if (options->engine > CW_ENGINE_DENSE && options->device > CW_DEVICE_CPU)
        return FAIL(error, CW_ERROR_ARGUMENT, "the %s engine runs on the CPU only",
                    engine_name(options->engine));
    if (!(options->noise >= 0 && options->noise <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "noise is a chance from 0 to 1, not %g",
                    options->noise);
    const char *digits = options->generation;
    if (digits &&
        (!*digits || digits[strspn(digits, "0123456789")] || strlen(digits) > MAX_START_DIGITS))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a generation is from 1 to %d decimal digits, not \"%.40s\"", MAX_START_DIGITS,
                    digits);
    if (options->side) {
        options->width = options->height = options->side;
        options->depth = 0;
    }
    return check_size(options, error);
}

static bool asks_for_plane(const cw_world_options *options) {
    return options->overrides & CW_OVERRIDE_SIZE && !options->width;
}

static const char *suffix_of(const char *text) {
    const char *end = text ? text + rule_length(text) : "";
    return *end ? end + 1 : NULL;
}

static cw_status override_topology(const cw_world_options *options, const rule *rule,
                                   topology *topology, cw_error *error) {
    if (options->width) {
        if (topology->kind == TOPOLOGY_UNBOUNDED)
            *topology =
                (struct topology){.kind = topology->wraps ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES};
        topology->width = options->width;
        topology->height = options->side && rule->dimensions == 1 ? 1 : options->height;
        topology->depth = options->side && rule->dimensions == 3 ? options->side : options->depth;
    }
    if (options->edges && topology_bounded_side(topology))
        topology->wraps = options->edges == CW_EDGES_WRAP;
    if (options->edges && topology->kind != TOPOLOGY_UNBOUNDED)
        *topology = (struct topology){
            .kind = options->edges == CW_EDGES_WRAP ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
            .width = topology->width,
            .height = topology->height,
            .depth = topology->depth,
        };
    if (!options->width || !topology_is_twisted(topology))
        return CW_OK;
    if (topology->depth)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "a 3D world has dead or wrapping edges, without a twist or a shift");
    /* Not every twist suits every size, and the parser knows which do. */
    char suffix[TOPOLOGY_NAME_SIZE];
    topology_name(topology, suffix);
    if (topology->kind == TOPOLOGY_SPHERE && topology->width != topology->height)
        return FAIL(error, CW_ERROR_ARGUMENT, "a sphere's width and height must be equal");
    return topology_parse(suffix + 1, topology, error);
}

/* A 1D world is one cell high, so the unbounded line is a strip. A suffix may give just a length.
 */
static void flatten(const char *suffix, topology *topology) {
    if (topology_is_plane(topology) || (suffix && !strchr(suffix, ',')))
        topology->height = 1;
    topology->wraps = false;
}

static cw_status check_line(const cw_world_options *options, const rule *rule,
                            const topology *topology, cw_error *error) {
    const brief_text brief = text_brief(rule->name);
    const char *name = brief.text;
    if (topology_is_twisted(topology))
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "rule %s is 1D, so its edges are dead or wrap, without a twist or a shift",
                    name);
    if (topology->height != 1 || topology->depth)
        return FAIL(
            error, CW_ERROR_ARGUMENT,
            "rule %s is 1D, so the world has only a length: give one number, as in --size 64",
            name);
    if (options->region_count)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "regions need a 2D rule, but %s is 1D", name);
    if (is_for_the_plane(options->engine))
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "the %s engine needs a 2D rule, but %s is 1D; use --engine auto or dense",
                    engine_name(options->engine), name);
    const char *cause = rule->fills_space    ? "brings empty space to life, so it needs"
                        : options->noise > 0 ? "has noise only in"
                        : options->edges     ? "has edges only in"
                                             : NULL;
    if (cause && topology->kind == TOPOLOGY_UNBOUNDED)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "rule %s %s a bounded world: give its length, as in --size 64", name, cause);
    return CW_OK;
}

static cw_status check_dimensions(const rule *rule, const topology *topology, cw_error *error) {
    if (rule->dimensions == 3 && !topology->depth)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "rule %s is 3D, so the world needs a depth too: give --size WxHxD",
                    BRIEF(rule->name));
    if (rule->dimensions == 2 && topology->depth)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a world with a depth needs a 3D rule, such as 3D4,5/5, but %s is 2D",
                    BRIEF(rule->name));
    return CW_OK;
}

static cw_status check_boundedness(const cw_world_options *options, const topology *topology,
                                   cw_error *error) {
    if (topology->kind != TOPOLOGY_UNBOUNDED) {
        char suffix[TOPOLOGY_NAME_SIZE];
        topology_name(topology, suffix);
        if (!is_for_the_plane(options->engine))
            return CW_OK;
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "the %s engine runs the unbounded plane only, but this world is bounded (%s); "
                    "use --engine auto or dense",
                    engine_name(options->engine), suffix);
    }
    const char *bounded_only = options->noise > 0                              ? "noise needs"
                               : options->region_count                         ? "regions need"
                               : options->edges && topology_is_plane(topology) ? "edges need"
                                                                               : NULL;
    if (!bounded_only)
        return CW_OK;
    if (topology_bounded_side(topology))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%s a bounded world, but a tube or a strip has no end: give --size WxH",
                    bounded_only);
    if (asks_for_plane(options))
        return FAIL(error, CW_ERROR_ARGUMENT, "%s a bounded world: with --size none, give %s",
                    bounded_only,
                    options->noise > 0      ? "--noise 0"
                    : options->region_count ? "--region none"
                                            : "no --edges");
    return FAIL(error, CW_ERROR_ARGUMENT,
                "%s a bounded world: give --size WxH, or a rule that ends in :PW,H or :TW,H",
                bounded_only);
}

cw_status world_settle_rule(const cw_world_options *options, rule_sources sources,
                            const char *file_rule, const rule **parsed, topology *topology,
                            bool *blames_file, cw_error *error) {
    *topology = (struct topology){.kind = TOPOLOGY_UNBOUNDED};
    *blames_file = !options->rule;
    const char *text = options->rule ?: file_rule ?: "B3/S23";
    sources.places.is_from_file = !options->rule;
    TRY(rule_parse_from(&sources, text, rule_length(text), parsed, error));
    const rule *rule = *parsed;

    const char *suffix = suffix_of(options->rule);
    *blames_file = !suffix;
    bool file_overridden = options->width && options->edges;
    if (!suffix && !file_overridden)
        suffix = suffix_of(file_rule);
    if (suffix && !asks_for_plane(options))
        TRY(topology_parse(suffix, topology, error));

    *blames_file = false;
    if (rule->dimensions == 1)
        flatten(suffix, topology);
    TRY(override_topology(options, rule, topology, error));
    if (rule->dimensions == 1)
        return check_line(options, rule, topology, error);
    /* A file that has both is taken at its word. */
    if (options->rule || options->width)
        TRY(life_check_height(rule, topology->height, error));
    if (rule->fills_space && topology->kind == TOPOLOGY_UNBOUNDED)
        return FAIL(
            error, CW_ERROR_UNSUPPORTED,
            "rule %s brings empty space to life, so it needs a bounded world: give --size WxH",
            BRIEF(rule->name));
    TRY(check_dimensions(rule, topology, error));
    TRY(topology_check_rule(topology, rule, error));
    return check_boundedness(options, topology, error);
}

static void adopt_settings(const pattern_settings *settings, cw_world_options *options) {
    if (options->noise == 0 && !(options->overrides & CW_OVERRIDE_NOISE))
        options->noise = settings->noise;
    if (!options->noise_seed && !(options->overrides & CW_OVERRIDE_NOISE_SEED))
        options->noise_seed = settings->noise_seed;
    if (!options->region_count && !(options->overrides & CW_OVERRIDE_REGIONS)) {
        options->regions = settings->regions;
        options->region_count = settings->region_count;
    }
}

void world_adopt_header(const pattern_header *header, cw_world_options *options) {
    options->generation = options->generation ?: header->generation;
    adopt_settings(&header->settings, options);
    if (asks_for_plane(options) || suffix_of(options->rule) || suffix_of(header->rule))
        return;
    if (!options->width) {
        options->width = header->world.width;
        options->height = header->world.height;
        options->depth = header->world.depth;
    }
    if (options->width && !options->edges && header->world.kind == TOPOLOGY_TORUS)
        options->edges = CW_EDGES_WRAP;
}

cw_status world_count_box_cells(const cw_box *box, int64_t *cells, cw_error *error) {
    const int64_t reach = INT64_C(1) << 62;
    const int64_t corner[] = {box->x, box->y, box->z},
                  size[] = {box->width, box->height, box->depth};
    *cells = 1;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] < 0 || size[axis] >= reach || corner[axis] < -reach ||
            corner[axis] > reach || __builtin_mul_overflow(*cells, size[axis], cells))
            return FAIL(error, CW_ERROR_ARGUMENT, "the box has a negative size, or is too large");
    if (*cells == 0 && box->width && box->height)
        return FAIL(error, CW_ERROR_ARGUMENT, "the box has a depth of 0; in 2D it is 1");
    return CW_OK;
}

void cw_soup_options_init(cw_soup_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_soup_options){.density = 0.5}, sizeof *options);
}

cw_status world_read_soup(const cw_soup_options *given, cw_soup_options *options, cw_error *error) {
    cw_soup_options_init(options, sizeof *options);
    TRY(sized_read(options, given, error));
    if (!(options->density >= 0 && options->density <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "a soup's density is from 0 to 1, not %g",
                    options->density);
    return CW_OK;
}

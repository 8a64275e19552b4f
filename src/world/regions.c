/* Checks the caller's regions, and gives the world its own copy of them. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "world/settings.h"

void cw_region_init(cw_region *region, size_t struct_size) {
    sized_init(region, struct_size, &(cw_region){.box.depth = 1, .noise = -1, .density = -1},
               sizeof *region);
}

/* False if nothing is left. */
static bool clip_side(int64_t *first, int64_t *count, int64_t world_first, int64_t world_count) {
    int64_t end;
    if (__builtin_add_overflow(*first, *count, &end))
        end = INT64_MAX;
    *first = MAX(*first, world_first);
    end = MIN(end, world_first + world_count);
    *count = end > *first ? end - *first : 0;
    return *count > 0;
}

static cw_status settle_box(const cw_box *given, const topology *topology, cw_box *box,
                            cw_error *error) {
    if (given->width < 1 || given->height < 1)
        return FAIL(error, CW_ERROR_ARGUMENT, "its width and height must be at least 1");
    cw_box extent = topology_extent(topology);
    *box = (cw_box){given->x, given->y, 0, given->width, given->height, 1};
    if (clip_side(&box->x, &box->width, extent.x, extent.width) &&
        clip_side(&box->y, &box->height, extent.y, extent.height))
        return CW_OK;
    return FAIL(error, CW_ERROR_ARGUMENT,
                "it lies outside the world, which has x from %" PRId64 " to %" PRId64
                " and y from %" PRId64 " to %" PRId64,
                extent.x, extent.x + extent.width - 1, extent.y, extent.y + extent.height - 1);
}

static cw_status settle_rule(const rule_sources *sources, const char *text, const rule *of_world,
                             const rule **parsed, cw_error *error) {
    if (!text)
        return CW_OK;
    if (text[rule_length(text)])
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "its rule \"%.60s\" has a topology, which only the world's rule may have",
                    text);
    TRY(rule_parse_from(sources, text, strlen(text), parsed, error));
    const rule *rule = *parsed;
    if (rule->dimensions != 2)
        return FAIL(error, CW_ERROR_ARGUMENT, "its rule %s is %dD, but the world is 2D",
                    BRIEF(rule->name), rule->dimensions);
    if (rule->states != of_world->states)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "its rule %s has %d states, but the world's rule %s has %d; all rules of a "
                    "world need the same number",
                    BRIEF(rule->name), rule->states, BRIEF(of_world->name), of_world->states);
    return CW_OK;
}

static cw_status settle_region(const cw_region *given, const rule_sources *sources,
                               const engine_setup *setup, world_regions *taken, size_t index,
                               cw_error *error) {
    engine_region *settled = &taken->list[index];
    cw_region region;
    cw_region_init(&region, sizeof region);
    TRY(sized_read(&region, given, error));
    if (!(region.noise <= 1 && region.density <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "its noise and density are from 0 to 1");
    settled->noise = region.noise < 0 ? setup->noise : region.noise;
    settled->density = region.density;
    TRY(settle_box(&region.box, &setup->topology, &settled->box, error));
    TRY(settle_rule(sources, region.rule, setup->rule, &taken->rules[index], error));
    settled->rule = taken->rules[index] ?: setup->rule;
    TRY(topology_check_rule(&setup->topology, settled->rule, error));
    taken->own[index] = (cw_region){sizeof region, settled->box,
                                    region.rule ? settled->rule->name : NULL, region.noise, -1};
    return CW_OK;
}

cw_status world_take_regions(const cw_world_options *options, const rule_sources *sources,
                             engine_setup *setup, world_regions *taken, cw_error *error) {
    const cw_region *regions = options->regions;
    const size_t count = options->region_count;
    if (count == 0)
        return CW_OK;
    if (count > CW_MAX_REGIONS)
        return FAIL(error, CW_ERROR_ARGUMENT, "a world has at most %d regions, not %zu",
                    CW_MAX_REGIONS, count);
    if (!regions)
        return FAIL(error, CW_ERROR_ARGUMENT, "region_count is %zu, but regions is NULL", count);
    if (setup->rule->dimensions != 2)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "regions are rectangles, so a 3D world has none");
    for (size_t i = 0; i < count; i++) {
        /* The caller's structs may be those of another release. */
        const void *given = (const char *)regions + i * regions->struct_size;
        cw_status status = settle_region(given, sources, setup, taken, i, error);
        if (status != CW_OK) {
            error_prefix(error, "region %zu: ", i + 1);
            return status;
        }
    }
    setup->regions = taken->list;
    setup->region_count = (int)count;
    return CW_OK;
}

void world_regions_free(world_regions *regions) {
    for (int i = 0; i < CW_MAX_REGIONS; i++)
        rule_free(regions->rules[i]);
}

pattern_settings world_get_settings(const engine_setup *setup, const world_regions *regions) {
    bool is_noisy = setup->noise > 0, regions_count = false;
    for (int i = 0; i < setup->region_count; i++) {
        is_noisy |= regions->own[i].noise > 0;
        regions_count |= regions->own[i].rule || regions->own[i].noise >= 0;
    }
    return (pattern_settings){setup->noise, is_noisy ? setup->noise_seed : 0, regions->own,
                              regions_count ? (size_t)setup->region_count : 0};
}

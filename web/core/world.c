/* Making, describing and saving a world. */
#include "world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "system/output.h"
#include "world/world.h"

static cw_world_info describe(cw_world *world) {
    cw_world_info info = {.struct_size = sizeof info};
    cw_world_describe(world, &info);
    return info;
}

static cw_status check_world(cw_world *world, cw_error *error) {
    const cw_world_info info = describe(world);
    if (info.dimensions != 2)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "rule %s is %dD; the page runs 2D rules",
                    BRIEF(world->setup.rule->name), info.dimensions);
    return CW_OK;
}

cw_status page_adopt(reply *reply, cw_world *world) {
    cw_status status = check_world(world, &reply->error);
    page_world *page = reply->handle = status == CW_OK ? malloc(sizeof *page) : NULL;
    if (!page) {
        cw_world_free(world);
        return status ?: FAIL_MEMORY(&reply->error);
    }
    *page = (page_world){world, .extent = describe(world).extent};
    return CW_OK;
}

cw_status EXPORT(world_free)(reply *reply, page_world *page) {
    (void)reply;
    if (page) {
        cw_world_free(page->world);
        free(page->before);
    }
    free(page);
    return CW_OK;
}

/* With the cells of another, unless that is NULL; then both are bounded. */
cw_status EXPORT(world_create)(reply *reply, const page_settings *settings, page_world *from) {
    cw_world *world;
    TRY(from ? cw_world_copy(from->world, &settings->options, &world, &reply->error)
             : cw_world_create(&settings->options, &world, &reply->error));
    return page_adopt(reply, world);
}

cw_status EXPORT(world_parse)(reply *reply, const page_settings *settings, const void *bytes,
                              size_t size) {
    cw_world *world;
    TRY(cw_world_parse(bytes, size, &settings->options, &world, &reply->error));
    return page_adopt(reply, world);
}

cw_status EXPORT(world_describe)(reply *reply, page_world *page) {
    const cw_box first_row = {page->extent.x, page->extent.y, 0, page->extent.width ?: 1, 1, 1};
    const cw_frame *frame;
    TRY(page_step_to_box(page, 0, first_row, &frame, &reply->error));
    text json = {0};
    text_append(&json,
                "{\"planes\":%d,\"planeWords\":%zu,\"hexagonal\":%s,\"hasColours\":%s,\"extent\":",
                frame->planes, 2 * frame->row_words, frame->hexagonal ? "true" : "false",
                frame->colours ? "true" : "false");
    append_box(&json, &page->extent);
    const cw_world_info info = describe(page->world);
    text_append(&json,
                ",\"rule\":\"%s\",\"states\":%d,\"noise\":%.17g,\"seed\":\"%" PRIu64
                "\",\"generation\":\"%s\",\"regions\":[",
                info.rule, info.states, info.noise, info.noise_seed, info.generation_text);
    for (size_t i = 0; i < info.region_count; i++) {
        const cw_region *region = &info.regions[i];
        text_append(&json, "%s{\"box\":", i ? "," : "");
        append_box(&json, &region->box);
        if (region->rule)
            text_append(&json, ",\"rule\":\"%s\"", region->rule);
        if (region->noise >= 0)
            text_append(&json, ",\"noise\":%.17g", region->noise);
        text_append(&json, "}");
    }
    text_append(&json, "]}");
    return reply_with_text(reply, &json);
}

cw_status EXPORT(world_tables)(reply *reply, page_world *page) {
    text tables = {0};
    text_append(&tables, "%s", describe(page->world).tables ?: "");
    return reply_with_text(reply, &tables);
}

cw_status EXPORT(world_generation)(reply *reply, page_world *page) {
    text digits = {0};
    text_append(&digits, "%s", describe(page->world).generation_text);
    return reply_with_text(reply, &digits);
}

static cw_status reply_with_output(reply *reply) {
    text output = output_take();
    return reply_with_text(reply, &output);
}

/* In the format that the name's extension stands for. */
cw_status EXPORT(world_write)(reply *reply, page_world *page, const char *name) {
    return cw_world_save(page->world, name, &reply->error) ?: reply_with_output(reply);
}

static cw_status count_nothing(const pattern *pattern, big_stats *stats, cw_error *error) {
    (void)pattern, (void)stats, (void)error;
    return CW_OK;
}

static cw_status send_nothing(const pattern *pattern, const run_sink *sink, cw_error *error) {
    (void)pattern, (void)sink, (void)error;
    return CW_OK;
}

/* An RLE of all but the cells. */
cw_status EXPORT(world_write_heading)(reply *reply, page_world *page) {
    const cw_world *world = page->world;
    const pattern_file content = {
        .rule = world->setup.rule,
        .topology = &world->setup.topology,
        .generation = world->generation_text,
        .notes = world->notes,
        .tables = world->tables.characters,
        .cells = {.planes = rule_planes(world->setup.rule),
                  .take_stats = count_nothing,
                  .send_runs = send_nothing},
    };
    return pattern_write("-", content, &reply->error) ?: reply_with_output(reply);
}

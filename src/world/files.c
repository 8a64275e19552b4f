/* Loading and saving worlds. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "dense/cells.h"
#include "pattern/pattern.h"
#include "world/world.h"

typedef struct loading {
    const char *name; /* for messages; NULL for bytes in memory */
    cw_world_options options;
    progress progress;
    pattern_reader *reader;
    cw_world *world;
} loading;

static cw_status blame_file(const loading *loading, cw_status status, cw_error *error) {
    if (status != CW_OK && status != CW_CANCELLED && loading->name)
        error_prefix(error, "%s: ", loading->name);
    return status;
}

static cw_status send_file_cells(void *context, const run_sink *sink, cw_error *error) {
    const loading *loading = context;
    const dense_setup *setup = &loading->world->setup;
    return pattern_read_cells(loading->reader, &setup->rule, &setup->topology, sink, error);
}

static cw_status discard_run(void *context, const cell_run *run, cw_error *error) {
    (void)context, (void)run, (void)error;
    return CW_OK;
}

/* A fault in the file matters more than a missing size. */
static cw_status check_cells(const loading *loading, const rule *rule, const topology *topology,
                             cw_error *error) {
    return pattern_read_cells(loading->reader, rule, topology, &(run_sink){discard_run, NULL},
                              error);
}

static cw_status read_generation(const char *digits, uint64_t *generation, cw_error *error) {
    errno = 0;
    *generation = digits ? strtoull(digits, NULL, 10) : 0;
    if (errno)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "its generation is past 2^64 - 1, the most that a dense world counts");
    return CW_OK;
}

/* A size or edges that the file gives apart from its rule count where nothing else gives them. */
static void adopt_world(const pattern_header *header, cw_world_options *options) {
    if (strchr(options->rule ?: "", ':') || strchr(header->rule ?: "", ':'))
        return;
    if (!options->width) {
        options->width = header->world.width;
        options->height = header->world.height;
        options->depth = header->world.depth;
    }
    if (options->width && !options->edges && header->world.kind == TOPOLOGY_TORUS)
        options->edges = CW_EDGES_WRAP;
}

static cw_status read_world(loading *loading, cw_error *error) {
    const pattern_header *header = pattern_get_header(loading->reader);
    adopt_world(header, &loading->options);
    pattern_limit_memory(loading->reader, loading->options.max_memory);
    rule rule = {0};
    topology topology;
    bool blames_file;
    cw_status status =
        world_settle_rule(&loading->options, header->rule, &rule, &topology, &blames_file, error);
    if (status != CW_OK && blames_file) {
        error_prefix(error, "line %" PRId64 ": ", header->rule_line);
        blame_file(loading, status, error);
    }
    if (status == CW_ERROR_UNSUPPORTED && !blames_file && rule.states &&
        topology.kind == TOPOLOGY_UNBOUNDED)
        TRY(blame_file(loading, check_cells(loading, &rule, &topology, error), error));
    TRY(status);
    TRY(world_create(&loading->options, &rule, &topology, &loading->world, error));
    status = read_generation(header->generation, &loading->world->grid->generation, error)
                 ?: dense_receive_runs(loading->world->grid,
                                       &(run_source){send_file_cells, loading}, error);
    return blame_file(loading, status, error);
}

static cw_status begin_loading(loading *loading, const cw_world_options *options, cw_world **world,
                               cw_error *error) {
    *world = NULL;
    TRY(world_read_options(options, &loading->options, error));
    loading->progress.callback = loading->options.progress;
    loading->progress.user = loading->options.progress_user;
    return CW_OK;
}

static cw_status finish_loading(loading *loading, cw_status opened, cw_world **world,
                                cw_error *error) {
    TRY(blame_file(loading, opened, error));
    cw_status status = read_world(loading, error);
    pattern_close(loading->reader);
    if (status == CW_OK)
        *world = loading->world;
    else
        cw_world_free(loading->world);
    return status;
}

cw_status cw_world_load(const char *path, const cw_world_options *options, cw_world **world,
                        cw_error *error) {
    loading loading = {.name = strcmp(path, "-") == 0 ? "standard input" : path};
    TRY(begin_loading(&loading, options, world, error));
    bool is_code = pattern_is_apgcode(path) && access(path, F_OK) != 0;
    cw_status opened =
        is_code ? pattern_open_bytes(path, strlen(path), &loading.progress, &loading.reader, error)
                : pattern_open_file(path, &loading.progress, &loading.reader, error);
    return finish_loading(&loading, opened, world, error);
}

cw_status cw_world_parse(const void *bytes, size_t size, const cw_world_options *options,
                         cw_world **world, cw_error *error) {
    loading loading = {0};
    TRY(begin_loading(&loading, options, world, error));
    cw_status opened = pattern_open_bytes(bytes, size, &loading.progress, &loading.reader, error);
    return finish_loading(&loading, opened, world, error);
}

static cw_status send_world_cells(void *context, const run_sink *sink, cw_error *error) {
    cw_world *world = context;
    return dense_send_runs(world->grid, sink, &world->progress, error);
}

cw_status cw_world_check_save(cw_world *world, const char *path, cw_error *error) {
    return pattern_check_path(path, &world->setup.rule, error);
}

cw_status cw_world_save(cw_world *world, const char *path, cw_error *error) {
    dense_census census;
    TRY(dense_take_census(world->grid, &census, &world->progress, error));
    cw_world_info info;
    cw_world_info_init(&info, sizeof info);
    cw_world_describe(world, &info);
    pattern pattern = {
        .rule = &world->setup.rule,
        .topology = &world->setup.topology,
        .generation = info.generation_text,
        .bounds = census.bounds,
        .cells = {send_world_cells, world},
    };
    return pattern_write(path, &pattern, error);
}

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ants/files/board_file.h"
#include "ants/world/world.h"
#include "base/error.h"
#include "io/formats/format.h"

cw_status board_file_rule(int states, const rule **header, cw_error *error) {
    char name[32];
    const int length = snprintf(name, sizeof name, "012345678//%d", MAX(states, 2));
    return rule_parse(name, (size_t)length, header, error);
}

static void pack_tile(const cw_ant_world *world, const uint8_t *colours, int planes,
                      cell_tile *tile) {
    const int count = world->job.rule.colours;
    memset(tile->rows, 0, (size_t)planes * sizeof tile->rows[0]);
    for (int y = 0; y < TILE_SIDE; y++)
        for (int x = 0; x < TILE_SIDE; x++) {
            int state = *colours++;
            if (board_is_endless(world))
                state = (state + count - plain_background(&world->job, tile->x + x, tile->y + y)) %
                        count;
            for (int plane = 0; state; plane++, state >>= 1)
                tile->rows[plane][y] |= (uint64_t)(state & 1) << x;
        }
}

static cw_status get_tile(const pattern *pattern, cell_tile *tile, cw_error *error) {
    uint8_t colours[TILE_SIDE * TILE_SIDE];
    TRY(cw_ant_world_read(pattern->source, &(cw_box){tile->x, tile->y, 0, TILE_SIDE, TILE_SIDE, 1},
                          colours, error));
    pack_tile(pattern->source, colours, pattern->planes, tile);
    return CW_OK;
}

typedef struct sender {
    const pattern *pattern;
    const tile_sink *sink;
    cw_status status;
    cw_error error;
} sender;

static bool send_tile(void *user, const cw_box *box, const uint8_t *colours) {
    sender *sender = user;
    cell_tile tile;
    tile.x = box->x;
    tile.y = box->y;
    pack_tile(sender->pattern->source, colours, sender->pattern->planes, &tile);
    if (tile_has_cells(&tile, sender->pattern->planes))
        sender->status = sender->sink->put(sender->sink->context, &tile, &sender->error);
    return sender->status == CW_OK;
}

static cw_status send_tiles(const pattern *pattern, const tile_sink *sink, cw_error *error) {
    sender sender = {pattern, sink, .status = CW_OK};
    cw_status status = cw_ant_world_list_tiles(pattern->source, send_tile, &sender, error);
    return sender.status == CW_OK ? status : FAIL(error, sender.status, "%s", sender.error.message);
}

typedef struct counter {
    int planes;
    uint64_t population;
    ant_box box;
} counter;

static cw_status count_tile(void *context, const cell_tile *tile, cw_error *error) {
    (void)error;
    counter *counter = context;
    for (int row = 0; row < TILE_SIDE; row++) {
        uint64_t live = 0;
        for (int plane = 0; plane < counter->planes; plane++)
            live |= tile->rows[plane][row];
        if (!live)
            continue;
        const int64_t left = tile->x + __builtin_ctzll(live), y = tile->y + row;
        if (!counter->population)
            counter->box = (ant_box){left, y, left, y};
        ant_box_add(&counter->box, left, y);
        ant_box_add(&counter->box, tile->x + TILE_SIDE - 1 - __builtin_clzll(live), y);
        counter->population += (uint64_t)__builtin_popcountll(live);
    }
    return CW_OK;
}

/* Writers need no hash. */
static cw_status take_stats(const pattern *pattern, big_stats *stats, cw_error *error) {
    counter counter = {.planes = pattern->planes};
    TRY(send_tiles(pattern, &(tile_sink){.put = count_tile, .context = &counter}, error));
    const ant_box *box = &counter.box;
    cell_stats counted = {.population = counter.population};
    if (counter.population)
        counted.bounds = (cw_box){
            box->left, box->top, 0, box->right - box->left + 1, box->bottom - box->top + 1, 1};
    big_stats_set(stats, &counted);
    return CW_OK;
}

cw_status board_file_check(const cw_ant_world *world, const char *path, cw_error *error) {
    const rule named = {.name = world->rule, .states = world->job.rule.colours, .dimensions = 2};
    return pattern_check_path(path, &named, error);
}

static cw_status write_zipped_rle(const char *path, pattern_file content, cw_error *error) {
    cell_stats stats;
    output_file *file;
    TRY(pattern_measure(&content.cells, &stats, error));
    content.bounds = stats.bounds;
    content.population = stats.population;
    TRY(output_open(path, true, &file, error));
    return output_conclude(file, rle_write(file, &content, error), error);
}

static cw_status save(cw_ant_world *world, const char *path, const uint64_t *start,
                      cw_error *error) {
    char steps[sizeof "18446744073709551615"], *lines;
    snprintf(steps, sizeof steps, "%llu", (unsigned long long)world->steps);
    const rule *header = NULL;
    text settings = {0};
    board_settings_write(world, start, &settings);
    TRY(text_finish(&settings, &lines, error));
    cw_status status = board_file_rule(world->job.rule.colours, &header, error);
    if (status == CW_OK) {
        const pattern_file content = {
            .rule = header,
            .topology = &(topology){.kind = TOPOLOGY_UNBOUNDED},
            .generation = steps,
            .notes = world->notes,
            .ants = lines,
            .cells = {world, rule_planes(header), .take_stats = take_stats,
                      .send_tiles = send_tiles, .get_tile = get_tile},
        };
        status = (start ? write_zipped_rle : pattern_write)(path, content, error);
    }
    rule_free(header);
    free(lines);
    if (status == CW_ERROR_MEMORY)
        error_prefix(error, "cannot write %s: ", path);
    return status;
}

cw_status board_file_save(cw_ant_world *world, const char *path, cw_error *error) {
    return board_file_check(world, path, error) ?: save(world, path, NULL, error);
}

cw_status board_file_save_checkpoint(cw_ant_world *world, const char *path, uint64_t start,
                                     cw_error *error) {
    return save(world, path, &start, error);
}

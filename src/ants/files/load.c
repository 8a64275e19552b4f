#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "ants/files/board_file.h"
#include "ants/world/world.h"
#include "base/error.h"
#include "base/sized.h"
#include "io/formats/comments.h"
#include "io/known/known.h"

typedef struct loading {
    cw_ant_overrides given;
    cw_ant_world_options options;
    pattern_reader *reader;
    board_settings saved;
    cw_ant_world *world;
    int planes;
} loading;

void cw_ant_overrides_init(cw_ant_overrides *overrides, size_t struct_size) {
    sized_init(overrides, struct_size, &(cw_ant_overrides){.lattice = -1, .turn_noise = -1},
               sizeof *overrides);
}

static cw_status choose_job(const loading *loading, cw_ant_job *job, cw_error *error) {
    const cw_ant_overrides *given = &loading->given;
    const board_settings *saved = &loading->saved;
    *job = saved->job;
    job->rule = given->rule ?: saved->rule;
    if (!*saved->rule && !given->rule)
        return FAIL(error, CW_ERROR_ARGUMENT, "it is no saved board, so it needs an ant's rule");
    if (*saved->rule && given->lattice >= 0 && given->lattice != (int)job->lattice)
        return FAIL(error, CW_ERROR_ARGUMENT, "its lattice is %s, and that cannot be changed",
                    ANT_LATTICE_NAMES[job->lattice]);
    if (given->lattice >= 0)
        job->lattice = (cw_ant_lattice)given->lattice;
    if (!(given->turn_noise < 0))
        job->turn_noise = given->turn_noise;
    if (given->has_noise_seed)
        job->noise_seed = given->noise_seed;
    if (!job->seeded || job->patch >= 0)
        return CW_OK;
    ant_rule before, now;
    TRY(ant_rule_parse(saved->rule, job->lattice, &before, error));
    TRY(ant_rule_parse(job->rule, job->lattice, &now, error));
    if (before.colours == now.colours)
        return CW_OK;
    return FAIL(error, CW_ERROR_ARGUMENT,
                "a seed fills its whole plane with %d colours, so the rule must have as many",
                before.colours);
}

/* The file has what became of the patch. */
static cw_status clear_patch(cw_ant_world *world, cw_error *error) {
    static const uint8_t blank[TILE_SIDE * TILE_SIDE];
    const int64_t reach = world->job.seeded ? world->job.patch : -1;
    for (int64_t y = -reach; y <= reach; y += TILE_SIDE)
        for (int64_t x = -reach; x <= reach; x += TILE_SIDE)
            TRY(cw_ant_world_write(world, &(cw_box){x, y, 0, TILE_SIDE, TILE_SIDE, 1}, blank,
                                   error));
    return CW_OK;
}

static cw_status put_tile(void *context, const cell_tile *tile, cw_error *error) {
    const loading *loading = context;
    cw_ant_world *world = loading->world;
    const int count = world->job.rule.colours;
    uint8_t colours[TILE_SIDE * TILE_SIDE], *colour = colours;
    for (int y = 0; y < TILE_SIDE; y++)
        for (int x = 0; x < TILE_SIDE; x++) {
            int state = 0;
            for (int plane = 0; plane < loading->planes; plane++)
                state |= (int)(tile->rows[plane][y] >> x & 1) << plane;
            /* One that the rule lacks stays, to be refused. */
            if (board_is_endless(world) && state < count)
                state = (state + plain_background(&world->job, tile->x + x, tile->y + y)) % count;
            *colour++ = (uint8_t)state;
        }
    return cw_ant_world_write(world, &(cw_box){tile->x, tile->y, 0, TILE_SIDE, TILE_SIDE, 1},
                              colours, error);
}

/* The readers of text refuse a colour by its line and column. A byte of an array would say less
 * than its cell, so there the world refuses. */
static cw_status read_cells(loading *loading, cw_error *error) {
    cw_ant_world *world = loading->world;
    const bool is_array = strcmp(pattern_get_header(loading->reader)->format, "npy") == 0;
    const rule *header;
    TRY(board_file_rule(is_array ? RULE_MAX_STATES : world->job.rule.colours, &header, error));
    rule named = *header;
    named.name = world->rule;
    const topology plane = {.kind = TOPOLOGY_UNBOUNDED};
    const pattern cells = pattern_get_cells(loading->reader, &named, &plane, false,
                                            MAX(world->memory.cap - world->memory.used, 1));
    loading->planes = cells.planes;
    cw_status status =
        pattern_send_tiles(&cells, &(tile_sink){.put = put_tile, .context = loading}, error);
    rule_free(header);
    return status;
}

/* All but the lines that each save writes anew. */
static cw_status keep_notes(const pattern_notes *notes, cw_ant_world *world, cw_error *error) {
    if (notes->length && !(world->notes = calloc(1, sizeof *notes)))
        return FAIL_MEMORY(error);
    for (const char *line = notes->lines, *end; line < notes->lines + notes->length;
         line = end + 1) {
        end = strchr(line, '\n');
        if (!comment_about_ants(line + 1))
            notes_add(world->notes, (note_kind)*line, line + 1, end);
    }
    return CW_OK;
}

static cw_status make_world(loading *loading, cw_error *error) {
    const pattern_header *header = pattern_get_header(loading->reader);
    const board_settings *saved = &loading->saved;
    cw_ant_job job;
    TRY(board_settings_read(header->ants, &loading->saved, error));
    TRY(choose_job(loading, &job, error));
    if (!loading->options.ant_count) {
        loading->options.ants = saved->ants;
        loading->options.ant_count = saved->ant_count;
    }
    TRY(cw_ant_world_create(&job, &loading->options, &loading->world, error));
    cw_ant_world *world = loading->world;
    TRY(clear_patch(world, error) ?: read_cells(loading, error));
    if (saved->box.width)
        TRY(cw_ant_world_extend_box(world, &saved->box, error));
    TRY(cw_ant_world_set_steps(world, saved->steps, error));
    return keep_notes(header->notes, world, error);
}

cw_status cw_ant_world_load(const char *path, const cw_ant_overrides *overrides,
                            const cw_ant_world_options *options, cw_ant_world **world,
                            cw_error *error) {
    loading loading = {.options.struct_size = sizeof loading.options};
    *world = NULL;
    cw_ant_overrides_init(&loading.given, sizeof loading.given);
    TRY(sized_read(&loading.given, overrides, error));
    TRY(sized_read(&loading.options, options, error));
    progress heard = {.callback = loading.options.progress, .user = loading.options.progress_user};
    const char *text = operand_as_pattern(path);
    cw_status status = text ? pattern_open_bytes(text, strlen(text), &heard, &loading.reader, error)
                            : pattern_open_file(path, &heard, &loading.reader, error);
    status = status ?: make_world(&loading, error);
    pattern_close(loading.reader);
    free(loading.saved.ants);
    if (status == CW_OK)
        *world = loading.world;
    else
        cw_ant_world_free(loading.world);
    if (status != CW_OK && status != CW_CANCELLED)
        error_prefix(error, "%s: ", strcmp(path, "-") == 0 ? "standard input" : BRIEF(path));
    return status;
}

cw_status board_digest(cw_ant_world *world, uint64_t *digest, cw_error *error) {
    const cw_frame *frame;
    TRY(cw_ant_world_step_to_frame(
        world, 0, &(cw_view){.struct_size = sizeof(cw_view), .census = true}, &frame, error));
    *digest = XXH64(frame->ants, frame->ant_count * sizeof *frame->ants,
                    XXH64(&frame->generation, sizeof frame->generation, frame->census->hash));
    return CW_OK;
}

static const char *first_difference(const board_settings *saved, const cw_ant_world *first,
                                    uint64_t start) {
    const cw_ant_job *was = &saved->job;
    const ant_job *job = &first->job;
    const bool has_noise = job->turn_noise > 0;
    if (was->lattice != job->rule.lattice)
        return "lattice";
    if (strcmp(saved->rule, first->rule) != 0)
        return "rule";
    if (was->seeded != job->seeded || (job->seeded && was->seed != job->seed))
        return "background seed";
    if (job->seeded && was->patch != MAX(job->patch, -1))
        return "patch";
    if (was->turn_noise != job->turn_noise || (has_noise && was->noise_seed != job->noise_seed))
        return "turn noise";
    return saved->start != start ? "first board or set of ants" : NULL;
}

cw_status board_file_check_checkpoint(const char *path, const cw_ant_world *first, uint64_t start,
                                      cw_error *error) {
    pattern_reader *reader;
    board_settings saved = {0};
    cw_status status = pattern_open_file(path, NULL, &reader, error)
                           ?: board_settings_read(pattern_get_header(reader)->ants, &saved, error);
    pattern_close(reader);
    free(saved.ants);
    const char *difference = first_difference(&saved, first, start);
    if (status != CW_OK)
        error_prefix(error, "%s is no checkpoint of ants: ", path);
    else if (!saved.has_start)
        return FAIL(error, CW_ERROR_INPUT, "%s is no checkpoint of ants", path);
    else if (difference)
        return FAIL(error, CW_ERROR_INPUT,
                    "%s is the checkpoint of a run with another %s; remove it to start again", path,
                    difference);
    return status;
}

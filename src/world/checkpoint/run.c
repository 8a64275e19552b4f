/* A run that resumes from its checkpoint, and pauses to save it. A pause is a deadline on its
 * progress, so the engines still see the whole count and choose their own strides. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "io/checkpoint/cells.h"
#include "io/checkpoint/format.h"
#include "world/checkpoint/identity.h"
#include "world/checkpoint/recording.h"
#include "world/frames/budget.h"

enum {
    STEPPING_PER_SAVING = 4, /* in time, at least */
};

typedef struct run {
    cw_checkpoint *file;
    cw_world *world;
    cw_checkpoint_run_options options;
    char *identity, *saved_identity, *digits;
    mp_int total, taken, remaining;
    bool is_saved; /* the file has the world as it is */

    recording *recording; /* NULL without a view */
    cw_view view;
    mp_int every, stride;
    bool lacks_frame; /* the world has come to one that is not recorded, so it must not be saved */

    progress stepping; /* the user's, over all generations */
    bool is_cancelled;
    double pause_time;
} run;

static cw_status write_text(cw_checkpoint *file, const char *text, cw_error *error) {
    size_t length = strlen(text);
    if (length > CHECKPOINT_MAX_TEXT_BYTES)
        return FAIL(error, CW_ERROR_MEMORY, "a checkpoint describes its run in at most %d MiB",
                    CHECKPOINT_MAX_TEXT_BYTES >> 20);
    return checkpoint_write_u32(file, (uint32_t)length, error)
               ?: checkpoint_write(file, text, length, error);
}

static cw_status read_text(cw_checkpoint *file, char **text, cw_error *error) {
    uint32_t length;
    TRY(checkpoint_read_u32(file, &length, error));
    if (length > MIN(file->unread, CHECKPOINT_MAX_TEXT_BYTES))
        return checkpoint_fail_damaged(file, error);
    *text = calloc(length + 1, 1);
    return *text ? checkpoint_read(file, *text, length, error) : FAIL_MEMORY(error);
}

static cw_status write_draft(run *run, cw_error *error) {
    TRY(world_spell_numbers((const mp_int *[]){&run->taken}, 1, &run->digits, error));
    TRY(run->recording ? recording_begin_draft(run->recording, error)
                       : checkpoint_begin(run->file, 0, error));
    TRY(write_text(run->file, run->identity, error));
    TRY(write_text(run->file, run->digits, error));
    pattern cells;
    return selector_export(&run->world->selector, &cells, error)
               ?: checkpoint_write_cells(run->file, &cells, &run->world->setup.topology, error);
}

static cw_status save(run *run, cw_error *error) {
    if (run->is_saved || run->lacks_frame)
        return CW_OK;
    progress *saving = &run->world->progress;
    saving->was_cancelled = false;
    saving->defers = true;
    cw_status status = write_draft(run, error) ?: checkpoint_commit(run->file, error);
    checkpoint_discard(run->file);
    if (status == CW_OK && run->recording)
        status = recording_forget_saved(run->recording, error);
    saving->defers = false;
    run->is_cancelled |= saving->was_cancelled;
    run->is_saved = status == CW_OK;
    if (status == CW_ERROR_MEMORY)
        error_prefix(error, "cannot write %s: ", run->file->name);
    return status;
}

static cw_status read_cells(cw_checkpoint *file, cw_world *world, cw_error *error) {
    selector *selector = &world->selector;
    saved_cells saved = {file, .states = world->setup.rule->states};
    pattern cells = {
        .planes = rule_planes(world->setup.rule), selector->setup.max_memory, &world->progress};
    progress_begin(&world->progress, "resuming", "tiles", 0);
    cw_status status = checkpoint_get_cells(&saved, &world->setup.topology, &cells, error)
                           ?: selector_clear(selector, error) ?: selector_import(selector, &cells, error);
    if (status == CW_ERROR_MEMORY)
        error_prefix(error, "%s: ", file->name);
    return status;
}

/* The identity has only the rules' names. */
static cw_status compare_tables(const cw_checkpoint *file, const cw_world *world, cw_error *error) {
    const engine_setup *setup = &world->setup;
    cw_status status = blocks_compare(file->tables, file->name, setup->rule, error);
    for (int i = 0; i < setup->region_count && status == CW_OK; i++)
        status = blocks_compare(file->tables, file->name, setup->regions[i].rule, error);
    return status;
}

static cw_status resume(run *run, cw_error *error) {
    cw_checkpoint *file = run->file;
    cw_world *world = run->world;
    TRY(checkpoint_rewind(file, error) ?: read_text(file, &run->saved_identity, error));
    TRY(identity_compare(file->name, run->saved_identity, run->identity, error));
    TRY(compare_tables(file, world, error));
    TRY(read_text(file, &run->digits, error));
    if (world_read_count(run->digits, &run->taken, NULL) != CW_OK)
        return checkpoint_fail_damaged(file, error);
    if (mp_cmp(&run->taken, &run->total) == MP_GT)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%s has already taken %.400s generations, more than the %.400s asked for",
                    file->name, run->digits, run->options.generations_text);
    if (file->recording_bytes && !run->options.view && mp_cmp(&run->taken, &run->total) != MP_EQ)
        return recording_fail_different(file, error);
    TRY(world_count_generations(world, &run->taken, error));
    run->is_saved = true;
    return read_cells(file, world, error);
}

/* Takes `stride` generations, and counts them, also as far as a failed call came. */
static cw_status take_stride(run *run, cw_error *error) {
    if (mp_iszero(&run->stride))
        return CW_OK;
    TRY(big_check(mp_sub(&run->remaining, &run->stride, &run->remaining), error));
    cw_world *world = run->world;
    const progress users = world->progress;
    world->progress = progress_part(&run->stepping, big_roughly(&run->taken), 1);
    world->progress.deadline = run->pause_time;
    world->progress.is_patient = true;
    world->selector.later_generations = big_roughly(&run->remaining);
    cw_status status = world_step(world, &run->stride, error);
    world->selector.later_generations = 0;
    run->is_cancelled |= world->progress.was_cancelled;
    world->progress = users;
    TRY(big_check(mp_add(&run->remaining, &run->stride, &run->remaining)
                      ?: mp_sub(&run->total, &run->remaining, &run->taken),
                  error));
    return status;
}

/* Steps by 0 or 1, and records the frame there. */
static cw_status take_frame(run *run, mp_digit generations, cw_error *error) {
    const cw_frame *frame;
    cw_world *world = run->world;
    const progress heard = world->progress;
    world->progress.callback = NULL; /* it must not be cancelled half way */
    run->lacks_frame = true;
    cw_status status = cw_world_step_to_frame(world, generations, &run->view, &frame, error);
    world->progress = heard;
    TRY(status ?: recording_add(run->recording, frame, error));
    TRY(big_check(mp_sub_d(&run->remaining, generations, &run->remaining)
                      ?: mp_add_d(&run->taken, generations, &run->taken),
                  error));
    run->lacks_frame = false;
    if (run->options.take_frame && !run->options.take_frame(run->options.user, frame))
        run->is_cancelled = true;
    run->is_cancelled |= progress_report(&run->stepping, big_roughly(&run->taken), NULL) != CW_OK;
    return CW_OK;
}

/* Steps to the next frame and takes it; or to the end, if that comes first. */
static cw_status step_on(run *run, cw_error *error) {
    if (run->recording)
        TRY(big_check(mp_mod(&run->taken, &run->every, &run->stride)
                          ?: mp_sub(&run->every, &run->stride, &run->stride),
                      error));
    if (!run->recording || mp_cmp(&run->stride, &run->remaining) == MP_GT)
        return big_check(mp_copy(&run->remaining, &run->stride), error) ?: take_stride(run, error);
    /* Only a frame that a step leads to tells what changed. */
    const mp_digit last = run->view.activity;
    TRY(big_check(mp_sub_d(&run->stride, last, &run->stride), error));
    cw_status status = take_stride(run, error);
    if (!mp_iszero(&run->stride))
        return status;
    return take_frame(run, last, error) ?: status;
}

/* Steps until the end, a pause or a failure. */
static cw_status step_for(run *run, double seconds, bool *has_moved, cw_error *error) {
    run->pause_time = clock_seconds() + seconds;
    mp_int before;
    TRY(big_check(mp_init_copy(&before, &run->taken), error));
    cw_status status;
    do
        status = run->is_cancelled ? CW_OK : step_on(run, error);
    while (status == CW_OK && !mp_iszero(&run->remaining) && !run->is_cancelled &&
           clock_seconds() < run->pause_time);
    *has_moved = mp_cmp(&run->taken, &before) != MP_EQ;
    mp_clear(&before);
    run->is_saved &= !*has_moved;
    return status == CW_CANCELLED && !run->is_cancelled ? CW_OK : status;
}

/* Brings the consumer of frames to where the world stands. */
static cw_status begin_frames(run *run, cw_error *error) {
    const cw_checkpoint_run_options *options = &run->options;
    if (!run->file->saved)
        return take_frame(run, 0, error);
    return options->take_frame ? cw_checkpoint_replay(run->file, run->world, options->take_frame,
                                                      options->user, error)
                               : CW_OK;
}

static cw_status check_frames(run *run, cw_error *error) {
    cw_view_init(&run->view, sizeof run->view);
    TRY(sized_read(&run->view, run->options.view, error));
    TRY(world_read_count(run->options.every_text ?: "1", &run->every, error));
    if (mp_iszero(&run->every))
        return FAIL(error, CW_ERROR_ARGUMENT, "frames are at least 1 generation apart, not 0");
    return frame_budget_take(run->world, &run->view, 0, error);
}

static cw_status step_and_save(run *run, cw_error *error) {
    TRY(big_check(mp_sub(&run->total, &run->taken, &run->remaining), error));
    progress_begin(&run->stepping, "stepping", "generations", big_roughly(&run->total));
    if (run->options.view)
        TRY(recording_open(run->file, &run->view, &run->every, &run->recording, error)
                ?: begin_frames(run, error));
    for (double seconds = run->options.interval_seconds; !mp_iszero(&run->remaining);) {
        bool has_moved = false;
        double start = clock_seconds();
        cw_status status = step_for(run, seconds, &has_moved, error);
        if (status == CW_ERROR_MEMORY)
            save(run, NULL); /* the world is whole, and may fit elsewhere */
        if (status == CW_CANCELLED)
            TRY(save(run, error));
        TRY(status);
        double stop = clock_seconds();
        TRY(save(run, error));
        if (run->is_cancelled)
            return FAIL(error, CW_CANCELLED, "cancelled while saving");
        /* A pause within the first stride undid it, so the next comes later. */
        double least = STEPPING_PER_SAVING * (clock_seconds() - (has_moved ? stop : start));
        seconds = MAX(run->options.interval_seconds, least);
    }
    return save(run, error);
}

static cw_status perform(run *run, uint64_t *restored, cw_error *error) {
    cw_soup_options checked;
    const cw_soup_options *soup = run->options.soup ? &checked : NULL;
    if (soup)
        TRY(world_read_soup(run->options.soup, &checked, error));
    TRY(world_read_count(run->options.generations_text ?: "", &run->total, error));
    TRY(world_check_count(run->world, &run->total, error));
    if (run->options.view)
        TRY(check_frames(run, error));
    TRY(identity_describe(run->world, soup, &run->identity, error));
    TRY(checkpoint_keep_tables(run->file, run->world->tables.characters, error));
    if (run->file->saved)
        TRY(resume(run, error));
    else if (soup)
        TRY(cw_world_fill_soup(run->world, soup, error));
    if (restored)
        *restored = big_capped(&run->taken);
    return step_and_save(run, error);
}

void cw_checkpoint_run_options_init(cw_checkpoint_run_options *options, size_t struct_size) {
    const cw_checkpoint_run_options defaults = {
        .generations_text = "0", .interval_seconds = 300, .every_text = "1"};
    sized_init(options, struct_size, &defaults, sizeof defaults);
}

cw_status cw_checkpoint_run(cw_checkpoint *checkpoint, cw_world *world,
                            const cw_checkpoint_run_options *options, uint64_t *restored,
                            cw_error *error) {
    run run = {.file = checkpoint, .world = world, .stepping = world->progress};
    if (restored)
        *restored = 0;
    cw_checkpoint_run_options_init(&run.options, sizeof run.options);
    TRY(sized_read(&run.options, options, error));
    if (!(run.options.interval_seconds >= 0))
        return FAIL(error, CW_ERROR_ARGUMENT, "interval_seconds must be 0 or more");
    TRY(big_check(
        mp_init_multi(&run.every, &run.stride, &run.total, &run.taken, &run.remaining, NULL),
        error));
    world->selector.may_pause = true;
    cw_status status = perform(&run, restored, error);
    world->selector.may_pause = false;
    recording_close(run.recording);
    mp_clear_multi(&run.every, &run.stride, &run.total, &run.taken, &run.remaining, NULL);
    free(run.identity);
    free(run.saved_identity);
    free(run.digits);
    return status;
}

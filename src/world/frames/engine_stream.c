/* A bounded world's frames may come millions a second, so none of them costs an allocation or a big
 * integer here. */
#include <stdlib.h>
#include <string.h>

#include "world/frames/stream.h"

enum {
    WORD_DIGITS = 20
};

typedef struct receiver {
    cw_world *world;
    const cw_stream_options *options;
    uint64_t every;
    char *generation, *generation_end; /* its digits, with room before them */
    char population[WORD_DIGITS + 1], bounds[6 * (WORD_DIGITS + sizeof ", ")];
} receiver;

/* Writes backwards from `end`, and returns the start. */
static char *spell_before(char *end, uint64_t number) {
    do
        *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

static void count_generations(receiver *receiver) {
    char *digit = receiver->generation_end;
    for (uint64_t carry = receiver->every; carry;) {
        digit--;
        const uint64_t sum =
            carry % 10 + (uint64_t)(digit < receiver->generation ? 0 : *digit - '0');
        carry = carry / 10 + sum / 10;
        *digit = (char)('0' + sum % 10);
    }
    receiver->generation = MIN(receiver->generation, digit);
    cw_frame *frame = &receiver->world->camera.frame;
    frame->generation_text = receiver->generation;
    if (__builtin_add_overflow(frame->generation, receiver->every, &frame->generation))
        frame->generation = UINT64_MAX;
}

static const char *spell_bounds(receiver *receiver, const cw_box *box) {
    const int64_t numbers[] = {box->x, box->y, box->z, box->width, box->height, box->depth};
    char *text = &receiver->bounds[sizeof receiver->bounds - 1];
    for (int i = 5; i >= 0; i--) {
        if (i % 3 == 2 && receiver->world->camera.frame.dimensions < 3)
            continue;
        text = spell_before(text, (uint64_t)llabs(numbers[i]));
        if (numbers[i] < 0)
            *--text = '-';
        if (i) {
            *--text = ' ';
            *--text = ',';
        }
    }
    return text;
}

static cw_status take_snapshot(void *context, const snapshot *snapshot, cw_error *error) {
    receiver *receiver = context;
    camera *camera = &receiver->world->camera;
    count_generations(receiver);
    camera->frame.live_background = camera->live_backgrounds[receiver->generation_end[-1] % 2];
    camera_develop(camera, snapshot->capture, snapshot->capture_before);
    if (snapshot->stats)
        camera->census = (cw_census){
            .struct_size = sizeof camera->census,
            .population = snapshot->stats->population,
            .population_text =
                spell_before(&receiver->population[WORD_DIGITS], snapshot->stats->population),
            .bounds = snapshot->stats->bounds,
            .bounds_text = snapshot->stats->population
                               ? spell_bounds(receiver, &snapshot->stats->bounds)
                               : NULL,
            .hash = snapshot->stats->hash,
        };
    return stream_hand_over(receiver->world, receiver->options, error);
}

cw_status stream_from_engine(cw_world *world, const cw_stream_options *options, mp_int *every,
                             uint64_t count, cw_error *error) {
    if (!count)
        return CW_OK;
    char *digits = malloc(WORD_DIGITS + strlen(world->generation_text) + 1);
    if (!digits)
        return FAIL_MEMORY(error);
    const camera *camera = &world->camera;
    receiver receiver = {.world = world, .options = options, .every = big_capped(every)};
    receiver.generation = digits + WORD_DIGITS;
    receiver.generation_end = stpcpy(receiver.generation, world->generation_text);
    const capture_stream stream = {
        .window = camera->window,
        .wants_before = camera->has_activity,
        .wants_stats = camera->frame.census,
        .skips_hash = options->skips_hash,
        .every = receiver.every,
        .count = count,
        .take = take_snapshot,
        .context = &receiver,
        .capture = camera->capture,
        .capture_before = camera->capture_before,
        .step_seconds = &world->step_seconds,
    };
    universe *universe = world->selector.universe;
    const uint64_t start = universe->generation;
    cw_status status = universe->ops->stream(universe, &stream, &world->progress, error);
    free(digits);
    mp_set_u64(every, universe->generation - start);
    return world_count_generations(world, every, error) ?: status;
}

/* What the two ways of streaming frames share. */
#ifndef WORLD_FRAMES_STREAM_H
#define WORLD_FRAMES_STREAM_H

#include "world/world.h"

/* Gives the camera's frame to the consumer. */
static inline cw_status stream_hand_over(cw_world *world, const cw_stream_options *options,
                                         cw_error *error) {
    if (options->skips_hash)
        world->camera.census.hash = 0;
    return options->take_frame(options->user, &world->camera.frame)
               ? CW_OK
               : FAIL(error, CW_CANCELLED, "cancelled while taking frames");
}

/* engine_stream.c: for an engine that streams, hands over `count` frames, `every` generations
 * apart. It reports the generations that it has taken to the world's progress, and spoils `every`.
 */
cw_status stream_from_engine(cw_world *world, const cw_stream_options *options, mp_int *every,
                             uint64_t count, cw_error *error);

#endif

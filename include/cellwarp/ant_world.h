/* One ant or several on the unbounded plane, to be stepped and looked at. docs/ant-pictures.md has
 * the definitions. */
#ifndef CELLWARP_ANT_WORLD_H
#define CELLWARP_ANT_WORLD_H

#include <cellwarp/ants.h>
#include <cellwarp/frames.h>

typedef struct cw_ant_world cw_ant_world;

typedef struct cw_ant_world_options {
    size_t struct_size;
    /* Up to 2^20, within 2^30 cells of the origin. In a step each moves once, in this order. None
     * (default) is one ant at the origin, heading north. */
    const cw_ant *ants;
    size_t ant_count;
    /* Bytes, for the board and a frame. 0 (default): three quarters of what is free. */
    uint64_t max_memory;
    cw_progress_fn progress; /* NULL by default */
    void *progress_user;
} cw_ant_world_options;

CW_API void cw_ant_world_options_init(cw_ant_world_options *options, size_t struct_size);

/* The job gives the rule, the board and the turn noise; its `max_steps` sets no limit here.
 * `options` may be NULL. On failure `*world` is NULL. */
CW_API cw_status cw_ant_world_create(const cw_ant_job *job, const cw_ant_world_options *options,
                                     cw_ant_world **world, cw_error *error);
/* Accepts NULL. */
CW_API void cw_ant_world_free(cw_ant_world *world);

/* After a failure or a cancellation the world stands, whole, at an earlier step. */
CW_API cw_status cw_ant_world_step(cw_ant_world *world, uint64_t steps, cw_error *error);

/* Its pointers last as long as the world. */
typedef struct cw_ant_world_info {
    size_t struct_size;
    const char *rule; /* in upper case, or without spaces */
    int colours;
    uint64_t steps;
    cw_box box; /* of the patch and of every cell that an ant has stood on */
    const cw_ant *ants;
    size_t ant_count;
    double step_seconds;
} cw_ant_world_info;

CW_API void cw_ant_world_info_init(cw_ant_world_info *info, size_t struct_size);
CW_API void cw_ant_world_describe(const cw_ant_world *world, cw_ant_world_info *info);

/* As cw_world_fit_view, for the info's box. */
CW_API cw_status cw_ant_world_fit_view(const cw_ant_world *world, int64_t max_width,
                                       int64_t max_height, cw_view *view, cw_error *error);

/* As cw_world_step_to_frame, without activity. A state is a colour, and a census's bounds are the
 * info's box. Where a seed fills the whole plane, a census and a frame that is zoomed out count
 * only the cells that differ from it. */
CW_API cw_status cw_ant_world_step_to_frame(cw_ant_world *world, uint64_t steps,
                                            const cw_view *view, const cw_frame **frame,
                                            cw_error *error);

#endif

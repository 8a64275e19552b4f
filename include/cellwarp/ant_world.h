/* One ant or several on the unbounded plane, to be stepped and looked at. docs/ant-pictures.md has
 * the definitions. */
#ifndef CELLWARP_ANT_WORLD_H
#define CELLWARP_ANT_WORLD_H

#include <cellwarp/ants.h>
#include <cellwarp/frames.h>

typedef struct cw_ant_world cw_ant_world;

typedef struct cw_ant_world_options {
    size_t struct_size;
    /* Up to 2^20, within 2^62 cells of the origin. In a step each moves once, in this order. None
     * (default) is one ant at the origin, heading north. */
    const cw_ant *ants;
    size_t ant_count;
    /* Bytes, for the board and a frame. 0 (default): three quarters of what is free. */
    uint64_t max_memory;
    cw_progress_fn progress; /* NULL by default */
    void *progress_user;
    bool walk;   /* take every step, and never leap along a highway; false by default */
    bool visits; /* keep a map of visits, at 16 bytes a cell, and so walk; false by default */
} cw_ant_world_options;

CW_API void cw_ant_world_options_init(cw_ant_world_options *options, size_t struct_size);

/* The job gives the rule, the board and the turn noise; its `max_steps` sets no limit here.
 * `options` may be NULL. On failure `*world` is NULL. */
CW_API cw_status cw_ant_world_create(const cw_ant_job *job, const cw_ant_world_options *options,
                                     cw_ant_world **world, cw_error *error);
/* Accepts NULL. */
CW_API void cw_ant_world_free(cw_ant_world *world);

/* To at most step 2^62. A single ant without turn noise leaps along its highway or cycle, once that
 * is proved. After a failure or a cancellation the world stands, whole, at an earlier step. */
CW_API cw_status cw_ant_world_step(cw_ant_world *world, uint64_t steps, cw_error *error);

/* Its pointers last as long as the world, or until its ants are set. */
typedef struct cw_ant_world_info {
    size_t struct_size;
    const char *rule; /* in upper case, or without spaces */
    int colours;
    uint64_t steps;
    cw_box box; /* of the patch, the cells that were changed, and all that an ant has stood on */
    const cw_ant *ants;
    size_t ant_count;
    double step_seconds;
    /* The highway that the ant leaps along; all 0 if there is none. A cycle has no dx and dy. */
    uint64_t period;
    int64_t dx, dy;
} cw_ant_world_info;

CW_API void cw_ant_world_info_init(cw_ant_world_info *info, size_t struct_size);
CW_API void cw_ant_world_describe(const cw_ant_world *world, cw_ant_world_info *info);

/* Colours are a byte for each cell of a box, x running fastest. A box lies within 2^62 cells of the
 * origin, and its z and depth are ignored. A call that fails changes nothing. */
CW_API cw_status cw_ant_world_read(const cw_ant_world *world, const cw_box *box, uint8_t *colours,
                                   cw_error *error);
/* A colour that the rule lacks is refused, with its place. */
CW_API cw_status cw_ant_world_write(cw_ant_world *world, const cw_box *box, const uint8_t *colours,
                                    cw_error *error);
/* Replaces all the ants by at least one, as in the options. */
CW_API cw_status cw_ant_world_set_ants(cw_ant_world *world, const cw_ant *ants, size_t count,
                                       cw_error *error);
/* Sets the step count, on which turn noise depends. */
CW_API cw_status cw_ant_world_set_steps(cw_ant_world *world, uint64_t steps, cw_error *error);
/* Makes the info's box hold this one too, as when a saved board is put back. */
CW_API cw_status cw_ant_world_extend_box(cw_ant_world *world, const cw_box *box, cw_error *error);

/* The call may read the world, and must not change it. Return false to cancel. */
typedef bool (*cw_ant_tile_fn)(void *user, const cw_box *box, const uint8_t *colours);

/* Hands over the board in squares of 64x64 cells that are aligned to the origin, in reading order.
 * All other cells are of colour 0, or as a seed without a patch gives them. This ends a leap, and
 * refuses one whose squares would pass the memory cap. */
CW_API cw_status cw_ant_world_list_tiles(cw_ant_world *world, cw_ant_tile_fn take_tile, void *user,
                                         cw_error *error);

/* Needs the option `visits`. For each spot of the view, x running fastest: how many moves ants have
 * made from its cells, and the step count after the last of them, or 0. Either may be NULL. */
CW_API cw_status cw_ant_world_read_visits(const cw_ant_world *world, const cw_view *view,
                                          uint64_t *visits, uint64_t *last_visits, cw_error *error);
/* Puts back what was read at zoom 0. */
CW_API cw_status cw_ant_world_write_visits(cw_ant_world *world, const cw_box *box,
                                           const uint64_t *visits, const uint64_t *last_visits,
                                           cw_error *error);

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

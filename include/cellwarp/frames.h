/* Frames: looking at a world while it runs. docs/library.md has an example. */
#ifndef CELLWARP_FRAMES_H
#define CELLWARP_FRAMES_H

#include <cellwarp/ants.h>
#include <cellwarp/world.h>

/* What a frame shows. Frames never depend on the engine, device or threads. */
typedef struct cw_view {
    size_t struct_size;
    /* In spots. A spot is a square of 2^zoom cells a side, or in 3D a cube: spot x begins at cell
     * x * 2^zoom. The box may reach past the world. All 0 (default): no cells are shown. */
    cw_box box;
    int zoom;      /* from 0 (default), where a spot is a cell, to 4096 */
    bool activity; /* also tell which cells are `changed` and `crowded`; only at zoom 0, in 2D */
    bool census;   /* also count the whole world */
} cw_view;

CW_API void cw_view_init(cw_view *view, size_t struct_size);

/* Sets the box and the zoom to show all of a bounded world, or all that lives on the plane, at the
 * least zoom that needs no more spots than these. An empty plane gets the cell at the origin. */
CW_API cw_status cw_world_fit_view(cw_world *world, int64_t max_width, int64_t max_height,
                                   cw_view *view, cw_error *error);

typedef struct cw_ant {
    int64_t x, y;
    int heading; /* in quarter turns, clockwise from north */
    int state;
} cw_ant;

/* The library owns it, and later releases may add fields.
 *
 * A row of bits is `row_words` words: spot x is bit x % 64 of word x / 64, and the rest are 0. In
 * 3D, row y of layer z is row z * height + y. All count from the box's corner. */
typedef struct cw_frame {
    uint64_t generation;         /* UINT64_MAX if it is larger */
    const char *generation_text; /* exact, in decimal */
    cw_box box;
    int zoom;
    int states, dimensions;
    bool hexagonal;
    int planes; /* binary digits of a state */
    size_t row_words;
    /* At zoom 0, else NULL. Each row is `planes` rows of bits, the lowest digit first. */
    const uint64_t *cells;
    /* At other zooms, else NULL: the part of each spot that is not in state 0, x running fastest.
     * It is 0 only for an empty spot. */
    const float *densities;
    /* Rows of bits if the view asks for activity, else NULL. Changed: its state differs from a
     * generation ago; none does in a frame that no step led to. Crowded: more than three of its
     * neighbours are in state 1. */
    const uint64_t *changed, *crowded;
    const cw_census *census; /* NULL unless the view asks for it */
    /* Only a world of ants has these. */
    const cw_ant *ants; /* in cells, also those outside the box */
    size_t ant_count;
    const float *mean_states; /* beside `densities`: the mean over all cells of each spot */
    /* Under B0, `cells` are those that differ from the background. At zoom 0, this is the part of
     * `box` where that is alive, so that their true states are the opposite. All 0 if none is. */
    cw_box live_background;
    /* The rule's own red, green and blue for each state; NULL if it has none. */
    const uint8_t (*colours)[3];
    cw_ant_lattice lattice; /* of a world of ants */
} cw_frame;

/* Writes the true states of a frame at zoom 0, a byte per cell, x running fastest. */
CW_API void cw_frame_unpack(const cw_frame *frame, uint8_t *states);

/* A frame counts towards the world's `max_memory`. This tells, before a run, whether frames of
 * this view fit, with `more_bytes` for what the caller makes of them, such as a picture. The world
 * then leaves those bytes alone, until this is called again. */
CW_API cw_status cw_world_reserve_frame(cw_world *world, const cw_view *view, uint64_t more_bytes,
                                        cw_error *error);

/* Steps the world, perhaps by 0, and gives one frame. It lasts until the world's next call. */
CW_API cw_status cw_world_step_to_frame(cw_world *world, uint64_t generations, const cw_view *view,
                                        const cw_frame **frame, cw_error *error);

/* The frame lasts until the call returns, and the call must not use the world. Return false to
 * cancel. */
typedef bool (*cw_frame_fn)(void *user, const cw_frame *frame);

typedef struct cw_stream_options {
    size_t struct_size;
    uint64_t generations; /* to step; 0 by default */
    uint64_t every;       /* generations from one frame to the next; 1 by default */
    /* The same, in up to 1,000 decimal digits; one that is not NULL overrides its number. */
    const char *generations_text, *every_text;
    cw_frame_fn take_frame;
    void *user;
    /* Each census has a hash of 0, which lets a bounded world count as it steps, many times faster.
     * It may then step ahead of the frames, as a GPU does. False by default. */
    bool skips_hash;
} cw_stream_options;

CW_API void cw_stream_options_init(cw_stream_options *options, size_t struct_size);

/* Steps the world, and hands over the first state and every K-th after it, in order. Memory does
 * not grow with their number. A GPU steps on while frames are handed over, so after a cancellation
 * the world may stand, whole, at a later generation than the last frame. */
CW_API cw_status cw_world_stream_frames(cw_world *world, const cw_view *view,
                                        const cw_stream_options *options, cw_error *error);

#endif

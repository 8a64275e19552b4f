/* Pictures of frames, and the files that hold them. docs/pictures.md shows each palette. */
#ifndef CELLWARP_PICTURE_H
#define CELLWARP_PICTURE_H

#include <cellwarp/frames.h>

/* A larger picture is refused before any memory is taken. GIF allows no longer side. */
#define CW_MAX_PICTURE_SIDE 65535
#define CW_MAX_PICTURE_PIXELS (1 << 28)

/* Unless told otherwise, a picture shows what cw_world_fit_view fits into so many spots a side. */
#define CW_PICTURE_SPOTS_2D 2048
#define CW_PICTURE_SPOTS_3D 256

/* In the activity palette, a channel is 128 or more exactly if its fact holds. Alive is state 1. */
typedef enum cw_palette {
    CW_PALETTE_AUTO = 0,     /* the rule's colours; without any, plain or states */
    CW_PALETTE_PLAIN = 1,    /* one colour for all that is not in state 0 */
    CW_PALETTE_STATES = 2,   /* a colour for each state */
    CW_PALETTE_ACTIVITY = 3, /* red: alive; green: changed; blue: crowded. The view must ask */
} cw_palette;

typedef struct cw_style {
    size_t struct_size;
    cw_palette palette; /* zoomed out, all shade by density; ants, by their mean colour */
    /* Pixels along a spot's side; 1 by default. 0 chooses, from the box alone, a scale of at most
     * 32 that makes the picture about 800 pixels a side. Voxels round an odd scale up. */
    int scale;
    /* A pixel square for each spot, in rows and columns: hexagonal rules are not sheared, and
     * the hexagons and triangles of ants lose their shapes. A 3D
     * frame is drawn this way if it is one layer deep, and otherwise as shaded voxels. */
    bool upright;
    /* "dark", "light", "blue", "green" or "amber"; or colours for the states from 0 on, as
     * "ffffff,000000", of which the last fades through any further states. NULL (default): the
     * palette's own. The activity palette takes none. */
    const char *colours;
    bool grid;    /* each cell of 4 pixels or more gives its last row and column to a line */
    bool counter; /* a strip below the cells tells the generation */
} cw_style;

CW_API void cw_style_init(cw_style *style, size_t struct_size);

/* The library owns it, and later releases may add fields. The colours depend only on the style and
 * on the frame's kind, never on its cells, so all frames of a stream share them. */
typedef struct cw_picture {
    int64_t width, height;
    uint8_t *pixels; /* places in `colours`, x running fastest; 0 is the background */
    int colour_count;
    uint8_t colours[256][3]; /* red, green, blue */
} cw_picture;

/* The size that cw_frame_draw would give, or why it would refuse. It reads no cells. */
CW_API cw_status cw_world_measure_picture(cw_world *world, const cw_view *view,
                                          const cw_style *style, int64_t *width, int64_t *height,
                                          cw_error *error);

/* `*picture` is NULL or an earlier picture, whose memory is used again. `style` may be NULL.
 * The picture is the caller's memory, a byte a pixel, and a GIF takes up to 8 bytes a pixel more:
 * cw_world_reserve_frame counts them towards a world's cap. */
CW_API cw_status cw_frame_draw(const cw_frame *frame, const cw_style *style, cw_picture **picture,
                               cw_error *error);
/* Accepts NULL. */
CW_API void cw_picture_free(cw_picture *picture);

/* Writes a PNG, whole or not at all; the path "-" is standard output. */
CW_API cw_status cw_picture_save(const cw_picture *picture, const char *path, cw_error *error);

/* Draws a view of the world as it stands into such a PNG. Neither the picture nor, if `max_memory`
 * is short, the frame is held whole; only cubes need both. `style` may be NULL. */
CW_API cw_status cw_world_save_picture(cw_world *world, const cw_view *view, const cw_style *style,
                                       const char *path, cw_error *error);

/* A GIF that loops, at 0.01 to 50 frames a second. The file appears at cw_gif_finish, whole or not
 * at all. */
typedef struct cw_gif cw_gif;

CW_API cw_status cw_gif_start(const char *path, double frames_per_second, cw_gif **gif,
                              cw_error *error);
/* All pictures have the size and the colours of the first. */
CW_API cw_status cw_gif_add(cw_gif *gif, const cw_picture *picture, cw_error *error);
CW_API cw_status cw_gif_finish(cw_gif *gif, cw_error *error);
/* Accepts NULL. A GIF that was not finished leaves no file. */
CW_API void cw_gif_free(cw_gif *gif);

#endif

/* Shows where the ants of a frame stand. */
#ifndef RENDER_ANT_MARKS_H
#define RENDER_ANT_MARKS_H

#include "render/draw.h"

/* Draws in the picture's last colour. */
void ant_marks_draw(const cw_frame *frame, const picture_layout *layout, const cw_picture *picture,
                    const pixel_band *band);

#endif

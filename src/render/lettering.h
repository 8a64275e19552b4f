/* Lines of ASCII in pictures. */
#ifndef RENDER_LETTERING_H
#define RENDER_LETTERING_H

#include "render/draw.h"

enum {
    LETTER_HEIGHT = 7 /* dots of a capital or a digit */
};

/* A dot is `size` pixels a side. All digits are equally wide, so that a count does not wobble. */
int64_t lettering_width(const char *text, int64_t size);
/* What lies outside the band, whose lines have `width` pixels, is left out. */
void lettering_draw(const char *text, int64_t left, int64_t top, int64_t size, uint8_t colour,
                    int64_t width, const pixel_band *band);
/* The same on a picture, for any text. One that is wider than `room` ends in dots. */
void lettering_write(cw_picture *picture, const char *text, int64_t left, int64_t top, int64_t room,
                     int64_t size, uint8_t colour);

#endif

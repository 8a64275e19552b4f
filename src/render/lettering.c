#include "render/lettering.h"

#include <string.h>

#include "base/font.h"
#include "base/numbers.h"

enum {
    SPACE_DOTS = 3
};

static int dots_across(char character) {
    if (character >= '0' && character <= '9')
        return font_width('0');
    return font_has(character) ? font_width(character) : SPACE_DOTS;
}

int64_t lettering_width(const char *text, int64_t size) {
    int64_t dots = 0;
    for (; *text; text++)
        dots += dots_across(*text) + (text[1] != '\0');
    return dots * size;
}

void lettering_draw(const char *text, int64_t left, int64_t top, int64_t size, uint8_t colour,
                    int64_t width, const pixel_band *band) {
    const int64_t bottom = MIN(top + FONT_HEIGHT * size, band->top + band->lines);
    for (; *text; left += (dots_across(*text) + 1) * size, text++) {
        if (!font_has(*text))
            continue;
        const int64_t start = left + (dots_across(*text) - font_width(*text)) / 2 * size;
        const int64_t end = MIN(start + font_width(*text) * size, width);
        for (int64_t y = MAX(top, band->top); y < bottom; y++)
            for (int64_t x = MAX(start, 0); x < end; x++)
                if (font_dot(*text, (int)((x - start) / size), (int)((y - top) / size)))
                    band->pixels[(y - band->top) * width + x] = colour;
    }
}

void lettering_write(cw_picture *picture, const char *text, int64_t left, int64_t top, int64_t room,
                     int64_t size, uint8_t colour) {
    char line[200];
    *stpncpy(line, text, sizeof line - 1) = '\0';
    for (char *at = line; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    for (size_t length = strlen(line); length > 4 && lettering_width(line, size) > room; length--)
        memcpy(line + length - 4, "...", 4);
    lettering_draw(line, left, top, size, colour, picture->width,
                   &(pixel_band){.pixels = picture->pixels, .lines = picture->height});
}

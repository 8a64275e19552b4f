#include "bridge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/colours.h"

reply *EXPORT(reply_create)(void) {
    return calloc(1, sizeof(reply));
}

void EXPORT(reply_free)(reply *reply) {
    if (reply->bytes != reply->error.message)
        free(reply->bytes);
    free(reply);
}

void EXPORT(reply_with_message)(reply *reply) {
    free(reply->bytes);
    reply->bytes = reply->error.message;
    reply->size = strlen(reply->error.message);
}

cw_status reply_reserve(reply *reply, double size) {
    TRY(memory_check("the answer", size, "the page", memory_available(), 0, &reply->error));
    reply->bytes = calloc((size_t)size + 1, 1);
    reply->size = (size_t)size;
    return reply->bytes ? CW_OK : FAIL_MEMORY(&reply->error);
}

cw_status reply_with_text(reply *reply, text *text) {
    char *string;
    reply->size = text->length;
    TRY(text_finish(text, &string, &reply->error));
    reply->bytes = string;
    return CW_OK;
}

/* Red, green, blue and alpha for each pixel. */
static cw_status reply_with_pixels(reply *reply, const cw_picture *picture) {
    uint32_t colours[256];
    for (int i = 0; i < 256; i++) {
        colours[i] = UINT32_MAX;
        memcpy(&colours[i], picture->colours[i], sizeof picture->colours[i]);
    }
    const size_t count = (size_t)(picture->width * picture->height);
    TRY(reply_reserve(reply, (double)count * sizeof *colours));
    uint32_t *pixels = reply->bytes;
    for (size_t i = 0; i < count; i++)
        pixels[i] = colours[picture->pixels[i]];
    return CW_OK;
}

cw_status reply_with_frame(reply *reply, const cw_frame *frame, cw_palette palette) {
    const cw_style style = {sizeof style, palette, .scale = 1, .upright = true};
    cw_picture *picture = NULL;
    cw_status status =
        cw_frame_draw(frame, &style, &picture, &reply->error) ?: reply_with_pixels(reply, picture);
    cw_picture_free(picture);
    return status;
}

void append_box(text *text, const cw_box *box) {
    text_append(
        text, "{\"x\":%" PRId64 ",\"y\":%" PRId64 ",\"width\":%" PRId64 ",\"height\":%" PRId64 "}",
        box->x, box->y, box->width, box->height);
}

cw_status EXPORT(palette_colours)(reply *reply, cw_palette palette, bool zoomed_out, int states) {
    if (states < 2 || states > 256)
        return FAIL(&reply->error, CW_ERROR_ARGUMENT, "a rule has 2 to 256 states, not %d", states);
    const cw_frame frame = {.box = {.width = 1, .height = 1, .depth = 1},
                            .zoom = zoomed_out,
                            .states = states,
                            .dimensions = 2};
    picture_layout layout;
    TRY(layout_plan(&frame, true, &(cw_style){sizeof(cw_style), palette, .scale = 1}, &layout,
                    &reply->error));
    uint8_t places[256];
    cw_picture swatch = {.height = 1, .pixels = places};
    colours_fill(&layout, &frame, &swatch);
    for (; swatch.width < swatch.colour_count; swatch.width++)
        places[swatch.width] = (uint8_t)swatch.width;
    return reply_with_pixels(reply, &swatch);
}

#include <png.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "render/colours.h"
#include "render/draw.h"
#include "render/files.h"

typedef struct png_output {
    output_file *file;
    /* With a layout, the picture's pixels are a band, which is drawn anew from part after part. */
    const picture_layout *layout;
    pixel_band band;
    const cw_frame *part;
    frame_part_fn get_part; /* NULL if the first is the whole frame */
    void *context;
    cw_status status;
    cw_error *error;
} png_output;

static void give_up(png_structp png, png_const_charp message) {
    png_output *output = png_get_error_ptr(png);
    if (output->status == CW_OK)
        output->status = FAIL(output->error, CW_ERROR_MEMORY, "cannot make a PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    png_output *output = png_get_io_ptr(png);
    output->status = output_write(output->file, bytes, size, output->error);
    if (output->status != CW_OK)
        png_longjmp(png, 1);
}

static void leave_flush_to_commit(png_structp png) {
    (void)png;
}

static int64_t end_of_part(const png_output *output) {
    const picture_layout *layout = output->layout;
    const int64_t end = (output->band.first_row + output->part->box.height) * layout->scale;
    return layout->voxels || layout->lattice || end == layout->height - layout->counter_lines
               ? layout->height
               : end;
}

static void draw_next_band(png_structp png, png_output *output, const cw_picture *picture) {
    pixel_band *band = &output->band;
    band->top += band->lines;
    if (output->get_part && band->top == end_of_part(output)) {
        band->first_row += output->part->box.height;
        output->status =
            output->get_part(output->context, band->first_row, &output->part, output->error);
        if (output->status != CW_OK)
            png_longjmp(png, 1);
    }
    band->lines = MIN(draw_band_lines(output->layout), end_of_part(output) - band->top);
    draw_band(output->part, output->layout, picture, band);
}

static void write_chunks(png_structp png, png_infop info, const cw_picture *picture,
                         png_output *output) {
    int bits = 1;
    while (1 << bits < picture->colour_count)
        bits *= 2;
    png_color colours[PNG_MAX_PALETTE_LENGTH];
    for (int i = 0; i < picture->colour_count; i++)
        colours[i] =
            (png_color){picture->colours[i][0], picture->colours[i][1], picture->colours[i][2]};

    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, bits,
                 PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colours, picture->colour_count);
    png_write_info(png, info);
    png_set_packing(png);
    const pixel_band *band = &output->band;
    for (int64_t y = 0; y < picture->height; y++) {
        if (output->layout && y == band->top + band->lines)
            draw_next_band(png, output, picture);
        png_write_row(png, picture->pixels + (y - band->top) * picture->width);
    }
    png_write_end(png, NULL);
}

static void encode(const cw_picture *picture, png_output *output) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, output, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        output->status = FAIL_MEMORY(output->error);
    } else if (setjmp(png_jmpbuf(png)) == 0) {
        png_set_write_fn(png, output, write_bytes, leave_flush_to_commit);
        write_chunks(png, info, picture, output);
    }
    png_destroy_write_struct(&png, &info);
}

cw_status png_write_picture(output_file *file, const cw_picture *picture, cw_error *error) {
    png_output output = {.file = file, .error = error};
    encode(picture, &output);
    return output.status;
}

cw_status cw_picture_save(const cw_picture *picture, const char *path, cw_error *error) {
    output_file *file;
    TRY(layout_check_picture(picture, error));
    TRY(output_open(path, false, &file, error));
    return output_conclude(file, png_write_picture(file, picture, error), error);
}

double png_memory(const picture_layout *layout) {
    return (double)(draw_band_lines(layout) * layout->width);
}

static cw_status draw_and_encode(png_output *output) {
    const picture_layout *layout = output->layout;
    cw_picture picture = {.width = layout->width, .height = layout->height};
    colours_fill(layout, output->part, &picture);
    if (!(picture.pixels = output->band.pixels = malloc((size_t)png_memory(layout))))
        return FAIL_MEMORY(output->error);
    encode(&picture, output);
    free(picture.pixels);
    return output->status;
}

cw_status png_write_frame(output_file *file, const cw_frame *frame, const cw_style *style,
                          cw_error *error) {
    picture_layout layout;
    TRY(layout_plan(frame, frame->changed && frame->crowded, style, &layout, error));
    return draw_and_encode(
        &(png_output){.file = file, .layout = &layout, .part = frame, .error = error});
}

cw_status png_save_parts(const char *path, const picture_layout *layout, frame_part_fn get_part,
                         void *context, cw_error *error) {
    png_output output = {
        .layout = layout, .get_part = get_part, .context = context, .error = error};
    TRY(get_part(context, 0, &output.part, error));
    TRY(output_open(path, false, &output.file, error));
    return output_conclude(output.file, draw_and_encode(&output), error);
}

cw_status png_save_frame(const char *path, const cw_frame *frame, const cw_style *style,
                         cw_error *error) {
    output_file *file;
    TRY(output_open(path, false, &file, error));
    return output_conclude(file, png_write_frame(file, frame, style, error), error);
}

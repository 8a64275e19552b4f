#include "ants/files/maps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ants/files/board_file.h"
#include "ants/world/world.h"
#include "base/error.h"
#include "io/formats/npy_header.h"
#include "record/framing.h"
#include "record/world_record.h"

cw_status ant_map_aim(const cw_ant_world *world, frame_file *file, cw_error *error) {
    cw_ant_world_info info = {.struct_size = sizeof info};
    cw_ant_world_describe(world, &info);
    const cw_box *box = file->display->view.width ? &file->display->view : &info.box;
    file->lattice = world->job.rule.lattice;
    return framing_choose(NULL, area_of_box(box), file, error);
}

cw_status ant_map_check(const cw_ant_world *world, cw_ant_map map, const char *path,
                        const display_options *display, cw_error *error) {
    frame_file file = {frame_format_for_one(path), path, 1, .display = display};
    if (file.format)
        return frame_file_check(&file, error) ?: ant_map_aim(world, &file, error);
    if (map == CW_ANT_COLOURS)
        return board_file_check(world, path, error);
    return FAIL(error, CW_ERROR_UNSUPPORTED,
                "cannot write %s: a map of visits goes to a name that ends in .png or .npy", path);
}

static cw_status write_numbers(frame_file *file, const uint64_t *numbers, cw_error *error) {
    const uint64_t shape[] = {(uint64_t)file->view.box.height, (uint64_t)file->view.box.width};
    char header[NPY_HEADER_SIZE];
    npy_format_typed_header("<u8", shape, 2, header);
    TRY(output_write(file->output, header, sizeof header, error));
    return output_write(file->output, numbers, shape[0] * shape[1] * sizeof *numbers, error);
}

/* Counts span many powers of ten, so they are shaded by their logarithm. */
static cw_status draw_numbers(cw_ant_world *world, cw_ant_map map, frame_file *file,
                              const uint64_t *numbers, size_t count, cw_error *error) {
    const cw_frame *ants;
    TRY(cw_ant_world_step_to_frame(world, 0, &(cw_view){.struct_size = sizeof(cw_view)}, &ants,
                                   error));
    float *shades = malloc(count * sizeof *shades);
    if (!shades)
        return FAIL_MEMORY(error);
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, numbers[i] ?: UINT64_MAX);
        most = MAX(most, numbers[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!numbers[i] || least == most)
            shades[i] = numbers[i] > 0;
        else if (map == CW_ANT_VISITS)
            shades[i] = (float)(log1p((double)numbers[i]) / log1p((double)most));
        else
            shades[i] = (float)((double)(numbers[i] - least + 1) / (double)(most - least + 1));
    }
    cw_frame frame = *ants;
    frame.box = file->view.box;
    frame.zoom = file->view.zoom;
    frame.states = 2;
    frame.densities = frame.mean_states = shades;
    cw_status status = frame_file_add(file, &frame, error);
    free(shades);
    return status;
}

static cw_status add_visits(cw_ant_world *world, cw_ant_map map, frame_file *file,
                            cw_error *error) {
    const bool draws = file->format == FRAMES_ONE_PNG;
    const double count = (double)file->view.box.width * (double)file->view.box.height;
    TRY(board_check_memory(world, "the map of visits",
                           count * (double)(sizeof(uint64_t) + draws * sizeof(float)), error));
    uint64_t *numbers = malloc((size_t)count * sizeof *numbers);
    if (!numbers)
        return FAIL_MEMORY(error);
    cw_status status =
        cw_ant_world_read_visits(world, &file->view, map == CW_ANT_VISITS ? numbers : NULL,
                                 map == CW_ANT_VISITS ? NULL : numbers, error);
    if (status == CW_OK)
        status = draws ? draw_numbers(world, map, file, numbers, (size_t)count, error)
                       : write_numbers(file, numbers, error);
    free(numbers);
    return status;
}

static cw_status add_colours(cw_ant_world *world, frame_file *file, cw_error *error) {
    const cw_frame *frame;
    TRY(cw_ant_world_step_to_frame(world, 0, &file->view, &frame, error));
    return frame_file_add(file, frame, error);
}

static cw_status write_map(cw_ant_world *world, cw_ant_map map, frame_file *file, cw_error *error) {
    TRY(ant_map_aim(world, file, error));
    TRY(frame_file_open(file, error));
    TRY(map == CW_ANT_COLOURS ? add_colours(world, file, error)
                              : add_visits(world, map, file, error));
    return frame_file_publish(file, error);
}

cw_status ant_map_save(cw_ant_world *world, cw_ant_map map, const char *path,
                       const display_options *display, cw_error *error) {
    TRY(ant_map_check(world, map, path, display, error));
    cancel_token never = {0};
    frame_file file = {frame_format_for_one(path), path, 1, display, .cancel = &never};
    if (!file.format)
        return board_file_save(world, path, error);
    cw_status status = write_map(world, map, &file, error);
    frame_file_close(&file);
    return status;
}

cw_status cw_ant_world_save(cw_ant_world *world, const char *path, cw_error *error) {
    return ant_map_save(world, CW_ANT_COLOURS, path, &(display_options){0}, error);
}

cw_status cw_ant_world_draw(cw_ant_world *world, cw_ant_map map, const cw_record_options *given,
                            cw_error *error) {
    cw_record_options options;
    TRY(record_options_read(given, &options, error));
    if ((unsigned)map > CW_ANT_LAST_VISITS)
        return FAIL(error, CW_ERROR_ARGUMENT, "there is no map number %d", (int)map);
    if (options.frames || options.stats || options.framing == CW_FRAMING_FOLLOW ||
        options.palette == CW_PALETTE_ACTIVITY)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "ants are drawn as one picture, without following or activity");
    const display_options display = record_options_display(&options);
    return ant_map_save(world, map, options.picture, &display, error);
}

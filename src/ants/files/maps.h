/* A world's colours or visits, as a picture or an array. */
#ifndef ANTS_FILES_MAPS_H
#define ANTS_FILES_MAPS_H

#include <cellwarp/ant_files.h>

#include "record/frame_file.h"

/* Makes the file show its display's view, or else the world's box. */
cw_status ant_map_aim(const cw_ant_world *world, frame_file *file, cw_error *error);

/* For CW_ANT_COLOURS the path may also be that of a pattern, which gets the whole world. */
cw_status ant_map_check(const cw_ant_world *world, cw_ant_map map, const char *path,
                        const display_options *display, cw_error *error);
cw_status ant_map_save(cw_ant_world *world, cw_ant_map map, const char *path,
                       const display_options *display, cw_error *error);

#endif

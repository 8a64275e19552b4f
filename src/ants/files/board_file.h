/* A board as a pattern file. Where a seed fills the whole plane, a state in the file is the colour
 * less the seed's, modulo the number of colours, so that the file is finite. */
#ifndef ANTS_FILES_BOARD_FILE_H
#define ANTS_FILES_BOARD_FILE_H

#include <cellwarp/ant_files.h>

#include "ants/files/settings.h"
#include "rule/rule.h"

/* The rule in a file's header, for programs that know no ants: it has the board's states, and
 * brings no cell to life. The caller frees it. */
cw_status board_file_rule(int states, const rule **header, cw_error *error);

/* Fails if board_file_save would refuse this path. */
cw_status board_file_check(const cw_ant_world *world, const char *path, cw_error *error);
cw_status board_file_save(cw_ant_world *world, const char *path, cw_error *error);
/* As zipped RLE, whatever the name. `start` is as in board_settings. */
cw_status board_file_save_checkpoint(cw_ant_world *world, const char *path, uint64_t start,
                                     cw_error *error);

/* Of the cells, the ants and the step count. */
cw_status board_digest(cw_ant_world *world, uint64_t *digest, cw_error *error);
/* Refuses a file that is no checkpoint of a run from the world `first`, whose digest is `start`. */
cw_status board_file_check_checkpoint(const char *path, const cw_ant_world *first, uint64_t start,
                                      cw_error *error);

#endif

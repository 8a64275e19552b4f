/* What `ants sweep` writes: its CSV, and its statistics. */
#ifndef CLI_ANTS_SWEEP_OUTPUT_H
#define CLI_ANTS_SWEEP_OUTPUT_H

#include <cellwarp/cellwarp.h>

#include "base/file.h"

cw_status sweep_write_header(output_file *file, bool with_seeds, cw_error *error);
cw_status sweep_write_row(output_file *file, bool with_seeds, const cw_ant_job *job,
                          const cw_ant_result *result, cw_error *error);

cw_status sweep_save_stats(const char *path, const cw_ant_stats *stats, cw_error *error);

#endif

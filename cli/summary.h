/* What a run ends with, for people or as JSON. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <stdio.h>

#include <cellwarp/cellwarp.h>

/* `generations` is how many this run stepped, which gives the rate. */
void summary_print(FILE *to, const cw_world_info *info, const cw_census *census,
                   uint64_t generations);
void summary_print_json(FILE *to, const cw_world_info *info, const cw_census *census);

#endif

/* The size of a world and how its edges join: the part of a Golly rule after the colon. */
#ifndef RULE_TOPOLOGY_H
#define RULE_TOPOLOGY_H

#include <cellwarp/world.h>

#include "rule/seams.cuh"

enum {
    TOPOLOGY_NAME_SIZE = 64,
    TOPOLOGY_MAX_SIDE = 2000000000, /* as in Golly */
};

/* Reads what follows the colon, such as "T31,20", "K30*+1,20" or, in 3D, "P8,8,8". */
cw_status topology_parse(const char *text, topology *topology, cw_error *error);

/* Writes the suffix with its colon, or nothing for the unbounded plane. */
void topology_name(const topology *topology, char name[TOPOLOGY_NAME_SIZE]);

/* All cells of a bounded world. */
cw_box topology_extent(const topology *topology);

#endif

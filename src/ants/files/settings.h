/* All that a saved board holds beside its cells, as the text of its comments:
 *
 *     version=1 rule=RL
 *     lattice=square bg-seed=5 patch=3 turn-noise=0.01 noise-seed=4
 *     ant=-56,32,N,0
 *     box=-57,-22,87,57 steps=12000
 *
 * `steps` comes last, so a list that some program has cut short is noticed. */
#ifndef ANTS_FILES_SETTINGS_H
#define ANTS_FILES_SETTINGS_H

#include <cellwarp/ant_world.h>

#include "ants/rule.h"
#include "base/text.h"

typedef struct board_settings {
    char rule[ANT_RULE_TEXT_SIZE]; /* empty if the file is no saved board */
    cw_ant_job job;                /* without its rule */
    cw_ant *ants;
    size_t ant_count, ant_capacity;
    cw_box box; /* without a width if there is none */
    uint64_t steps;
    bool has_start; /* only a checkpoint has: a digest of the world that its run began with */
    uint64_t start;
} board_settings;

/* `lines` may be NULL. Free `ants` even if this fails. */
cw_status board_settings_read(const char *lines, board_settings *settings, cw_error *error);
/* `start` may be NULL. */
void board_settings_write(const cw_ant_world *world, const uint64_t *start, text *lines);

/* By the compass: "N" or "SE", and "north" or "south-east". */
const char *ant_heading_letters(cw_ant_lattice lattice, int heading);
const char *ant_heading_name(cw_ant_lattice lattice, int heading);
/* From either of those, in any case, or from its number; -1 if the lattice has no such heading. */
int ant_heading_find(cw_ant_lattice lattice, const char *word, size_t length);
/* For messages: "N, E, S or W". */
const char *ant_heading_choices(cw_ant_lattice lattice);

#endif

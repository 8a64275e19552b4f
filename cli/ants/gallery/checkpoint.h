/* --checkpoint of `ants run`: a saved board that also knows what its run began with. */
#ifndef CLI_ANTS_GALLERY_CHECKPOINT_H
#define CLI_ANTS_GALLERY_CHECKPOINT_H

#include "ants/gallery/walk.h"

/* Takes the walk from its start to its goal, by way of the file if that is there. */
cw_status ant_checkpoint_walk(ant_walk *walk, cw_error *error);

#endif

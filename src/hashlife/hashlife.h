#ifndef HASHLIFE_HASHLIFE_H
#define HASHLIFE_HASHLIFE_H

#include "pattern/quadtree.h"
#include "plane/plane.h"

extern const plane_engine hashlife_engine;

/* These take a plane of this engine, and never expand it to cells. Loading replaces all cells. */
cw_status hashlife_load_tree(plane *plane, const quadtree *tree, cw_error *error);
cw_status hashlife_save_tree(plane *plane, quadtree *tree, cw_error *error);

#endif

/* Rules as plain arrays of next states. They cost nothing to compile, so a batch can have another
 * for each world. */
#ifndef ENGINE_BATCH_FLAT_H
#define ENGINE_BATCH_FLAT_H

#include "engine/batch/backend.h"
#include "rule/line/line.h"
#include "rule/tree/tree.h"

enum {
    FEW_RULES = 4 /* which take no more than some seconds to compile */
};

/* The entries of a tree's array, or 0 if that would take far more memory than the tree. An entry's
 * index has the cells that the tree asks as its digits, the first as the highest. */
size_t flat_size(const rule_tree *tree);
void flatten_tree(const rule_tree *tree, uint8_t *entries);

/* The greatest of its rules. */
int batch_range(const batch_setup *setup);

/* Wolfram's number, or -1 if it is not an elementary rule. */
int elementary_number(const rule *rule);
bool batch_is_elementary(const batch_setup *setup);

#endif

/* Reduced ordered decision diagrams with a branch for each state (Bryant 1986; Srinivasan and
 * others 1990), in which a table or tree is compiled. Unlike a rule_tree's, a path skips the cells
 * that do not matter, and may end in NO_MATCH. Equal functions have equal ids. */
#ifndef RULE_TABLE_DIAGRAM_H
#define RULE_TABLE_DIAGRAM_H

#include "rule/tree/tree.h"

/* The centre comes first, as it often settles a cell alone. Then the ring, which keeps adjacent
 * cells together, and so makes large trees smaller than the order of @TREE does. A rule's digest
 * depends on this order, and files store the digest. */
typedef enum cell_level {
    LEVEL_C,
    LEVEL_NW,
    LEVEL_N,
    LEVEL_NE,
    LEVEL_E,
    LEVEL_SE,
    LEVEL_S,
    LEVEL_SW,
    LEVEL_W,
    LEVELS
} cell_level;

/* In the 3x3 square, by level. */
extern const uint8_t diagram_places[LEVELS];

enum {
    NO_MATCH = RULE_MAX_STATES, /* the ids below it are next states, and those above it nodes */
    DIAGRAM_MAX_WORDS = 1 << 26,
    DIAGRAM_MAX_WORK = 1 << 29, /* in entries visited */
};

typedef struct diagram_memo {
    uint32_t first, second, result;
} diagram_memo;

/* Starts as {.states = N}. After a failure, calls return at once, and diagram_to_tree reports it.
 */
typedef struct diagram {
    int states;
    const uint8_t *places; /* in the 3x3 square, by level; NULL if the levels keep their names */
    uint32_t *words;       /* at a node's id: its level, then its children */
    uint32_t used, capacity, kept;
    uint32_t *slots; /* the unique table */
    diagram_memo *memos;
    uint32_t node_count, slot_count; /* there are as many memos as slots */
    uint64_t work;
    const char *failure;
} diagram;

/* Counts work that the caller does. False once anything has failed. */
bool diagram_spend(diagram *diagram, uint64_t work);
/* The children are of later levels. */
uint32_t diagram_node(diagram *diagram, cell_level level, const uint32_t *children);
/* The same for children of any other levels. */
uint32_t diagram_select(diagram *diagram, cell_level level, const uint32_t *children);
/* What `first` gives, or `second` where that is NO_MATCH. */
uint32_t diagram_first_match(diagram *diagram, uint32_t first, uint32_t second);
/* If many nodes are new, drops those that the roots do not reach, and renumbers the roots. */
void diagram_collect(diagram *diagram, uint32_t *roots, size_t count);
/* A cell that nothing matches keeps its state. The tree has only the cells that matter, and the
 * centre; equal functions give equal bytes. The caller frees it. */
cw_status diagram_to_tree(diagram *diagram, uint32_t root, rule_tree **tree, cw_error *error);
void diagram_free(diagram *diagram);

#endif

/* Rules of one's own, as arrays that give a next state for each neighbourhood. */
#ifndef CELLWARP_RULE_TABLE_H
#define CELLWARP_RULE_TABLE_H

#include <cellwarp/common.h>

/* The cells are in reading order, so the one that changes is the middle one. */
typedef enum cw_neighbourhood {
    CW_NEIGHBOURHOOD_AUTO = 0,        /* only for cw_rule_get_table */
    CW_NEIGHBOURHOOD_MOORE = 1,       /* NW N NE W C E SW S SE */
    CW_NEIGHBOURHOOD_HEXAGONAL = 2,   /* NW N W C E S SE */
    CW_NEIGHBOURHOOD_VON_NEUMANN = 3, /* N W C E S */
    CW_NEIGHBOURHOOD_LINE = 4,        /* in 1D: 2 range + 1 cells, from the left */
} cw_neighbourhood;

typedef struct cw_rule_table {
    size_t struct_size;
    int states; /* 2 (default) to 256 */
    cw_neighbourhood neighbourhood;
    int range; /* 1 (default), or more in 1D */
    /* Next states. An index is the cells' states as a number in base `states`, with the first cell
     * as its highest digit. */
    uint8_t *entries;
    size_t count; /* states to the power of cells: at most 2^21, or 2^17 in 1D */
} cw_rule_table;

CW_API void cw_rule_table_init(cw_rule_table *table, size_t struct_size);

/* Sets `count` from the fields before `entries`, or refuses a table past the limit. */
CW_API cw_status cw_rule_table_count(cw_rule_table *table, cw_error *error);

/* Gives a text that any call takes as its rule, and that needs no file. With a `name`, it is the
 * content of NAME.rule; with NULL, it is a notation if one can spell the rule. */
CW_API cw_status cw_rule_from_table(const cw_rule_table *table, const char *name, char **rule,
                                    cw_error *error);
CW_API void cw_rule_free_text(char *rule);

/* The table of a 1D rule, or of a 2D one of range 1. It keeps the neighbourhood unless that is
 * AUTO, which becomes the least that holds the rule, and sets the other numbers. `entries` is NULL,
 * or has room for `count`. */
CW_API cw_status cw_rule_get_table(const char *rule, cw_rule_table *table, cw_error *error);

#endif

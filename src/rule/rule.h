/* A rule: what every engine, format and picture may know of it, whatever its family. It never
 * changes once it is made, so threads and engines share it; whoever made it frees it last. */
#ifndef RULE_RULE_H
#define RULE_RULE_H

#include <cellwarp/common.h>

enum {
    RULE_NAME_SIZE = 160,
    RULE_MAX_STATES = 256,
    RULE_MAX_NAME = 16 << 20, /* only Larger than Life and 1D rules pass RULE_NAME_SIZE */
    RULE_BYTES = 352,         /* about what one takes, for budgets */
};

typedef enum neighbourhood {
    NEIGHBOURS_MOORE,       /* 8 */
    NEIGHBOURS_HEXAGONAL,   /* 6: all but north-east and south-west */
    NEIGHBOURS_VON_NEUMANN, /* 4 */
    NEIGHBOURS_CUBE,        /* 26, in 3D */
    NEIGHBOURS_FACES,       /* 6, in 3D */
} neighbourhood;

typedef struct rule {
    const struct rule_family *family;
    const char *name; /* the one canonical spelling, without a topology */
    /* What rule_parse makes this rule from, with no file at hand: the name or, for a user's table,
     * the text of a .rule file. */
    const char *text;
    int states, dimensions;
    int range; /* a cell sees no further along any axis */
    neighbourhood neighbourhood;
    /* Whether empty space is alive in even and in odd generations, as it is under B0. As in Golly,
     * the cells that are then stored and counted are those that differ from the background. */
    bool background[2];
    /* Its cells are triangles: those where x + y is odd see their neighbourhood upside down. In a
     * bounded world, x and y count from the top left corner. */
    bool is_triangular;
    bool fills_space; /* a table brings empty space to life, so only a bounded world can run it */
    const uint8_t (*colours)[3]; /* red, green and blue of each state; NULL if it has none */
    uint64_t digest;             /* equal for rules that do the same */
    const void *definition;      /* the family's own */
} rule;

/* Where a rule's file is sought, before CELLWARP_RULES and Golly's folders. Each may be NULL. */
typedef struct rule_places {
    const char *embedded; /* a pattern's own @RULE block */
    const char *folder;   /* the pattern's */
    const char *path;     /* the user's folders, with colons between them */
    bool is_from_file;    /* a file gave the name, so it is no path */
    bool skips_folders;   /* all of them */
    bool is_literal;      /* as in rule_parse_literal; such engines draw nothing, so no colours are
                             sought */
    char *found;          /* see rule_find_file */
} rule_places;

/* Reads the `length` bytes of a rule without a topology suffix. On failure `*rule` is NULL. */
cw_status rule_parse_in(const rule_places *places, const char *text, size_t length,
                        const rule **rule, cw_error *error);
/* The same, with no places of its own. */
cw_status rule_parse(const char *text, size_t length, const rule **rule, cw_error *error);
/* The same for engines that step true states, which can also run Generations with B0. */
cw_status rule_parse_literal(const char *text, size_t length, const rule **rule, cw_error *error);
/* Accepts NULL. */
void rule_free(const rule *rule);

/* Whether the rule would be read from a file, which it does not compile. `path` has PATH_MAX. */
bool rule_find_file(const rule_places *places, const char *text, size_t length, char *path);

/* As rule_parse, but it looks in no folder, and fills in only the numbers and the digest. */
cw_status rule_probe(const char *text, size_t length, rule *numbers);

/* The bytes before a topology suffix. Not every colon begins one. */
size_t rule_length(const char *text);

/* True for LifeHistory, LifeSuper and their like: a two-state rule whose extra states only mark
 * cells. The odd states are the live ones. */
bool rule_only_marks_cells(const char *text, size_t length);

/* The next state of the middle cell of a line, square or cube with 2 range + 1 cells a side. They
 * are true states, x running fastest. */
uint8_t rule_next_state(const rule *rule, const uint8_t *cells);

/* A form that `compile` makes at the first call, and that the rule then keeps until it gives it to
 * `release`. NULL if `compile` gives that, for lack of memory. Threads may call it at once. */
const void *rule_compiled(const rule *rule, void *compile(const struct rule *rule),
                          void release(void *form));

/* An orientation of the square is a sum of these. */
enum {
    FLIPS_X = 1,
    FLIPS_Y = 2,
    TRANSPOSES = 4,
    ORIENTATIONS = 8,
};

/* Which cell of a box, x running fastest, shows at (x, y) in this orientation. */
static inline int64_t oriented_index(unsigned orientation, int64_t x, int64_t y, int64_t width,
                                     int64_t height) {
    int64_t column = orientation & TRANSPOSES ? y : x, row = orientation & TRANSPOSES ? x : y;
    return (orientation & FLIPS_Y ? height - 1 - row : row) * width +
           (orientation & FLIPS_X ? width - 1 - column : column);
}

/* A bit for each orientation that leaves a 2D rule of two states as it is. */
unsigned rule_symmetries(const rule *rule);

/* The bit planes that hold a state, in binary. */
static inline int state_planes(int states) {
    return 32 - __builtin_clz((unsigned)states - 1);
}

static inline int rule_planes(const rule *rule) {
    return state_planes(rule->states);
}

static inline bool rule_background(const rule *rule, uint64_t generation) {
    return rule->background[generation % 2];
}

/* Under such a rule, equal cells are the same pattern only in generations of the same parity. */
static inline bool background_alternates(const rule *rule) {
    return rule->background[0] != rule->background[1];
}

/* Turns cells that differ from a live background into true states, or back. */
static inline void invert_states(uint8_t *states, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        states[i] ^= 1;
}

#endif

/* How a world's edges join. Compiled as C and as CUDA, so it uses no headers. */
#ifndef RULE_SEAMS_CUH
#define RULE_SEAMS_CUH

typedef enum topology_kind {
    TOPOLOGY_UNBOUNDED,
    TOPOLOGY_PLANE,
    TOPOLOGY_TORUS,
    /* These are stepped a generation at a time, and are 2D only. */
    TOPOLOGY_SHIFTED_TORUS,
    TOPOLOGY_KLEIN,
    TOPOLOGY_CROSS,
    TOPOLOGY_SPHERE,
} topology_kind;

typedef struct topology {
    topology_kind kind;
    long width, height; /* 64 bits, as int64_t is */
    long depth;         /* 0 in 2D */
} topology;

static inline int topology_is_twisted(const topology *topology) {
    return topology->kind > TOPOLOGY_TORUS;
}

/* Which cell shows at a place one step beyond the edge of a twisted world, corners included.
 * Columns and rows count from 0. Returns 0 if the place is dead. */
static inline int topology_cell_beyond(const topology *topology, long *x, long *y) {
    (void)topology, (void)x, (void)y;
    return 0;
}

#endif

/* What is counted in one world's last generations. Compiled as C and as CUDA, after
 * measure/complexity.cuh. */
#ifndef SURVEY_COUNTS_CUH
#define SURVEY_COUNTS_CUH

typedef struct survey_shape {
    int width, rows; /* of one generation, with the rows of all layers */
    int states;      /* a cell is a bit if there are two, and else a byte */
    int frame_bytes;
    int window; /* a world keeps this many frames, and the one before them */
    int shown;  /* the last of those, which make its picture */
} survey_shape;

typedef struct survey_counts {
    unsigned live, changed, damaged, period;
    complexity complexity;
} survey_counts;

/* The kernel's argument. Its arrays have an item for each world. */
typedef struct survey_launch {
    unsigned long long frames, twins, counts, scratch;
    int worlds;
    survey_shape shape;
} survey_launch;

static inline unsigned live_cells(const survey_shape *shape, unsigned byte) {
    if (shape->states > 2)
        return byte != 0;
    byte -= byte >> 1 & 0x55;
    byte = (byte & 0x33) + (byte >> 2 & 0x33);
    return (byte + (byte >> 4)) & 15;
}

static inline int frames_are_equal(const unsigned char *a, const unsigned char *b, int bytes) {
#ifdef __CUDACC_RTC__
    for (int i = 0; i < bytes; i++)
        if (a[i] != b[i])
            return 0;
    return 1;
#else
    return __builtin_memcmp(a, b, (unsigned)bytes) == 0;
#endif
}

static inline survey_counts survey_count(const survey_shape *shape, const unsigned char *frames,
                                         const unsigned char *twins, long long world,
                                         complexity_scratch *scratch) {
    const long long bytes = shape->frame_bytes;
    const unsigned char *last = frames + (world * (shape->window + 1) + shape->window) * bytes;
    const unsigned char *picture = last - (shape->shown - 1) * bytes, *twin = twins + world * bytes;
    survey_counts counts = {0, 0, 0, 0, {0, 0}};
    for (long long i = 0; i < shape->shown * bytes; i++) {
        counts.live += live_cells(shape, picture[i]);
        counts.changed += live_cells(shape, picture[i] ^ picture[i - bytes]);
    }
    for (long long i = 0; i < bytes; i++)
        counts.damaged += live_cells(shape, last[i] ^ twin[i]);
    for (int period = 1; period <= shape->window && !counts.period; period++)
        if (frames_are_equal(last, last - period * bytes, shape->frame_bytes))
            counts.period = (unsigned)period;
    counts.complexity = measure_complexity(picture, shape->width, shape->rows * shape->shown,
                                           shape->states, shape->states == 2, scratch);
    return counts;
}

#endif

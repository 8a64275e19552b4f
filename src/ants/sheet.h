/* A contact sheet: a grid of square pictures, each of one job above its caption. */
#ifndef ANTS_SHEET_H
#define ANTS_SHEET_H

#include <cellwarp/cellwarp.h>

#define SHEET_STEPS_UNKNOWN UINT64_MAX

/* What a row of results says of its job. */
typedef struct sheet_row {
    cw_ant_job job;
    bool has_noise_seed; /* in the job; otherwise the sheet's counts */
    size_t line;         /* for messages */
    char verdict[80];
    uint64_t steps;  /* that the row stands for, or SHEET_STEPS_UNKNOWN */
    uint64_t period; /* 0 unless the onset is known too */
    uint64_t onset;
    uint64_t stride; /* cells that a period takes it along its longer axis */
} sheet_row;

typedef struct ant_sheet {
    sheet_row *rows;
    size_t count;
    uint64_t steps; /* for all rows; with SHEET_STEPS_UNKNOWN, enough to show what each reports */
    double turn_noise;
    uint64_t noise_seed;
    int64_t tile, columns; /* pixels along a picture's side; 0 columns for a sheet about 3:2 */
    int threads;
    uint64_t max_memory;
    /* Every thread asks it now and then. Worker 0 is the caller's thread. False cancels. */
    bool (*go_on)(void *user, int worker, int rows_drawn);
    void *user;
} ant_sheet;

/* The caller frees the picture's pixels, also after a failure. */
cw_status ant_sheet_draw(const ant_sheet *sheet, cw_picture *picture, cw_error *error);

#endif

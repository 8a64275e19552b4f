#include "survey/sheet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "render/colours.h"
#include "render/lettering.h"

enum {
    MAX_TILES = 1024,
    TILE = 128, /* pixels */
    PANEL = 512,
    BIN = 4,
    BINS = PANEL / BIN,
    GAP = 12,
    LINE = LETTER_HEIGHT + 5,
    HEADING = 2 * LINE + 4,
};

enum {
    PAPER,
    EMPTY,
    INK,
    FAINT_INK,
    FIRST_SHADE,
    SHADES = 64,
};

static const char *const NAMES[] = {"density",     "activity", "entropy",
                                    "compression", "damage",   "period"};

static cw_status begin_picture(cw_picture *picture, int64_t width, int64_t height,
                               cw_error *error) {
    static const uint8_t ramp[][3] = {{45, 50, 130}, {190, 65, 120}, {255, 224, 110}};
    *picture =
        (cw_picture){width, height, calloc((size_t)width, (size_t)height), FIRST_SHADE + SHADES,
                     .colours = {{16, 18, 24}, {30, 34, 44}, {235, 238, 245}, {150, 158, 175}}};
    for (int i = 0; i < SHADES; i++) {
        const int half = i >= SHADES / 2;
        colours_mix(ramp[half], ramp[half + 1], 2.0 * i / (SHADES - 1) - half,
                    picture->colours[FIRST_SHADE + i]);
    }
    return picture->pixels ? CW_OK : FAIL_MEMORY(error);
}

static uint8_t shade(double part) {
    return (uint8_t)(FIRST_SHADE + lround(MIN(part, 1) * (SHADES - 1)));
}

static double value_of(const survey_row *row, int column) {
    return (double)row->values[column] / MEASURE_ONE;
}

static bool poll_whole(void *whole, const cw_progress *part) {
    (void)part;
    return progress_poll(whole, NULL) == CW_OK;
}

/* The first soup's last generation, or in 1D its first ones. `cells` has room for those and two. */
static cw_status step_tile(const survey_plan *plan, const survey_job *job, int64_t frames,
                           uint8_t *cells, progress *progress, cw_error *error) {
    cw_batch_options options = survey_batch_options(plan, job);
    options.rules = (const char *[]){survey_job_text(job)};
    options.rule_count = 1;
    options.threads = 1;
    options.progress = poll_whole;
    options.progress_user = progress;
    cw_batch *batch;
    TRY(cw_batch_create(&options, &batch, error));
    uint8_t *start = cells + frames * survey_shape_of(plan, job).frame_bytes;
    survey_draw_soup(plan, job, 0, start);
    int64_t strides[4];
    cw_batch_job step = survey_batch_job(plan, job, 1, strides);
    step.cells = start;
    step.result = cells;
    step.frames = (uint64_t)frames;
    step.generations = job->dimensions == 1 ? 0 : plan->generations;
    const cw_status status = cw_batch_step(batch, &step, error);
    cw_batch_free(batch);
    return status;
}

/* A small world is magnified, and of a large one the top left corner shows. */
static cw_status draw_tile(uint8_t *corner, int64_t pitch, const survey_plan *plan,
                           const survey_job *job, progress *progress, cw_error *error) {
    const survey_shape shape = survey_shape_of(plan, job);
    const int64_t layer = survey_batch_options(plan, job).height;
    const int64_t scale = MAX(TILE / MAX(shape.width, layer), 1);
    const int64_t frames =
        job->dimensions == 1 ? MIN(TILE / scale, (int64_t)plan->generations + 1) : 1;
    uint8_t *cells = calloc((size_t)frames + 2, (size_t)shape.frame_bytes);
    const cw_status status =
        cells ? step_tile(plan, job, frames, cells, progress, error) : FAIL_MEMORY(error);
    for (int64_t y = 0; status == CW_OK && y < MIN(frames * layer * scale, TILE); y++) {
        const int64_t line = shape.rows / layer / 2 * layer + y / scale;
        const uint8_t *row = cells + line * (shape.frame_bytes / shape.rows);
        for (int64_t x = 0; x < MIN(shape.width * scale, TILE); x++) {
            const int64_t at = x / scale;
            const int state = job->states == 2 ? row[at / 8] >> at % 8 & 1 : row[at];
            corner[y * pitch + x] = state ? shade(1 - (state - 1.0) / (job->states - 1)) : EMPTY;
        }
    }
    free(cells);
    return status;
}

static cw_status draw_contact_sheet(cw_picture *picture, const cw_survey *survey,
                                    const survey_plan *plan, const survey_jobs *jobs,
                                    progress *progress, cw_error *error) {
    const int64_t count = (int64_t)jobs->count, across = (int64_t)ceil(sqrt((double)count));
    const int64_t width = TILE + GAP, height = TILE + 2 * LINE + GAP;
    TRY(begin_picture(picture, GAP + across * width, GAP + ceil_div(count, across) * height,
                      error));
    progress_begin(progress, "drawing", "rules", (double)count);
    for (int64_t i = 0; i < count; i++) {
        const int64_t left = GAP + i % across * width, top = GAP + i / across * height;
        const survey_row *row = &survey->rows[i];
        TRY(draw_tile(picture->pixels + top * picture->width + left, picture->width, plan,
                      jobs->at[i], progress, error));
        char words[64];
        snprintf(words, sizeof words, "comp %.0f%% dam %.0f%%",
                 100 * value_of(row, SURVEY_COMPRESSION), 100 * value_of(row, SURVEY_DAMAGE));
        lettering_write(picture, row->rule, left, top + TILE + 4, TILE, 1, INK);
        lettering_write(picture, words, left, top + TILE + 4 + LINE, TILE, 1, FAINT_INK);
        TRY(progress_report(progress, (double)i, error));
    }
    return CW_OK;
}

/* Returns the top left pixel of one of the map's nine panels. */
static uint8_t *begin_panel(cw_picture *picture, int64_t index, const char *title,
                            const char *remark) {
    const int64_t left = GAP + index % 3 * (PANEL + GAP);
    const int64_t top = GAP + index / 3 * (HEADING + PANEL + GAP);
    lettering_write(picture, title, left, top - 2, PANEL, 2, INK);
    lettering_write(picture, remark, left, top + HEADING - LINE + 1, PANEL, 1, FAINT_INK);
    return picture->pixels + (top + HEADING) * picture->width + left;
}

/* The rules in reading order. So Life-like rules have their births across, and survivals down. */
static void draw_column(cw_picture *picture, const cw_survey *survey, int column) {
    const size_t side = (size_t)ceil(sqrt((double)survey->count));
    unsigned longest = 2;
    for (size_t i = 0; i < survey->count; i++)
        longest = MAX(longest, survey->rows[i].values[SURVEY_PERIOD]);
    char remark[128];
    snprintf(remark, sizeof remark, "%zu rules a line, from blue (%d) to yellow (%u)%s", side,
             column == SURVEY_PERIOD, column == SURVEY_PERIOD ? longest : 1,
             column == SURVEY_PERIOD ? "; grey has none" : "");
    uint8_t *line = begin_panel(picture, column, NAMES[column], remark);
    for (size_t y = 0; y < PANEL; y++, line += picture->width)
        for (size_t x = 0; x < PANEL; x++) {
            const size_t index = y * side / PANEL * side + x * side / PANEL;
            if (index >= survey->count)
                break;
            const survey_row *row = &survey->rows[index];
            if (column != SURVEY_PERIOD)
                line[x] = shade(value_of(row, column));
            else
                line[x] =
                    row->values[column] ? shade(log(row->values[column]) / log(longest)) : EMPTY;
        }
}

static size_t bin_of(const survey_row *row, int column) {
    return (size_t)MIN(value_of(row, column) * BINS, BINS - 1);
}

static void draw_pair(cw_picture *picture, const cw_survey *survey, int panel, int across, int up) {
    unsigned counts[BINS][BINS] = {0}, most = 2;
    for (const survey_row *row = survey->rows; row < survey->rows + survey->count; row++) {
        const unsigned count = ++counts[BINS - 1 - bin_of(row, up)][bin_of(row, across)];
        most = MAX(most, count);
    }
    char title[64], remark[128];
    snprintf(title, sizeof title, "%s across, %s up", NAMES[across], NAMES[up]);
    snprintf(remark, sizeof remark, "both from 0 to 1; from blue (1 rule) to yellow (%u)", most);
    uint8_t *line = begin_panel(picture, panel, title, remark);
    for (size_t y = 0; y < PANEL; y++, line += picture->width)
        for (size_t x = 0; x < PANEL; x++) {
            const unsigned count = counts[y / BIN][x / BIN];
            line[x] = count ? shade(log(count) / log(most)) : EMPTY;
        }
}

static cw_status draw_map(cw_picture *picture, const cw_survey *survey, cw_error *error) {
    TRY(begin_picture(picture, GAP + 3 * (PANEL + GAP), GAP + 3 * (HEADING + PANEL + GAP), error));
    for (int column = 0; column < SURVEY_COLUMNS; column++)
        draw_column(picture, survey, column);
    draw_pair(picture, survey, SURVEY_COLUMNS, SURVEY_DENSITY, SURVEY_ACTIVITY);
    draw_pair(picture, survey, SURVEY_COLUMNS + 1, SURVEY_ENTROPY, SURVEY_ACTIVITY);
    draw_pair(picture, survey, SURVEY_COLUMNS + 2, SURVEY_COMPRESSION, SURVEY_DAMAGE);
    return CW_OK;
}

cw_status survey_save_sheet(const char *path, const cw_survey *survey, const survey_plan *plan,
                            const survey_jobs *jobs, progress *progress, cw_error *error) {
    cw_picture picture;
    cw_status status = jobs->count && jobs->count <= MAX_TILES
                           ? draw_contact_sheet(&picture, survey, plan, jobs, progress, error)
                           : draw_map(&picture, survey, error);
    status = status ?: cw_picture_save(&picture, path, error);
    free(picture.pixels);
    return status;
}

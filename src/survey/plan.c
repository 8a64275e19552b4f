#include "survey/plan.h"

#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/philox.cuh"
#include "generate/soup.h"
#include "jobs/share.h"

enum {
    MAX_CELLS = 1 << 24, /* of a picture */
    MAX_SOUPS = 1 << 16,
    MAX_WINDOW = 1 << 16,
    LINE_WINDOW = 1024, /* the longest by default, in 1D */
    USUAL_WINDOW = 64,  /* and otherwise */
    STATE_DRAW = 32,    /* soups use the Philox counters below this */
};

/* A line's is prime, as additive rules such as 90 die out on a ring of 2^n cells. */
static const int64_t USUAL_SIDES[] = {251, 64, 16};

cw_status survey_plan_make(const cw_survey_options *options, survey_plan *plan, cw_error *error) {
    if ((unsigned)options->edges > CW_EDGES_WRAP || (unsigned)options->device > CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown edges or device in the options");
    if (options->width < 0 || options->height < 0 || options->depth < 0 ||
        (!options->width && (options->height || options->depth)))
        return FAIL(error, CW_ERROR_ARGUMENT, "each side of the worlds must be at least 1");
    if (options->generations < 1 || options->generations > UINT64_C(1) << 62)
        return FAIL(error, CW_ERROR_ARGUMENT, "the generations must be from 1 to 2^62");
    if (options->window > MIN(options->generations, MAX_WINDOW))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "the window can be no longer than the generations, or than %d", MAX_WINDOW);
    if (options->soups < 1 || options->soups > MAX_SOUPS)
        return FAIL(error, CW_ERROR_ARGUMENT, "the soups must be from 1 to %d", MAX_SOUPS);
    if (options->density != -1 && !(options->density >= 0 && options->density <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "the soups' density must be from 0 to 1");
    if (options->shard_count > SHARE_MAX_PARTS ||
        options->shard_index >= MAX(options->shard_count, 1))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a shard's index must be below the count, and that at most %d",
                    SHARE_MAX_PARTS);
    *plan = (survey_plan){
        .sides = {options->width, options->height, options->depth},
        .edges = options->edges == CW_EDGES_DEAD ? CW_EDGES_DEAD : CW_EDGES_WRAP,
        .generations = options->generations,
        .window = options->window,
        .soups = options->soups,
        .seed = options->seed,
        .density = options->density,
        .device = options->device,
        .max_memory = options->max_memory,
    };
    return CW_OK;
}

static int64_t side_of(const survey_plan *plan, const survey_job *job, int axis) {
    if (axis >= job->dimensions)
        return 1;
    return plan->sides[0] ? plan->sides[axis] : USUAL_SIDES[job->dimensions - 1];
}

static int window_of(const survey_plan *plan, const survey_job *job) {
    const uint64_t most = job->dimensions == 1 ? LINE_WINDOW : USUAL_WINDOW;
    return (int)(plan->window ?: MIN((plan->generations + 1) / 2, most));
}

static double cells_of(const survey_plan *plan, const survey_job *job) {
    return (double)side_of(plan, job, 0) * (double)side_of(plan, job, 1) *
           (double)side_of(plan, job, 2);
}

cw_status survey_plan_check(const survey_plan *plan, const survey_job *job, cw_error *error) {
    const double cells = cells_of(plan, job);
    if (cells == 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "rule %s is %dD, so the size needs %d sides",
                    BRIEF(job->name), job->dimensions, job->dimensions);
    if (cells * (job->dimensions == 1 ? window_of(plan, job) : 1) > MAX_CELLS)
        return FAIL(error, CW_ERROR_MEMORY, "%s may have at most 2^24 cells in a survey",
                    job->dimensions == 1 ? "a line times its window" : "a world");
    return CW_OK;
}

static int row_bytes(int width, int states) {
    return states == 2 ? (width + 7) / 8 : width;
}

survey_shape survey_shape_of(const survey_plan *plan, const survey_job *job) {
    const int width = (int)side_of(plan, job, 0), window = window_of(plan, job);
    const int rows = (int)(side_of(plan, job, 1) * side_of(plan, job, 2));
    return (survey_shape){.width = width,
                          .rows = rows,
                          .states = job->states,
                          .frame_bytes = rows * row_bytes(width, job->states),
                          .window = window,
                          .shown = job->dimensions == 1 ? window : 1};
}

double survey_updates(const survey_plan *plan, const survey_job *job) {
    return 2 * cells_of(plan, job) * (double)plan->generations * (double)plan->soups;
}

cw_batch_options survey_batch_options(const survey_plan *plan, const survey_job *job) {
    cw_batch_options options;
    cw_batch_options_init(&options, sizeof options);
    options.width = side_of(plan, job, 0);
    options.height = side_of(plan, job, 1);
    options.depth = job->dimensions == 3 ? side_of(plan, job, 2) : 0;
    options.edges = plan->edges;
    options.device = CW_DEVICE_CPU;
    return options;
}

cw_batch_job survey_batch_job(const survey_plan *plan, const survey_job *job, size_t count,
                              int64_t strides[4]) {
    strides[0] = 0;
    strides[3] = 1;
    strides[2] = row_bytes((int)side_of(plan, job, 0), job->states);
    strides[1] = strides[2] * side_of(plan, job, 1);
    cw_batch_job step;
    cw_batch_job_init(&step, sizeof step);
    step.count = count;
    step.type = job->states == 2 ? CW_CELL_BIT : CW_CELL_UINT8;
    step.strides = strides;
    step.generations = plan->generations;
    return step;
}

static uint8_t live_state(int states, uint64_t seed, int64_t cell) {
    const philox_block counter = {{(unsigned)cell, 0, 0, STATE_DRAW}};
    return (uint8_t)(1 + philox(counter, seed).word[0] % (unsigned)(states - 1));
}

void survey_draw_soup(const survey_plan *plan, const survey_job *job, uint64_t index,
                      uint8_t *frames) {
    const survey_shape shape = survey_shape_of(plan, job);
    const int64_t width = shape.width, height = side_of(plan, job, 1), depth = shape.rows / height;
    const int64_t pitch = row_bytes(shape.width, job->states);
    const soup soup =
        soup_make(plan->density < 0 ? 1 - 1.0 / job->states : plan->density, plan->seed + index);
    for (int64_t row = 0; row < shape.rows; row++)
        for (int64_t x = 0; x < width; x += 64) {
            const int64_t count = MIN(64, width - x);
            uint64_t alive;
            soup_draw_row(&soup, x - width / 2, row % height - height / 2, row / height - depth / 2,
                          count, &alive);
            for (int64_t i = 0; job->states == 2 && i < count; i += 8)
                frames[row * pitch + (x + i) / 8] = (uint8_t)(alive >> i);
            for (int64_t i = 0, cell = row * width + x; job->states > 2 && i < count; i++, cell++)
                frames[cell] = alive >> i & 1 ? live_state(job->states, soup.seed, cell) : 0;
        }
    uint8_t *twin = memcpy(frames + shape.frame_bytes, frames, (size_t)shape.frame_bytes);
    uint8_t *middle = twin + (depth / 2 * height + height / 2) * pitch;
    if (job->states == 2)
        middle[width / 2 / 8] ^= (uint8_t)(1 << width / 2 % 8);
    else
        middle[width / 2] = (uint8_t)((middle[width / 2] + 1) % job->states);
}

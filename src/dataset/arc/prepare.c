#include "dataset/arc/prepare.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "dataset/arc/line.h"
#include "dataset/arc/seen.h"
#include "gpu/gpu.h"

enum {
    DEFAULT_PAIRS = 3
};

static cw_status check_shape(const recipe *recipe, cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    if (recipe->dimensions == 3)
        return FAIL(error, CW_ERROR_ARGUMENT, "ARC grids are 2D, so a 3D rule cannot make them");
    if (recipe->dimensions == 1 && options->width > ARC_MAX_LINE_CELLS)
        return FAIL(error, CW_ERROR_ARGUMENT, "ARC rows have at most %d cells, not %" PRId64,
                    ARC_MAX_LINE_CELLS, options->width);
    if (recipe->dimensions == 2 &&
        (options->width > ARC_MAX_SIDE || options->height > ARC_MAX_SIDE))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "ARC grids are at most %dx%d, not %" PRId64 "x%" PRId64, ARC_MAX_SIDE,
                    ARC_MAX_SIDE, options->width, options->height);
    if (options->frames != 2 || options->every != 1)
        return FAIL(error, CW_ERROR_ARGUMENT, "an ARC pair is 2 frames, one generation apart");
    if (options->burn_in || options->measures)
        return FAIL(error, CW_ERROR_ARGUMENT, "ARC tasks have no %s",
                    options->burn_in ? "burn-in" : "measures");
    if (options->packed || options->shard_size)
        return FAIL(error, CW_ERROR_ARGUMENT, "ARC tasks are a JSON file each, and cannot be %s",
                    options->packed ? "packed" : "sharded");
    if (options->pairs > ARC_MAX_PAIRS)
        return FAIL(error, CW_ERROR_ARGUMENT, "an ARC task has at most %d training pairs",
                    ARC_MAX_PAIRS);
    if (options->count > ARC_MAX_TASKS)
        return FAIL(error, CW_ERROR_ARGUMENT, "an ARC dataset has at most %d tasks", ARC_MAX_TASKS);
    return CW_OK;
}

static void try_blocks(const life_rule *life, bool *lives, bool *changes) {
    *changes = life->states > 2;
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        uint8_t state = (block & CELL_SELF) != 0, next = arc_next_state(life, state, block);
        *lives |= next != 0;
        *changes |= next != state;
    }
}

static void try_entries(const line_rule *line, bool *lives, bool *changes) {
    const int64_t middle = (int64_t)pow(line->states, line->range), count = line_entry_count(line);
    *changes = line->is_totalistic; /* a sum does not tell the middle cell */
    for (int64_t i = 0; i < count; i++) {
        *lives |= line->entries[i] != 0;
        *changes |= line->entries[i] != i / middle % line->states;
    }
}

static cw_status check_rule(const recipe *recipe, uint32_t number, cw_error *error) {
    const rule *rule = recipe->rules[number];
    const line_rule *line = line_rule_of(rule);
    if (rule->range > (line ? ARC_MAX_LINE_RANGE : 1))
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "an ARC task must show every case that its test needs, so it takes rules of "
                    "range %s%d, not %s; use --format npy",
                    line ? "up to " : "", line ? ARC_MAX_LINE_RANGE : 1, BRIEF(rule->name));
    if (rule->states > ARC_MAX_STATES)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "ARC grids have at most %d colours, but %s has %d states", ARC_MAX_STATES,
                    BRIEF(rule->name), rule->states);
    if (rule->states > 2 && !life_of(rule) && !line)
        return CW_OK; /* it has too many cases to try */
    bool lives = false, changes = false;
    if (line) {
        try_entries(line, &lives, &changes);
    } else {
        const life_rule life = recipe_rule_as_life(rule);
        try_blocks(&life, &lives, &changes);
    }
    if (!lives)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%s kills every cell, so each ARC output would be empty", rule->name);
    if (!changes)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%s changes no cell, so each ARC output would equal its input", rule->name);
    return CW_OK;
}

/* By counting the ways to choose different inputs. There may be far fewer tasks than that. */
static cw_status check_count(const recipe *recipe, cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    double grids = pow(recipe->states, (double)(options->width * options->height));
    if (grids <= (double)options->pairs)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%" PRId64 "x%" PRId64 " is too small for the %" PRIu64
                    " different inputs of an ARC task",
                    options->width, options->height, options->pairs + 1);
    if (!recipe->rules || grids > ARC_MAX_TASKS)
        return CW_OK;
    double tasks = grids * (double)recipe->usable_count;
    for (uint64_t pair = 1; pair <= options->pairs; pair++)
        tasks = tasks * (grids - (double)pair) / (double)pair;
    if (tasks < (double)options->count)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "too many ARC tasks for %" PRId64 "x%" PRId64
                    " grids: no more than %.0f can differ",
                    options->width, options->height, tasks);
    return CW_OK;
}

cw_status arc_prepare(recipe *recipe, cw_error *error) {
    if (!recipe->options.pairs)
        recipe->options.pairs = DEFAULT_PAIRS;
    TRY(check_shape(recipe, error));
    if (!recipe->rules && recipe->states > ARC_MAX_STATES)
        return FAIL(error, CW_ERROR_ARGUMENT, "ARC grids have at most %d colours, but %s has %d",
                    ARC_MAX_STATES, recipe->family.name, recipe->states);
    if (recipe->family.shape.range > ARC_MAX_LINE_RANGE)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "ARC tasks take a range of up to %d, not %s",
                    ARC_MAX_LINE_RANGE, recipe->family.name);
    for (size_t i = 0; recipe->rules && i < recipe->usable_count; i++)
        TRY(check_rule(recipe, recipe->usable[i], error));
    /* Tasks are too small to gain from a GPU, but naming one that is missing is still an error. */
    gpu_limits limits;
    if (recipe->options.device == CW_DEVICE_CUDA)
        TRY(gpu_get_limits(recipe->options.device_index, &limits, error));
    return check_count(recipe, error);
}

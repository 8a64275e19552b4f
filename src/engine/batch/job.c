#include "engine/batch/job.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/sized.h"

/* Of bytes and of generations. It is a double, as what it limits may not fit in 64 bits. */
static const double LIMIT = 0x1p62;
static const uint64_t MAX_GENERATIONS = UINT64_C(1) << 62;

void cw_batch_job_init(cw_batch_job *job, size_t struct_size) {
    sized_init(job, struct_size, &(cw_batch_job){.generations = 1, .frames = 1, .every = 1},
               sizeof *job);
}

static cw_status check_numbers(const batch_setup *setup, const cw_batch_job *job, cw_error *error) {
    if ((unsigned)job->type > CW_CELL_BIT)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown cell type %d", (int)job->type);
    const int most_states = job->type == CW_CELL_BIT ? 2 : job->type == CW_CELL_INT8 ? 128 : 256;
    if (setup->rules[0]->states > most_states)
        return FAIL(error, CW_ERROR_ARGUMENT, "rule %s has %d states, but %s can hold only %d",
                    setup->rules[0]->name, setup->rules[0]->states,
                    job->type == CW_CELL_BIT ? "a bit" : "int8", most_states);
    if (!(job->noise >= 0 && job->noise <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "noise is a chance from 0 to 1, not %g", job->noise);
    if (job->noise_first_generation > MAX_GENERATIONS)
        return FAIL(error, CW_ERROR_ARGUMENT, "noise_first_generation is past the limit of 2^62");
    if (job->every == 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "frames must be at least 1 generation apart");
    if (job->generations > MAX_GENERATIONS ||
        (job->frames > 1 && job->frames - 1 > (MAX_GENERATIONS - job->generations) / job->every))
        return FAIL(error, CW_ERROR_ARGUMENT, "too many generations: the limit is 2^62");
    if ((double)job->count * (double)job->frames * (double)batch_world_bytes(setup, job->type) >
        LIMIT)
        return FAIL(error, CW_ERROR_MEMORY, "the result is too large: the limit is 2^62 bytes");
    return CW_OK;
}

static cw_status check_arrays(const batch_setup *setup, cw_batch_job *job,
                              int64_t strides[AXIS_COUNT], cw_error *error) {
    if (!job->cells || !job->result)
        return FAIL(error, CW_ERROR_ARGUMENT, "the job needs both cells and a result");
    const int64_t lengths[AXIS_COUNT] = {(int64_t)job->count, setup->depth, setup->height,
                                         batch_row_items(job->type, setup->width)};
    const int64_t size = batch_item_bytes(job->type);
    int64_t items = 1, before = 0, after = size; /* bytes that the cells reach from their first */
    bool packed = true;
    for (int axis = AXIS_COUNT - 1; axis >= 0; items *= lengths[axis--]) {
        strides[axis] = job->strides && lengths[axis] > 1 ? job->strides[axis] : items;
        packed &= strides[axis] == items;
        if ((double)(before + after) +
                fabs((double)strides[axis]) * (double)((lengths[axis] - 1) * size) >
            LIMIT)
            return FAIL(error, CW_ERROR_ARGUMENT, "the strides reach further than 2^62 bytes");
        const int64_t reach = strides[axis] * (lengths[axis] - 1) * size;
        before += reach < 0 ? -reach : 0;
        after += reach > 0 ? reach : 0;
    }
    job->strides = strides;

    const uintptr_t cells = (uintptr_t)job->cells, result = (uintptr_t)job->result;
    const bool in_place = cells == result && packed && job->frames == 1;
    if (!in_place && result < cells + (uintptr_t)after &&
        cells - (uintptr_t)before < result + (uintptr_t)(items * size) * job->frames)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "the result overlaps the cells; only packed cells can be stepped in place, and "
                    "only to one frame");
    if (job->on_device && ((cells | result) % (uintptr_t)size ||
                           (uintptr_t)job->rule_of_world % sizeof *job->rule_of_world ||
                           (uintptr_t)job->noise_seed_offset % sizeof *job->noise_seed_offset))
        return FAIL(error, CW_ERROR_ARGUMENT, "arrays on a device must be aligned to their items");
    return CW_OK;
}

static cw_status check_rule_numbers(const batch_setup *setup, const cw_batch_job *job,
                                    cw_error *error) {
    for (uint64_t world = 0; job->rule_of_world && world < job->count; world++)
        if (job->rule_of_world[world] >= setup->rule_count)
            return FAIL(error, CW_ERROR_INPUT,
                        "world %" PRIu64 " has rule %" PRIu32 ", but the rules are 0 to %zu", world,
                        job->rule_of_world[world], setup->rule_count - 1);
    return CW_OK;
}

cw_status batch_read_job(const batch_setup *setup, const cw_batch_job *given, cw_batch_job *job,
                         int64_t strides[AXIS_COUNT], cw_error *error) {
    cw_batch_job_init(job, sizeof *job);
    TRY(sized_read(job, given, error));
    TRY(check_numbers(setup, job, error));
    if (!job->count || !job->frames)
        return CW_OK;
    TRY(check_arrays(setup, job, strides, error));
    if (job->on_device)
        return CW_OK;
    job->noise_seed += job->noise_seed_offset ? *job->noise_seed_offset : 0;
    job->noise_seed_offset = NULL;
    return check_rule_numbers(setup, job, error);
}

/* The sweep that the slots are tested against: it keeps every move, and needs no second walk. */
#include <string.h>

#include "ants/flat_walk.h"
#include "ants/slot.cuh"
#include "ants/sweep/check.h"
#include "ants/sweep/highway.h"
#include "ants/sweep/sweep.h"
#include "base/bits.h"

enum {
    STEPS_AT_A_TIME = 1 << 20,
};

static int move_bits_of(const flat_walk *walk) {
    return walk->job->rule.lattice == CW_ANT_SQUARE ? 2 : 4;
}

/* `moves` gets all of them, oldest first. */
static cw_status walk_to_the_end(flat_walk *walk, uint64_t **moves, uint64_t max_memory,
                                 progress *progress, cw_error *error) {
    const plain_ant *ant = &walk->ant;
    const int move_bits = move_bits_of(walk), lattice = (int)walk->job->rule.lattice;
    for (size_t bytes = 0; ant->steps < walk->job->max_steps && !walk->escaped;) {
        const uint64_t stop = MIN(walk->job->max_steps, ant->steps + STEPS_AT_A_TIME);
        const size_t needed = (size_t)round_up(move_bits * (int64_t)stop, 64) / 8;
        if (!*moves || needed > bytes) {
            TRY(memory_check("the reference walker",
                             (double)(walk->grid * walk->grid) + (double)(bytes + needed),
                             "this machine", UINT64_MAX, max_memory, error));
            uint64_t *grown = realloc(*moves, bytes + needed);
            if (!grown)
                return FAIL_MEMORY(error);
            memset(grown + bytes / 8, 0, needed);
            *moves = grown;
            bytes += needed;
        }
        while (ant->steps < stop && !walk->escaped) {
            const int64_t at = move_bits * (int64_t)ant->steps;
            flat_walk_step(walk);
            bits_merge(*moves, at, move_bits, move_of_heading(lattice, ant->heading));
        }
        TRY(progress_poll(progress, error));
    }
    return CW_OK;
}

static void judge(const flat_walk *walk, uint64_t *moves, cw_ant_result *result) {
    const int64_t steps = (int64_t)walk->ant.steps;
    const int move_bits = move_bits_of(walk), lattice = (int)walk->job->rule.lattice;
    for (int64_t older = 0, newer = steps - 1; older < newer; older++, newer--) {
        for (int bit = 0; bit < move_bits; bit++) {
            const int64_t early = move_bits * older + bit, late = move_bits * newer + bit;
            const bool was_early = bits_test(moves, early);
            bits_put(moves, early, bits_test(moves, late));
            bits_put(moves, late, was_early);
        }
    }
    cw_ant_result_init(result, sizeof *result);
    result->colours = walk->job->rule.colours;
    result->escaped = walk->escaped;
    result->steps = walk->ant.steps;
    result->width = walk->box.right - walk->box.left + 1;
    result->height = walk->box.bottom - walk->box.top + 1;
    const trail_end end = {lattice, walk->x - lattice_dx(lattice, walk->ant.heading),
                           walk->y - lattice_dy(lattice, walk->ant.heading), walk->grid};
    highway_detect(moves, move_bits, end, result);
    if (result->period && job_has_onset(walk->job)) {
        onset_search search;
        onset_begin(&search, result, moves, move_bits, steps);
        result->onset = search.onset;
    }
}

cw_status sweep_by_reference(queued_job *job, const cw_ant_options *options, progress *progress,
                             cw_error *error) {
    flat_walk walk;
    TRY(flat_walk_begin(&walk, &job->job, options, error));
    uint64_t *moves = NULL;
    cw_status status = walk_to_the_end(&walk, &moves, options->max_memory, progress, error);
    if (status == CW_OK)
        judge(&walk, moves, job->result);
    free(walk.cells);
    free(moves);
    job->steps = walk.ant.steps;
    if (status != CW_OK || options->heuristic || !guess_can_be_checked(job))
        return status;
    memory_budget memory = {.cap = prover_memory_cap(options->max_memory)};
    return prover_run(&guess_checker, job, &memory, progress, error);
}

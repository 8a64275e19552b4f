/* Langton's ant (C. G. Langton, "Studying artificial life with cellular automata", Physica D 22,
 * 1986) stands on a grid, turns left or right by the colour under it, repaints that cell and steps
 * on. A turmite has a state too. Many end in a highway: a periodic walk that drifts for ever.
 *
 * Each step needs the cell that the last one chose, so one ant cannot be made parallel, and its
 * speed is the latency of a load. Throughput comes from latency hiding: many independent ants are
 * in flight, each in a slot (slot.cuh), interleaved on a CPU core or spread over a GPU's warps.
 *
 *     jobs -> queue -> slots, a time slice -> workload reviews them -> queue -> results in order
 *
 * A workload may first put each job on trial (trials.h), so that a short one never takes a slot.
 *
 * The scheduler runs that loop. It gives a free slot the oldest waiting job, and when the shared
 * pool of tiles runs dry it pre-empts the newest jobs, which start again later. A workload says how
 * far each slot may walk, and makes the results from its box and its log of moves, so none slows
 * the walk itself. There are three: sweep/ detects highways, prove/ proves them, and probe/
 * measures growth. world/ is apart: one board, to look at.
 *
 * Square L/R ants have a fast path. All others step through a table of moves (step.cuh) with the
 * one walker, walker.h, on four boards: a slot's window, a trial's flat board (prove/short_walk.h),
 * the tiles of provers and leaps (prove/quick.h), and a world's. A GPU's slots apply the same
 * table, packed, in cuda/general.cu. The plain ant (plain.h) is the reference for them all. */
#ifndef ANTS_SCHEDULER_H
#define ANTS_SCHEDULER_H

#include "ants/trials.h"
#include "ants/walkers.h"

typedef struct scheduler {
    const struct workload *workload;
    const cw_ant_options *options;
    job_queue queue;
    trials trials;
    walkers *walkers;
    cw_ant_stats stats;
    progress progress;
    double slots_share; /* of max_memory; provers, if there are any, get as much */

    int64_t *jobs;     /* of each slot; NO_JOB for one that is idle */
    int busy, allowed; /* slots that have one, and that may */

    int64_t given_up, oldest_given_up; /* jobs that did not fit */
    cw_error cause;                    /* of the oldest */
} scheduler;

enum {
    NO_JOB = -1
};

typedef struct workload {
    const char *activity;
    size_t size;        /* of its own struct, which begins with a `scheduler` and starts zeroed */
    size_t result_size; /* of what it keeps for each job in the queue, which starts zeroed */
    size_t extra_job_bytes;                    /* the most that a result points to */
    size_t extra_slot_bytes, extra_tile_bytes; /* that it keeps beside each slot and tile */
    /* Refuses what it cannot take, and may adjust the rest. NULL if it takes all. */
    cw_status (*admit)(ant_job *job, cw_error *error);
    trial_fn *trial;    /* may be NULL */
    size_t trial_bytes; /* of its space */
    /* Does one job with the slow, plain walker. Progress stays where it is. */
    cw_status (*by_reference)(queued_job *job, const cw_ant_options *options, progress *progress,
                              cw_error *error);
    /* Makes the result of a job that does not fit. */
    void (*give_up)(queued_job *job);
    /* Takes on the job of a slot that needs more than the pool. NULL if it is to be given up. */
    void (*take_over)(scheduler *scheduler, int slot);

    cw_status (*create)(scheduler *scheduler, cw_error *error);
    /* Also called after a failed create. */
    void (*destroy)(scheduler *scheduler);
    /* The slot has been given a job. Any slot may lose its job between slices, to start again. */
    void (*start)(scheduler *scheduler, int slot);
    /* The slot is about to lose its job; its box must then hold all its walk. May be NULL. */
    void (*stop)(scheduler *scheduler, int slot);
    /* The most that a slot with a job may take in the next slice. */
    uint64_t (*steps_allowed)(const scheduler *scheduler, int slot);
    /* Before a slice takes back the tiles of spent boards. May be NULL. */
    cw_status (*forget_boards)(scheduler *scheduler, cw_error *error);
    /* Work for the CPU while a GPU walks. It must not touch the slots. May be NULL. */
    cw_status (*meanwhile)(scheduler *scheduler, cw_error *error);
    /* After each slice: releases slots, and marks jobs as done. */
    cw_status (*review)(scheduler *scheduler, cw_error *error);
    /* True while work is under way that may release a slot, or that needs slots to stay. May be
     * NULL. */
    bool (*is_judging)(const scheduler *scheduler);
} workload;

static inline queued_job *scheduler_job(const scheduler *scheduler, int slot) {
    return queue_at(&scheduler->queue, scheduler->jobs[slot]);
}

/* Frees a slot and its board. Its job is JOB_JUDGED until the workload marks it as done. */
void scheduler_release(scheduler *scheduler, int slot);

/* Ends a job that does not fit. The others go on, and then the call fails with the oldest such
 * job's name and `cause`. */
void scheduler_give_up(scheduler *scheduler, int64_t number, const cw_error *cause);

/* Reads and checks the options; NULL gives the defaults. */
cw_status ant_options_read(const cw_ant_options *given, cw_ant_options *options, cw_error *error);

/* Chooses the device, and takes all jobs through. Provers, if it has any, get half the memory. */
cw_status workload_run(const workload *workload, ant_client client, bool with_provers,
                       const cw_ant_options *options, cw_error *error);

/* The loop itself, once there are walkers. */
cw_status scheduler_run(scheduler *scheduler, cw_error *error);

#endif

/* The jobs between the oldest without a result and the newest read. It hands results over in job
 * order, and its size bounds the memory of a sweep of any length: a reorder buffer. */
#ifndef ANTS_QUEUE_H
#define ANTS_QUEUE_H

#include "ants/job.h"
#include "ants/paced.h"

typedef enum job_state {
    JOB_WAITING,
    JOB_RUNNING,
    JOB_JUDGED, /* it has left its slot, and its result is being worked out */
    JOB_DONE,
} job_state;

typedef struct queued_job {
    ant_job job;
    int64_t number; /* that messages give it */
    job_state state;
    bool outgrew_slot;             /* it did not fit the pool, and a prover took it over */
    bool skips_slots;              /* its trial left it to the workload */
    uint64_t steps;                /* for the statistics; set with the result */
    struct head_start *head_start; /* until a sweep's check takes it; or NULL */
    void *result;                  /* the workload's own */
} queued_job;

/* The caller's side of a stream. Of the three takers, the one for its kind of result is set. */
typedef struct ant_client {
    const pacer *pacer; /* may be NULL */
    cw_ant_job_fn next_job;
    void *user;
    cw_ant_result_fn take_result;
    cw_ant_proof_fn take_proof;
    cw_ant_growth_fn take_growth;
} ant_client;

/* Jobs are numbered from 0, in the order given. */
typedef struct job_queue {
    ant_client client;
    cw_status (*admit)(ant_job *job, cw_error *error); /* may be NULL */
    size_t result_size;

    queued_job *ring;
    char *results;
    int64_t capacity;
    int64_t delivered, read;
    int64_t first_waiting;       /* none waits before it */
    int64_t waiting, free_slots; /* a paced queue reads until these are equal */
    int64_t spare;               /* and then so many more */
    int64_t untried;             /* the newest jobs, which wait for a trial first */
    bool has_trials, exhausted;
    uint64_t steps_delivered;
} job_queue;

/* All before `ring` must be set. This reads the first jobs. Call queue_close even if it fails. */
cw_status queue_open(job_queue *queue, int64_t capacity, cw_error *error);
void queue_close(job_queue *queue);

queued_job *queue_at(const job_queue *queue, int64_t number);

/* Starts the oldest job that waits for a slot, and returns its number, or -1. */
int64_t queue_take(job_queue *queue);
void queue_put_back(job_queue *queue, int64_t number);

/* Hands over the results that are ready, and reads jobs into their places. */
cw_status queue_advance(job_queue *queue, cw_error *error);
bool queue_is_finished(const job_queue *queue);

#endif

/* The jobs between the oldest without a result and the newest read. It hands results over in job
 * order, and its size bounds the memory of a sweep of any length. */
#ifndef ANTS_QUEUE_H
#define ANTS_QUEUE_H

#include "ants/job.h"

typedef enum job_state {
    JOB_WAITING,
    JOB_RUNNING,
    JOB_DONE,
} job_state;

typedef struct queued_job {
    ant_job job;
    job_state state;
    cw_ant_result result;
} queued_job;

/* Jobs are numbered from 0, in the order given. */
typedef struct job_queue {
    cw_ant_job_fn next_job;
    cw_ant_result_fn take_result;
    void *user;

    queued_job *ring;
    int64_t capacity;
    int64_t delivered, read;
    int64_t first_waiting; /* none waits before it */
    bool exhausted;
    uint64_t steps_delivered;
} job_queue;

/* The callbacks must be set. This reads the first jobs. Call queue_close even if it fails. */
cw_status queue_open(job_queue *queue, int64_t capacity, cw_error *error);
void queue_close(job_queue *queue);

queued_job *queue_at(const job_queue *queue, int64_t number);

/* Starts the oldest waiting job and returns its number, or -1. */
int64_t queue_take(job_queue *queue);
void queue_put_back(job_queue *queue, int64_t number);

/* Hands over the results that are ready, and reads jobs into their places. */
cw_status queue_advance(job_queue *queue, cw_error *error);
bool queue_is_finished(const job_queue *queue);

#endif

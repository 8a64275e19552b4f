#include "ants/queue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ants/probe/growth.h"
#include "base/error.h"
#include "base/numbers.h"

cw_status queue_open(job_queue *queue, int64_t capacity, cw_error *error) {
    queue->capacity = capacity;
    queue->free_slots = 1;
    queue->ring = calloc((size_t)capacity, sizeof *queue->ring);
    queue->results = calloc((size_t)capacity, queue->result_size);
    return queue->ring && queue->results ? queue_advance(queue, error) : FAIL_MEMORY(error);
}

void queue_close(job_queue *queue) {
    free(queue->ring);
    free(queue->results);
}

queued_job *queue_at(const job_queue *queue, int64_t number) {
    return &queue->ring[number % queue->capacity];
}

int64_t queue_take(job_queue *queue) {
    int64_t number = MAX(queue->first_waiting, queue->delivered);
    const int64_t end = queue->read - queue->untried;
    while (number < end && queue_at(queue, number)->state != JOB_WAITING)
        number++;
    queue->first_waiting = number;
    if (number == end)
        return -1;
    queued_job *taken = queue_at(queue, number);
    taken->state = JOB_RUNNING;
    queue->waiting--;
    memset(taken->result, 0, queue->result_size);
    return number;
}

void queue_put_back(job_queue *queue, int64_t number) {
    queue_at(queue, number)->state = JOB_WAITING;
    queue->waiting++;
    queue->first_waiting = MIN(queue->first_waiting, number);
}

static cw_status deliver(job_queue *queue, const queued_job *done, cw_error *error) {
    char rule[ANT_RULE_TEXT_SIZE];
    cw_ant_job job = ant_job_publish(&done->job, rule);
    queue->delivered++;
    queue->steps_delivered += done->steps;
    const ant_client *client = &queue->client;
    const bool go_on = client->take_result  ? client->take_result(client->user, &job, done->result)
                       : client->take_proof ? client->take_proof(client->user, &job, done->result)
                                            : client->take_growth(client->user, &job, done->result);
    if (client->take_growth)
        growth_free(done->result);
    return go_on ? CW_OK : FAIL(error, CW_CANCELLED, "cancelled while sweeping");
}

static cw_status read_job(job_queue *queue, int64_t number, cw_error *error) {
    cw_ant_job given;
    cw_ant_job_init(&given, sizeof given);
    queue->exhausted = !queue->client.next_job(queue->client.user, &given);
    if (queue->exhausted)
        return CW_OK;
    queued_job *queued = queue_at(queue, queue->read++);
    queued->state = JOB_WAITING;
    queued->outgrew_slot = queued->skips_slots = false;
    queued->result = queue->results + (size_t)(queued - queue->ring) * queue->result_size;
    queued->number = number;
    queue->waiting++;
    queue->untried += queue->has_trials;
    cw_status status = ant_job_read(&given, &queued->job, error);
    if (status == CW_OK && queue->admit)
        status = queue->admit(&queued->job, error);
    if (status != CW_OK)
        error_prefix(error, "job %" PRId64 ": ", number + 1);
    return status;
}

static bool may_read(const job_queue *queue, int64_t *number) {
    *number = queue->read;
    if (queue->exhausted || queue->read - queue->delivered == queue->capacity)
        return false;
    int64_t wanted = queue->free_slots + queue->spare - queue->waiting;
    return !queue->client.pacer ||
           (wanted > 0 && queue->client.pacer->is_ready(queue->client.user, wanted,
                                                        queue->read == queue->delivered, number));
}

cw_status queue_advance(job_queue *queue, cw_error *error) {
    while (queue->delivered < queue->read && queue_at(queue, queue->delivered)->state == JOB_DONE)
        TRY(deliver(queue, queue_at(queue, queue->delivered), error));
    for (int64_t number; may_read(queue, &number);)
        TRY(read_job(queue, number, error));
    return CW_OK;
}

bool queue_is_finished(const job_queue *queue) {
    return queue->exhausted && queue->delivered == queue->read;
}

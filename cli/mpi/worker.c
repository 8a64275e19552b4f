/* A rank's side of coordinator.h. */
#include "ants/rows/work.h"
#include "base/numbers.h"
#include "dataset/shard.h"
#include "mpi/coordinator.h"
#include "mpi/ranks.h"
#include "search/work.h"
#include "survey/work.h"

/* All that can be spread over ranks. Addresses differ between processes, but places here do not. */
static job_work *const WORKS[] = {ant_rows_work, shard_work, search_work, survey_work};

/* A worker keeps as many jobs in reserve as it starts in this time. So short jobs never wait for
 * the coordinator, and long ones never wait in one worker while another is free. */
static const double RESERVE_SECONDS = 0.025;
static const double REPORT_SECONDS = 0.1; /* between reports that ask for nothing */
static const double RETRY_SECONDS = 0.01; /* after the coordinator had nothing */

enum {
    MOST_RESERVE = 8192
};

typedef struct worker {
    job_worker base;
    message_queue jobs;
    int64_t held;
    message *results;
    report_head head; /* of the next report */
    bool asked, was_refused, no_more, cancelled;
    double reported_at;

    int64_t reserve, most_wanted, taken, taken_before;
    double measured_at;
} worker;

static message *begin_report(void) {
    message *report = message_create();
    message_add(report, &(report_head){0}, sizeof(report_head));
    return report;
}

static void report(worker *self, int64_t wanted) {
    self->head.wanted = wanted;
    *(report_head *)message_read(self->results) = self->head;
    message_send(0, TO_COORDINATOR, self->results);
    self->results = begin_report();
    self->asked = true;
    self->reported_at = clock_seconds();
}

static void look_for_answer(worker *self) {
    message *answer = self->asked ? message_receive(TO_WORKER) : NULL;
    if (!answer)
        return;
    const answer_head *head = message_read(answer);
    self->asked = false;
    self->was_refused = head->count < self->head.wanted;
    self->no_more = head->no_more;
    self->cancelled = head->cancelled;
    self->held += head->count;
    message_queue_add(&self->jobs, answer);
}

/* The jobs that it first takes all at once say nothing of the pace. */
static void measure_pace(worker *self, double now) {
    double elapsed = now - self->measured_at;
    if (elapsed < RESERVE_SECONDS)
        return;
    int64_t started = MAX(0, self->taken - MAX(self->taken_before, self->most_wanted));
    self->reserve = (int64_t)MIN((double)started * RESERVE_SECONDS / elapsed + 0.5, MOST_RESERVE);
    self->taken_before = self->taken;
    self->measured_at = now;
}

static void keep_in_touch(worker *self, int64_t wanted) {
    look_for_answer(self);
    if (self->asked || self->cancelled)
        return;
    double now = clock_seconds(), silence = now - self->reported_at;
    measure_pace(self, now);
    bool is_short = !self->no_more && self->held < wanted + (self->reserve + 1) / 2;
    if (is_short && (!self->was_refused || silence >= RETRY_SECONDS))
        report(self, wanted + self->reserve - self->held);
    else if (silence >= REPORT_SECONDS)
        report(self, 0);
}

static bool is_ready(job_worker *base, int64_t wanted, bool idle) {
    worker *self = (worker *)base;
    self->most_wanted = MAX(self->most_wanted, wanted);
    for (double since = clock_seconds(); !self->held; ranks_pause(since)) {
        keep_in_touch(self, wanted);
        if (self->held || self->no_more)
            break;
        /* An answer that is likely to bring jobs comes sooner than the next slice ends. */
        if (!idle && self->was_refused)
            return false;
    }
    return true;
}

static const void *take(job_worker *base) {
    worker *self = (worker *)base;
    is_ready(base, 1, true);
    if (!self->held || self->cancelled)
        return NULL;
    self->held--;
    self->taken++;
    return message_queue_read(&self->jobs);
}

static bool give(job_worker *base, const void *result, size_t size) {
    return message_add(((worker *)base)->results, result, size);
}

static bool note_progress(void *user, const cw_progress *progress) {
    worker *self = user;
    self->head.done = progress->done;
    keep_in_touch(self, 0);
    return !self->cancelled;
}

int worker_number(job_work *work) {
    for (size_t i = 0; i < COUNT_OF(WORKS); i++)
        if (WORKS[i] == work)
            return (int)i;
    ranks_abort("this command's jobs cannot be spread over ranks");
}

void *worker_run(void *start) {
    const start_head *head = message_read(start);
    const rank_share share = ranks_share(head->device, head->device_index, head->threads);
    worker self = {.base = {.is_ready = is_ready,
                            .take = take,
                            .give = give,
                            .progress = {.callback = note_progress,
                                         .user = &self,
                                         .state.activity = "working"},
                            .device_index = share.device_index,
                            .threads = share.threads,
                            .count = ranks_count(),
                            .host_sharers = ranks_on_host(),
                            .gpu_sharers = share.gpu_sharers},
                   .results = begin_report(),
                   .measured_at = clock_seconds()};
    self.head.status = WORKS[head->work](&self.base, message_read(start), &self.head.error);
    for (double since = clock_seconds(); look_for_answer(&self), self.asked;)
        ranks_pause(since);
    self.head.is_last = true;
    self.head.summary = self.base.summary;
    report(&self, 0);

    message_free(self.results);
    while (message_queue_read(&self.jobs))
        continue;
    message_free(start);
    return NULL;
}

void worker_serve(void) {
    worker_run(message_broadcast(NULL));
    message_flush();
}

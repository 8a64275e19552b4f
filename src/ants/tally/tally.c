/* Rows come in batches. While the threads find the kinds of one, the caller's reads the next. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "ants/prove/prove.h"
#include "ants/prove/prover.h"
#include "ants/tally/counts.h"
#include "ants/tally/kind.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"

enum {
    MOST_ROWS = 4096,  /* in a batch */
    MEMORY_SHARE = 8,  /* a batch, and the threads' spaces, take at most one part in so many */
    POLLED_ROWS = 256, /* from one look at the progress to the next */
};

static const uint64_t MAX_STEPS = UINT64_C(1) << 62;
static const struct timespec NAP = {.tv_nsec = 50L * 1000};

typedef struct batch {
    tally_row *rows;
    int64_t count;
} batch;

typedef struct tally {
    cw_ant_row_fn next_row;
    void *user;
    progress progress;
    memory_budget memory;
    kind_counts counts;
    pool *threads;
    kind_space *spaces; /* one for each thread, or NULL */

    batch working, coming;
    int64_t batch_rows;
    uint64_t read;
    bool exhausted, has_read_ahead;
    cw_status reading; /* a failure waits until the rows before it are counted */
    cw_error reading_error;
    atomic_int_fast64_t next;
    atomic_int busy; /* threads other than the caller's */
    atomic_bool stop;
} tally;

static cw_status check_row(const tally_row *row, cw_error *error) {
    const cw_ant_proof *proof = &row->proof;
    if (!row->count)
        return FAIL(error, CW_ERROR_INPUT, "a row stands for at least 1 job");
    if (proof->outcome == CW_ANT_UNRESOLVED)
        return verify_proof(&row->job, proof, 0, NULL, error);
    if (proof->outcome != (proof->dx || proof->dy ? CW_ANT_HIGHWAY : CW_ANT_CYCLE))
        return FAIL(error, CW_ERROR_INPUT, "the outcome does not go with the displacement");
    if (!proof->period || proof->period > MAX_STEPS || proof->proved_at > MAX_STEPS - proof->period)
        return FAIL(error, CW_ERROR_INPUT,
                    "a period is at least 1, and adds up with proved_at to at most 2^62 steps");
    return CW_OK;
}

static cw_status read_row(tally *self, tally_row *row, cw_error *error) {
    cw_ant_job job;
    cw_ant_proof proof;
    cw_ant_job_init(&job, sizeof job);
    cw_ant_proof_init(&proof, sizeof proof);
    row->proof = proof;
    row->count = 1;
    if ((self->exhausted = !self->next_row(self->user, &job, &proof, &row->count)))
        return CW_OK;
    row->number = self->read++;
    row->kind = 0;
    row->has_kind = proof.outcome == CW_ANT_UNRESOLVED;
    cw_status status = sized_read(&row->proof, &proof, error) ?: ant_job_read(&job, &row->job, error)
            ?: prove_admit(&row->job, error) ?: check_row(row, error);
    if (status != CW_OK)
        error_prefix(error, "job %" PRIu64 ": ", self->read);
    return status;
}

static void read_ahead(tally *self) {
    batch *batch = &self->coming;
    while (!self->has_read_ahead && !self->exhausted && batch->count < self->batch_rows) {
        self->reading = read_row(self, &batch->rows[batch->count], &self->reading_error);
        self->exhausted |= self->reading != CW_OK;
        batch->count += !self->exhausted;
    }
    self->has_read_ahead = true;
}

static bool is_still_wanted(void *user, const cw_progress *progress) {
    (void)progress;
    return !((tally *)user)->stop;
}

static cw_status find_kind(tally *self, tally_row *row, int worker, progress *progress,
                           cw_error *error) {
    if (row->has_kind)
        return CW_OK;
    TRY(kind_of_proof(&row->job, &row->proof, self->spaces ? &self->spaces[worker] : NULL,
                      &self->memory, progress, &row->kind, error));
    row->has_kind = true;
    return CW_OK;
}

/* A row that fails here is left for count_rows, which tries it alone and names it. */
static cw_status find_kinds(void *context, int64_t index, int worker, cw_error *error) {
    (void)index;
    tally *self = context;
    progress others = {.callback = is_still_wanted, .user = self, .state.activity = "tallying"};
    progress *progress = worker ? &others : &self->progress;
    cw_status status = CW_OK;
    if (!worker)
        read_ahead(self);
    self->busy += worker != 0;
    for (int64_t at; !status && (at = self->next++) < self->working.count;) {
        cw_error cause;
        if (find_kind(self, &self->working.rows[at], worker, progress, &cause) == CW_CANCELLED)
            status = FAIL(error, CW_CANCELLED, "%s", cause.message);
        else if (at % POLLED_ROWS == 0 || self->stop)
            status = progress_poll(progress, error);
    }
    self->busy -= worker != 0;
    /* Only the caller's thread can hear of a cancellation. */
    while (!worker && self->busy && !status) {
        nanosleep(&NAP, NULL);
        status = progress_poll(progress, error);
    }
    if (status != CW_OK)
        self->stop = true;
    return status;
}

static cw_status count_rows(tally *self, cw_error *error) {
    for (tally_row *row = self->working.rows; row < self->working.rows + self->working.count;
         row++) {
        const cw_status status = find_kind(self, row, 0, &self->progress, error)
                                     ?: kind_counts_add(&self->counts, row, error);
        char name[ANT_JOB_NAME_SIZE];
        if (status != CW_OK && status != CW_CANCELLED)
            error_prefix(error, "%s: ", ant_job_name(&row->job, (int64_t)row->number, name));
        TRY(status);
    }
    return CW_OK;
}

static cw_status count_all(tally *self, cw_error *error) {
    for (read_ahead(self); self->coming.count;) {
        const batch spent = {self->working.rows, 0};
        self->working = self->coming;
        self->coming = spent;
        self->has_read_ahead = false;
        self->next = 0;
        pool_job job = {.task = find_kinds, .context = self, .count = pool_threads(self->threads)};
        TRY(pool_run(self->threads, &job, error));
        read_ahead(self);
        TRY(count_rows(self, error));
        TRY(progress_report(&self->progress, (double)(self->read - (uint64_t)self->coming.count),
                            error));
    }
    return self->reading ? FAIL(error, self->reading, "%s", self->reading_error.message) : CW_OK;
}

static cw_status make_room(tally *self, bool reference, cw_error *error) {
    const uint64_t part = self->memory.cap / MEMORY_SHARE;
    const size_t threads = (size_t)pool_threads(self->threads);
    /* The plain walker gives the same kinds. */
    if (!reference && threads * sizeof(kind_space) <= part &&
        budget_charge(&self->memory, threads * sizeof(kind_space)))
        self->spaces = calloc(threads, sizeof(kind_space));
    const size_t rows = MAX(1, MIN(MOST_ROWS, part / sizeof(tally_row)));
    self->batch_rows = (int64_t)rows;
    self->working.rows = budget_allocate(&self->memory, rows * sizeof(tally_row));
    self->coming.rows = budget_allocate(&self->memory, rows * sizeof(tally_row));
    return self->working.rows && self->coming.rows ? CW_OK : FAIL_MEMORY(error);
}

cw_status cw_ants_tally_stream(cw_ant_row_fn next_row, cw_ant_kind_fn take_kind, void *user,
                               const cw_ant_options *given, cw_error *error) {
    cw_ant_options options;
    TRY(ant_options_read(given, &options, error));
    tally self = {
        next_row, user, .progress = {.callback = options.progress, .user = options.progress_user},
        .memory.cap = prover_memory_cap(options.max_memory), .counts.memory = &self.memory};
    progress_begin(&self.progress, "tallying", "rows", (double)options.planned_jobs);
    TRY(pool_create(options.threads, &self.threads, error));
    const cw_status status = make_room(&self, options.reference, error) ?: count_all(&self, error)
            ?: kind_counts_give(&self.counts, take_kind, user, error);
    kind_counts_free(&self.counts);
    free(self.working.rows);
    free(self.coming.rows);
    free(self.spaces);
    pool_destroy(self.threads);
    return status;
}

#include "ants/prove/prove.h"

#include <stdlib.h>

#include "ants/prove/filter.h"
#include "ants/prove/provers.h"
#include "ants/prove/short_proof.h"
#include "base/error.h"
#include "base/sized.h"

typedef struct watch {
    filter filter;
    slot_box earlier; /* the slot's own box starts afresh at each of the filter's stops */
} watch;

typedef struct proving {
    scheduler base;
    watch *watches; /* one per slot */
    provers provers;
    int64_t seen; /* jobs among which those that skip the slots have gone to the provers */
} proving;

cw_status prove_admit(ant_job *job, cw_error *error) {
    if (job->seeded && job->patch < 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "a proof needs a patch for the seed to fill");
    if (job->turn_noise > 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "nothing can be proved of an ant with turn noise");
    return CW_OK;
}

static cw_status create(scheduler *base, cw_error *error) {
    proving *self = (proving *)base;
    self->watches = calloc((size_t)base->walkers->slot_count, sizeof(watch));
    return self->watches ? provers_open(&self->provers, &period_finder, base, error)
                         : FAIL_MEMORY(error);
}

static void destroy(scheduler *base) {
    provers_close(&((proving *)base)->provers);
    free(((proving *)base)->watches);
}

static void start(scheduler *base, int slot) {
    ((proving *)base)->watches[slot] = (watch){
        filter_begin(scheduler_job(base, slot)->job.max_steps), base->walkers->slots[slot].box};
}

static void stop(scheduler *base, int slot) {
    slot_box *box = &base->walkers->slots[slot].box;
    *box = box_around(*box, ((proving *)base)->watches[slot].earlier);
}

static uint64_t steps_allowed(const scheduler *base, int slot) {
    return filter_next_stop(&((const proving *)base)->watches[slot].filter) -
           base->walkers->slots[slot].steps;
}

static cw_status let_provers_work(scheduler *base, cw_error *error) {
    proving *self = (proving *)base;
    const job_queue *queue = &base->queue;
    for (self->seen = MAX(self->seen, queue->delivered); self->seen < queue->read - queue->untried;
         self->seen++)
        if (queue_at(queue, self->seen)->skips_slots)
            provers_add(&self->provers, self->seen);
    return provers_take_turn(&self->provers, 1, clock_seconds(), error);
}

/* A prover may well end it long before its slot would have. */
static void take_over(scheduler *base, int slot) {
    scheduler_job(base, slot)->outgrew_slot = true;
    provers_add(&((proving *)base)->provers, base->jobs[slot]);
}

static void give_up(queued_job *job) {
    *(cw_ant_proof *)job->result = (cw_ant_proof){sizeof(cw_ant_proof), .out_of_memory = true};
}

static filter_verdict look_at_slot(proving *self, int slot) {
    ant_slot *state = &self->base.walkers->slots[slot];
    watch *watch = &self->watches[slot];
    filter_verdict verdict = state->status == SLOT_ESCAPED ? FILTER_SUSPECT : FILTER_UNDECIDED;
    while (verdict == FILTER_UNDECIDED && !steps_allowed(&self->base, slot)) {
        verdict = filter_take_box(&watch->filter, state->box);
        watch->earlier = box_around(watch->earlier, state->box);
        state->box = (slot_box){state->x, state->y, state->x, state->y};
    }
    return verdict;
}

static cw_status review(scheduler *base, cw_error *error) {
    (void)error;
    proving *self = (proving *)base;
    for (int slot = 0; slot < base->walkers->slot_count; slot++) {
        filter_verdict verdict =
            base->jobs[slot] == NO_JOB ? FILTER_UNDECIDED : look_at_slot(self, slot);
        if (verdict == FILTER_SUSPECT) {
            provers_add(&self->provers, base->jobs[slot]);
        } else if (verdict == FILTER_UNRESOLVED) {
            queued_job *job = scheduler_job(base, slot);
            cw_ant_proof_init(job->result, sizeof(cw_ant_proof));
            job->steps = job->job.max_steps;
            job->state = JOB_DONE;
        }
        if (verdict != FILTER_UNDECIDED)
            scheduler_release(base, slot);
    }
    return CW_OK;
}

static const workload prove_workload = {
    .activity = "proving",
    .size = sizeof(proving),
    .result_size = sizeof(cw_ant_proof),
    .admit = prove_admit,
    .trial = short_prove,
    .trial_bytes = sizeof(short_prover),
    .by_reference = prove_by_reference,
    .give_up = give_up,
    .take_over = take_over,
    .create = create,
    .destroy = destroy,
    .start = start,
    .stop = stop,
    .steps_allowed = steps_allowed,
    .meanwhile = let_provers_work,
    .review = review,
};

void cw_ant_proof_init(cw_ant_proof *proof, size_t struct_size) {
    sized_init(proof, struct_size, &(cw_ant_proof){0}, sizeof *proof);
}

cw_status prove_paced(const pacer *pacer, cw_ant_job_fn next_job, cw_ant_proof_fn take_proof,
                      void *user, const cw_ant_options *given, cw_error *error) {
    cw_ant_options options;
    TRY(ant_options_read(given, &options, error));
    const ant_client client = {pacer, next_job, user, .take_proof = take_proof};
    return workload_run(&prove_workload, client, true, &options, error);
}

cw_status cw_ants_prove_stream(cw_ant_job_fn next_job, cw_ant_proof_fn take_proof, void *user,
                               const cw_ant_options *given, cw_error *error) {
    return prove_paced(NULL, next_job, take_proof, user, given, error);
}

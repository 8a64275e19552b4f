/* Trying other engines on a copy of the pattern. A trial that loses or fails changes no cell.
 *
 * A trial ends with the step. Where steps are too short for that, the copy rehearses those to come,
 * with their stats; if it wins, the pattern moves from where it stands. */
#include <float.h>
#include <math.h>

#include "base/numbers.h"
#include "engine/selector/parts.h"

/* Rough figures, which only spare trials that are hopeless. */
static const double SECONDS_PER_MOVED_TILE = 2e-6;
/* So many times as much, from a device to a tree: its cells are likely a soup, and seldom alike. */
static const double COST_OF_LEAVING_A_DEVICE = 5;
static const double SECONDS_TO_START_AN_ENGINE = 0.1e-3;
/* A trial ends with the step, and one shorter than this would only be lost. */
static const double LEAST_TRIAL_GENERATIONS = 16;
/* A rehearsal needs time for several steps. Someone may be watching a run that has no known end. */
static const double LEAST_REHEARSED_STEPS = 4, MOST_UNPLANNED_SECONDS = 0.1;
/* A trial cannot be taken up again, so it outlasts a step that should yield, but only by this. */
static const double MOST_SECONDS_BEFORE_YIELDING = 0.25;
/* A few times what the other engines take to start with a large rule table. */
static const double SECONDS_WITHOUT_NETLIST = 0.4;

/* In cells a generation; and the time of a few changes of grids, in that of making the last. */
static const double GLIDER_SPEED = 0.25, GRIDS_MADE_IN_DOUBLING = 16;
/* A larger soup takes about as long to make as a device to start. */
static const double LEAST_TILES_OF_A_LARGE_SOUP = 1 << 14, LEAST_GENERATIONS_FOR_A_GRID = 64;

static cw_status take_outline(universe *universe, outline *outline, cw_error *error) {
    big_stats stats;
    cw_status status =
        big_stats_init(&stats, error) ?: universe->ops->take_stats(universe, &stats, error);
    *outline =
        (struct outline){.width = big_roughly(&stats.width), .height = big_roughly(&stats.height)};
    /* Settled soups, and most machines, have about a hundred cells in a tile. */
    outline->tiles = MIN(big_roughly(&stats.population) / 100,
                         outline->width * outline->height / (TILE_SIDE * TILE_SIDE));
    big_stats_free(&stats);
    return status;
}

static prospect foresee(const selector *selector, engine_kind kind, const outline *outline) {
    const engine *engine = selector->engines[kind];
    if (!engine)
        return (prospect){INFINITY, 0};
    const engine_cost cost =
        engine->unbounded->cost(engine, &selector->setup, outline->width, outline->height);
    const bool is_far = kind == KIND_HASHLIFE && selector->policy.current == KIND_DENSE_DEVICE;
    const double tile_seconds = SECONDS_PER_MOVED_TILE * (is_far ? COST_OF_LEAVING_A_DEVICE : 1);
    return (prospect){SECONDS_TO_START_AN_ENGINE + cost.start_seconds +
                          outline->tiles * selector->universe->planes * tile_seconds,
                      cost.seconds_per_generation > 0 ? 1 / cost.seconds_per_generation : INFINITY};
}

typedef struct trial {
    selector *selector;
    trial_record record;
    bool is_rehearsal;
    double start;
    progress progress; /* the run's stands still meanwhile */
    universe *universe;
    mp_int remaining, wanted, taken;
} trial;

static cw_status run_ahead(trial *trial, double stride, double *generations) {
    TRY(selector_portion(trial->record.kind, &trial->remaining, stride, &trial->wanted, NULL));
    TRY(universe_advance(trial->universe, &trial->wanted, &trial->taken, &trial->progress, NULL));
    *generations += big_roughly(&trial->taken);
    return big_check(mp_sub(&trial->remaining, &trial->taken, &trial->remaining), NULL);
}

static cw_status rehearse(trial *trial, double stride, double *generations) {
    const routine *routine = &trial->selector->routine;
    const double deadline = trial->progress.deadline > 0 ? trial->progress.deadline : INFINITY;
    do {
        TRY(progress_poll(&trial->progress, NULL));
        TRY(big_check(mp_set_double(&trial->remaining, routine->generations), NULL));
        while (!mp_iszero(&trial->remaining))
            TRY(run_ahead(trial, INFINITY, generations));
        if (routine->has_stats)
            TRY(take_outline(trial->universe, &(outline){0}, NULL));
    } while (*generations < stride && clock_seconds() < deadline);
    return CW_OK;
}

void selector_drop_opening(selector *selector) {
    universe_destroy(selector->opening.universe);
    mp_clear(&selector->opening.remaining);
    selector->opening = (opening){0};
}

/* The other engines leave more than this share of the cap free. */
static void keep_opening(trial *trial) {
    selector *selector = trial->selector;
    const trial_record *record = &trial->record;
    if (selector->policy.rate > 0 || record->kind != KIND_HASHLIFE || record->advances == 0 ||
        trial->universe->ops->held_bytes(trial->universe) > selector->setup.max_memory / 8)
        return;
    selector_drop_opening(selector);
    selector->opening.universe = trial->universe;
    selector->opening.rate = record->last_generations / record->last_seconds;
    mp_exch(&selector->opening.remaining, &trial->remaining);
    trial->universe = NULL;
}

static void resume_opening(trial *trial) {
    selector *selector = trial->selector;
    trial->universe = selector->opening.universe;
    mp_exch(&selector->opening.remaining, &trial->remaining);
    selector->opening.universe = NULL;
    selector_drop_opening(selector);
    trial->universe->setup.max_memory = selector_spare_memory(selector);
}

static cw_status race(trial *trial, verdict *verdict) {
    trial_record *record = &trial->record;
    if (record->lag > 0)
        resume_opening(trial);
    else
        TRY(selector_copy(trial->selector, record->kind, &trial->progress, &trial->universe, NULL));
    /* The steady engines are asked for little at a time, so they need no deadline. */
    if (record->kind != KIND_HASHLIFE)
        trial->progress.deadline = 0;
    while (*verdict == VERDICT_OPEN) {
        const double stride = policy_trial_stride(&trial->selector->policy, record);
        double before = clock_seconds(), generations = 0;
        TRY((trial->is_rehearsal ? rehearse : run_ahead)(trial, stride, &generations));
        double now = clock_seconds();
        record->advances++;
        record->last_seconds = MAX(now - before, 1e-9);
        record->last_generations = generations;
        record->generations += record->last_generations;
        record->seconds = now - trial->start;
        record->finished = !trial->is_rehearsal && mp_iszero(&trial->remaining);
        *verdict = policy_judge(&trial->selector->policy, record);
    }
    return CW_OK;
}

static cw_status try_engine(selector *selector, trial_record record, bool is_rehearsal,
                            mp_int *remaining, progress *progress, bool *won, cw_error *error) {
    trial trial = {.selector = selector,
                   .record = record,
                   .is_rehearsal = is_rehearsal,
                   .start = clock_seconds(),
                   .progress = progress_part(progress, 0, 0)};
    trial.progress.deadline = trial.start + record.budget;
    TRY(big_check(mp_init_multi(&trial.remaining, &trial.wanted, &trial.taken, NULL), error));
    verdict verdict = VERDICT_OPEN;
    cw_status status =
        big_check(mp_copy(remaining, &trial.remaining), NULL) ?: race(&trial, &verdict);
    *won = verdict == VERDICT_WON;
    if (*won && !is_rehearsal) {
        mp_exch(remaining, &trial.remaining);
        selector_adopt(selector, record.kind, trial.universe);
    } else {
        keep_opening(&trial);
        universe_destroy(trial.universe);
    }
    if (*won && is_rehearsal) {
        trial.progress.deadline = 0;
        *won =
            selector_copy(selector, record.kind, &trial.progress, &trial.universe, NULL) == CW_OK;
        if (*won)
            selector_adopt(selector, record.kind, trial.universe);
    }
    mp_clear_multi(&trial.remaining, &trial.wanted, &trial.taken, NULL);
    trial.record.seconds = clock_seconds() - trial.start;
    policy_note_trial(&selector->policy, &trial.record, *won);
    if (status == CW_ERROR_DEVICE)
        selector_drop_device(selector);
    return trial.progress.was_cancelled ? FAIL(error, CW_CANCELLED, "cancelled while stepping")
                                        : CW_OK;
}

/* A routine with no known end is taken to be half done. */
static double routine_generations(const selector *selector) {
    const routine *routine = &selector->routine;
    if (routine->repeats == 0)
        return 0;
    return selector->later_generations > 0 ? selector->later_generations
                                           : routine->repeats * routine->generations;
}

/* 0 if the step itself is long enough for a trial. */
static double rehearsal_budget(const selector *selector, engine_kind kind, prospect prospect) {
    const policy *policy = &selector->policy;
    const double left = routine_generations(selector);
    if (left == 0 || policy->rate == 0 ||
        (kind == KIND_DENSE_DEVICE && selector->later_generations == 0))
        return 0;
    double budget = policy_trial_budget(policy, kind, prospect, left);
    if (selector->later_generations == 0)
        budget = MIN(budget, MOST_UNPLANNED_SECONDS);
    const double step_seconds = selector->routine.generations / policy->rate;
    return budget >= prospect.move_seconds + LEAST_REHEARSED_STEPS * step_seconds ? budget : 0;
}

static double generations_left(const selector *selector, const mp_int *remaining) {
    const double left = big_roughly(remaining);
    return left + (left >= LEAST_TRIAL_GENERATIONS ? selector->later_generations : 0);
}

/* Until it is due, whatever won a trial would soon be left again. */
static bool is_awaiting_device(const selector *selector) {
    return selector->device.start && clock_seconds() < selector->device.due;
}

/* A device's measured rate may include a change of grids, which the host would make too. */
static bool may_try(const selector *selector, engine_kind kind, engine_kind better_dense) {
    if (kind == KIND_DENSE_HOST && selector->policy.current == KIND_DENSE_DEVICE &&
        better_dense != kind)
        return false;
    return selector_allows(selector, kind) &&
           (kind != KIND_DENSE_DEVICE || selector->device.is_ready);
}

/* Once, when the run has passed the copy and has become slower than the copy was. */
static cw_status try_opening_again(selector *selector, mp_int *remaining, progress *progress,
                                   bool *won, cw_error *error) {
    const opening *opening = &selector->opening;
    /* The lag must be exact, or the run could be set back. */
    if (!opening->universe || mp_count_bits(&opening->remaining) > DBL_MANT_DIG)
        return CW_OK;
    const double lag = big_roughly(&opening->remaining) - big_roughly(remaining);
    const trial_record record = {
        KIND_HASHLIFE,
        policy_resumed_budget(&selector->policy, opening->rate, big_roughly(remaining)),
        .lag = lag};
    return record.budget > 0 && lag > 0
               ? try_engine(selector, record, false, remaining, progress, won, error)
               : CW_OK;
}

static cw_status try_engines(selector *selector, mp_int *remaining, progress *progress,
                             cw_error *error) {
    const policy *policy = &selector->policy;
    const outline *outline = &selector->outline;
    const double left = generations_left(selector, remaining);
    if (is_awaiting_device(selector))
        return CW_OK;
    const engine_kind dense =
        selector->device.is_ready
            ? policy_better_dense(foresee(selector, KIND_DENSE_HOST, outline),
                                  foresee(selector, KIND_DENSE_DEVICE, outline),
                                  MAX(left, selector->later_generations))
            : KIND_DENSE_HOST;
    const engine_kind order[] = {dense,
                                 dense == KIND_DENSE_HOST ? KIND_DENSE_DEVICE : KIND_DENSE_HOST,
                                 KIND_SPARSE, KIND_HASHLIFE};
    bool won = false;
    TRY(try_opening_again(selector, remaining, progress, &won, error));
    for (size_t i = 0; i < COUNT_OF(order) && !won; i++) {
        trial_record record = {.kind = order[i]};
        if (!may_try(selector, record.kind, dense))
            continue;
        const prospect prospect = foresee(selector, record.kind, outline);
        const double rehearsal = rehearsal_budget(selector, record.kind, prospect);
        record.budget =
            rehearsal > 0 ? rehearsal : policy_trial_budget(policy, record.kind, prospect, left);
        if (selector->yield_at > 0)
            record.budget = MIN(record.budget, MOST_SECONDS_BEFORE_YIELDING);
        if (record.budget > 0)
            TRY(try_engine(selector, record, rehearsal > 0, remaining, progress, &won, error));
    }
    return CW_OK;
}

/* The box is taken to grow as gliders leave it, up to twice its size. Each new grid takes the cells
 * through the host, which on a device is most of the time. */
static bool device_beats_host(const selector *selector, double generations, prospect *device) {
    const outline *now = &selector->outline;
    const double growth = MIN(1, GLIDER_SPEED * generations / MAX(MAX(now->width, now->height), 1));
    const outline grown = {0, now->width * (1 + growth), now->height * (1 + growth)};
    *device = foresee(selector, KIND_DENSE_DEVICE, &grown);
    device->move_seconds = selector_device_start_seconds(selector) +
                           foresee(selector, KIND_DENSE_DEVICE, now).move_seconds +
                           GRIDS_MADE_IN_DOUBLING * growth * device->move_seconds;
    return policy_better_dense(foresee(selector, KIND_DENSE_HOST, &grown), *device, generations) ==
           KIND_DENSE_DEVICE;
}

/* Starts the device if it would beat the present engine and the host's grid. A device is too slow
 * to start for a guess, so only generations that are sure to come count. */
static void consider_device(selector *selector, double remaining) {
    const policy *policy = &selector->policy;
    const double left = remaining + selector->later_generations;
    prospect device;
    if (selector_allows(selector, KIND_DENSE_DEVICE) && !selector->device.start &&
        !selector->device.is_ready && policy->rate > 0 &&
        left / policy->rate >= LEAST_SECONDS_FOR_A_DEVICE &&
        device_beats_host(selector, left, &device) &&
        policy_trial_budget(policy, KIND_DENSE_DEVICE, device, left) > 0)
        selector_start_device(selector);
}

/* A grid keeps tiles as they come until its first step, so they are cheap to pass on from there. */
cw_status selector_clear_for_soup(selector *selector, double width, double height, double density,
                                  cw_error *error) {
    const double tiles = width * height / (TILE_SIDE * TILE_SIDE);
    const double bytes = width * height * selector->universe->planes / 8;
    const bool is_large = tiles >= LEAST_TILES_OF_A_LARGE_SOUP && density >= 0.1 &&
                          density <= 0.7 && 16 * bytes < (double)selector->setup.max_memory;
    if (!is_large || !selector_allows(selector, KIND_DENSE_HOST) ||
        selector->planned_generations < LEAST_GENERATIONS_FOR_A_GRID)
        return selector_clear(selector, error);
    selector->outline = (outline){tiles, width, height};
    if (selector_allows(selector, KIND_DENSE_DEVICE) && !selector->device.start &&
        !selector->device.is_ready &&
        device_beats_host(selector, selector->planned_generations, &(prospect){0}))
        selector_start_device(selector);
    return selector_replace_with_empty(selector, KIND_DENSE_HOST, error);
}

cw_status selector_welcome_device(selector *selector, mp_int *remaining, progress *progress,
                                  cw_error *error) {
    const policy *policy = &selector->policy;
    const double left = big_roughly(remaining) + selector->later_generations;
    if (policy->rate > 0)
        return try_engines(selector, remaining, progress, error);
    /* Nothing has been timed yet, so this is a large soup. */
    if (!selector->device.is_ready || policy->current != KIND_DENSE_HOST ||
        !device_beats_host(selector, MAX(left, selector->planned_generations), &(prospect){0}))
        return CW_OK;
    universe *copy;
    struct progress standing = progress_part(progress, 0, 0);
    const cw_status status = selector_copy(selector, KIND_DENSE_DEVICE, &standing, &copy, error);
    if (status == CW_OK)
        selector_adopt(selector, KIND_DENSE_DEVICE, copy);
    return status == CW_CANCELLED ? status : CW_OK;
}

cw_status selector_review(selector *selector, mp_int *remaining, progress *progress,
                          cw_error *error) {
    policy *policy = &selector->policy;
    if (is_awaiting_device(selector))
        return CW_OK;
    if (selector->spares_netlist && policy->current == KIND_HASHLIFE &&
        policy->seconds < SECONDS_WITHOUT_NETLIST)
        return CW_OK;
    const double left = generations_left(selector, remaining);
    if (policy_affords_stats(policy, MAX(left, routine_generations(selector)))) {
        double start = clock_seconds();
        if (take_outline(selector->universe, &selector->outline, NULL) != CW_OK)
            return CW_OK; /* the engine may well go on without the memory for that */
        policy_note_stats(policy, clock_seconds() - start);
    } else if (policy->current == KIND_HASHLIFE) {
        return CW_OK; /* there, a pattern may have outgrown the last stats many times over */
    }
    consider_device(selector, big_roughly(remaining));
    return try_engines(selector, remaining, progress, error);
}

/* Steps a world a generation at a time, and looks up the hash of each among the earlier ones. A
 * bounded world first skips most of the way (sampling.h). */
#include "analysis/confirm.h"
#include "analysis/history.h"
#include "analysis/lookahead.h"
#include "analysis/sampling.h"
#include "analysis/tube.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "cells/hash.h"

enum {
    DEFAULT_GENERATIONS = 1000000,
    LEAST_GENERATIONS = 64, /* before max_population_sum counts */
    CELLS_PER_POPULATION = 16,
    MAX_POPULATION_AHEAD = 1 << 22,
    /* Beside a unit for each cell. It is high, so that looking ahead gets most of the time. */
    WORK_OF_GENERATION = 2000,
};

/* With what it costs to step a generation at a time. */
static const double SECONDS_PER_HASH = 2e-5, CELLS_HASHED_PER_SECOND = 3e9;

typedef struct search {
    cw_world *world;
    cw_stable_options options;
    bool may_move, alternates;
    progress progress; /* the caller's; the world's own is a part of it */
    history history;
    grid_check check;
    cw_stability found;
    cw_stability coming; /* a repeat that is certain, once its period is not 0 */
    lookahead ahead;
    uint64_t whole_cap; /* of the engines, once that has ended */
    bool has_ended;
} search;

void cw_stable_options_init(cw_stable_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_stable_options){.max_generations = DEFAULT_GENERATIONS},
               sizeof *options);
}

void cw_stability_init(cw_stability *stability, size_t struct_size) {
    sized_init(stability, struct_size, &(cw_stability){0}, sizeof *stability);
}

/* Moves a hash by minus a coordinate of any size, which it spoils. */
static cw_status undo_coordinate(mp_int *coordinate, uint64_t base, uint64_t *hash,
                                 cw_error *error) {
    mp_int order;
    TRY(big_check(mp_init_u64(&order, HASH_MODULUS - 1), error));
    const mp_err result =
        mp_count_bits(coordinate) < 62 ? MP_OKAY : mp_mod(coordinate, &order, coordinate);
    mp_clear(&order);
    *hash = hash_multiply(*hash, hash_power(base, -mp_get_i64(coordinate)));
    return big_check(result, error);
}

/* Where a moved pattern counts, the hash is taken from a place that moves with it. On triangles it
 * also tells which way the one at that place points. */
static cw_status survey(search *search, uint64_t *hash, uint64_t *population, cw_error *error) {
    cw_world *world = search->world;
    const bool is_triangular = world->setup.rule->is_triangular;
    if (search->check.torus.counts) {
        torus_pattern *pattern = &search->check.pattern;
        TRY(torus_find_pattern(&search->check.torus, dense_grid_of(world->selector.universe),
                               pattern, &world->progress, error));
        *hash = pattern->hash ^ (is_triangular && offset_is_odd(pattern->anchor) &&
                                 !lattice_has_odd_step(&pattern->symmetry));
        *population = pattern->population;
        return CW_OK;
    }
    big_stats stats;
    cw_status status = world_take_stats(world, &stats, error);
    *hash = stats.hash;
    *population = big_capped(&stats.population);
    /* Under a wide rule the plane is one grid, whose empty cells take time too. */
    if (status == CW_OK && world->setup.rule->range > 1 && !setup_is_bounded(&world->setup))
        *population = MAX(*population, big_capped(&stats.width) * big_capped(&stats.height) /
                                           CELLS_PER_POPULATION);
    const topology *shape = &world->setup.topology;
    if (status == CW_OK && shape->wraps) {
        tube_pattern pattern;
        status = tube_find_pattern(world->selector.universe, &stats, &pattern, error);
        *hash = pattern.hash;
    } else if (search->may_move) { /* in a strip, only along it */
        const bool is_odd = status == CW_OK && mp_isodd(&stats.x) != mp_isodd(&stats.y);
        if (!shape->width)
            status = status ?: undo_coordinate(&stats.x, HASH_BASE_X, hash, error);
        if (!shape->height)
            status = status ?: undo_coordinate(&stats.y, HASH_BASE_Y, hash, error);
        *hash ^= is_triangular && is_odd;
    }
    big_stats_free(&stats);
    return status;
}

static uint64_t key_of(const search *search, uint64_t hash) {
    return 2 * hash + (search->alternates && search->found.generations % 2);
}

static cw_status look_back(search *search, uint64_t hash, cw_error *error) {
    uint64_t now = search->found.generations, distance;
    TRY(history_add(&search->history, key_of(search, hash), &distance, error));
    if (!distance)
        return CW_OK;
    cw_stability guess = search->found;
    guess.period = distance;
    guess.since = now - distance;
    if (search->check.copy)
        TRY(confirm_in_grid(search->world, &search->check, &guess, error));
    else
        TRY(confirm_on_plane(search->world, &search->options, &guess, error));
    guess.generations = guess.since + guess.period;
    search->coming = guess;
    return CW_OK;
}

static void take_repeat(search *search) {
    cw_stability *found = &search->found;
    search->coming.lifespan = found->lifespan;
    search->coming.has_lifespan = found->has_lifespan;
    *found = search->coming;
    /* Only within the history's span is a repeat sure to be the first. */
    if (!found->has_lifespan && topology_is_plane(&search->world->setup.topology) &&
        (!found->since || found->generations <= search->history.span)) {
        found->has_lifespan = true;
        found->lifespan = found->since;
    }
}

static void stop_looking_ahead(search *search) {
    lookahead_end(&search->ahead);
    selector_set_cap(&search->world->selector, search->whole_cap);
}

/* If the engines run short of memory, they get back what looking ahead has. */
static cw_status step(search *search, uint64_t generations, cw_error *error) {
    cw_world *world = search->world;
    mp_int remaining;
    TRY(big_check(mp_init_u64(&remaining, generations), error));
    world->progress.start = (double)search->found.generations;
    world->progress.scale = generations > 1;
    cw_status status =
        progress_report(&world->progress, 0, error) ?: world_step(world, &remaining, error);
    if (status == CW_ERROR_MEMORY && search->ahead.ash) {
        stop_looking_ahead(search);
        status = world_step(world, &remaining, error);
    }
    world->progress.scale = 0;
    search->found.generations += generations - mp_get_u64(&remaining);
    mp_clear(&remaining);
    return status;
}

/* Keeps well ahead of the world, so that the world can stop at the lifespan. */
static cw_status look_ahead(search *search, uint64_t population, double population_sum,
                            cw_error *error) {
    lookahead *ahead = &search->ahead;
    cw_stability *found = &search->found;
    const double work = population_sum + WORK_OF_GENERATION * (double)found->generations;
    uint64_t end = 0;
    bool repeats = false;
    while (ahead->ash && population <= MAX_POPULATION_AHEAD &&
           lookahead_may_go_on(ahead, found->generations) &&
           (found->generations >= ahead->reached / 2 || work > (double)ahead->work)) {
        progress part = progress_part(&search->progress, (double)found->generations, 0);
        TRY(lookahead_take_round(ahead, search->options.max_generations, &part, found, &end,
                                 &repeats, error));
    }
    if (!ahead->ash || population > MAX_POPULATION_AHEAD)
        stop_looking_ahead(search);
    search->has_ended = (found->has_lifespan && !repeats) || found->emitter_period;
    if (end <= found->generations)
        return CW_OK;
    history_free(&search->history);
    search->history = history_begin(search->world->setup.max_memory);
    return step(search, end - found->generations, error);
}

static cw_status run(search *search, cw_error *error) {
    cw_stability *found = &search->found;
    const cw_stable_options *options = &search->options;
    for (double population_sum = 0;;) {
        uint64_t hash, population;
        TRY(survey(search, &hash, &population, error));
        if (search->ahead.ash) {
            const uint64_t before = found->generations;
            TRY(look_ahead(search, population, population_sum, error));
            if (search->has_ended)
                return CW_OK;
            if (found->generations != before)
                continue;
        }
        if (!search->coming.period)
            TRY(look_back(search, hash, error));
        if (search->coming.period && search->coming.generations == found->generations)
            take_repeat(search);
        population_sum += (double)population;
        if (found->period || found->generations == options->max_generations ||
            (options->max_population_sum && found->generations >= LEAST_GENERATIONS &&
             population_sum > (double)options->max_population_sum))
            return CW_OK;
        TRY(step(search, 1, error));
    }
}

/* It takes a quarter of the cap, if the engines can spare that. */
static cw_status begin_looking_ahead(search *search, cw_error *error) {
    cw_world *world = search->world;
    const uint64_t cap = search->whole_cap = world->selector.setup.max_memory;
    if (search->options.repeats_only || !topology_is_plane(&world->setup.topology) ||
        !search->may_move || !ash_supports(world->setup.rule))
        return CW_OK;
    uint64_t hash, population;
    TRY(survey(search, &hash, &population, error));
    if (population > MAX_POPULATION_AHEAD || !selector_set_cap(&world->selector, cap - cap / 4))
        return CW_OK;
    TRY(lookahead_begin(&search->ahead, world, population, cap / 4 + 1, error));
    if (!search->ahead.ash)
        stop_looking_ahead(search);
    return CW_OK;
}

/* The engines are left what the history and the copy do not need. */
static cw_status run_on_plane(search *search, uint64_t remembered, cw_error *error) {
    selector *selector = &search->world->selector;
    const uint64_t cap = selector->setup.max_memory;
    const bool fits = remembered < cap && selector_set_cap(selector, cap - remembered) &&
                      selector_allow_copy(selector, true);
    cw_status status =
        fits ? begin_looking_ahead(search, error) ?: run(search, error)
             : FAIL(error, CW_ERROR_MEMORY, "the pattern needs more memory than that");
    if (status == CW_ERROR_MEMORY && selector->policy.current != KIND_HASHLIFE)
        error_prefix(error, "a repeat is confirmed on a copy, which takes half of the cap: ");
    lookahead_end(&search->ahead);
    selector_set_cap(selector, cap);
    selector_allow_copy(selector, false);
    return status;
}

static cw_status take_key(void *context, uint64_t *key, cw_error *error) {
    uint64_t hash, population;
    TRY(survey(context, &hash, &population, error));
    *key = key_of(context, hash);
    return CW_OK;
}

/* Where stepping is slow, it is better to hash every generation than to take any twice. */
static cw_status skip_ahead(search *search, cw_error *error) {
    const universe *universe = search->world->selector.universe;
    const topology *size = &universe->setup.topology;
    const double cells = (double)size->width * (double)size->height * (double)MAX(size->depth, 1);
    const double seconds = dense_seconds(universe->engine, &universe->setup, cells);
    if (search->options.max_population_sum || !search->options.max_generations ||
        seconds > SECONDS_PER_HASH + cells / CELLS_HASHED_PER_SECOND)
        return CW_OK;
    const sampling sampling = {search->world,
                               &search->check,
                               take_key,
                               search,
                               search->options.max_generations,
                               &search->found.generations};
    return sampling_skip_ahead(&sampling, error);
}

static cw_status run_in_grid(search *search, uint64_t remembered, cw_error *error) {
    cw_status status = grid_check_prepare(&search->check, search->world, search->may_move,
                                          (double)remembered, error);
    if (status == CW_ERROR_MEMORY)
        error_prefix(error, "a repeat is confirmed on a copy of the cells: ");
    return status ?: skip_ahead(search, error) ?: run(search, error);
}

/* Whether a moved pattern has the same future, moved. */
static bool is_alike_everywhere(const engine_setup *setup) {
    topology_kind kind = setup->topology.kind;
    bool alike =
        kind == TOPOLOGY_UNBOUNDED || kind == TOPOLOGY_TORUS || kind == TOPOLOGY_SHIFTED_TORUS;
    if (setup->rule->is_triangular) /* at the seam of an odd side, two point the same way */
        alike &= setup->topology.width % 2 == 0 && setup->topology.height % 2 == 0;
    for (int i = 0; i < setup->region_count; i++)
        alike &= setup->regions[i].rule->digest == setup->rule->digest;
    return alike;
}

cw_status cw_world_step_until_stable(cw_world *world, const cw_stable_options *options,
                                     cw_stability *stability, cw_error *error) {
    search search = {world,
                     .may_move = is_alike_everywhere(&world->setup),
                     .alternates = background_alternates(world->setup.rule),
                     .progress = world->progress,
                     .history = history_begin(world->setup.max_memory),
                     .found.struct_size = sizeof(cw_stability)};
    cw_stable_options_init(&search.options, sizeof search.options);
    TRY(sized_read(&search.options, options, error));
    if (setup_most_noise(&world->setup) > 0)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a world with noise never settles, so it cannot be run until it is stable; "
                    "--noise 0 takes a file's noise away");
    if (search.options.apgcode && search.options.apgcode_size)
        *search.options.apgcode = '\0';

    progress_begin(&search.progress, "stepping", "generations",
                   (double)search.options.max_generations);
    world->progress = progress_part(&search.progress, 0, 0);
    const uint64_t remembered = world->setup.max_memory ? history_bytes(&search.history) : 0;
    cw_status status =
        (setup_is_bounded(&world->setup) ? run_in_grid : run_on_plane)(&search, remembered, error);
    world->progress = search.progress;
    history_free(&search.history);
    grid_check_free(&search.check);
    sized_copy(stability, &search.found);
    return status;
}

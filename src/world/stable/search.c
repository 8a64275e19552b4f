/* Steps a world a generation at a time, and looks up the hash of each among the earlier ones. */
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "pattern/hash.h"
#include "rule/background.h"
#include "world/stable/confirm.h"
#include "world/stable/history.h"
#include "world/stable/torus.h"

enum {
    DEFAULT_GENERATIONS = 1000000,
    LEAST_GENERATIONS = 64, /* before max_population_sum counts */
};

typedef struct search {
    cw_world *world;
    cw_stable_options options;
    cw_world_info info;
    bool may_move, alternates;
    progress progress; /* the caller's; the world's own is passed on as this */
    history history;
    torus_snapshot start;
    cw_stability found;
} search;

void cw_stable_options_init(cw_stable_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_stable_options){.max_generations = DEFAULT_GENERATIONS},
               sizeof *options);
}

void cw_stability_init(cw_stability *stability, size_t struct_size) {
    sized_init(stability, struct_size, &(cw_stability){0}, sizeof *stability);
}

/* Reads a coordinate of any size, as the exponent that undoes it in a hash. */
static int64_t undo_coordinate(const char **text) {
    const uint64_t order = HASH_MODULUS - 1;
    *text += strspn(*text, ", ");
    bool negative = **text == '-';
    uint64_t value = 0;
    for (*text += negative; **text >= '0' && **text <= '9'; ++*text)
        value = (uint64_t)(((unsigned __int128)value * 10 + (uint8_t)(**text - '0')) % order);
    return negative ? (int64_t)value : -(int64_t)value;
}

static uint64_t key_of(const search *search, const cw_census *census) {
    uint64_t hash = census->hash;
    const char *corner = census->bounds_text;
    if (search->may_move && corner) {
        int64_t x = undo_coordinate(&corner), y = undo_coordinate(&corner);
        int64_t z = search->info.dimensions == 3 ? undo_coordinate(&corner) : 0;
        hash = hash_multiply(hash, hash_at(x, y, z));
    }
    return 2 * hash + (search->alternates && search->found.generations % 2);
}

static cw_status look_back(search *search, const cw_census *census, cw_error *error) {
    cw_stability *found = &search->found;
    uint64_t now = found->generations, distance;
    TRY(history_add(&search->history, key_of(search, census), &distance, error));
    if (search->start.cells && census->population == search->start.population && now > 0 &&
        !(search->alternates && now % 2))
        TRY(torus_find_move(&search->start, search->world->grid, now, found, error));
    if (found->period || !distance)
        return CW_OK;
    cw_stability guess = *found;
    guess.period = distance;
    guess.since = now - distance;
    if (search->info.bounded)
        TRY(confirm_in_grid(search->world, search->may_move, &guess, error));
    else
        TRY(confirm_on_plane(search->world, &search->options, &guess, error));
    if (guess.period)
        *found = guess;
    return CW_OK;
}

static cw_status run(search *search, cw_error *error) {
    cw_stability *found = &search->found;
    const cw_stable_options *options = &search->options;
    if (search->info.bounded && search->may_move)
        TRY(torus_snapshot_take(&search->start, search->world->grid, error));
    for (double population_sum = 0;; found->generations++) {
        cw_census census;
        cw_census_init(&census, sizeof census);
        TRY(cw_world_take_census(search->world, &census, error));
        TRY(look_back(search, &census, error));
        population_sum += (double)census.population;
        if (found->period || found->generations == options->max_generations ||
            (options->max_population_sum && found->generations >= LEAST_GENERATIONS &&
             population_sum > (double)options->max_population_sum))
            return CW_OK;
        TRY(progress_report(&search->progress, (double)found->generations, error));
        TRY(cw_world_step(search->world, 1, error));
    }
}

static bool pass_on_progress(void *user, const cw_progress *inner) {
    (void)inner;
    search *search = user;
    return progress_report(&search->progress, (double)search->found.generations, NULL) == CW_OK;
}

static bool has_noise(const dense_setup *setup) {
    bool noisy = setup->noise > 0;
    for (int i = 0; i < setup->region_count; i++)
        noisy |= setup->regions[i].noise > 0;
    return noisy;
}

/* Whether a moved pattern has the same future, moved. */
static bool is_alike_everywhere(const dense_setup *setup) {
    topology_kind kind = setup->topology.kind;
    bool alike =
        kind == TOPOLOGY_UNBOUNDED || kind == TOPOLOGY_TORUS || kind == TOPOLOGY_SHIFTED_TORUS;
    for (int i = 0; i < setup->region_count; i++)
        alike &= rule_equals(&setup->regions[i].rule, &setup->rule);
    return alike;
}

cw_status cw_world_step_until_stable(cw_world *world, const cw_stable_options *options,
                                     cw_stability *stability, cw_error *error) {
    search search = {world,
                     .may_move = is_alike_everywhere(&world->setup),
                     .alternates = background_alternates(&world->setup.rule),
                     .progress = world->progress,
                     .history = history_begin(world->options.max_memory),
                     .found.struct_size = sizeof(cw_stability)};
    cw_stable_options_init(&search.options, sizeof search.options);
    TRY(sized_read(&search.options, options, error));
    if (has_noise(&world->setup))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a world with noise never settles, so it cannot be run until it is stable");
    if (search.options.apgcode && search.options.apgcode_size)
        *search.options.apgcode = '\0';
    cw_world_info_init(&search.info, sizeof search.info);
    cw_world_describe(world, &search.info);

    progress_begin(&search.progress, "stepping", "generations",
                   (double)search.options.max_generations);
    world->progress = (progress){.callback = pass_on_progress, .user = &search};
    cw_status status = run(&search, error);
    world->progress = search.progress;
    history_free(&search.history);
    torus_snapshot_free(&search.start);
    sized_copy(stability, &search.found);
    return status;
}

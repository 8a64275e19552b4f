/* The searches for a lifespan and for an emitter take turns, with ever more work, so that neither
 * holds up the other's easy cases. The search for a repeat of the whole comes last. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cellwarp/known.h>

#include "analysis/info/cell_set.h"
#include "analysis/info/cycle.h"
#include "analysis/info/emitter.h"
#include "analysis/info/findings_json.h"
#include "analysis/info/scratch.h"
#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"

/* Without a number of generations, these keep the answer quick. */
enum {
    REPEAT_GENERATIONS = 30000,
    REPEAT_POPULATION_SUM = 50000000,
    MOST_WORK = 2 * ASH_WORK_PER_SECOND,
    MAX_LISTED_POPULATION = 1000000,
    MAX_MEASURED_CELLS = 4000000, /* in all phases together */
};

enum {
    FIRST_WORK = MOST_WORK / 64,
    WORK_FACTOR = 4,
    APGCODE_SIZE = 1 << 16,
};

/* What the caller is given, and the memory that it points to. */
typedef struct kept_findings {
    cw_findings findings;
    void **blocks;
    size_t count, capacity;
    bool failed;
} kept_findings;

typedef struct inquiry {
    cw_world *world;
    cw_examine_options options;
    bool is_quick;
    kept_findings *kept;
    cw_findings *found;
    bool may_repeat; /* nothing has ruled that out */
    uint64_t repeat_generations, repeat_population_sum;
    ash_workspace *workspace;
    emitter emitter;
} inquiry;

void cw_examine_options_init(cw_examine_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_examine_options){.max_generations = UINT64_MAX},
               sizeof *options);
}

void cw_findings_free(cw_findings *findings) {
    kept_findings *kept = (kept_findings *)findings;
    if (!kept)
        return;
    for (size_t i = 0; i < kept->count; i++)
        free(kept->blocks[i]);
    free(kept->blocks);
    free(kept);
}

/* Running out of memory is remembered, and checked once. */
static void *keep(kept_findings *kept, void *block) {
    void **blocks = array_make_room(kept->blocks, kept->count, &kept->capacity, sizeof *blocks);
    kept->blocks = blocks ?: kept->blocks;
    if (blocks && block)
        return blocks[kept->count++] = block;
    free(block);
    kept->failed = true;
    return NULL;
}

static const char *keep_text(inquiry *inquiry, const char *text) {
    return *text ? keep(inquiry->kept, strdup(text)) : NULL;
}

static const cw_object_count *keep_counts(inquiry *inquiry, const ash_tally *tallies,
                                          size_t length) {
    cw_object_count *counts = keep(inquiry->kept, calloc(length + 1, sizeof *counts));
    for (size_t i = 0; counts && i < length; i++)
        counts[i] = (cw_object_count){keep(inquiry->kept, strdup(tallies[i].apgcode)),
                                      cw_known_name(inquiry->world->rule_text, tallies[i].apgcode),
                                      tallies[i].count};
    return counts;
}

static cw_status take_census(cw_world *world, cw_census *census, cw_error *error) {
    cw_census_init(census, sizeof *census);
    return cw_world_take_census(world, census, error);
}

static void note_start(inquiry *inquiry, const cw_census *census) {
    cw_findings *found = inquiry->found;
    found->kind = "unknown";
    found->rule = keep_text(inquiry, inquiry->world->rule_text);
    found->dimensions = inquiry->world->setup.rule->dimensions;
    found->population = keep_text(inquiry, census->population_text);
    const char *size = census->bounds_text ?: found->dimensions == 3 ? "0, 0, 0" : "0, 0";
    for (int axis = 0; census->bounds_text && axis < MAX(found->dimensions, 2); axis++)
        size = strchr(size, ' ') + 1;
    found->size = keep_text(inquiry, size);
}

static void note_ash(inquiry *inquiry, const ash *ash) {
    cw_findings *found = inquiry->found;
    char population[24];
    snprintf(population, sizeof population, "%" PRIu64, ash->population);
    found->is_settled = true;
    found->lifespan = ash->lifespan;
    found->final_population = keep_text(inquiry, population);
    found->objects = keep_counts(inquiry, ash->census, ash->census_count);
    found->object_count = ash->census_count;
    for (size_t i = 1; i < ash->object_count; i++) {
        const ash_object *a = ash->objects, *b = &ash->objects[i];
        inquiry->may_repeat &= a->dx * (int64_t)b->period == b->dx * (int64_t)a->period &&
                               a->dy * (int64_t)b->period == b->dy * (int64_t)a->period;
    }
}

static void note_emitter(inquiry *inquiry) {
    cw_findings *found = inquiry->found;
    const emitter *emitter = &inquiry->emitter;
    inquiry->may_repeat = false;
    found->kind = emitter->dx || emitter->dy ? "puffer" : "gun";
    found->period = emitter->period;
    found->dx = emitter->dx;
    found->dy = emitter->dy;
    found->emits = keep_counts(inquiry, emitter->emits, emitter->emit_count);
    found->emit_count = emitter->emit_count;
}

/* The other searches count cells, which take so many times as long where they lie far apart. */
static double slowness(const inquiry *inquiry) {
    return MAX(inquiry->emitter.growth.work_per_cell / 2, 1);
}

static cw_status seek_lifespan(inquiry *inquiry, ash_limits limits, cw_error *error) {
    cw_world *world = inquiry->world;
    progress_begin(&world->progress, "seeking a lifespan", "generations",
                   (double)limits.max_generations);
    if (!inquiry->workspace) {
        pattern cells;
        TRY(ash_workspace_create(world->setup.rule, scratch_share(world, 2), &inquiry->workspace,
                                 error));
        TRY(selector_export(&world->selector, &cells, error));
        TRY(ash_load_pattern(inquiry->workspace, &cells, mp_isodd(&world->generation), error));
    }
    ash ash;
    /* A long period needs the greater share. */
    limits.max_work = (uint64_t)((double)limits.max_work / 2 / slowness(inquiry));
    TRY(ash_settle(inquiry->workspace, &limits, &ash, error));
    inquiry->found->lifespan_generations = ash.generations;
    if (ash.is_settled)
        note_ash(inquiry, &ash);
    return CW_OK;
}

static cw_status seek_emitter(inquiry *inquiry, const ash_limits *limits, cw_error *error) {
    cw_world *world = inquiry->world;
    emitter *emitter = &inquiry->emitter;
    progress_begin(&world->progress, "seeking a gun or puffer", "generations",
                   (double)limits->max_generations);
    if (!emitter->world)
        TRY(emitter_begin(emitter, world, scratch_share(world, 2), error));
    const cw_status status = emitter_seek(emitter, limits, error);
    inquiry->found->growth_generations = emitter->generations;
    if (status == CW_OK && emitter->period)
        note_emitter(inquiry);
    return status;
}

/* A search that has no room for the pattern is given up, and the others go on. */
static cw_status excuse(cw_status status, bool *has_room) {
    *has_room = status != CW_ERROR_MEMORY && status != CW_ERROR_UNSUPPORTED;
    return *has_room ? status : CW_OK;
}

static cw_status take_turns(inquiry *inquiry, cw_error *error) {
    cw_findings *found = inquiry->found;
    const growth *growth = &inquiry->emitter.growth;
    ash_limits limits = {inquiry->is_quick ? 0 : inquiry->options.max_generations, FIRST_WORK,
                         &inquiry->world->progress};
    const uint64_t most_work = inquiry->is_quick ? MOST_WORK : UINT64_MAX / WORK_FACTOR;
    bool settles = ash_supports(inquiry->world->setup.rule), emits = true;
    for (; limits.max_work <= most_work; limits.max_work *= WORK_FACTOR) {
        /* Linear growth seldom settles, so that is left until the very end. */
        const bool grows = growth->lag && growth->gain;
        if (settles && !grows)
            TRY(excuse(seek_lifespan(inquiry, limits, error), &settles));
        if (emits && !found->is_settled)
            TRY(excuse(seek_emitter(inquiry, &limits, error), &emits));
        if (found->period)
            break;
        if (settles && grows && limits.max_work > most_work / WORK_FACTOR)
            TRY(excuse(seek_lifespan(inquiry, limits, error), &settles));
        if (found->is_settled)
            return CW_OK;
    }
    /* The slope counts from the start, and means nothing in a short run. */
    if (growth->lag || (*growth->code == 'z' && !inquiry->emitter.start && growth->count > 256))
        found->growth = keep_text(inquiry, growth->code);
    return CW_OK;
}

/* A population that repeats is worth following for as long as it was watched, and some lags more.
 */
static void plan_repeat(inquiry *inquiry) {
    const emitter *emitter = &inquiry->emitter;
    const growth *growth = &emitter->growth;
    uint64_t watched = 0;
    if (growth->lag && !growth->gain && !emitter->start)
        for (size_t i = 0; i < growth->count; i++)
            watched += (uint64_t)growth->populations[i];
    inquiry->repeat_generations = MAX(REPEAT_GENERATIONS, watched ? 2 * growth->count : 0);
    inquiry->repeat_population_sum =
        MAX((uint64_t)(REPEAT_POPULATION_SUM / slowness(inquiry)), 2 * watched);
}

static cw_status measure(inquiry *inquiry, cw_world *world, cw_error *error) {
    cw_findings *found = inquiry->found;
    const uint64_t room = scratch_share(world, 8 * CELL_SET_BYTES);
    cycle cycle;
    progress_begin(&world->progress, "measuring", "generations", 0);
    TRY(cycle_measure(world, found->period, MIN(room ?: UINT64_MAX, MAX_MEASURED_CELLS), &cycle,
                      &found->is_measured, error));
    found->min_population = cycle.least_population;
    found->max_population = cycle.most_population;
    found->heat = cycle.heat;
    found->volatility = found->dx || found->dy ? -1 : cycle.volatility;
    found->min_rule = keep_text(inquiry, cycle.least_rule);
    found->max_rule = keep_text(inquiry, cycle.most_rule);
    return CW_OK;
}

static cw_status seek_repeat(inquiry *inquiry, cw_world *world, cw_error *error) {
    cw_findings *found = inquiry->found;
    char *apgcode = keep(inquiry->kept, malloc(APGCODE_SIZE));
    const cw_stable_options search = {sizeof search,
                                      inquiry->is_quick ? inquiry->repeat_generations
                                                        : inquiry->options.max_generations,
                                      inquiry->is_quick ? inquiry->repeat_population_sum : 0,
                                      apgcode,
                                      APGCODE_SIZE,
                                      .repeats_only = true};
    cw_stability repeat = {.struct_size = sizeof repeat};
    TRY(apgcode ? cw_world_step_until_stable(world, &search, &repeat, error) : FAIL_MEMORY(error));
    found->repeat_generations = repeat.generations;
    if (!repeat.period)
        return CW_OK;
    found->kind = repeat.dx || repeat.dy || repeat.dz ? "spaceship"
                  : repeat.period == 1                ? "still life"
                                                      : "oscillator";
    found->since = repeat.since;
    found->period = repeat.period;
    found->dx = repeat.dx, found->dy = repeat.dy, found->dz = repeat.dz;
    found->apgcode = *apgcode ? apgcode : NULL;
    found->name = *apgcode ? cw_known_name(world->rule_text, apgcode) : NULL;
    found->growth = NULL;
    cw_census census;
    TRY(take_census(world, &census, error));
    found->is_settled = true;
    found->lifespan = repeat.since;
    found->final_population = keep_text(inquiry, census.population_text);
    bool has_room;
    return found->dimensions == 2 ? excuse(measure(inquiry, world, error), &has_room) : CW_OK;
}

static cw_status seek_repeat_in_copy(inquiry *inquiry, cw_error *error) {
    cw_world *copy;
    progress_begin(&inquiry->world->progress, "seeking a repeat", "generations", 0);
    const cw_status status =
        scratch_copy(inquiry->world, scratch_share(inquiry->world, 1), &copy, error)
            ?: seek_repeat(inquiry, copy, error);
    cw_world_free(copy);
    return status;
}

static cw_status examine(inquiry *inquiry, cw_error *error) {
    cw_world *world = inquiry->world;
    cw_findings *found = inquiry->found;
    cw_census census;
    TRY(take_census(world, &census, error));
    note_start(inquiry, &census);
    cw_status status = CW_OK;
    if (topology_is_plane(&world->setup.topology) && inquiry->options.max_generations &&
        census.population <= MAX_LISTED_POPULATION * (inquiry->is_quick ? 1 : 64))
        status = take_turns(inquiry, error);
    plan_repeat(inquiry);
    emitter_free(&inquiry->emitter);
    ash_workspace_free(inquiry->workspace);
    TRY(status);
    if (inquiry->may_repeat)
        TRY(inquiry->options.may_step ? seek_repeat(inquiry, world, error)
                                      : seek_repeat_in_copy(inquiry, error));
    if ((found->dx || found->dy) && found->dimensions < 3) {
        char speed[96];
        cycle_spell_speed(found->period, found->dx, found->dy, speed, sizeof speed);
        found->speed = keep_text(inquiry, speed);
    }
    char *json;
    TRY(inquiry->kept->failed ? FAIL_MEMORY(error) : findings_json(found, &json, error));
    found->json = keep(inquiry->kept, json);
    return found->json ? CW_OK : FAIL_MEMORY(error);
}

cw_status cw_world_examine(cw_world *world, const cw_examine_options *options,
                           cw_findings **findings, cw_error *error) {
    inquiry inquiry = {world, .may_repeat = true};
    *findings = NULL;
    cw_examine_options_init(&inquiry.options, sizeof inquiry.options);
    TRY(sized_read(&inquiry.options, options, error));
    inquiry.is_quick = inquiry.options.max_generations == UINT64_MAX;
    if (setup_most_noise(&world->setup) > 0)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a world with noise never settles; --noise 0 takes a file's noise away");
    if (!(inquiry.kept = calloc(1, sizeof *inquiry.kept)))
        return FAIL_MEMORY(error);
    inquiry.found = &inquiry.kept->findings;
    const cw_status status = examine(&inquiry, error);
    if (status == CW_OK)
        *findings = inquiry.found;
    else
        cw_findings_free(inquiry.found);
    return status;
}

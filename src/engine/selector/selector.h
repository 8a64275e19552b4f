/* The engine selector. It holds a world's cells in one engine, and moves them to another when that
 * is faster, or when the first cannot go on. All engines together keep to one cap on memory.
 *
 * A bounded world's pace is known from its size, so placement.c goes by the engines' costs. On the
 * plane the pace depends on the cells, so trial.c times the engines as policy.h directs. A device
 * is slow to start, so device.c does that while the host steps. */
#ifndef ENGINE_SELECTOR_SELECTOR_H
#define ENGINE_SELECTOR_SELECTOR_H

#include "engine/engine.h"
#include "engine/selector/policy.h"

/* What the last stats told of the pattern. */
typedef struct outline {
    double tiles; /* about how many have cells */
    double width, height;
} outline;

/* Steps of one length in a row, as --stats and --until-stable take them. */
typedef struct routine {
    double generations, repeats;
    double stats_seconds; /* since the last step */
    bool has_stats;       /* before the present step */
} routine;

/* HashLife's copy from a lost opening trial, kept until the step ends. */
typedef struct opening {
    universe *universe; /* or NULL */
    mp_int remaining;   /* of the step, from where the copy stands */
    double rate;
} opening;

typedef struct device_start device_start;

/* Of a device that the cells are not on. */
typedef struct device_standing {
    device_start *start; /* while it starts, */
    double due;          /* and when it should be ready at the latest, by clock_seconds */
    bool is_ready;
    universe *spare; /* empty, for a bounded world to move into */
    /* Seconds, from the costs of a bounded world's engines; each is worked out when first needed.
     */
    bool has_host_cost, has_device_cost;
    double host_pace, device_pace, start_seconds;
} device_standing;

typedef struct selector {
    engine_setup setup;
    uint64_t users_cap, whole_cap; /* as asked for, and as settled before any was reserved */
    progress *progress;
    const engine *engines[KIND_COUNT]; /* of each kind, the one that can run this world, or NULL */
    unsigned allowed;                  /* a bit for each kind that the options leave */
    universe *universe;
    policy policy; /* also says which kind the universe is */
    device_standing device;
    outline outline;
    routine routine;
    opening opening;
    bool spares_netlist;        /* by starting in HashLife, which needs none */
    double later_generations;   /* that will be asked for after this step */
    double planned_generations; /* what is left of those that the options foretold */
    bool may_pause; /* for checkpoints, so even HashLife alone must not take all in one step */
    bool may_be_copied;
    /* Of clock_seconds, from which a step ends early and without an error; 0 for never. The next
     * step goes on with what HashLife had worked out. */
    double yield_at;
    double yielded_seconds; /* spent on an advance that has not ended yet */
    double short_stride;    /* that a steady engine takes in a moment; 0 until it is known */
} selector;

/* Starts with no cells, in one of the registry's engines or of the `preferred` ones, a table like
 * it that may be NULL. Call selector_stop also if it fails. */
cw_status selector_start(selector *selector, const engine_setup *setup,
                         const cw_world_options *options, const engine *preferred,
                         progress *progress, cw_error *error);
void selector_stop(selector *selector);

/* For those who step a bounded universe themselves, `every` generations at a time. While the world
 * may move, they note what they have taken and then plan for the generations left, many times a
 * second. That starts a device or moves there, if it pays. */
bool selector_may_move(const selector *selector);
void selector_note_advance(selector *selector, double generations, double seconds);
cw_status selector_plan(selector *selector, double generations, double every, cw_error *error);
/* True while a device is starting in the background. */
bool selector_is_starting_device(const selector *selector);
/* Counts `remaining` down, also as far as a failed call came. */
cw_status selector_step(selector *selector, mp_int *remaining, cw_error *error);
/* Their time counts towards the engine's pace, if they are taken between regular steps. */
cw_status selector_take_stats(selector *selector, big_stats *stats, cw_error *error);

/* Empties the plane. Nothing needs a bounded world emptied, as rows and soups replace all of it. */
cw_status selector_clear(selector *selector, cw_error *error);
/* For the plane, before a soup in such a box. A large one starts in a grid. */
cw_status selector_clear_for_soup(selector *selector, double width, double height, double density,
                                  cw_error *error);
/* Fills an empty universe. */
cw_status selector_import(selector *selector, const pattern *pattern, cw_error *error);
/* The cells until the next change, with memory set aside for converting them. */
cw_status selector_export(selector *selector, pattern *pattern, cw_error *error);
/* As the engines' copy_box. */
cw_status selector_copy_box(selector *selector, const cw_box *box, uint8_t *states, bool writes,
                            cw_error *error);

/* The cap holds for the host and for a device, each by itself; this is the host's. */
static inline uint64_t selector_held_bytes(const selector *selector) {
    return selector->universe ? selector->universe->ops->held_bytes(selector->universe) : 0;
}

/* What a reader or a writer may take beside the cells; 0 if the user has set no cap. */
uint64_t selector_reading_memory(const selector *selector);
/* Keeps so much of the user's cap free. False if the cells do not fit into the rest. */
bool selector_reserve(selector *selector, double bytes);

/* The rest is for the plane. */

/* Changes the cap. False, with the cap as it was, if the pattern does not fit under it. */
bool selector_set_cap(selector *selector, uint64_t cap);
/* Has the engines leave room for a copy of the pattern, or no longer. False if it is too large. */
bool selector_allow_copy(selector *selector, bool allows);
/* Copies the pattern to a new universe, within the spare memory. The progress stands still. */
cw_status selector_copy(selector *selector, engine_kind kind, progress *progress, universe **copy,
                        cw_error *error);
/* Moves the pattern now, whatever the policy. If it fails, the pattern stays where it was. */
cw_status selector_move(selector *selector, engine_kind kind, cw_error *error);

#endif

/* What the selector's files share. */
#ifndef ENGINE_SELECTOR_PARTS_H
#define ENGINE_SELECTOR_PARTS_H

#include "engine/selector/selector.h"

/* With less work left, a device is not even thought of. */
#define LEAST_SECONDS_FOR_A_DEVICE 0.05

static inline bool selector_allows(const selector *selector, engine_kind kind) {
    return selector->allowed >> kind & 1;
}

static inline engine_kind selector_first_kind(const selector *selector) {
    return (engine_kind)__builtin_ctz(selector->allowed);
}

/* placement.c: a device that has failed is not tried again; the next in the table takes its turn.
 */
void selector_drop_device(selector *selector);

/* device.c: 0 once the device is ready. */
double selector_device_start_seconds(const selector *selector);
/* Returns at once. `selector->device` then says how it stands, as of when it was last heard from.
 */
void selector_start_device(selector *selector);
/* True if its start has just ended. One that has failed is dropped. */
bool selector_hear_from_device(selector *selector);
void selector_stop_device(selector *selector);

/* budget.c: an engine's share of the cap, and the most that it may get. */
uint64_t selector_usual_memory(const selector *selector, engine_kind kind);
uint64_t selector_most_memory(const selector *selector, engine_kind kind);
/* What the cap leaves beside the universe; at least 1. */
uint64_t selector_spare_memory(const selector *selector);
/* What saving may take. */
uint64_t selector_scratch_memory(const selector *selector);

/* cells.c: an empty universe at the present generation, and replacing the present one. */
cw_status selector_create(const selector *selector, engine_kind kind, uint64_t max_memory,
                          universe **created, cw_error *error);
void selector_adopt(selector *selector, engine_kind kind, universe *universe);
cw_status selector_replace_with_empty(selector *selector, engine_kind kind, cw_error *error);
/* After the engine has failed with `status`, finds a way to go on: another engine that is not among
 * those `tried`, or else all of the memory. If there is none, the failure stands. */
cw_status selector_rescue(selector *selector, cw_status status, unsigned *tried, cw_error *error);

/* step.c: what to ask an engine for, given the policy's stride. */
cw_status selector_portion(engine_kind kind, const mp_int *remaining, double stride, mp_int *wanted,
                           cw_error *error);
/* trial.c: tries the engines that the policy picks; one that wins is kept, with the steps that it
 * has taken. */
cw_status selector_review(selector *selector, mp_int *remaining, progress *progress,
                          cw_error *error);
/* The same when a device's start has ended, without waiting for the next review. */
cw_status selector_welcome_device(selector *selector, mp_int *remaining, progress *progress,
                                  cw_error *error);
void selector_drop_opening(selector *selector);

#endif

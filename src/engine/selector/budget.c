/* How the cap on memory is shared among the engines, and with what is made of their cells. */
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/selector/parts.h"

enum {
    SCRATCH_SHARE = 8, /* of the cap, so that a pattern that fills it can still be saved */
    LEAST_READING_BYTES = 1 << 20, /* so that a world that fills its cap can take a small pattern */
};

/* HashLife gives memory back when scratch is needed. The others must leave it free. */
uint64_t selector_most_memory(const selector *selector, engine_kind kind) {
    uint64_t cap = selector->setup.max_memory;
    if (kind == KIND_HASHLIFE || setup_is_bounded(&selector->setup))
        return cap;
    return cap - cap / (selector->may_be_copied ? 2 : SCRATCH_SHARE);
}

/* An engine that may have to hand over to HashLife leaves room for that. */
uint64_t selector_usual_memory(const selector *selector, engine_kind kind) {
    uint64_t cap = selector->setup.max_memory, most = selector_most_memory(selector, kind);
    return kind != KIND_HASHLIFE && selector_allows(selector, KIND_HASHLIFE)
               ? MIN(most, cap - cap / 4)
               : most;
}

uint64_t selector_spare_memory(const selector *selector) {
    const universe *opening = selector->opening.universe;
    uint64_t used =
        selector_held_bytes(selector) + (opening ? opening->ops->held_bytes(opening) : 0);
    return used < selector->setup.max_memory ? selector->setup.max_memory - used : 1;
}

uint64_t selector_reading_memory(const selector *selector) {
    const uint64_t cap = selector->users_cap;
    const uint64_t taken = setup_is_bounded(&selector->setup) ? selector_held_bytes(selector) : 0;
    return MAX(cap - MIN(taken, cap), MIN(cap, (uint64_t)LEAST_READING_BYTES));
}

uint64_t selector_scratch_memory(const selector *selector) {
    if (setup_is_bounded(&selector->setup))
        return selector_reading_memory(selector) ?: memory_available() / 2;
    return MAX(selector_spare_memory(selector), selector->setup.max_memory / SCRATCH_SHARE);
}

/* Gives the engine its share of the cap. False, with the share as it was, if it holds more. */
static bool fit_share(selector *selector) {
    uint64_t *share = &selector->universe->setup.max_memory;
    const uint64_t old_share = *share,
                   usual = selector_usual_memory(selector, selector->policy.current);
    *share = selector_most_memory(selector, selector->policy.current);
    universe_set_aside(selector->universe, 0, NULL);
    const uint64_t used = selector_held_bytes(selector);
    const bool fits = used <= *share;
    if (used <= usual || !fits)
        *share = fits ? usual : old_share;
    return fits;
}

bool selector_set_cap(selector *selector, uint64_t cap) {
    const uint64_t old_cap = selector->setup.max_memory;
    selector->setup.max_memory = cap;
    if (cap == old_cap || fit_share(selector))
        return true;
    selector->setup.max_memory = old_cap;
    return false;
}

bool selector_reserve(selector *selector, double bytes) {
    const uint64_t cap = selector->users_cap;
    if (!cap)
        return true;
    if (setup_is_bounded(&selector->setup))
        return bytes == 0 || (double)selector_held_bytes(selector) + bytes <= (double)cap;
    return bytes < (double)cap &&
           selector_set_cap(selector, MIN(cap - (uint64_t)bytes, selector->whole_cap));
}

bool selector_allow_copy(selector *selector, bool allows) {
    selector->may_be_copied = allows;
    return fit_share(selector) || (selector_allows(selector, KIND_HASHLIFE) &&
                                   selector_move(selector, KIND_HASHLIFE, NULL) == CW_OK);
}

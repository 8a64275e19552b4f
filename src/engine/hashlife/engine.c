#include "engine/hashlife/state.h"

DECLARE_PER_ISA(leaf_kernel, leaf_kernel);

/* Past these, two more levels of nodes cost less than the stepping that they save. */
enum {
    MOST_COST_OF_LARGE_LEAVES = 16,
    MOST_TREE_OF_LARGE_LEAVES = STEPPER_SMALL_TREE,
};

static cw_status create(universe *universe, cw_error *error) {
    hashlife *self = (hashlife *)universe;
    TRY(tile_stepper_make(universe->setup.rule, universe->setup.isa, MOST_TREE_OF_LARGE_LEAVES,
                          &self->stepper, error));
    const bool is_dear = self->stepper.form == STEPPER_CELLS ||
                         (self->stepper.tree && self->stepper.cost > MOST_COST_OF_LARGE_LEAVES);
    self->step_leaves = is_dear ? step_small_leaves : *FOR_ISA(leaf_kernel, universe->setup.isa);
    self->team = team_policy_begin();
    self->cells.level = MIN_ROOT_LEVEL;
    store_init(&self->store, universe->planes, is_dear ? SMALL_LEAF_LEVEL : LEAF_LEVEL,
               universe->setup.isa);
    return hashlife_ensure_capacity(self, 1, 1, error);
}

static void destroy(universe *universe) {
    hashlife *self = (hashlife *)universe;
    tile_stepper_free(&self->stepper);
    hashlife_forget_summaries(self);
    store_free(&self->store);
    hashlife_free_workspace(self);
}

/* The short steps come first, as patterns tend to grow. A rule that alternates takes its longer
 * steps from even generations only, so that a node needs just one result. */
static cw_status choose_exponent(const hashlife *self, const mp_int *wanted, mp_int *scratch,
                                 int *exponent, cw_error *error) {
    *exponent = mp_cnt_lsb(wanted);
    if (!self->stepper.alternates)
        return CW_OK;
    TRY(big_check(mp_div_2(wanted, scratch), error));
    *exponent = self->base.generation % 2 || mp_iszero(scratch) ? 0 : 1 + mp_cnt_lsb(scratch);
    return CW_OK;
}

static cw_status advance(universe *universe, const mp_int *wanted, mp_int *taken,
                         progress *progress, cw_error *error) {
    hashlife *self = (hashlife *)universe;
    if (!self->cells.root)
        return big_check(mp_copy(wanted, taken), error);
    int exponent;
    TRY(choose_exponent(self, wanted, taken, &exponent, error));
    TRY(big_check(mp_2expt(taken, exponent), error));
    return hashlife_step(self, exponent, progress, error);
}

void hashlife_keep(universe *universe) {
    hashlife *self = (hashlife *)universe;
    self->kept = self->cells;
    self->kept_generation = universe->generation;
}

void hashlife_swap(universe *universe) {
    hashlife *self = (hashlife *)universe;
    const tree kept = self->kept;
    const uint64_t generation = self->kept_generation;
    hashlife_keep(universe);
    self->cells = kept;
    universe->generation = generation;
}

bool hashlife_is_as_kept(const universe *universe) {
    const hashlife *self = (const hashlife *)universe;
    return self->cells.root == self->kept.root;
}

void hashlife_go_back(universe *universe) {
    hashlife_swap(universe);
    ((hashlife *)universe)->kept = (tree){0};
}

static uint64_t held_bytes(const universe *universe) {
    return hashlife_held_bytes((const hashlife *)universe);
}

/* It may speed up without limit. */
static engine_cost cost(const engine *engine, const engine_setup *setup, double width,
                        double height) {
    (void)engine, (void)setup, (void)width, (void)height;
    return (engine_cost){0};
}

const engine_ops hashlife_ops = {
    .size = sizeof(hashlife),
    .supports = engine_supports_tiles,
    .cost = cost,
    .create = create,
    .destroy = destroy,
    .put_tile = hashlife_put_tile,
    .get_tile = hashlife_get_tile,
    .send_tiles = hashlife_send_tiles,
    .advance = advance,
    .take_stats = hashlife_take_stats,
    .capture = hashlife_capture,
    .held_bytes = held_bytes,
    .import = hashlife_import,
    .export = hashlife_export,
    .set_aside = hashlife_set_aside,
};

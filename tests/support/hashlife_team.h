/* An errand for HashLife's threads, which by themselves start only when a clock says so. */
#ifndef SUPPORT_HASHLIFE_TEAM_H
#define SUPPORT_HASHLIFE_TEAM_H

#include "engine/hashlife/state.h"
#include "support/errands.h"
#include "support/rules.h"

enum {
    TEAM_COLLECTS = 1,
    TEAM_IS_CANCELLED = 2,
};

typedef struct team_watch {
    hashlife *hashlife;
    int threads, variant, reports, cancels;
} team_watch;

/* The team changes its size in the middle of a step, and more workers than threads take part. */
static inline bool change_team(void *user, const cw_progress *progress) {
    (void)progress;
    team_watch *watch = user;
    watch->reports++;
    if (watch->threads > 1)
        watch->hashlife->team.fixed = watch->threads + (int[]){0, 1, 0, -1}[watch->reports % 4];
    const bool cancels = watch->variant & TEAM_IS_CANCELLED && watch->cancels < 2;
    watch->cancels += cancels;
    return !cancels;
}

static inline cw_status put_soup(errand *self, universe *universe) {
    uint64_t random = 1;
    for (int64_t i = 0; i < self->scale * self->scale / 4 + 1; i++) {
        cell_tile tile = {.x = i % 8 * TILE_SIDE, .y = i / 8 * TILE_SIDE};
        for (int y = 0; y < TILE_SIDE; y++)
            tile.rows[0][y] = random = (random ^ random >> 29) * UINT64_C(0x9e3779b97f4a7c15);
        TRY(hashlife_ops.put_tile(universe, &tile, &self->error));
    }
    return CW_OK;
}

/* A step that is cancelled or fails is taken up again. */
static inline cw_status step_with_team(errand *self, universe *universe, team_watch *watch) {
    progress progress = {.callback = change_team, .user = watch};
    progress_begin(&progress, "stepping", "generations", 1);
    const int exponent = self->scale > 1 ? 10 : 5;
    cw_status status;
    do
        status = hashlife_step(watch->hashlife, exponent, &progress, &self->error);
    while (status == CW_CANCELLED);
    if (status)
        self->world_broken = hashlife_step(watch->hashlife, exponent, NULL, &self->error) != CW_OK;
    big_stats stats;
    TRY(big_stats_init(&stats, &self->error));
    status = hashlife_ops.take_stats(universe, &stats, &self->error);
    note(self, stats.hash);
    big_stats_free(&stats);
    /* A caller that missed what it was meant to meet disagrees with the others. */
    if ((watch->variant & TEAM_COLLECTS && !watch->hashlife->collections) ||
        (watch->variant & TEAM_IS_CANCELLED && watch->cancels < 2))
        note(self, (uint64_t)self->threads);
    return status;
}

static inline cw_status step_as_team(errand *self, int variant) {
    const rule *life = NULL;
    universe *universe = NULL;
    engine_setup setup = {.max_memory = variant & TEAM_COLLECTS ? 2 << 20 : 1 << 30};
    cw_status status = CW_OK;
    THEN(rule_parse, "Life", 4, &life);
    THEN(cpu_choose_isa, &setup.isa);
    THEN(pool_create, self->threads, &setup.pool);
    setup.rule = life;
    THEN(universe_create, engine_for(CW_ENGINE_HASHLIFE, CW_DEVICE_CPU, life), &setup, &universe);
    if (!status) {
        team_watch watch = {(hashlife *)universe, self->threads, .variant = variant};
        watch.hashlife->team.fixed = self->threads;
        status = put_soup(self, universe) ?: step_with_team(self, universe, &watch);
    }
    universe_destroy(universe);
    pool_destroy(setup.pool);
    rule_free(life);
    return status;
}

#endif

/* Ants in the terminal view. */
#include <inttypes.h>
#include <stdio.h>

#include "ants/gallery/walk.h"
#include "base/error.h"
#include "base/numbers.h"

static cw_status step_ants(void *self, double generations, const cw_view *view,
                           const cw_frame **frame, cw_error *error) {
    ant_walk *walk = self;
    const uint64_t now = ant_world_info(walk->world).steps;
    /* At full speed, an ant that leaps soon reaches a world's last step. */
    uint64_t steps = MIN((uint64_t)MIN(generations, 0x1p62), (UINT64_C(1) << 62) - now);
    uint64_t goal = walk->first_step + walk->steps;
    if (now < goal && steps > goal - now)
        steps = goal - now;
    cw_view without_activity = *view;
    without_activity.activity = false;
    return cw_ant_world_step_to_frame(walk->world, steps, &without_activity, frame, error);
}

static void describe_ants(void *self, simulation_facts *facts) {
    const ant_walk *walk = self;
    cw_ant_world_info info = ant_world_info(walk->world);
    *facts = (simulation_facts){.arrived = info.steps == walk->first_step + walk->steps,
                                .stepped = (double)(info.steps - walk->first_step),
                                .step_seconds = info.step_seconds,
                                .extension = ".png"};
    snprintf(facts->rule, sizeof facts->rule, "%s", info.rule);
    snprintf(facts->device, sizeof facts->device, "%zu ant%s on cpu", info.ant_count,
             info.ant_count == 1 ? "" : "s");
}

static cw_status fit_ants(void *self, int64_t width, int64_t height, cw_view *view,
                          cw_error *error) {
    return cw_ant_world_fit_view(((ant_walk *)self)->world, width, height, view, error);
}

static cw_status reseed_ants(void *self, char *notice, size_t size, cw_error *error) {
    ant_walk *walk = self;
    cw_ant_job *job = &walk->start.job;
    job->seed += job->seeded;
    TRY(ant_walk_restart(walk, error));
    if (job->seeded)
        snprintf(notice, size, "seed %" PRIu64, job->seed);
    else
        snprintf(notice, size, "restarted");
    return CW_OK;
}

static cw_status save_ants(void *self, const char *path, cw_error *error) {
    return ant_walk_save(self, CW_ANT_COLOURS, path, &(display_options){0}, error);
}

simulation ant_walk_simulation(ant_walk *walk) {
    return (simulation){.self = walk,
                        .step_to_frame = step_ants,
                        .describe = describe_ants,
                        .fit_view = fit_ants,
                        .reseed = reseed_ants,
                        .save = save_ants,
                        .bar = &walk->bar};
}

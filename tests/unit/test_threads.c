/* Two callers at once, each with threads of its own, get what one thread gets alone.
 * `make test-threads` runs this under ThreadSanitizer. */
#include <pthread.h>

#include "base/numbers.h"
#include "engine/dense/cpu/pipeline.h"
#include "support/errands.h"
#include "support/hashlife_team.h"
#include "support/testing.h"

typedef struct caller {
    const errand_case *task;
    errand errand;
    cw_status status;
    pthread_t thread;
} caller;

/* Three passes, the last a short one, in bands that hand rows over and wait for each other. */
static cw_status step_several_passes(errand *self, int variant) {
    cw_world *world;
    cw_status status = make_soup(self, variant, &world);
    THEN(cw_world_step, world, 2 * PIPELINE_MAX_DEPTH + 3);
    return finish_world(self, world, status);
}

static void *call(void *user) {
    caller *self = user;
    self->status = self->task->run(&self->errand, self->task->variant);
    errand_end(&self->errand);
    return NULL;
}

static void two_callers_agree_with_one(void **state) {
    caller callers[3];
    for (int i = 0; i < 3; i++) {
        callers[i].task = *state;
        assert_true(errand_begin(&callers[i].errand, i + 1, 16));
    }
    call(&callers[0]);
    for (int i = 1; i < 3; i++)
        assert_int_equal(pthread_create(&callers[i].thread, NULL, call, &callers[i]), 0);
    for (int i = 1; i < 3; i++)
        assert_int_equal(pthread_join(callers[i].thread, NULL), 0);
    for (int i = 0; i < 3; i++) {
        if (callers[i].status)
            fail_msg("%s", callers[i].errand.error.message);
        assert_int_equal(callers[i].errand.digest, callers[0].errand.digest);
    }
}

int main(void) {
    errand_case cases[] = {
        ERRAND(step_several_passes, TORUS),
        ERRAND(step_soup, VOLUME),
        ERRAND(step_soup, CW_ENGINE_SPARSE),
        ERRAND(step_as_team, TEAM_IS_CANCELLED),
        ERRAND(step_as_team, TEAM_COLLECTS | TEAM_IS_CANCELLED),
        ERRAND(find_period, CW_ENGINE_HASHLIFE),
        ERRAND(stream_frames, TORUS),
        ERRAND(draw_pictures, TORUS),
        ERRAND(save_and_load, 1),
        ERRAND(save_and_resume, CW_ENGINE_AUTO),
        ERRAND(step_batch, false),
        ERRAND(make_dataset, CW_DATASET_NPY),
        ERRAND(make_dataset, CW_DATASET_ARC),
        ERRAND(study_ants, 0),
        ERRAND(study_ants, 1),
        ERRAND(study_ants, 2),
        ERRAND(watch_ant, false),
    };
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i] =
            (struct CMUnitTest){cases[i].name, two_callers_agree_with_one, NULL, NULL, &cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

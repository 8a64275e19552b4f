/* Starting a device while the host steps. A task opens it, has its kernels compiled and makes an
 * empty universe there, which a bounded world then moves into. On the plane that is a small one
 * that is thrown away, since trials make their own. */
#include <stdlib.h>

#include "base/task.h"
#include "engine/selector/parts.h"

enum {
    SAMPLE_SIDE = 512
};

/* The task has it to itself until it is done. */
struct device_start {
    task *task;
    const engine *engine;
    engine_setup setup;
    bool is_sample, works;
    universe *made;
};

static void prepare(void *context) {
    device_start *start = context;
    const device *device = start->engine->device;
    if (device->describe &&
        device->describe(start->setup.device_index, &(cw_device_info){0}, NULL) != CW_OK)
        return;
    start->works = universe_create(start->engine, &start->setup, &start->made, NULL) == CW_OK;
    if (start->is_sample) {
        universe_destroy(start->made);
        start->made = NULL;
    }
}

double selector_device_start_seconds(const selector *selector) {
    const device *device = selector->engines[KIND_DENSE_DEVICE]->device;
    return selector->device.is_ready || !device->start_seconds
               ? 0
               : device->start_seconds(selector->setup.device_index);
}

void selector_start_device(selector *selector) {
    device_start *start = malloc(sizeof *start);
    if (!start)
        return;
    *start = (device_start){.engine = selector->engines[KIND_DENSE_DEVICE],
                            selector->setup,
                            .is_sample = !setup_is_bounded(&selector->setup)};
    if (start->is_sample)
        start->setup.topology =
            (topology){.kind = TOPOLOGY_DEAD_EDGES,
                       .width = SAMPLE_SIDE,
                       .height = selector->setup.rule->dimensions > 1 ? SAMPLE_SIDE : 1};
    selector->device.due = clock_seconds() + 2 * selector_device_start_seconds(selector);
    selector->device.start = start;
    start->task = task_start(prepare, start);
    if (!start->task)
        prepare(start);
}

/* True if the device works. */
static bool end_start(selector *selector) {
    device_start *start = selector->device.start;
    const bool works = (!start->task || task_end(start->task) == TASK_DONE) && start->works;
    selector->device = (device_standing){.is_ready = works, .spare = works ? start->made : NULL};
    free(start);
    return works;
}

bool selector_is_starting_device(const selector *selector) {
    const device_start *start = selector->device.start;
    return start && start->task && task_look(start->task) == TASK_RUNNING;
}

bool selector_hear_from_device(selector *selector) {
    if (!selector->device.start || selector_is_starting_device(selector))
        return false;
    if (!end_start(selector))
        selector_drop_device(selector);
    return true;
}

void selector_stop_device(selector *selector) {
    if (selector->device.start)
        end_start(selector);
    universe_destroy(selector->device.spare);
    selector->device = (device_standing){0};
}

/* A device that is slow to start, for the moves of `auto`. The CPU's back end does its stepping. */
#ifndef TESTS_SUPPORT_MOCK_DEVICE_H
#define TESTS_SUPPORT_MOCK_DEVICE_H

#include <stdatomic.h>
#include <unistd.h>

#include "base/task.h"
#include "engine/dense/grid.h"
#include "world/world.h"

/* It starts only when it is released, so no test depends on a clock. */
static struct {
    atomic_bool is_released, was_stopped, refuses_cells;
    atomic_int starts;
    useconds_t host_delay;
    double pace, start_seconds; /* as it foretells them; the host foretells 1 s a generation */
} mock;

static double mock_pace(const engine_setup *setup, double cells) {
    (void)setup, (void)cells;
    return mock.pace;
}

static double mock_host_pace(const engine_setup *setup, double cells) {
    (void)setup, (void)cells;
    return 1;
}

static double mock_start_seconds(int index) {
    (void)index;
    return mock.start_seconds;
}

static cw_status mock_create(dense_grid *grid, cw_error *error) {
    mock.starts += task_is_here();
    while (!mock.is_released) {
        const bool stops = task_is_here() && task_should_stop();
        if (stops)
            mock.was_stopped = true;
        if (stops || !task_is_here())
            return FAIL(error, CW_CANCELLED, "stopped, or waited for");
        usleep(100);
    }
    return dense_cpu.create(grid, error);
}

static cw_status mock_write_rows(dense_grid *grid, int64_t first, int64_t count,
                                 const uint64_t *rows, cw_error *error) {
    return mock.refuses_cells ? FAIL(error, CW_ERROR_DEVICE, "it has failed")
                              : dense_cpu.write_rows(grid, first, count, rows, error);
}

static cw_status mock_fail_to_create(dense_grid *grid, cw_error *error) {
    (void)grid;
    return FAIL(error, CW_ERROR_DEVICE, "it is broken");
}

/* The host's real pace must be slow too, as the selector measures it. */
static cw_status mock_host_advance(dense_grid *grid, uint64_t wanted, uint64_t *taken,
                                   progress *progress, cw_error *error) {
    (void)wanted;
    usleep(mock.host_delay);
    return dense_cpu.advance(grid, 1, taken, progress, error);
}

/* For world_open: "host", then "broken", which never starts, and "mock". */
static const engine *mock_engines(void) {
    static dense_backend slow, broken, fast;
    static const device host = {.name = "host", .is_host = true},
                        first = {.name = "broken", .start_seconds = mock_start_seconds},
                        second = {.name = "mock", .start_seconds = mock_start_seconds};
    static const engine table[] = {{CW_ENGINE_DENSE, &host, ON_GRID(slow)},
                                   {CW_ENGINE_DENSE, &first, ON_GRID(broken)},
                                   {CW_ENGINE_DENSE, &second, ON_GRID(fast)},
                                   {0}};
    slow = broken = fast = dense_cpu;
    slow.seconds_per_generation = mock_host_pace;
    slow.advance = mock_host_advance;
    slow.stream = NULL;
    broken.seconds_per_generation = fast.seconds_per_generation = mock_pace;
    broken.create = mock_fail_to_create;
    fast.create = mock_create;
    fast.write_rows = mock_write_rows;
    mock.is_released = mock.was_stopped = mock.refuses_cells = false;
    mock.starts = 0;
    mock.host_delay = 200;
    mock.pace = 1e-9;
    mock.start_seconds = 1e-3;
    return table;
}

#endif

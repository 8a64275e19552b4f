#include "ants/plain.h"

#include <stdlib.h>

#include "ants/turn_noise.cuh"

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

int plain_background(const ant_job *job, int64_t x, int64_t y) {
    if (!job->seeded || (job->patch >= 0 && (llabs(x) > job->patch || llabs(y) > job->patch)))
        return 0;
    uint64_t key = (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
    return (int)(mix(mix(job->seed ^ UINT64_C(0x2545F4914F6CDD1D)) ^ key) %
                 (uint64_t)job->rule.colours);
}

int plain_step(const ant_job *job, plain_ant *ant, int colour) {
    /* Spelt out again, so that the tests check lattice.cuh too. */
    static const struct {
        int headings, dx[6], dy[6];
    } LATTICES[] = {
        [CW_ANT_SQUARE] = {4, {0, 1, 0, -1}, {-1, 0, 1, 0}},
        [CW_ANT_HEX] = {6, {0, 1, 1, 0, -1, -1}, {-1, 0, 1, 1, 0, -1}},
        [CW_ANT_TRIANGULAR] = {6, {0, 1, 1, 0, -1, -1}, {-1, 0, 0, 1, 0, 0}},
    };
    const int headings = LATTICES[job->rule.lattice].headings;
    const ant_action action = job->rule.actions[ant->state * job->rule.colours + colour];
    int turn = action.turn;
    if (job->turn_noise > 0 &&
        turn_is_swapped(turn_noise_threshold(job->turn_noise), job->noise_seed, ant->steps))
        turn = headings - turn;
    ant->heading += ant->heading + turn < headings ? turn : turn - headings;
    ant->x += LATTICES[job->rule.lattice].dx[ant->heading];
    ant->y += LATTICES[job->rule.lattice].dy[ant->heading];
    ant->state = action.next_state;
    ant->steps++;
    return action.write;
}

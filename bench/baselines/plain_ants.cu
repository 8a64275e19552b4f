/* The published design for ants on a GPU: a thread per ant, over 64x64-byte tiles in global memory.
 */
struct plain_ant {
    unsigned long long turns_right, steps;
    int colours, x, y, dx, dy, escaped;
};

struct plain_sweep {
    plain_ant *ants;
    unsigned *directories, *tiles_taken;
    unsigned char *tiles;
    unsigned long long stop_at;
    int count, grid;
    unsigned pool_tiles;
};

extern "C" __global__ void walk_plainly(const plain_sweep sweep) {
    const size_t number = blockIdx.x * blockDim.x + threadIdx.x, across = (sweep.grid + 63) / 64;
    if (number >= sweep.count)
        return;
    plain_ant ant = sweep.ants[number];
    unsigned *directory = sweep.directories + number * across * across;
    unsigned char *tile = nullptr;
    for (int current = -1; ant.steps < sweep.stop_at && !ant.escaped; ant.steps++) {
        const int wanted = ant.y / 64 * across + ant.x / 64;
        if (wanted != current) {
            if (!directory[wanted])
                directory[wanted] = atomicAdd(sweep.tiles_taken, 1) % sweep.pool_tiles + 1;
            tile = sweep.tiles + size_t(directory[wanted] - 1) * 4096;
            current = wanted;
        }
        unsigned char &cell = tile[(ant.y & 63) * 64 + (ant.x & 63)];
        const int colour = cell, right = ant.turns_right >> colour & 1, dx = ant.dx;
        cell = colour + 1 == ant.colours ? 0 : colour + 1;
        ant.dx = right ? -ant.dy : ant.dy;
        ant.dy = right ? dx : -dx;
        ant.x += ant.dx;
        ant.y += ant.dy;
        ant.escaped = unsigned(ant.x) >= sweep.grid || unsigned(ant.y) >= sweep.grid;
    }
    sweep.ants[number] = ant;
}

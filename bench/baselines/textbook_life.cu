/* Life as it is first written for a GPU: a thread per cell, and a launch per generation. */
constexpr int SIDE = 32;

struct boards {
    const unsigned char *now;
    unsigned char *next;
};

extern "C" __global__ void step_cells(const boards boards) {
    int x = threadIdx.x % SIDE, y = threadIdx.x / SIDE, neighbours = 0;
    for (int ny = max(y - 1, 0); ny <= min(y + 1, SIDE - 1); ny++)
        for (int nx = max(x - 1, 0); nx <= min(x + 1, SIDE - 1); nx++)
            if (nx != x || ny != y)
                neighbours += boards.now[ny * SIDE + nx];
    boards.next[threadIdx.x] = neighbours == 3 || (neighbours == 2 && boards.now[threadIdx.x]);
}

/* Nothing but independent three-input logic instructions: 256 a round. */
struct spin {
    unsigned *result;
    int rounds;
};

extern "C" __global__ void spin_logic(const spin spin) {
    unsigned chains[8], x = threadIdx.x, y = blockIdx.x;
    for (int i = 0; i < 8; i++)
        chains[i] = x * i;
    for (int round = 0; round < spin.rounds; round++) {
#pragma unroll
        for (int i = 0; i < 256; i++)
            asm volatile("lop3.b32 %0, %0, %1, %2, 0x6a;"
                         : "+r"(chains[i % 8])
                         : "r"(x), "r"(chains[(i + 3) % 8]));
    }
    for (int i = 0; i < 8; i++)
        y += chains[i];
    *spin.result = y;
}

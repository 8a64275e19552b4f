#include "rule/circuit/splitting.h"

/* Breadth first, over the tables whose bit 0 is clear. Each brings its negation. */
void find_splits(split of_table[256]) {
    uint8_t found[128] = {0, 0xf0, 0xcc, 0xaa};
    int count = 4, first_with[MOST_SPLIT_GATES + 2] = {1, count};
    for (int table = 0; table < 256; table++)
        of_table[table] = (split){.gates = UINT8_MAX};
    for (int i = 0; i < count; i++)
        of_table[found[i]].gates = of_table[found[i] ^ 0xff].gates = 0;
    for (uint8_t gates = 1; gates <= MOST_SPLIT_GATES; first_with[++gates] = count)
        for (int i = 1; i < first_with[(gates + 1) / 2]; i++) {
            const int rest = gates - 1 - of_table[found[i]].gates;
            for (int k = first_with[rest]; k < first_with[rest + 1]; k++) {
                const uint8_t a = found[i], b = found[k];
                const uint8_t made[][2] = {
                    {0x6, a ^ b}, {0x8, a & b}, {0xe, a | b}, {0x4, a & ~b}, {0x2, b & ~a}};
                for (int way = 0; way < 5; way++) {
                    const uint8_t last = made[way][0], table = made[way][1];
                    if (of_table[table].gates != UINT8_MAX)
                        continue;
                    of_table[found[count++] = table] = (split){gates, last, a, b};
                    of_table[table ^ 0xff] = (split){gates, last ^ 0xf, a, b};
                }
            }
        }
}

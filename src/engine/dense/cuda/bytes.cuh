/* A word of cells, from planes to a byte each and back. */
constexpr int BYTE_WORDS = 8;

/* Transposes the 8x8 bits in each byte's place (Warren, "Hacker's Delight", 7-3). So from planes it
 * makes the state of cell 8 k + j in byte k of word j, and the other way. */
inline void transpose(word *words) {
    UNROLL
    for (int distance = 4; distance > 0; distance /= 2) {
        const word low = distance == 4 ? 0x0f0f0f0f : distance == 2 ? 0x33333333 : 0x55555555;
        UNROLL
        for (int i = 0; i < BYTE_WORDS; i++) {
            if (i & distance)
                continue;
            const word a = words[i], b = words[i + distance];
            words[i] = (a & low) | (b << distance & ~low);
            words[i + distance] = (a >> distance & low) | (b & ~low);
        }
    }
}

inline word byte_of(word bytes, int k) {
    return __byte_perm(bytes, 0, 0x4440 + k);
}

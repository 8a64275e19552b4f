/* As step.cu, for elementary rules. The strip is transposed, so that byte k of word j has cell
 * 8 k + j of each of its 8 worlds. Then most cells have their neighbours in the words beside their
 * own, and a generation takes no shift but at the ends.
 *
 * The host defines ONLY_RULE, which is -1 if there are several, LAST_WORD, the one that has a
 * row's last cell, and HAS_SHORT_WORD, if the width is no multiple of 32. */
typedef word slices[STRIP_ROWS];
constexpr int GENERATIONS_UNROLLED = NOISY ? 1 : 4;

struct block_memory {
    word ends[2][THREADS]; /* a strip's first cell, and a byte higher its last */
    stage bits;
};

/* Word n has digit n of each world's rule. */
inline void find_digits(const batch_launch &launch, const place &at, slices &digits) {
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        const bool wanted = at.inside >> i & 1 && (ONLY_RULE < 0 || launch.bad);
        const unsigned index = wanted ? rule_index(launch, at.world * STRIP_ROWS + i) : 0;
        digits[i] = ONLY_RULE < 0 ? ((const word *)launch.rules)[index] * 0x01010101 : 0;
    }
    transpose(digits);
}

inline word next_cells(const slices &digits, word west, word own, word east) {
    if constexpr (ONLY_RULE >= 0)
        return gate<ONLY_RULE & 255>(west, own, east);
    word pairs[4];
    UNROLL
    for (int n = 0; n < 4; n++) {
        pairs[n] = gate<0xca>(east, digits[2 * n + 1], digits[2 * n]);
    }
    return gate<0xca>(west, gate<0xca>(own, pairs[3], pairs[2]),
                      gate<0xca>(own, pairs[1], pairs[0]));
}

/* How a strip meets those beside it. The selectors are for __byte_perm: of the strip's own word or
 * two, and then of a neighbour's ends, whose upper bytes are 0. */
struct joints {
    word is_short, in_world; /* masks */
    word ends, west, east, after_last;
};

inline joints find_joints(const place &at) {
    const int last_byte = (at.cells - 1) / 8 & 3;
    const word east_cell = at.east_factor ? 4 : 7;
    const bool is_short = at.cells < STRIP_CELLS;
    return {is_short ? ~0u : 0,
            at.cells ? 0xffffu : 0,
            word(4 + last_byte) << 4,
            at.west_shift == 32 ? 0x2107u : 0x2105u,
            0x0321 | east_cell << 12,
            is_short ? (0x3210 & ~(15u << 4 * last_byte)) | east_cell << 4 * last_byte : 0x3210};
}

inline void step(const place &at, const joints &joints, const slices &digits, word *ends,
                 slices &cells) {
    const word last = choose(joints.is_short, cells[LAST_WORD], cells[STRIP_ROWS - 1]);
    word from_west = __byte_perm(cells[0], last, joints.ends) & joints.in_world;
    word from_east = from_west;
    if constexpr (!NARROW) {
        *ends = from_west;
        __syncthreads();
        from_west = ends[at.west], from_east = ends[at.east];
    }
    const word beyond = __byte_perm(cells[0], from_east, joints.east);
    word west = __byte_perm(cells[STRIP_ROWS - 1], from_west, joints.west);
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        const word own = cells[i];
        word east = i + 1 < STRIP_ROWS ? cells[(i + 1) % STRIP_ROWS] : beyond;
        if (HAS_SHORT_WORD && i == LAST_WORD)
            east = __byte_perm(east, from_east, joints.after_last);
        cells[i] = next_cells(digits, west, own, east);
        west = own;
    }
}

inline void to_strip(const place &at, const slices &cells, strip &strip) {
    slices rows;
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        rows[i] = cells[i];
    }
    transpose(rows);
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        strip[i][0] = rows[i] & low_bits(at.cells);
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, MIN_BLOCKS) step_batch(batch_launch launch) {
    extern __shared__ word shared_words[];
    block_memory &shared = *(block_memory *)shared_words;
    const place at = find_place(launch);
    strip strip;
    if (launch.packed_from)
        read_packed(launch, at, strip);
    else
        read_cells(launch, at, shared.bits, strip);
    slices cells, digits;
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        cells[i] = strip[i][0];
    }
    transpose(cells);
    find_digits(launch, at, digits);
    const joints joints = find_joints(at);

    for (int frame = 0, done = 0;; frame++) {
        const int end =
            frame < launch.frames ? launch.until_frame + frame * launch.every : launch.generations;
#pragma unroll GENERATIONS_UNROLLED
        for (; done < end; done++) {
            step(at, joints, digits, &shared.ends[done & 1][threadIdx.x], cells);
            if constexpr (NOISY) {
                slices flips = {};
                find_flips(launch, at, done, flips);
                transpose(flips);
                UNROLL
                for (int i = 0; i < STRIP_ROWS; i++) {
                    cells[i] ^= flips[i];
                }
            }
        }
        to_strip(at, cells, strip);
        if (frame == launch.frames)
            break;
        write_frame(launch, at, shared.bits, strip, frame);
    }
    if (launch.packed_to)
        write_packed(launch, at, strip);
}

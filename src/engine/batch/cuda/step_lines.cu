/* As step.cu, for 1D rules that are looked up in tables. Neighbours read each other from the
 * stage. The host defines RANGE, the greatest of the rules, which is at most 32. */

/* A word's cells and those after them, and the 32 before them. */
struct window {
    word before[PLANES];
    unsigned long long from_own[PLANES];
};

/* The thread that has the row's word `distance` from ours, and that word's cells; 0 if it is beyond
 * a dead edge or the tile. */
inline int find_word(const batch_tiling &tiling, const place &at, int distance, int &thread) {
    const int own = threadIdx.x % tiling.strips_per_tile;
    const int x = wrapped(at.x + distance, tiling.x.size, tiling.wraps);
    const int column = tiling.x.halo ? own + distance : x;
    thread = threadIdx.x - own + column;
    return x >= 0 && unsigned(column) < unsigned(tiling.x.held) ? cells_in_word(x, tiling) : 0;
}

/* A row may be shorter than the range, and so be seen many times over. */
inline window read_window(const batch_tiling &tiling, const place &at, const stage &stage,
                          int row) {
    window found = {};
    int thread;
    for (int got = 0, distance = -1, cells;
         got < RANGE && (cells = find_word(tiling, at, distance, thread));
         got += cells, distance--) {
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            found.before[plane] |= stage[plane][row][thread] << (STRIP_CELLS - cells) >> got;
        }
    }
    for (int got = 0, distance = 0, cells;
         got < at.cells + RANGE && (cells = find_word(tiling, at, distance, thread));
         got += cells, distance++) {
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            found.from_own[plane] |= (unsigned long long)stage[plane][row][thread] << got;
        }
    }
    return found;
}

/* The cells `dx` from the word's own, as `transpose` leaves them. */
inline void bytes_at(const window &window, int dx, word (&bytes)[BYTE_WORDS]) {
    UNROLL
    for (word &four : bytes) {
        four = 0;
    }
    UNROLL
    for (int plane = 0; plane < PLANES; plane++) {
        const unsigned long long own = window.from_own[plane];
        const word cells = dx < 0 ? (own << 32 | window.before[plane]) >> (32 + dx) : own >> dx;
        UNROLL
        for (int j = 0; j < BYTE_WORDS; j++) {
            bytes[j] |= (cells >> j & 0x01010101) << plane;
        }
    }
}

inline void step_row(const batch_launch &launch, const place &at, const stage &stage, int row,
                     states &cell) {
    const line_table table =
        ((const line_table *)launch.rules)[rule_index(launch, at.world * STRIP_ROWS + row)];
    const window window = read_window(launch.tiling, at, stage, row);
    word indexes[STRIP_CELLS] = {}, bytes[BYTE_WORDS];
    _Pragma("unroll 1") for (int dx = -table.range; dx <= table.range; dx++) {
        bytes_at(window, dx, bytes);
        UNROLL
        for (int i = 0; i < STRIP_CELLS; i++) {
            indexes[i] = indexes[i] * table.radix + byte_of(bytes[i % BYTE_WORDS], i / BYTE_WORDS);
        }
    }
    const unsigned char *entries =
        (const unsigned char *)((const word *)launch.rules + table.first_word);
    UNROLL
    for (int j = 0; j < BYTE_WORDS; j++) {
        bytes[j] = 0;
        UNROLL
        for (int k = 0; k < 4; k++) {
            bytes[j] |= word(__ldg(entries + indexes[k * BYTE_WORDS + j])) << 8 * k;
        }
    }
    transpose(bytes);
    UNROLL
    for (int plane = 0; plane < PLANES; plane++) {
        cell[plane] = bytes[plane] & low_bits(at.cells);
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, MIN_BLOCKS) step_batch(batch_launch launch) {
    extern __shared__ uint4 memory[];
    stage &bits = *(stage *)memory;
    const place at = find_place(launch);
    strip strip;
    if (launch.packed_from)
        read_packed(launch, at, strip);
    else
        read_cells(launch, at, bits, strip);
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        clear_bad_states(strip[i]);
        UNROLL
        for (word &plane : strip[i]) {
            plane &= low_bits(at.cells);
        }
        if (launch.bad && at.inside >> i & 1)
            rule_index(launch, at.world * STRIP_ROWS + i); /* checked even with no generation */
    }

    for (int frame = 0, done = 0;; frame++) {
        const int end =
            frame < launch.frames ? launch.until_frame + frame * launch.every : launch.generations;
        _Pragma("unroll 1") for (; done < end; done++) {
            __syncwarp(); /* the last frame has left the stage */
            UNROLL
            for (int i = 0; i < STRIP_ROWS * PLANES; i++) {
                bits[i % PLANES][i / PLANES][threadIdx.x] = strip[i / PLANES][i % PLANES];
            }
            __syncthreads();
            _Pragma("unroll 1") for (int row = 0; row < STRIP_ROWS; row++) {
                /* Each row comes in at the end, so that they stay in registers. */
                UNROLL
                for (int i = PLANES; i < STRIP_ROWS * PLANES; i++) {
                    strip[i / PLANES - 1][i % PLANES] = strip[i / PLANES][i % PLANES];
                }
                states next = {};
                if (at.inside >> row & 1)
                    step_row(launch, at, bits, row, next);
                UNROLL
                for (int plane = 0; plane < PLANES; plane++) {
                    strip[STRIP_ROWS - 1][plane] = next[plane];
                }
            }
            add_noise(launch, at, done, strip);
            __syncthreads();
        }
        if (frame == launch.frames)
            break;
        write_frame(launch, at, bits, strip, frame);
    }
    if (launch.packed_to)
        write_packed(launch, at, strip);
}

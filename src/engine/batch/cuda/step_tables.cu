/* As step.cu, for rules with a netlist or a tree (tables.h). Neighbours need every plane of each
 * other, so they read them from the stage. The host defines FORMS and ROWS_UNROLLED. */

/* A tree that the kernel was not compiled for. */
struct walked_form : byte_form {
    /* `tables.far` is the tree. */
    static __forceinline__ void advance(const word *north, const word *own, const word *south,
                                        states &cell, const tree_tables &tables) {
        word around[9][BYTE_WORDS], at[32];
        UNROLL
        for (int i = 0; i < 9 * BYTE_WORDS; i++) {
            const word *row = i < SIGNALS ? north : i < 2 * SIGNALS ? own : south;
            around[i / BYTE_WORDS][i % BYTE_WORDS] = row[i % SIGNALS];
        }
        UNROLL
        for (word &node : at) {
            node = tables.far_entry<word>(0, WALK_ROOT);
        }
        const int depth = tables.far_entry<word>(0, WALK_DEPTH);
        const bool is_flat = tables.far_entry<word>(0, WALK_IS_FLAT);
        _Pragma("unroll 1") for (int level = 0; is_flat && level < depth; level++) {
            const word *asked = around[tables.far_entry<word>(0, WALK_CELLS + level)];
            UNROLL
            for (int i = 0; i < 32; i++) {
                at[i] = at[i] * STATES + byte_of(asked[i % BYTE_WORDS], i / BYTE_WORDS);
            }
        }
        if (is_flat) {
            UNROLL
            for (word &index : at) {
                index = tables.far_entry<unsigned char>(WALK_ENTRIES * sizeof(word), index);
            }
        }
        _Pragma("unroll 1") for (int level = 0; !is_flat && level < depth; level++) {
            const word *asked = around[tables.far_entry<word>(0, WALK_CELLS + level)];
            UNROLL
            for (int i = 0; i < 32; i++) {
                at[i] =
                    tables.far_entry<word>(WALK_ENTRIES * sizeof(word),
                                           at[i] + byte_of(asked[i % BYTE_WORDS], i / BYTE_WORDS));
            }
        }
        gather(at, cell);
    }
};

/* `index` is as in an exchange buffer. */
inline void read_row(const stage &stage, const place &at, int index, states (&cells)[3]) {
    const bool is_dead = index >= STRIP_ROWS * THREADS;
    UNROLL
    for (int plane = 0; plane < PLANES; plane++) {
        const word *own = &stage[plane][0][0] + index;
        const row found = is_dead ? row{} : shifted(at, own[at.west], *own, own[at.east]);
        cells[0][plane] = found.west, cells[1][plane] = found.middle, cells[2][plane] = found.east;
    }
}

template <typename form>
__forceinline__ void step(const place &at, const tree_tables &tables, const stage &stage,
                          strip &strip) {
    three_rows<form> rows;
#pragma unroll ROWS_UNROLLED
    for (int i = -1; i <= STRIP_ROWS; i++) {
        states cells[3];
        read_row(stage, at,
                 i < 0             ? at.north
                 : i == STRIP_ROWS ? at.south
                                   : i * THREADS + threadIdx.x,
                 cells);
        rows.push(cells);
        if (i < 1)
            continue;
        rows.advance_middle(tables);
        const word inside = at.inside >> (i - 1) & 1 ? low_bits(at.cells) : 0;
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            strip[i - 1][plane] = rows.middle[plane] & inside;
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, MIN_BLOCKS) step_batch(batch_launch launch) {
    extern __shared__ uint4 near_tables[];
    stage &bits = *(stage *)(near_tables + NEAR_BYTES / sizeof(uint4));
    const tree_tables tables(launch.rules, near_tables);
    const place at = find_place(launch);
    strip strip;
    if (launch.packed_from)
        read_packed(launch, at, strip);
    else
        read_cells(launch, at, bits, strip);
    UNROLL
    for (states &cell : strip) {
        clear_bad_states(cell);
    }
    const word code = find_rule(launch, at).table[TABLE_BYTES / sizeof(word)];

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
#define STEP(n)                                                                                    \
    if (code == n || (FORMS == 1 && !WALKS))                                                       \
        step<form_##n>(at, tables, bits, strip);
            FOR_EACH_FORM(STEP)
            if (WALKS && code >= FORMS) {
                tree_tables own = tables;
                own.far += size_t(code) * sizeof(word);
                step<walked_form>(at, own, bits, strip);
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

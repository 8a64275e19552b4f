/* Reads worlds, steps them in registers and writes their frames, all in one launch. */
typedef word exchange[EXCHANGE_ROWS * THREADS];

struct block_memory {
    exchange exchanges[2];
    stage bits;
};

inline row exchanged_row(const word *middle, word value, const place &at) {
    return NARROW ? shifted(at, value, value, value)
                  : shifted(at, middle[at.west], value, middle[at.east]);
}

/* `layer` leads to the strip in front of ours or behind it, or is 0. */
inline void gather(const exchange &exchange, const place &at, int layer, const word *own,
                   surroundings &rows) {
    UNROLL
    for (int i = -1; i <= STRIP_ROWS; i++) {
        const bool beyond = i < 0 || i == STRIP_ROWS;
        int index = i < 0 ? at.north : i == STRIP_ROWS ? at.south : i * THREADS + threadIdx.x;
        index = layer == NO_LAYER ? STRIP_ROWS * THREADS + threadIdx.x : index + layer;
        rows[i + 1] =
            exchanged_row(exchange + index, own && !beyond ? own[i] : exchange[index], at);
    }
}

template <int method>
inline void step(const place &at, const own_rule &rule, const word (&masks)[STRIP_ROWS],
                 exchange &exchange, strip &strip) {
    word alive[STRIP_ROWS];
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        exchange[i * THREADS + threadIdx.x] = alive[i] = alive_cells(strip[i]);
    }
    __syncthreads();
    surroundings own, front, back;
    gather(exchange, at, 0, alive, own);
    if constexpr (IS_3D) {
        gather(exchange, at, at.front, nullptr, front);
        gather(exchange, at, at.back, nullptr, back);
    }
    word lives[STRIP_ROWS] = {};
    if constexpr (method == BY_TABLE)
        apply_table(rule.table, own, lives);
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        if constexpr (IS_3D)
            lives[i] = lives_in_3d<method>(front, own, back, i);
        else if constexpr (method != BY_TABLE)
            lives[i] = lives_in_2d<method>(rule, own, i);
        advance_states(strip[i], lives[i] & masks[i]);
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
    shared.exchanges[0][STRIP_ROWS * THREADS + threadIdx.x] = 0;
    shared.exchanges[1][STRIP_ROWS * THREADS + threadIdx.x] = 0;

    const own_rule rule = find_rule(launch, at);
    word masks[STRIP_ROWS];
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i++) {
        /* The shuffle keeps the compiler from working the mask out anew in every generation. */
        masks[i] = __shfl_xor_sync(ALL_LANES, at.inside >> i & 1 ? low_bits(at.cells) : 0, 0);
    }

    for (int frame = 0, done = 0;; frame++) {
        const int end =
            frame < launch.frames ? launch.until_frame + frame * launch.every : launch.generations;
        _Pragma("unroll 1") for (; done < end; done++) {
            step<METHOD>(at, rule, masks, shared.exchanges[done % 2], strip);
            add_noise(launch, at, done, strip);
        }
        if (frame == launch.frames)
            break;
        write_frame(launch, at, shared.bits, strip, frame);
    }
    if (launch.packed_to)
        write_packed(launch, at, strip);
}

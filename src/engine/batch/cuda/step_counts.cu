/* As step.cu, for Larger than Life (counts.h). A cell may see far past its tile, so a launch takes
 * one generation, and reads the neighbours from the packed worlds. */

/* Which of the 32 cells from (x, y) on have `state`, which is not 0. */
inline word cells_in_state(const batch_launch &launch, place at, int x, int y, int state) {
    const batch_tiling &tiling = launch.tiling;
    word found = 0;
    for (int got = tiling.wraps ? 0 : max(-x, 0); got < STRIP_CELLS;) {
        const int first = wrapped(x + got, tiling.width, tiling.wraps);
        if (first < 0)
            break;
        at.x = first / STRIP_CELLS;
        const word *planes = packed_word(launch.packed_from, tiling, at, y);
        word equal = ~0u;
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            equal &= state >> plane & 1 ? planes[plane] : ~planes[plane];
        }
        const int count = min(STRIP_CELLS - first % STRIP_CELLS, tiling.width - first);
        found |= (equal >> first % STRIP_CELLS & low_bits(count)) << got;
        got += count;
    }
    return found;
}

inline bool is_within(const int *spans, int span_count, int count) {
    for (int left = span_count; left > 1; left -= left / 2)
        spans += spans[left / 2 * 2] <= count ? left / 2 * 2 : 0;
    return span_count && spans[0] <= count && count <= spans[1];
}

/* `down` is -1 to turn the neighbourhood upside down. */
inline word find_living(const batch_launch &launch, const place &at, const counted_rule &rule,
                        int y, int down, word alive) {
    const counted_run *runs = (const counted_run *)(&rule + 1);
    word count = rule.empty_count, changes[STRIP_CELLS] = {}; /* from each cell to the next */
    _Pragma("unroll 1") for (int i = 0; i < rule.run_count; i++) {
        const counted_run run = runs[i];
        const int row = wrapped(y + down * run.dy, launch.tiling.y.size, launch.tiling.wraps);
        if (row < 0)
            continue;
        const auto cells = [&](int dx) {
            return cells_in_state(launch, at, at.x * STRIP_CELLS + run.left + dx, row, run.state);
        };
        const word leaving = cells(0), entering = cells(run.length), weight = run.weight;
        count += weight * __popc(leaving & low_bits(run.length));
        _Pragma("unroll 1") for (int dx = STRIP_CELLS; dx < run.length; dx += STRIP_CELLS) {
            count += weight * __popc(cells(dx) & low_bits(run.length - dx));
        }
        UNROLL
        for (int x = 0; x < STRIP_CELLS; x++) {
            changes[x] += weight * ((entering >> x & 1) - (leaving >> x & 1));
        }
    }
    const int *births = (const int *)(runs + rule.run_count);
    word lives = 0;
    UNROLL
    for (int x = 0; x < STRIP_CELLS; x++) {
        const int is_alive = alive >> x & 1;
        lives |= word(is_within(births + 2 * is_alive * rule.span_counts[0],
                                rule.span_counts[is_alive], count))
                 << x;
        count += changes[x];
    }
    return lives;
}

inline void step(const batch_launch &launch, const place &at, const counted_rule &rule,
                 strip &strip) {
    _Pragma("unroll 1") for (int i = 0; i < STRIP_ROWS; i++) {
        if (!(at.kept >> i & 1))
            continue;
        const int y = at.unwrapped_y + i;
        word lives = 0;
        _Pragma("unroll 1") for (int is_odd = 0; is_odd <= rule.is_triangular; is_odd++) {
            const word cells = rule.is_triangular ? 0x55555555u << ((y + is_odd) & 1) : ~0u;
            lives |= find_living(launch, at, rule, y, 1 - 2 * is_odd, strip[i][0]) & cells;
        }
        advance_states(strip[i], lives & low_bits(at.cells));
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
    const word *rule = (const word *)launch.rules + *find_rule(launch, at).table;
    for (int frame = 0, done = 0;; frame++) {
        const int end =
            frame < launch.frames ? launch.until_frame + frame * launch.every : launch.generations;
        if (done < end) {
            step(launch, at, *(const counted_rule *)rule, strip);
            add_noise(launch, at, done, strip);
        }
        done = end;
        if (frame == launch.frames)
            break;
        write_frame(launch, at, bits, strip, frame);
    }
    if (launch.packed_to)
        write_packed(launch, at, strip);
}

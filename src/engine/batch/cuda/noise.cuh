/* The flips of a strip. The host defines NOISY. */

/* Those of up to 32 cells from (x, y, z) on, where x is a multiple of 32. */
inline word flips_of_word(const noise &flips, int x, int y, int z, int cells,
                          unsigned long long generation) {
    word found = 0;
    const int tile_y = y >> flips.height_log2;
    _Pragma("unroll 1") for (int at = 0; at < cells; at += 1 << flips.width_log2) {
        const int tile_x = (x + at) >> flips.width_log2;
        noise_draw draw = noise_draw_tile(&flips, tile_x, tile_y, z, generation);
        for (int dx, dy; noise_next_hit(&flips, &draw, &dx, &dy);) {
            const unsigned bit = (tile_x << flips.width_log2) - x + dx;
            if (bit < unsigned(cells) && (tile_y << flips.height_log2) + dy == y)
                found |= 1u << bit;
        }
    }
    return found;
}

/* `done` generations of the launch came before the one that was just taken. */
inline void find_flips(const batch_launch &launch, const place &at, int done,
                       word (&rows)[STRIP_ROWS]) {
    noise own = launch.flips;
    const unsigned long long seed =
        own.seed + (launch.seed_offset ? *(const unsigned long long *)launch.seed_offset : 0);
    int y = at.y;
    _Pragma("unroll 1") for (int i = 0; i < STRIP_ROWS; i++, y = next_row(y, launch.tiling)) {
        /* Each row comes in at the end, so that they stay in registers. */
        UNROLL
        for (int k = 1; k < STRIP_ROWS; k++) {
            rows[k - 1] = rows[k];
        }
        const long long world = IS_1D ? (long long)at.world * STRIP_ROWS + i : at.world;
        own.seed = seed_of_world(seed, launch.first_world + world);
        rows[STRIP_ROWS - 1] = at.inside >> i & 1
                                   ? flips_of_word(own, at.x * STRIP_CELLS, IS_1D ? 0 : y, at.z,
                                                   at.cells, launch.first_generation + done)
                                   : 0;
    }
}

inline void add_noise(const batch_launch &launch, const place &at, int done, strip &strip) {
    if constexpr (NOISY) {
        word flips[STRIP_ROWS] = {};
        find_flips(launch, at, done, flips);
        UNROLL
        for (int i = 0; i < STRIP_ROWS; i++) {
            flip_states(strip[i], flips[i]);
        }
    }
}

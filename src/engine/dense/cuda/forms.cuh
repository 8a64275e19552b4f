/* A form is a rule as a struct of three functions on words of cells, so that a kernel need not know
 * whether it has a netlist or a tree:
 *
 *   show       gives the SIDEWAYS words that the cells beside a cell need of it;
 *   summarise  gives the SIGNALS words that are needed of a cell and those two;
 *   advance    steps a cell, from its summary and those above and below.
 *
 * All of these words are 0 in empty space. */

/* The trees' tables (lookups.h). */
struct tree_tables {
    const char *near, *far;

    /* The whole thread block copies the near ones to shared memory. */
    tree_tables(unsigned long long address, void *shared)
        : near((const char *)shared), far((const char *)address) {
        if constexpr (NEAR_BYTES > 0) {
            for (unsigned i = threadIdx.x; i < NEAR_BYTES / sizeof(uint4); i += THREADS)
                ((uint4 *)shared)[i] = ((const uint4 *)address)[i];
            __syncthreads();
        }
    }
    template <typename entry> word near_entry(size_t offset, word index) const {
        return ((const entry *)(near + offset))[index];
    }
    template <typename entry> word far_entry(size_t offset, word index) const {
        return __ldg((const entry *)(far + offset) + index);
    }
};

/* A form whose summary is three cells as bytes. */
struct byte_form {
    static constexpr int SIDEWAYS = PLANES, SIGNALS = 3 * BYTE_WORDS;

    static void show(const states &cell, word *out) {
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            out[plane] = cell[plane];
        }
    }
    static void summarise(const word *west, const states &cell, const word *east, word *out) {
        UNROLL
        for (int x = 0; x < 3; x++, out += BYTE_WORDS) {
            UNROLL
            for (int plane = 0; plane < BYTE_WORDS; plane++) {
                out[plane] = plane < PLANES ? (x == 0 ? west : x == 1 ? cell : east)[plane] : 0;
            }
            transpose(out);
        }
    }
    /* From the next states of a word's cells. */
    static void gather(const word (&next)[32], states &cell) {
        word bytes[BYTE_WORDS];
        UNROLL
        for (int j = 0; j < BYTE_WORDS; j++) {
            bytes[j] = next[j] + (next[8 + j] << 8) + (next[16 + j] << 16) + (next[24 + j] << 24);
        }
        transpose(bytes);
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            cell[plane] = bytes[plane];
        }
    }
};

/* The 32 chains of look-ups are independent, so many are under way at once. */
template <typename tree> struct tree_form : byte_form {
    static __forceinline__ void advance(const word *north, const word *own, const word *south,
                                        states &cell, const tree_tables &tables) {
        word next[32];
        UNROLL
        for (int i = 0; i < 32; i++) {
            const int j = i / 4, k = i % 4;
            word cells[9];
            UNROLL
            for (int place = 0; place < 9; place++) {
                const word *row = place < 3 ? north : place < 6 ? own : south;
                cells[place] = byte_of(row[place % 3 * BYTE_WORDS + j], k);
            }
            next[8 * k + j] = tree::look_up(cells, tables);
        }
        gather(next, cell);
    }
};

/* For kernels that go down a column of words, a row at a time. */
template <typename form> struct three_rows {
    word north[form::SIGNALS], own[form::SIGNALS] = {}, south[form::SIGNALS] = {};
    states middle, lowest = {};

    /* A row is the cells to the west, its own, and those to the east. */
    __forceinline__ void push(const states (&row)[3]) {
        UNROLL
        for (int i = 0; i < form::SIGNALS; i++) {
            north[i] = own[i], own[i] = south[i];
        }
        UNROLL
        for (int plane = 0; plane < PLANES; plane++) {
            middle[plane] = lowest[plane], lowest[plane] = row[1][plane];
        }
        word west[form::SIDEWAYS], east[form::SIDEWAYS];
        form::show(row[0], west);
        form::show(row[2], east);
        form::summarise(west, row[1], east, south);
    }
    __forceinline__ void advance_middle(const tree_tables &tables) {
        form::advance(north, own, south, middle, tables);
    }
};

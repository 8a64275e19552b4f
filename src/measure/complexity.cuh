/* The entropy and the compression of a picture, as docs/survey.md defines them. The CPU and the GPU
 * share this code, which has only integers, so they agree to the last digit.
 *
 * Compression has gzip's two stages in a form that needs one pass and no search: repeats are found
 * by guessing each word from the three before (Bloom, "LZP: a new data compression algorithm",
 * 1996), and what is left costs its entropy. */
#ifndef MEASURE_COMPLEXITY_CUH
#define MEASURE_COMPLEXITY_CUH

enum {
    MEASURE_ONE = 1000000,
    MEASURE_MAX_CELLS = 1 << 30,
    LOG_FRACTION_BITS = 24,
    GUESS_SLOTS = 4093, /* a prime */
};

/* In millionths, from 0 to MEASURE_ONE. */
typedef struct complexity {
    unsigned entropy, compression;
} complexity;

/* Too large for a kernel's stack, which the driver reserves for every thread that a GPU can hold.
 */
typedef struct complexity_scratch {
    unsigned seen[256], missed[256];
    unsigned char guesses[GUESS_SLOTS];
} complexity_scratch;

/* For n above 0: log2(m) = 2 atanh((m - 1) / (m + 1)) / ln 2, by its series. */
static inline unsigned long long fixed_log2(unsigned n) {
#ifdef __CUDACC__
    const int whole = 31 - __clz((int)n);
#else
    const int whole = 31 - __builtin_clz(n);
#endif
    const unsigned long long power = 1ULL << whole, z = ((n - power) << 31) / (n + power);
    const unsigned long long square = z * z >> 31, two_over_ln2 = 6196328019; /* times 2^31 */
    unsigned long long sum = two_over_ln2 / 13;
    sum = two_over_ln2 / 11 + (sum * square >> 31);
    sum = two_over_ln2 / 9 + (sum * square >> 31);
    sum = two_over_ln2 / 7 + (sum * square >> 31);
    sum = two_over_ln2 / 5 + (sum * square >> 31);
    sum = two_over_ln2 / 3 + (sum * square >> 31);
    sum = two_over_ln2 + (sum * square >> 31);
    return ((unsigned long long)whole << LOG_FRACTION_BITS) + (sum * z >> (62 - LOG_FRACTION_BITS));
}

/* The entropy of a histogram times its total, in fixed point. */
static inline unsigned long long histogram_bits(const unsigned *counts, int length) {
    unsigned long long sum = 0;
    unsigned total = 0;
    for (int i = 0; i < length; i++) {
        total += counts[i];
        sum += counts[i] > 1 ? counts[i] * fixed_log2(counts[i]) : 0;
    }
    const unsigned long long all = total ? total * fixed_log2(total) : 0;
    return all > sum ? all - sum : 0;
}

/* Rounded, and at most MEASURE_ONE; 0 of 0 is 0. */
static inline unsigned millionths(unsigned long long part, unsigned long long whole) {
    for (; whole >> 43; whole >>= 1)
        part >>= 1;
    if (!part || part >= whole)
        return part ? MEASURE_ONE : 0;
    return (unsigned)((part * MEASURE_ONE + whole / 2) / whole);
}

/* The word of cells from x on, each of `bits` bits. After the row's end it goes on at its start, so
 * that a uniform picture has only one word. */
static inline unsigned word_at(const unsigned char *row, int x, int width, int bits, int packed) {
    if (packed && x + 8 <= width)
        return row[x / 8];
    unsigned word = 0;
    for (int shift = 0; shift < 8; shift += bits, x = x + 1 < width ? x + 1 : 0)
        word |= (packed ? (unsigned)row[x / 8] >> x % 8 & 1 : row[x]) << shift;
    return word & 255;
}

/* Of `rows` rows of `width` cells, at most MEASURE_MAX_CELLS in all. A cell is a byte; or if
 * `packed`, a bit as in CW_CELL_BIT. The scratch must be all zeros. */
static inline complexity measure_complexity(const unsigned char *cells, int width, int rows,
                                            int states, int packed, complexity_scratch *scratch) {
    const int bits = states <= 2 ? 1 : states <= 4 ? 2 : states <= 16 ? 4 : 8;
    const int per_word = 8 / bits, row_bytes = packed ? (width + 7) / 8 : width;
    unsigned *seen = scratch->seen, *missed = scratch->missed;
    unsigned char *guesses = scratch->guesses;
    unsigned outcomes[2] = {0}, before = 0, kinds = 0;
    for (int y = 0; y < rows; y++, cells += row_bytes)
        for (int x = 0; x < width; x += per_word) {
            const unsigned word = word_at(cells, x, width, bits, packed);
            const unsigned slot = before % GUESS_SLOTS, miss = guesses[slot] != word;
            guesses[slot] = (unsigned char)word;
            before = (before & 0xffff) << 8 | word;
            seen[word]++;
            kinds += miss & !missed[word];
            missed[word] += miss;
            outcomes[0] += !miss;
            outcomes[1] += miss;
        }
    const unsigned long long raw =
        (outcomes[0] + outcomes[1]) * (unsigned long long)per_word * fixed_log2((unsigned)states);
    const unsigned long long coded = histogram_bits(outcomes, 2) + histogram_bits(missed, 256) +
                                     ((unsigned long long)kinds << LOG_FRACTION_BITS);
    const complexity result = {millionths(histogram_bits(seen, 256), raw), millionths(coded, raw)};
    return result;
}

#endif

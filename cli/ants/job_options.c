#include "ants/job_options.h"

#include "ants/job_file.h"
#include "ants/rule.h"

static bool read_seed(const char *text, void *value) {
    return seed_scan(&text, value) && !*text;
}

static bool read_patch(const char *text, void *value) {
    return patch_parse(text, value);
}

static bool read_lattice(const char *text, void *value) {
    const int lattice = options_find_word(text, ANT_LATTICE_NAMES);
    if (lattice >= 0)
        *(cw_ant_lattice *)value = (cw_ant_lattice)lattice;
    return lattice >= 0;
}

const option_type option_lattice = {read_lattice, "square, hex or triangular"};
const option_type option_seed = {read_seed, ANY_SEED};
const option_type option_patch = {read_patch, "a count from 0 to 2^30"};

void job_add_lattice_option(options *options, cw_ant_lattice *lattice) {
    const option rows[] = {
        {"lattice", 0, "NAME", &option_lattice, lattice,
         "square, hex with the turns N, R1, R2, U, L2 and L1, or triangular with L, R and U "
         "(default: square)"},
        {0},
    };
    options_add(options, rows);
}

void job_add_noise_options(options *options, double *turn_noise, uint64_t *noise_seed) {
    const option rows[] = {
        {"turn-noise", 0, "P", &option_fraction, turn_noise,
         "the chance that a step swaps left and right"},
        {"noise-seed", 0, "N", &option_seed, noise_seed, "which steps swap (default: 0)"},
        {0},
    };
    options_add(options, rows);
}

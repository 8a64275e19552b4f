/* A bundle of elementary automata with a vector for each place, so that a generation takes no
 * shift, and with one rule a single gate. Each 64 places are a block, which is transposed from and
 * to a word for each world.
 *
 * The memory has a block for the rules, the cells with a spare vector, and room to transpose them.
 */
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "engine/batch/cpu_flat/engine.h"

static const double SECONDS_PER_VECTOR = 1e-9;

typedef struct layout {
    int64_t lanes, block_words, blocks;
    uint64_t *masks, *cells, *rows;
} layout;

static layout layout_of(const bundle *bundle) {
    const int64_t lanes = bundle->engine->kernels->lanes, words = 64 * lanes;
    const int64_t blocks = ceil_div(bundle->engine->base.setup->width, 64);
    uint64_t *masks = bundle->memory, *cells = masks + words;
    return (layout){lanes, words, blocks, masks, cells, cells + blocks * words + lanes};
}

static cw_status load(const bundle *bundle, cw_error *error) {
    const batch_setup *setup = bundle->engine->base.setup;
    transpose_fn *transpose = bundle->engine->kernels->transpose;
    const layout layout = layout_of(bundle);
    run_plane bits;
    for (run run = {0}; next_run(setup, bundle->job->type, bundle->worlds, &run);) {
        TRY(read_run(setup, bundle->job, bundle->first_world, &run, &bits, error));
        for (int64_t x = 0; x < run.width; x += 64) {
            uint64_t *words = layout.cells + (run.x + x) / 64 * layout.block_words + run.line;
            const int64_t count = MIN(run.width - x, 64);
            if (run.spacing % 8 == 0)
                copy_pieces(8, (uint8_t *)bits + x / 8, run.spacing / 8, words, 8, run.rows);
            else
                for (int64_t row = 0; row < run.rows; row++)
                    words[row] = bits_read(bits, row * run.spacing + x, count);
        }
    }
    for (int64_t at = 0; at < layout.blocks * layout.block_words; at += layout.block_words)
        transpose(layout.cells + at, layout.cells + at);
    if (setup->rule_count == 1) {
        for (int64_t i = 0; i < 8 * layout.lanes; i++)
            layout.masks[i] = -(uint64_t)(bundle->engine->rules[0].number >> i / layout.lanes & 1);
        return CW_OK;
    }
    for (int64_t world = 0; world < bundle->worlds; world++)
        layout.masks[world] = (uint64_t)rule_in_bundle(bundle, world)->number;
    transpose(layout.masks, layout.masks);
    return CW_OK;
}

static void store(const bundle *bundle, uint64_t generation, uint64_t frame) {
    (void)generation;
    const batch_setup *setup = bundle->engine->base.setup;
    const layout layout = layout_of(bundle);
    for (int64_t at = 0; at < layout.blocks * layout.block_words; at += layout.block_words)
        bundle->engine->kernels->transpose(layout.cells + at, layout.rows + at);
    run_plane bits;
    for (run run = {0}; next_run(setup, bundle->job->type, bundle->worlds, &run);) {
        if (run.spacing % 8)
            memset(bits, 0, sizeof bits);
        for (int64_t x = 0; x < run.width; x += 64) {
            const uint64_t *words = layout.rows + (run.x + x) / 64 * layout.block_words + run.line;
            const int64_t count = MIN(run.width - x, 64);
            if (run.spacing % 8 == 0)
                copy_pieces(ceil_div(count, 8), words, 8, (uint8_t *)bits + x / 8, run.spacing / 8,
                            run.rows);
            else
                for (int64_t row = 0; row < run.rows; row++)
                    bits_merge(bits, row * run.spacing + x, count, words[row] & bits_low(count));
        }
        write_run(setup, bundle->job, bundle->first_world, frame, &run, &bits);
    }
}

typedef struct sliced_world {
    uint64_t *first_word, bit;
    int64_t lanes;
} sliced_world;

static void flip_cell(void *context, int64_t x, int64_t row) {
    (void)row;
    const sliced_world *world = context;
    world->first_word[x * world->lanes] ^= world->bit;
}

static void advance(const bundle *bundle, uint64_t from, uint64_t to) {
    const flat_engine *engine = bundle->engine;
    const batch_setup *setup = engine->base.setup;
    const layout layout = layout_of(bundle);
    const bool is_noisy = batch_has_flips(bundle->flips);
    const uint64_t at_once = is_noisy ? 1 : to - from;
    for (; from < to; from += at_once) {
        engine->kernels->step_slices(layout.cells, setup->width, setup->wraps,
                                     setup->rule_count > 1 ? -1 : engine->rules[0].number,
                                     layout.masks, at_once);
        for (int64_t world = 0; is_noisy && world < bundle->worlds; world++)
            batch_visit_flips(bundle->flips, bundle->first_world + (uint64_t)world, from, 0, 1,
                              flip_cell,
                              &(sliced_world){layout.cells + world % layout.lanes,
                                              UINT64_C(1) << world / layout.lanes, layout.lanes});
    }
}

bundle_form bundle_of_slices(const flat_engine *engine) {
    const int64_t worlds = 64 * (int64_t)engine->kernels->lanes;
    const int64_t blocks = 2 + 2 * ceil_div(engine->base.setup->width, 64);
    return (bundle_form){
        worlds, (size_t)(8 * worlds * blocks), SECONDS_PER_VECTOR / (double)worlds, load, advance,
        store};
}

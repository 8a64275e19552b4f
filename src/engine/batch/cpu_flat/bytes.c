/* A bundle with a byte for each cell. Each world has a border that shows what lies beyond its
 * edges, and is stepped as one long row, border and all. All bytes always hold states. */
#include <string.h>

#include "base/error.h"
#include "engine/batch/cpu_flat/engine.h"

enum {
    BUNDLE_BYTES = 4096 /* of a generation, if the worlds are small */
};

static const double SECONDS_PER_CELL_SEEN = 0.06e-9;

typedef struct layout {
    int64_t pitch, corner; /* from a world's first byte to its first cell */
    int64_t world_bytes, worlds;
} layout;

static layout layout_of(const flat_engine *engine) {
    const batch_setup *setup = engine->base.setup;
    const int64_t pitch = setup->width + 2 * (int64_t)engine->range;
    const int64_t border = setup->rules[0]->dimensions == 2 ? pitch : 0;
    const int64_t bytes = round_up(pitch * setup->height + 2 * border + LOOKUP_SLACK, 64);
    return (layout){pitch, border + engine->range, bytes, MAX(BUNDLE_BYTES / bytes, 1)};
}

/* The first cell of the first world. */
static uint8_t *cells_of(const bundle *bundle, const layout *layout, uint64_t generation) {
    return (uint8_t *)bundle->memory +
           (int64_t)(generation % 2) * layout->worlds * layout->world_bytes + layout->corner;
}

static void copy_run(const batch_setup *setup, const layout *layout, const run *run, uint8_t *cells,
                     uint8_t *packed, bool loads) {
    int64_t y = run->line % setup->height;
    cells += run->line / setup->height * layout->world_bytes + run->x;
    for (int64_t done = 0, rows; done < run->rows; done += rows, y = 0) {
        rows = MIN(setup->height - y, run->rows - done);
        uint8_t *own = cells + y * layout->pitch, *other = packed + done * run->spacing;
        if (loads)
            copy_pieces(run->width, other, run->spacing, own, layout->pitch, rows);
        else
            copy_pieces(run->width, own, layout->pitch, other, run->spacing, rows);
        cells += layout->world_bytes;
    }
}

static cw_status load(const bundle *bundle, cw_error *error) {
    const batch_setup *setup = bundle->engine->base.setup;
    const layout layout = layout_of(bundle->engine);
    memset(bundle->memory, 0, (size_t)(2 * layout.worlds * layout.world_bytes));
    run_plane planes[8];
    uint8_t packed[RUN_MAX_CELLS];
    for (run run = {0}; next_run(setup, bundle->job->type, bundle->worlds * setup->height, &run);) {
        TRY(read_run(setup, bundle->job, bundle->first_world, &run, planes, error));
        bundle->engine->kernels->unpack_run(CW_CELL_UINT8, planes, run.rows * run.spacing,
                                            setup->rules[0]->states, packed);
        copy_run(setup, &layout, &run, cells_of(bundle, &layout, 0), packed, true);
    }
    return CW_OK;
}

static void store(const bundle *bundle, uint64_t generation, uint64_t frame) {
    const batch_setup *setup = bundle->engine->base.setup;
    const layout layout = layout_of(bundle->engine);
    run_plane planes[8];
    uint8_t packed[RUN_MAX_CELLS] = {0};
    for (run run = {0}; next_run(setup, bundle->job->type, bundle->worlds * setup->height, &run);) {
        copy_run(setup, &layout, &run, cells_of(bundle, &layout, generation), packed, false);
        bundle->engine->kernels->pack_run(CW_CELL_UINT8, packed, run.rows * run.spacing,
                                          setup->rules[0]->states, planes);
        write_run(setup, bundle->job, bundle->first_world, frame, &run, planes);
    }
}

static void fill_border(const batch_setup *setup, const layout *layout, int range, uint8_t *cells) {
    const int64_t width = setup->width, pitch = layout->pitch, end = setup->height * pitch;
    const uint8_t across = setup->wraps ? UINT8_MAX : 0;
    /* Outwards, so that a row narrower than the range is repeated. */
    for (int64_t i = 0; i < range; i++)
        for (uint8_t *row = cells; row < cells + end; row += pitch) {
            row[-1 - i] = row[width - 1 - i] & across;
            row[width + i] = row[i] & across;
        }
    if (setup->rules[0]->dimensions == 1)
        return;
    if (setup->wraps) {
        memcpy(cells - 1 - pitch, cells - 1 + end - pitch, (size_t)pitch);
        memcpy(cells - 1 + end, cells - 1, (size_t)pitch);
    } else {
        memset(cells - 1 + end, 0, (size_t)pitch);
    }
}

static void advance(const bundle *bundle, uint64_t from, uint64_t to) {
    const flat_engine *engine = bundle->engine;
    const batch_setup *setup = engine->base.setup;
    const layout layout = layout_of(engine);
    int64_t in_line[2 * LINE_MAX_RANGE + 1], in_square[9];
    for (int i = 0; i <= 2 * engine->range; i++)
        in_line[i] = i - engine->range;
    const flat_rule *rules[BUNDLE_BYTES / LOOKUP_SLACK];
    for (int64_t world = 0; world < bundle->worlds; world++)
        rules[world] = rule_in_bundle(bundle, world);

    for (uint64_t generation = from; generation < to; generation++) {
        uint8_t *now = cells_of(bundle, &layout, generation);
        uint8_t *next = cells_of(bundle, &layout, generation + 1);
        /* All borders come first, as a vector's load would wait for the bytes just stored. */
        for (int64_t world = 0; world < bundle->worlds; world++)
            fill_border(setup, &layout, engine->range, now + world * layout.world_bytes);
        for (int64_t world = 0, at = 0; world < bundle->worlds; world++, at += layout.world_bytes) {
            const flat_rule *rule = rules[world];
            for (int i = 0; rule->places && i < rule->table.cells; i++)
                in_square[i] = (rule->places[i] / 3 - 1) * layout.pitch + rule->places[i] % 3 - 1;
            engine->kernels->look_up(
                &rule->table,
                rule->places ? in_square : in_line + engine->range - rule->table.cells / 2,
                now + at, (setup->height - 1) * layout.pitch + setup->width, next + at);
            if (batch_has_flips(bundle->flips))
                batch_flip_bytes(bundle->flips, bundle->first_world + (uint64_t)world, generation,
                                 next + at, layout.pitch);
        }
    }
}

bundle_form bundle_of_bytes(const flat_engine *engine) {
    const layout layout = layout_of(engine);
    return (bundle_form){layout.worlds,
                         (size_t)(2 * layout.worlds * layout.world_bytes),
                         SECONDS_PER_CELL_SEEN * engine->most_cells,
                         load,
                         advance,
                         store};
}

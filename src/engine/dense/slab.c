#include "engine/dense/slab.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

/* The strips add six slices to a slab's work for each slice of depth: under 5% at this. */
static const int64_t SLICES_PER_DEPTH = 128;

typedef struct depth_range {
    int64_t least, most;
} depth_range;

/* A GPU pays more for each round, and 3D takes one generation a pass whatever the depth. */
static const depth_range CPU_DEPTHS = {4, 64}, GPU_DEPTHS = {64, 256}, VOLUME_DEPTHS = {2, 8};

/* So many cell updates take a GPU about a millisecond, beside which a round's fixed costs are
 * small. */
static const double AMPLE_GPU_ROUND = 6e10;

static int64_t count_slices(const topology *world) {
    return world->depth ?: world->height;
}

static int64_t rows_in_slice(const topology *world) {
    return world->depth ? world->height : 1;
}

/* Triangles count from a grid's corner, so with them every grid begins at an even slice. */
static int64_t alignment_of(const engine_setup *world) {
    bool is_triangular = world->rule->is_triangular;
    for (int i = 0; i < world->region_count; i++)
        is_triangular |= world->regions[i].rule->is_triangular;
    return is_triangular ? 2 : 1;
}

/* The slices of halo that a generation uses up. */
static int64_t reach_of(const engine_setup *world) {
    int range = world->rule->range;
    for (int i = 0; i < world->region_count; i++)
        range = MAX(range, world->regions[i].rule->range);
    return ceil_div(range, alignment_of(world)) * alignment_of(world);
}

static int64_t first_slice(const engine_setup *world, int count, int index) {
    const int64_t slices = count_slices(&world->topology), unit = alignment_of(world);
    return index == count ? slices : slices / unit * index / count * unit;
}

int slab_count(const engine_setup *world, int wanted) {
    return (int)MAX(1, MIN(wanted, count_slices(&world->topology) / (2 * reach_of(world))));
}

int64_t slab_first_row(const engine_setup *world, int count, int index) {
    return first_slice(world, count, index) * rows_in_slice(&world->topology);
}

/* Whether a halo from across a torus's seam would step wrongly at a strip's coordinates. */
static bool has_uneven_seam(const engine_setup *world) {
    return world->topology.kind == TOPOLOGY_TORUS &&
           (world->noise > 0 || world->region_count ||
            count_slices(&world->topology) % alignment_of(world));
}

static int64_t choose_round(const engine *engine, const engine_setup *world, int count) {
    const int64_t reach = reach_of(world);
    if (reach > 1 && has_uneven_seam(world))
        return 1; /* what becomes of the halo is then of no account */
    depth_range range = engine->device->is_host ? CPU_DEPTHS : GPU_DEPTHS;
    if (world->topology.depth)
        range = VOLUME_DEPTHS;
    int64_t thinnest = count_slices(&world->topology) / count, depth = range.least;
    const double cells = (double)thinnest * (double)world->topology.width;
    while (depth < range.most && 2 * depth * SLICES_PER_DEPTH <= thinnest &&
           (engine->device->is_host || (double)depth * cells < AMPLE_GPU_ROUND))
        depth *= 2;
    return MAX(1, MIN(depth, thinnest / 2) / reach);
}

double slab_bytes(const engine *engine, const engine_setup *world, int count, int index) {
    const topology *whole = &world->topology;
    int64_t slices = 2 * (first_slice(world, count, index + 1) - first_slice(world, count, index));
    if (count > 1) /* two buffers of three depths in the strip, and three depths in transit */
        slices += choose_round(engine, world, count) * reach_of(world) * SLAB_ENDS * (2 * 3 + 3);
    return (double)slices * (double)rows_in_slice(whole) * (double)ceil_div(whole->width, 8) *
           rule_planes(world->rule);
}

/* A grid of the world's slices from `first`, which may reach past the world. */
static cw_status create_part(const dense_backend *backend, const engine_setup *world, int64_t first,
                             int64_t slices, dense_grid **grid, cw_error *error) {
    engine_setup part = *world;
    *(part.topology.depth ? &part.topology.depth : &part.topology.height) = slices;
    part.topology.moved = first - count_slices(&world->topology) / 2 + slices / 2;
    return dense_create(backend, &part, grid, error);
}

/* `border` is the first slice after the cut. */
static cw_status create_end(const dense_backend *backend, const engine_setup *world, slab *slab,
                            int side, int64_t border, cw_error *error) {
    slab_end *end = &slab->ends[side];
    const int64_t depth = slab->depth, slices = count_slices(&world->topology);
    const size_t bytes = (size_t)(depth * slab->slice_words) * sizeof(uint64_t);
    void *block;
    if (backend->queue)
        TRY(backend->queue->allocate(slab->grid, 2 * bytes, &block, error));
    else if (!(block = malloc(3 * bytes)))
        return FAIL_MEMORY(error);
    end->halo = block;
    end->own = end->halo + depth * slab->slice_words;
    const int64_t spare = border % alignment_of(world); /* at the far end, where nothing is read */
    if (border % slices != 0 || !has_uneven_seam(world) || slab->round_generations == 1)
        return create_part(backend, world, border - (side ? 2 : 1) * depth - spare,
                           3 * depth + spare, &end->strip, error);
    /* Each of the two has one more slice, for the other's nearest. */
    TRY(create_part(backend, world, side ? slices - 2 * depth : -1, 2 * depth + 1, &end->strip,
                    error));
    return create_part(backend, world, side ? -1 : slices - depth, depth + 1, &end->beyond, error);
}

cw_status slab_create(const engine *engine, const engine_setup *world, int count, int index,
                      slab *slab, cw_error *error) {
    const dense_backend *backend = engine->backend;
    const topology *whole = &world->topology;
    const int64_t borders[] = {first_slice(world, count, index),
                               first_slice(world, count, index + 1)};
    TRY(memory_check("its slab", slab_bytes(engine, world, count, index), "this machine",
                     UINT64_MAX, world->max_memory, error));
    TRY(create_part(backend, world, borders[0], borders[1] - borders[0], &slab->grid, error));
    slab->round_generations = choose_round(engine, world, count);
    slab->depth = slab->round_generations * reach_of(world);
    slab->slice_rows = rows_in_slice(whole);
    slab->slice_words = slab->slice_rows * (slab->grid->stored_row_words ?: slab->grid->row_words);
    for (int side = 0; side < SLAB_ENDS; side++) {
        int next = side ? index + 1 : index - 1;
        bool is_open = count > 1 && (whole->kind == TOPOLOGY_TORUS || (next >= 0 && next < count));
        slab->ends[side].neighbour = is_open ? (int)floor_mod(next, count) : -1;
        if (is_open)
            TRY(create_end(backend, world, slab, side, borders[side], error));
    }
    return CW_OK;
}

void slab_free(slab *slab) {
    for (slab_end *end = slab->ends; end < slab->ends + SLAB_ENDS; end++) {
        dense_destroy(end->strip);
        dense_destroy(end->beyond);
        if (end->halo && slab->grid->backend->queue)
            slab->grid->backend->queue->release(slab->grid, end->halo);
        else
            free(end->halo);
    }
    dense_destroy(slab->grid);
}

/* The `count` slices of a grid that lie `skipped` slices in from one of its ends. */
typedef struct stretch {
    dense_grid *grid;
    int side;
    int64_t skipped, count;
} stretch;

static int64_t first_row(const slab *slab, stretch at) {
    return at.side ? at.grid->rows - (at.skipped + at.count) * slab->slice_rows
                   : at.skipped * slab->slice_rows;
}

static cw_status move(const slab *slab, stretch at, uint64_t *words, bool into_grid,
                      cw_error *error) {
    const dense_backend *backend = at.grid->backend;
    const int64_t rows = at.count * slab->slice_rows, first = first_row(slab, at);
    if (backend->move_stored_rows)
        return backend->move_stored_rows(at.grid, first, rows, words, into_grid, error);
    return into_grid ? backend->write_rows(at.grid, first, rows, words, error)
                     : backend->read_rows(at.grid, first, rows, words, error);
}

/* On the host, the slices are left in `through` too. */
static cw_status copy(const slab *slab, stretch to, stretch from, uint64_t *through,
                      cw_error *error) {
    const dense_queue_calls *queue = to.grid->backend->queue;
    if (queue)
        return queue->copy_rows(to.grid, first_row(slab, to), from.grid, first_row(slab, from),
                                to.count * slab->slice_rows, error);
    return move(slab, from, through, false, error) ?: move(slab, to, through, true, error);
}

static cw_status step_across_seam(const slab *slab, int side, uint64_t generations,
                                  cw_error *error) {
    const slab_end *end = &slab->ends[side];
    end->beyond->generation = end->strip->generation;
    for (uint64_t i = 0; i < generations; i++) {
        TRY(copy(slab, (stretch){end->strip, side, 0, 1}, (stretch){end->beyond, !side, 1, 1},
                 end->halo, error));
        TRY(copy(slab, (stretch){end->beyond, !side, 0, 1}, (stretch){end->strip, side, 1, 1},
                 end->halo, error));
        TRY(dense_step(end->strip, 1, NULL, error));
        TRY(dense_step(end->beyond, 1, NULL, error));
    }
    return CW_OK;
}

/* Where a strip has the `count` slices of the slab's own that are nearest to the cut. */
static stretch own_in_strip(const slab *slab, int side, int64_t count) {
    const slab_end *end = &slab->ends[side];
    return (stretch){end->strip, side, end->beyond ? 1 : slab->depth, count};
}

/* The grid's steps are taken or queued, and the halo has come. */
static cw_status mend_end(const slab *slab, int side, uint64_t generations, cw_error *error) {
    const slab_end *end = &slab->ends[side];
    const int64_t depth = slab->depth;
    end->strip->generation = slab->grid->generation - generations;
    TRY(move(slab, (stretch){end->beyond ?: end->strip, side, 0, depth}, end->halo, true, error));
    TRY(end->beyond ? step_across_seam(slab, side, generations, error)
                    : dense_step(end->strip, generations, NULL, error));
    return copy(slab, (stretch){slab->grid, side, 0, depth}, own_in_strip(slab, side, depth),
                end->halo, error);
}

static cw_status start_halos(const slab *slab, const halo_exchange *exchange, cw_error *error) {
    for (int side = 0; side < SLAB_ENDS; side++) {
        const slab_end *end = &slab->ends[side];
        if (!end->strip)
            continue;
        uint64_t *outgoing = end->own;
        if (slab->grid->backend->queue)
            TRY(move(slab, own_in_strip(slab, side, slab->depth), outgoing, false, error));
        else
            outgoing += side * slab->depth * slab->slice_words;
        exchange->start(exchange->context, side, outgoing, end->halo);
    }
    return CW_OK;
}

typedef struct halo_sender {
    const slab *slab;
    const halo_exchange *exchange;
    bool has_started;
    cw_status status;
    cw_error *error;
} halo_sender;

static bool tend_halos(void *context, const cw_progress *state) {
    (void)state;
    halo_sender *sender = context;
    if (!sender->has_started)
        sender->status = start_halos(sender->slab, sender->exchange, sender->error);
    else if (sender->exchange->poll)
        sender->exchange->poll(sender->exchange->context);
    sender->has_started = true;
    return true;
}

static cw_status step_round(slab *slab, uint64_t generations, const halo_exchange *exchange,
                            cw_error *error) {
    for (int side = 0; side < SLAB_ENDS; side++)
        if (slab->ends[side].strip)
            TRY(copy(slab, own_in_strip(slab, side, 2 * slab->depth),
                     (stretch){slab->grid, side, 0, 2 * slab->depth}, slab->ends[side].own, error));
    /* A GPU's halos leave at the grid's first report, so that it has work while they do. */
    halo_sender sender = {slab, exchange, .error = error};
    if (!slab->grid->backend->queue)
        tend_halos(&sender, NULL);
    progress tending = {.callback = tend_halos, .user = &sender};
    TRY(dense_step(slab->grid, generations, &tending, error) ?: sender.status);
    exchange->finish(exchange->context);
    for (int side = 0; side < SLAB_ENDS; side++)
        if (slab->ends[side].strip)
            TRY(mend_end(slab, side, generations, error));
    return CW_OK;
}

cw_status slab_step(slab *slab, uint64_t generations, const halo_exchange *exchange,
                    cw_error *error) {
    const slab_end *ends = slab->ends;
    if (!ends[0].strip && !ends[1].strip)
        return dense_step(slab->grid, generations, NULL, error);
    const dense_queue_calls *queue = slab->grid->backend->queue;
    dense_grid *const grids[] = {slab->grid, ends[0].strip, ends[0].beyond, ends[1].strip,
                                 ends[1].beyond};
    for (size_t i = 0; queue && i < COUNT_OF(grids); i++)
        if (grids[i])
            queue->open(grids[i]);
    cw_status status = CW_OK;
    for (uint64_t round; generations && status == CW_OK; generations -= round) {
        round = MIN(generations, (uint64_t)slab->round_generations);
        status = step_round(slab, round, exchange, error);
    }
    for (size_t i = 0; queue && i < COUNT_OF(grids); i++) {
        const cw_status closed = grids[i] ? queue->close(grids[i], status ? NULL : error) : CW_OK;
        status = status ?: closed;
    }
    return status;
}

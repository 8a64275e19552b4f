/* Rank 0's side: a dense back end that has no cells, and sends each call to the workers as a
 * request. Files, frames and checkpoints go by bands of rows, so they need not know where the cells
 * are. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/slab.h"
#include "engine/dense/soup.h"
#include "engine/registry.h"
#include "mpi/ranks.h"
#include "mpi/services.h"
#include "mpi/slabs/requests.h"
#include "mpi/slabs/slabs.h"
#include "report.h"
#include "start.h"
#include "world/world.h"

/* The ranks cannot be stopped within a request to step, so this is how long Ctrl-C waits. */
static const double SECONDS_PER_REQUEST = 0.1;
/* Well within the time after which a waiting rank takes the job for stuck. */
static const double SECONDS_PER_KEEP_ALIVE = 1;

typedef struct distributed_grid {
    dense_grid base;
    int number; /* in requests; -1 if it got none */
    int slabs;
    uint64_t round_generations, rounds_per_request;
} distributed_grid;

enum {
    MAX_ENGINES = 32
};

/* One for each row of the registry, so that a grid made on another's back end has the same. */
static dense_backend backends[MAX_ENGINES];
static engine engines[MAX_ENGINES];

static struct {
    bool told_of_one_rank;
    bool number_taken[MAX_DISTRIBUTED_GRIDS];
    int grids;
    double next_keep_alive;
} coordinator;

/* Bands of rows come from several threads, and only one may call MPI. */
static pthread_mutex_t mpi_lock = PTHREAD_MUTEX_INITIALIZER;

static void send_request(int rank, const request *request, void *payload) {
    slabs_send(rank, TAG_REQUEST, request, sizeof *request);
    if (request->kind == REQUEST_READ)
        slabs_receive(rank, TAG_PAYLOAD, payload, request->payload_bytes);
    else
        slabs_send(rank, TAG_PAYLOAD, payload, request->payload_bytes);
}

/* The reply has the lowest rank's failure, and the sum of the stats. */
static cw_status broadcast(const request *request, void *payload, reply *joint, cw_error *error) {
    for (int rank = 1; rank < ranks_count(); rank++)
        send_request(rank, request, payload);
    *joint = slabs_handle(request, payload);
    int failed = 0;
    for (int rank = 1; request->wants_reply && rank < ranks_count(); rank++) {
        reply theirs;
        slabs_receive(rank, TAG_REPLY, &theirs, sizeof theirs);
        dense_add_stats(&joint->stats, &theirs.stats);
        if (joint->status == CW_OK && theirs.status != CW_OK) {
            *joint = theirs;
            failed = rank;
        }
    }
    if (joint->status != CW_OK)
        return FAIL(error, joint->status, "rank %d: %s", failed, joint->error.message);
    return CW_OK;
}

static cw_status create(dense_grid *base, cw_error *error) {
    distributed_grid *grid = (distributed_grid *)base;
    grid->number = MAX_DISTRIBUTED_GRIDS - 1;
    while (grid->number >= 0 && coordinator.number_taken[grid->number])
        grid->number--;
    if (grid->number < 0)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "the ranks hold at most %d worlds at once",
                    MAX_DISTRIBUTED_GRIDS);
    coordinator.number_taken[grid->number] = true;
    if (coordinator.grids++ == 0)
        services_call(SERVICE_SLABS);

    const engine_setup *setup = &base->setup;
    size_t bytes = sizeof(creation) + strlen(setup->rule->text) + 1;
    for (int i = 0; i < setup->region_count; i++)
        bytes += strlen(setup->regions[i].rule->text) + 1;
    creation *creation = calloc(1, bytes);
    if (!creation)
        return FAIL_MEMORY(error);
    creation->engine = (int)(base->backend - backends);
    creation->setup = *setup;
    creation->threads = pool_threads_asked(setup->pool);
    char *end = stpcpy(creation->rules, setup->rule->text);
    for (int i = 0; i < setup->region_count; i++) {
        creation->regions[i] = setup->regions[i];
        end = stpcpy(end + 1, setup->regions[i].rule->text);
    }
    reply reply;
    cw_status status = broadcast(
        &(request){REQUEST_CREATE, grid->number, .payload_bytes = bytes, .wants_reply = true},
        creation, &reply, error);
    free(creation);
    TRY(status);
    grid->slabs = slab_count(&base->setup, ranks_count());
    grid->round_generations = (uint64_t)reply.round_generations;
    grid->rounds_per_request = 1;
    return CW_OK;
}

static void destroy(dense_grid *base) {
    const distributed_grid *grid = (distributed_grid *)base;
    if (grid->number < 0)
        return;
    reply reply;
    broadcast(&(request){.kind = REQUEST_DESTROY, .grid = grid->number}, NULL, &reply, NULL);
    coordinator.number_taken[grid->number] = false;
    coordinator.grids--;
    for (int rank = 1; coordinator.grids == 0 && rank < ranks_count(); rank++)
        send_request(rank, &(request){.kind = REQUEST_LEAVE}, NULL);
}

static void keep_ranks_alive(void) {
    if (clock_seconds() < coordinator.next_keep_alive)
        return;
    coordinator.next_keep_alive = clock_seconds() + SECONDS_PER_KEEP_ALIVE;
    for (int rank = 1; rank < ranks_count(); rank++)
        send_request(rank, &(request){.kind = REQUEST_KEEP_ALIVE}, NULL);
}

static void move_rows(const distributed_grid *grid, request_kind kind, int64_t first, int64_t count,
                      uint64_t *rows) {
    const engine_setup *world = &grid->base.setup;
    for (int rank = 0; count > 0; rank++) {
        int64_t taken = MIN(count, slab_first_row(world, grid->slabs, rank + 1) - first);
        if (taken <= 0)
            continue;
        request request = {kind, grid->number, first - slab_first_row(world, grid->slabs, rank),
                           taken,
                           .payload_bytes = (size_t)(taken * grid->base.row_words) * sizeof *rows};
        pthread_mutex_lock(&mpi_lock);
        keep_ranks_alive();
        if (rank == 0)
            slabs_handle(&request, rows);
        else
            send_request(rank, &request, rows);
        pthread_mutex_unlock(&mpi_lock);
        first += taken;
        count -= taken;
        rows += taken * grid->base.row_words;
    }
}

static cw_status read_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error) {
    (void)error;
    move_rows((distributed_grid *)grid, REQUEST_READ, first, count, rows);
    return CW_OK;
}

static cw_status write_rows(dense_grid *grid, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error) {
    (void)error;
    move_rows((distributed_grid *)grid, REQUEST_WRITE, first, count, (uint64_t *)rows);
    return CW_OK;
}

/* The halos keep the ranks in step, so they meet only after the last generation that is wanted. */
static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    (void)progress;
    distributed_grid *grid = (distributed_grid *)base;
    *taken = MIN(wanted, grid->rounds_per_request * grid->round_generations);
    request request = {REQUEST_STEP, grid->number, .generation = base->generation,
                       .generations = *taken, .wants_reply = *taken == wanted};
    reply reply;
    double start = clock_seconds();
    TRY(broadcast(&request, NULL, &reply, error));
    double seconds = clock_seconds() - start;
    if (seconds < SECONDS_PER_REQUEST / 2 && *taken < wanted)
        grid->rounds_per_request *= 2;
    else if (seconds > 2 * SECONDS_PER_REQUEST)
        grid->rounds_per_request = MAX(1, grid->rounds_per_request / 2);
    return CW_OK;
}

static cw_status take_stats(dense_grid *grid, cell_stats *stats, progress *progress,
                            cw_error *error) {
    (void)progress;
    request request = {REQUEST_STATS, ((distributed_grid *)grid)->number, .wants_reply = true};
    reply reply;
    TRY(broadcast(&request, NULL, &reply, error));
    *stats = reply.stats;
    return CW_OK;
}

/* Has all slabs work at once, for a word from each row. */
static void sum_rows(const distributed_grid *grid, request request, uint64_t *words) {
    const engine_setup *world = &grid->base.setup;
    request.grid = grid->number;
    for (int collects = 0; collects < 2; collects++)
        for (int rank = !collects; rank < grid->slabs; rank++) {
            const int64_t top = slab_first_row(world, grid->slabs, rank);
            request.rows = slab_first_row(world, grid->slabs, rank + 1) - top;
            request.payload_bytes = (size_t)request.rows * sizeof *words;
            if (!collects)
                slabs_send(rank, TAG_REQUEST, &request, sizeof request);
            else if (rank == 0)
                slabs_handle(&request, words);
            else
                slabs_receive(rank, TAG_PAYLOAD, words + top, request.payload_bytes);
        }
}

static cw_status count_rows(dense_grid *grid, uint64_t *counts, cw_error *error) {
    (void)error;
    sum_rows((distributed_grid *)grid, (request){.kind = REQUEST_COUNT_ROWS}, counts);
    return CW_OK;
}

/* Only a shifted torus is hashed in parts, and that is not cut into slabs. */
static cw_status hash_rows(dense_grid *grid, int64_t first, int64_t count, const row_cut *cut,
                           uint64_t *hashes, cw_error *error) {
    (void)first, (void)count, (void)error;
    sum_rows((distributed_grid *)grid, (request){REQUEST_HASH_ROWS, .column = cut->column}, hashes);
    return CW_OK;
}

static cw_status fill_soup(dense_grid *grid, const cw_soup_options *options, progress *progress,
                           cw_error *error) {
    if (options->shape == CW_SHAPE_IMAGE) /* other hosts may not have the file */
        return dense_fill_shaped_soup(grid, &grid->extent, options, progress, error);
    const char *source = options->shape == CW_SHAPE_TEXT ? options->source : "";
    request request = {REQUEST_SOUP, ((distributed_grid *)grid)->number,
                       .payload_bytes = sizeof(soup_request) + strlen(source) + 1,
                       .wants_reply = true};
    soup_request *soup = calloc(1, request.payload_bytes);
    if (!soup)
        return FAIL_MEMORY(error);
    soup->options = *options;
    memcpy(soup->source, source, strlen(source) + 1);
    reply reply;
    cw_status status = broadcast(&request, soup, &reply, error);
    free(soup);
    return status;
}

static bool can_be_cut(const topology *topology) {
    return topology->kind == TOPOLOGY_DEAD_EDGES || topology->kind == TOPOLOGY_TORUS;
}

static bool supports(const engine *engine, const engine_setup *setup) {
    return can_be_cut(&setup->topology) && dense_supports(engine, setup);
}

static cw_status open_world(const char *path, const cw_world_options *options, cw_world **world,
                            cw_error *error) {
    TRY(world_open(path, options, engines, world, error));
    const topology *topology = &(*world)->setup.topology;
    if (!can_be_cut(topology) && !coordinator.told_of_one_rank)
        report_failure("%s is not cut into slabs, so it runs on rank 0 alone",
                       topology_is_twisted(topology)     ? "a twisted world"
                       : topology_bounded_side(topology) ? "a tube or a strip"
                                                         : "the unbounded plane");
    coordinator.told_of_one_rank |= !can_be_cut(topology);
    return CW_OK;
}

void slabs_install(void) {
    static engine_ops ops;
    ops = dense_bounded_ops;
    ops.supports = supports;
    for (int i = 0; engine_registry[i].device; i++) {
        const engine *whole = &engine_registry[i];
        engines[i] = (engine){.id = whole->id, whole->device};
        if (!whole->backend)
            continue;
        backends[i] = (dense_backend){
            .grid_size = sizeof(distributed_grid),
            .runs = whole->backend->runs,
            .seconds_per_generation = whole->backend->seconds_per_generation,
            .create = create,
            .destroy = destroy,
            .read_rows = read_rows,
            .write_rows = write_rows,
            .advance = advance,
            .take_stats = take_stats,
            .count_rows = count_rows,
            .hash_rows = hash_rows,
            .fill_soup = fill_soup,
            .is_distributed = true,
        };
        engines[i].bounded = &ops;
        engines[i].backend = &backends[i];
    }
    start_open_world = open_world;
}

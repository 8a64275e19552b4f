/* Every rank's side: it holds a slab of each grid, and exchanges halos with its neighbours. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/slab.h"
#include "engine/dense/soup.h"
#include "engine/registry.h"
#include "mpi/ranks.h"
#include "mpi/slabs/requests.h"
#include "mpi/slabs/slabs.h"

/* MPI counts in int. */
static const size_t MAX_MESSAGE_BYTES = (size_t)1 << 30;

typedef struct worker_grid {
    engine_setup setup;
    engine_region regions[CW_MAX_REGIONS];
    slab slab; /* it has no grid if there are more ranks than slabs */
    MPI_Request halos[2 * SLAB_ENDS];
    int halo_count;
} worker_grid;

static worker_grid worker_grids[MAX_DISTRIBUTED_GRIDS];

void slabs_send(int rank, slab_tag tag, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += MAX_MESSAGE_BYTES) {
        MPI_Request pending;
        MPI_Isend((const char *)bytes + at, (int)MIN(size - at, MAX_MESSAGE_BYTES), MPI_BYTE, rank,
                  (int)tag, MPI_COMM_WORLD, &pending);
        ranks_wait(&pending, 1);
    }
}

void slabs_receive(int rank, slab_tag tag, void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += MAX_MESSAGE_BYTES) {
        MPI_Request pending;
        MPI_Irecv((char *)bytes + at, (int)MIN(size - at, MAX_MESSAGE_BYTES), MPI_BYTE, rank,
                  (int)tag, MPI_COMM_WORLD, &pending);
        ranks_wait(&pending, 1);
    }
}

static void start_halos(void *context, int end, const uint64_t *outgoing, uint64_t *incoming) {
    worker_grid *held = context;
    int words = ranks_message_count((size_t)(held->slab.depth * held->slab.slice_words));
    int neighbour = held->slab.ends[end].neighbour;
    MPI_Irecv(incoming, words, MPI_UINT64_T, neighbour, TAG_HALO + !end, MPI_COMM_WORLD,
              &held->halos[held->halo_count++]);
    MPI_Isend(outgoing, words, MPI_UINT64_T, neighbour, TAG_HALO + end, MPI_COMM_WORLD,
              &held->halos[held->halo_count++]);
}

/* Some transports move data only while MPI is being called. */
static void poll_halos(void *context) {
    worker_grid *held = context;
    int done;
    MPI_Testall(held->halo_count, held->halos, &done, MPI_STATUSES_IGNORE);
}

static void finish_halos(void *context) {
    worker_grid *held = context;
    ranks_wait(held->halos, held->halo_count);
    held->halo_count = 0;
}

static cw_status step(worker_grid *held, const request *request, cw_error *error) {
    held->slab.grid->generation = request->generation;
    return slab_step(&held->slab, request->generations,
                     &(halo_exchange){start_halos, finish_halos, poll_halos, held}, error);
}

/* Halos travel as they are stored, so all ranks take the widest vectors that all of them have. */
static cw_status agree_on_isa(cpu_isa *isa, cw_error *error) {
    cw_status status = cpu_choose_isa(isa, error);
    int widest = (int)*isa;
    MPI_Request pending;
    MPI_Iallreduce(MPI_IN_PLACE, &widest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &pending);
    ranks_wait(&pending, 1);
    *isa = (cpu_isa)widest;
    return status;
}

static cw_status create(worker_grid *held, const creation *given, cw_error *error) {
    const engine *engine = &engine_registry[given->engine];
    engine_setup *setup = &held->setup;
    *setup = given->setup;
    setup->regions = held->regions;
    setup->rule = NULL;
    setup->pool = NULL;
    TRY(agree_on_isa(&setup->isa, error));
    const char *text = given->rules;
    TRY(rule_parse(text, strlen(text), &setup->rule, error));
    for (int i = 0; i < setup->region_count; i++) {
        text += strlen(text) + 1;
        held->regions[i] = given->regions[i];
        TRY(rule_parse(text, strlen(text), &held->regions[i].rule, error));
    }
    const int count = slab_count(setup, ranks_count());
    if (ranks_self() >= count)
        return CW_OK;

    rank_share share = ranks_share(engine->device->id, setup->device_index, given->threads);
    setup->device_index = share.device_index;
    if (engine->device->is_host) /* alone, each would count on the same free memory */
        TRY(memory_check("this host's share of the world",
                         slab_bytes(engine, setup, count, ranks_self()) *
                             MIN(ranks_on_host(), count),
                         "this machine", memory_available(), 0, error));
    TRY(pool_create(share.threads, &setup->pool, error));
    TRY(slab_create(engine, setup, count, ranks_self(), &held->slab, error));
    if (count > 1 && held->slab.depth * held->slab.slice_words > INT_MAX)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "a halo of this world is over the limit of 16 GiB");
    return CW_OK;
}

static void destroy(worker_grid *held) {
    slab_free(&held->slab);
    pool_destroy(held->setup.pool);
    rule_free(held->setup.rule);
    for (int i = 0; i < CW_MAX_REGIONS; i++)
        rule_free(held->regions[i].rule);
    *held = (worker_grid){0};
}

static cw_status fill_soup(worker_grid *held, const soup_request *soup, cw_error *error) {
    cw_soup_options options = soup->options;
    options.source = soup->source;
    cw_box room = topology_extent(&held->setup.topology);
    return dense_fill_shaped_soup(held->slab.grid, &room, &options, NULL, error);
}

static cw_status work_on_slab(worker_grid *held, const request *request, void *payload,
                              reply *reply) {
    dense_grid *grid = held->slab.grid;
    cw_error *error = &reply->error;
    switch (request->kind) {
    case REQUEST_SOUP:
        return fill_soup(held, payload, error);
    case REQUEST_READ:
        return grid->backend->read_rows(grid, request->first_row, request->rows, payload, error);
    case REQUEST_WRITE:
        return grid->backend->write_rows(grid, request->first_row, request->rows, payload, error);
    case REQUEST_COUNT_ROWS:
        return dense_count_rows(grid, payload, NULL, error);
    case REQUEST_HASH_ROWS:
        return dense_hash_rows(grid, request->first_row, request->rows, request->column, payload,
                               NULL, error);
    case REQUEST_STEP:
        return step(held, request, error);
    default:
        return dense_take_stats(grid, &reply->stats, NULL, error);
    }
}

reply slabs_handle(const request *request, void *payload) {
    worker_grid *held = &worker_grids[request->grid];
    reply reply = {0};
    if (request->kind == REQUEST_CREATE)
        reply.status = create(held, payload, &reply.error);
    else if (request->kind == REQUEST_DESTROY)
        destroy(held);
    else if (held->slab.grid)
        reply.status = work_on_slab(held, request, payload, &reply);
    if (reply.status != CW_OK && (!request->wants_reply || request->kind == REQUEST_STEP))
        ranks_abort(reply.error.message);
    reply.round_generations = held->slab.round_generations;
    return reply;
}

void slabs_serve(void) {
    for (;;) {
        request request;
        slabs_receive(0, TAG_REQUEST, &request, sizeof request);
        if (request.kind == REQUEST_LEAVE)
            return;
        if (request.kind == REQUEST_KEEP_ALIVE)
            continue;
        void *payload = calloc(MAX(request.payload_bytes, 1), 1);
        if (!payload)
            ranks_abort("out of memory");
        if (!request_fetches(&request))
            slabs_receive(0, TAG_PAYLOAD, payload, request.payload_bytes);
        reply reply = slabs_handle(&request, payload);
        if (request_fetches(&request))
            slabs_send(0, TAG_PAYLOAD, payload, request.payload_bytes);
        if (request.wants_reply)
            slabs_send(0, TAG_REPLY, &reply, sizeof reply);
        free(payload);
    }
}

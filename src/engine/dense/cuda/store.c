#include "engine/dense/cuda/store.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/cuda/launch.cuh"
#include "engine/dense/cuda/query.h"

static size_t plane_bytes(const cuda_store *store) {
    return (size_t)store->groups * GROUP_CELLS / 8;
}

static size_t row_bytes(const cuda_store *store) {
    return plane_bytes(store) * (size_t)store->base.planes;
}

cw_status cuda_store_create(cuda_store *store, cw_error *error) {
    const dense_grid *base = &store->base;
    store->groups = (int)ceil_div(base->extent.width, GROUP_CELLS);
    store->base.stored_row_words = (int64_t)(row_bytes(store) / sizeof(uint64_t));
    if (base->setup.hurries)
        query_begin_compiling(store);
    TRY(gpu_open(base->setup.device_index, &store->gpu, error));
    store->limits = *(base->setup.pretended_gpu ?: gpu_limits_of(store->gpu));
    uint64_t available;
    TRY(gpu_free_memory(store->gpu, &available, error));
    TRY(dense_check_memory(&store->base, 2 * (double)row_bytes(store) * (double)base->rows,
                           "the GPU", available, error));
    size_t bytes = row_bytes(store) * (size_t)base->rows;
    TRY(gpu_allocate(store->gpu, bytes, &store->cells, error));
    TRY(gpu_allocate(store->gpu, bytes, &store->next, error));
    return gpu_wait(store->gpu, error);
}

void cuda_store_free(cuda_store *store) {
    gpu_release(store->gpu, store->cells);
    gpu_release(store->gpu, store->next);
    gpu_release(store->gpu, store->tally);
    gpu_release(store->gpu, store->row_sums);
    gpu_unload_kernel(store->gpu, store->query_kernels);
    for (size_t i = 0; i < COUNT_OF(store->ring); i++)
        gpu_staging_free(store->gpu, &store->ring[i]);
    gpu_free_mark(store->gpu, store->mark);
    gpu_close(store->gpu);
}

void cuda_store_swap(cuda_store *store) {
    gpu_address old = store->cells;
    store->cells = store->next;
    store->next = old;
}

uint64_t cuda_store_bytes(const cuda_store *store) {
    return 2 * row_bytes(store) * (uint64_t)store->base.rows;
}

cw_status cuda_store_settle(cuda_store *store, cw_error *error) {
    return store->only_queues ? CW_OK : gpu_wait(store->gpu, error);
}

/* Exchanges the bits under `mask` with those `distance` above them. */
static uint64_t swap_bits(uint64_t value, uint64_t mask, int distance) {
    uint64_t differing = (value >> distance ^ value) & mask;
    return value ^ differing ^ differing << distance;
}

/* Moves the even bits to the low half and the odd bits to the high half. */
static uint64_t unzip(uint64_t value) {
    value = swap_bits(value, UINT64_C(0x2222222222222222), 1);
    value = swap_bits(value, UINT64_C(0x0c0c0c0c0c0c0c0c), 2);
    value = swap_bits(value, UINT64_C(0x00f000f000f000f0), 4);
    value = swap_bits(value, UINT64_C(0x0000ff000000ff00), 8);
    return swap_bits(value, UINT64_C(0x00000000ffff0000), 16);
}

static uint64_t zip(uint64_t value) {
    value = swap_bits(value, UINT64_C(0x00000000ffff0000), 16);
    value = swap_bits(value, UINT64_C(0x0000ff000000ff00), 8);
    value = swap_bits(value, UINT64_C(0x00f000f000f000f0), 4);
    value = swap_bits(value, UINT64_C(0x0c0c0c0c0c0c0c0c), 2);
    return swap_bits(value, UINT64_C(0x2222222222222222), 1);
}

/* Plain word i of a row is the low (even i) or high (odd i) halves of the words of group i / 2. */
static int64_t half_word_index(int64_t plain_word, int64_t group_word) {
    return plain_word / 2 * 2 * GROUP_WORDS + 2 * group_word + plain_word % 2;
}

cw_status cuda_store_read_rows(dense_grid *base, int64_t first, int64_t count, uint64_t *rows,
                               cw_error *error) {
    const cuda_store *store = (cuda_store *)base;
    size_t bytes = row_bytes(store) * (size_t)count;
    uint16_t *halves = malloc(bytes);
    if (!halves)
        return FAIL_MEMORY(error);
    cw_status status = cuda_store_move_rows(base, first, count, (uint64_t *)halves, false, error);
    for (int64_t y = 0; status == CW_OK && y < count * base->planes; y++) {
        const uint16_t *row = halves + plane_bytes(store) / sizeof *halves * (size_t)y;
        for (int64_t i = 0; i < base->plane_words; i++) {
            uint64_t interleaved = 0;
            for (int w = 0; w < GROUP_WORDS; w++)
                interleaved |= (uint64_t)row[half_word_index(i, w)] << 16 * w;
            *rows++ = zip(zip(interleaved));
        }
    }
    free(halves);
    return status;
}

cw_status cuda_store_write_rows(dense_grid *base, int64_t first, int64_t count,
                                const uint64_t *rows, cw_error *error) {
    const cuda_store *store = (cuda_store *)base;
    size_t bytes = row_bytes(store) * (size_t)count;
    uint16_t *halves = calloc(1, bytes);
    if (!halves)
        return FAIL_MEMORY(error);
    for (int64_t y = 0; y < count * base->planes; y++) {
        uint16_t *row = halves + plane_bytes(store) / sizeof *halves * (size_t)y;
        for (int64_t i = 0; i < base->plane_words; i++) {
            uint64_t interleaved = unzip(unzip(*rows++));
            for (int w = 0; w < GROUP_WORDS; w++)
                row[half_word_index(i, w)] = (uint16_t)(interleaved >> 16 * w);
        }
    }
    cw_status status = cuda_store_move_rows(base, first, count, (uint64_t *)halves, true, error);
    free(halves);
    return status;
}

cw_status cuda_store_move_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                               bool into_grid, cw_error *error) {
    const cuda_store *store = (cuda_store *)grid;
    size_t bytes = row_bytes(store) * (size_t)count;
    gpu_address place = store->cells + row_bytes(store) * (size_t)first;
    return into_grid ? gpu_upload(store->gpu, place, rows, bytes, error)
                     : gpu_download(store->gpu, rows, place, bytes, error);
}

static void open_queue(dense_grid *grid) {
    ((cuda_store *)grid)->only_queues = true;
}

static cw_status close_queue(dense_grid *grid, cw_error *error) {
    cuda_store *store = (cuda_store *)grid;
    store->only_queues = false;
    return gpu_wait(store->gpu, error);
}

static cw_status follow(const cuda_store *later, cuda_store *earlier, cw_error *error) {
    return gpu_set_mark(earlier->gpu, &earlier->mark, error)
               ?: gpu_follow_mark(later->gpu, earlier->mark, error);
}

/* The copy goes on the taller grid's stream, which is the busier, so that it seldom has to wait. */
static cw_status copy_rows(dense_grid *to, int64_t to_row, dense_grid *from, int64_t from_row,
                           int64_t count, cw_error *error) {
    cuda_store *target = (cuda_store *)to, *source = (cuda_store *)from;
    cuda_store *taller = to->rows > from->rows ? target : source;
    cuda_store *other = taller == target ? source : target;
    const size_t bytes = row_bytes(target);
    TRY(follow(taller, other, error));
    TRY(gpu_copy(taller->gpu, target->cells + bytes * (size_t)to_row,
                 source->cells + bytes * (size_t)from_row, bytes * (size_t)count, error));
    return follow(other, taller, error);
}

static cw_status allocate_pinned(dense_grid *grid, size_t bytes, void **memory, cw_error *error) {
    return gpu_allocate_pinned(((cuda_store *)grid)->gpu, bytes, memory, error);
}

static void release_pinned(dense_grid *grid, void *memory) {
    gpu_release_pinned(((cuda_store *)grid)->gpu, memory);
}

const dense_queue_calls cuda_store_queue = {open_queue, close_queue, copy_rows, allocate_pinned,
                                            release_pinned};

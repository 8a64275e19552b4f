/* The handler through which XLA's programs step a batch; cellwarp/_jax.py writes the calls. A call
 * names its rules in full, so that a program from JAX's cache runs in any process. */
#include "xla.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "glue.h"

/* XLA sorts the attributes by name. */
enum {
    DIGEST, /* of all that makes the batch */
    NOISE,
    NUMBERS,
    RULES, /* each ends in a null character */
    ATTRIBUTE_COUNT,
};

typedef struct call_numbers {
    uint64_t width, height, depth, edges, threads, rule_count;
    uint64_t type, generations, frames, every, has_rule_index;
} call_numbers;

enum {
    DIGEST_LENGTH = 64,
    MAX_IDLE = 64,
    ON_CPU = -1,
};

typedef struct kept_batch {
    char digest[DIGEST_LENGTH];
    int gpu;
    cw_batch *batch;
} kept_batch;

/* Batches wait here between calls, the most recently used last. One in use is not listed. */
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static kept_batch idle[MAX_IDLE];
static int idle_count;

static cw_batch *remove_idle(int index) {
    cw_batch *batch = idle[index].batch;
    memmove(idle + index, idle + index + 1, (size_t)(--idle_count - index) * sizeof *idle);
    return batch;
}

static void take_idle(kept_batch *wanted) {
    pthread_mutex_lock(&idle_lock);
    for (int i = idle_count - 1; i >= 0 && !wanted->batch; i--)
        if (idle[i].gpu == wanted->gpu && !memcmp(idle[i].digest, wanted->digest, DIGEST_LENGTH))
            wanted->batch = remove_idle(i);
    pthread_mutex_unlock(&idle_lock);
}

static void put_back(const kept_batch *kept) {
    pthread_mutex_lock(&idle_lock);
    cw_batch *stale = idle_count == MAX_IDLE ? remove_idle(0) : NULL;
    idle[idle_count++] = *kept;
    pthread_mutex_unlock(&idle_lock);
    cw_batch_free(stale);
}

static cw_status create(const call_numbers *numbers, const xla_string *spelled, kept_batch *kept,
                        cw_error *error) {
    const char **rules = (const char **)calloc(numbers->rule_count, sizeof *rules);
    if (!rules)
        return FAIL_MEMORY(error);
    for (size_t i = 0, at = 0; i < numbers->rule_count && at < spelled->length; i++) {
        rules[i] = spelled->characters + at;
        at += strlen(rules[i]) + 1;
    }
    cw_batch_options options;
    cw_batch_options_init(&options, sizeof options);
    options.rules = rules;
    options.rule_count = numbers->rule_count;
    options.width = (int64_t)numbers->width;
    options.height = (int64_t)numbers->height;
    options.depth = (int64_t)numbers->depth;
    options.edges = (cw_edges)numbers->edges;
    options.threads = (int)numbers->threads;
    options.device = kept->gpu == ON_CPU ? CW_DEVICE_CPU : CW_DEVICE_CUDA;
    options.device_index = MAX(kept->gpu, 0);
    const cw_status status = cw_batch_create(&options, &kept->batch, error);
    free((void *)rules);
    return status;
}

/* The operands are the cells, then each world's rule if there is an index, then the seed if there
 * is noise. vmap gives the first two more leading axes. */
static cw_status step(const xla_call *call, int gpu, void *stream, cw_error *error) {
    void *const *attributes = call->attributes.items;
    const xla_array *listed =
        call->attributes.count == ATTRIBUTE_COUNT ? attributes[NUMBERS] : NULL;
    call_numbers numbers;
    if (!listed || listed->count * sizeof(uint64_t) != sizeof numbers)
        return FAIL(error, CW_ERROR_ARGUMENT, "this program is from another version of cellwarp");
    memcpy(&numbers, listed->data, sizeof numbers);

    const xla_buffer *cells = call->operands.items[0];
    cw_batch_job job;
    cw_batch_job_init(&job, sizeof job);
    job.count = 1;
    for (int64_t axis = 0; axis < cells->rank; axis++)
        job.count *= (uint64_t)cells->sides[axis];
    job.count /= numbers.width * numbers.height * MAX(numbers.depth, 1);
    job.cells = cells->data;
    job.result = call->results.items[0]->data;
    job.type = (cw_cell_type)numbers.type;
    job.generations = numbers.generations;
    job.frames = numbers.frames;
    job.every = numbers.every;
    if (numbers.has_rule_index)
        job.rule_of_world = call->operands.items[1]->data;
    job.noise = *(const double *)((const xla_scalar *)attributes[NOISE])->value;
    if (job.noise > 0) {
        const void *seed = call->operands.items[call->operands.count - 1]->data;
        if (gpu == ON_CPU)
            memcpy(&job.noise_seed, seed, sizeof job.noise_seed);
        else
            job.noise_seed_offset = seed;
    }
    job.on_device = job.unchecked = gpu != ON_CPU;
    job.stream = stream;

    kept_batch kept = {.gpu = gpu};
    memcpy(kept.digest, ((const xla_string *)attributes[DIGEST])->characters, DIGEST_LENGTH);
    take_idle(&kept);
    if (!kept.batch)
        TRY(create(&numbers, attributes[RULES], &kept, error));
    const cw_status status = cw_batch_step(kept.batch, &job, error);
    put_back(&kept);
    return status;
}

/* XLA first calls a handler to ask for its version, and refuses one above its own. All that is
 * used here is the same since 0.1. */
static bool tells_version(const xla_call *call) {
    if (!call->extension || call->extension->type != XLA_METADATA)
        return false;
    xla_metadata *metadata = call->extension->metadata;
    metadata->version = (xla_version){XLA_SIZE(xla_version, minor), .major = XLA_MAJOR,
                                      .minor = MIN(XLA_MINOR, call->api->version.minor)};
    metadata->traits = 0;
    return true;
}

static xla_error *run(const xla_call *call, int gpu, void *stream) {
    cw_error error;
    const cw_status status = step(call, gpu, stream, &error);
    if (status == CW_OK)
        return NULL;
    const int code = status == CW_ERROR_MEMORY   ? XLA_RESOURCE_EXHAUSTED
                     : status == CW_ERROR_DEVICE ? XLA_INTERNAL
                                                 : XLA_INVALID_ARGUMENT;
    return call->api->create_error(
        &(xla_new_error){XLA_SIZE(xla_new_error, code), .message = error.message, .code = code});
}

static xla_error *handle_on_cpu(xla_call *call) {
    return tells_version(call) ? NULL : run(call, ON_CPU, NULL);
}

static xla_error *handle_on_gpu(xla_call *call) {
    if (tells_version(call))
        return NULL;
    xla_stream_query stream = {XLA_SIZE(xla_stream_query, stream), .context = call->context};
    xla_device_query device = {XLA_SIZE(xla_device_query, device), .context = call->context};
    return call->api->get_stream(&stream)
               ?: call->api->get_device(&device) ?: run(call, device.device, stream.stream);
}

void *cw_python_xla_handler(bool on_gpu) {
    return (void *)(on_gpu ? handle_on_gpu : handle_on_cpu);
}

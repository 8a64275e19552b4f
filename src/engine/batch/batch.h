/* What datasets and tests need of batches, beyond the public calls. */
#ifndef ENGINE_BATCH_BATCH_H
#define ENGINE_BATCH_BATCH_H

#include <cellwarp/batch.h>

/* cw_batch_create, but it takes a Wolfram rule at any height, as stored datasets may have one. */
cw_status batch_create_at_any_height(const cw_batch_options *options, cw_batch **batch,
                                     cw_error *error);

/* Compiles now the tables that the batch would look up until its jobs had paid for that. */
cw_status batch_compile(cw_batch *batch, cw_error *error);

/* What a batch of such worlds takes on one thread of the CPU, whatever its rules. `rows` are of all
 * layers. */
double batch_most_cpu_bytes(int64_t width, int64_t rows, int states, size_t rule_count);

#endif

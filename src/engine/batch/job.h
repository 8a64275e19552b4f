#ifndef ENGINE_BATCH_JOB_H
#define ENGINE_BATCH_JOB_H

#include "engine/batch/items.h"

/* Reads a caller's job and checks all but its cells. Its strides become those in `strides`, where
 * an axis of length 1 has the stride that it would have if packed. A seed's offset on the host
 * is added to the seed. */
cw_status batch_read_job(const batch_setup *setup, const cw_batch_job *given, cw_batch_job *job,
                         int64_t strides[AXIS_COUNT], cw_error *error);

#endif

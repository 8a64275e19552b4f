/* Takes a queue of jobs through a set of lanes, a slice at a time.
 *
 * A lane that stops has its log judged on the CPU during the next slice. One that ran out of budget
 * already has a new job by then. One that escaped keeps its board, because if its highway began
 * before its log does, it walks backwards until the onset is found. */
#ifndef ANTS_SCHEDULER_H
#define ANTS_SCHEDULER_H

#include "ants/queue.h"
#include "ants/walkers.h"

cw_status scheduler_run(job_queue *queue, walkers *walkers, cw_ant_stats *stats, progress *progress,
                        cw_error *error);

#endif

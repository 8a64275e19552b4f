/* cellwarp-bench takes one measurement per call and prints it as JSON; run.py makes the tables. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "base/cpu.h"
#include "base/error.h"
#include "gpu/gpu.h"

/* The words after the measurement's name, each NAME=VALUE; ends in NULL. */
typedef char *const *settings;

const char *setting_text(settings settings, const char *name, const char *otherwise);
int64_t setting_number(settings settings, const char *name, int64_t otherwise);
/* The instruction set that `kernel=` names, if this CPU has it. */
cw_status setting_isa(settings settings, cpu_isa *isa, cw_error *error);

cw_status measure_batch(settings settings, cw_error *error);
cw_status measure_dense(settings settings, cw_error *error);
cw_status measure_frames(settings settings, cw_error *error);
cw_status measure_slab(settings settings, cw_error *error);
cw_status measure_logic_rate(settings settings, cw_error *error);
cw_status measure_textbook_life(settings settings, cw_error *error);
cw_status measure_plain_ants(settings settings, cw_error *error);
/* A line of JSON, then the source. */
cw_status print_wgsl(settings settings, cw_error *error);

#endif

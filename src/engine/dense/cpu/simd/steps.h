/* The members of this instruction set's table of kernels. */
#ifndef ENGINE_DENSE_CPU_SIMD_STEPS_H
#define ENGINE_DENSE_CPU_SIMD_STEPS_H

#include "engine/dense/cpu/kernels.h"
#include "engine/simd/circuits.h"

step_rows_fn PER_ISA(step_life), PER_ISA(step_totalistic), PER_ISA(step_any_rule);
step_mixed_fn PER_ISA(step_mixed);
derive_signals_fn PER_ISA(derive_signals);
step_coded_fn PER_ISA(step_coded);
blend_fn PER_ISA(blend);
step_volume_fn PER_ISA(step_volume);
tally_rows_fn PER_ISA(tally_rows);
sum_rows_fn PER_ISA(sum_rows);

#endif

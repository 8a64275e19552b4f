/* The members of this instruction set's table of kernels. */
#ifndef KERNEL_VECTOR_STEPS_H
#define KERNEL_VECTOR_STEPS_H

#include "kernel/kernel.h"
#include "kernel/vector/vector.h"

step_leaves_fn PER_ISA(step_leaves);
load_row_fn PER_ISA(load_row);
set_ghosts_fn PER_ISA(set_ghosts);
step_rows_fn PER_ISA(step_life), PER_ISA(step_totalistic), PER_ISA(step_any_rule);
step_mixed_fn PER_ISA(step_mixed);
blend_fn PER_ISA(blend);
step_bricks_fn PER_ISA(step_bricks);
view_brick_fn PER_ISA(view_brick);
run_circuit_fn PER_ISA(run_circuit);
advance_states_fn PER_ISA(advance_states);
step_volume_fn PER_ISA(step_volume);

#endif

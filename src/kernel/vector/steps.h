/* The members of this instruction set's table of kernels. */
#ifndef KERNEL_VECTOR_STEPS_H
#define KERNEL_VECTOR_STEPS_H

#include "kernel/kernel.h"
#include "kernel/vector/vector.h"

void PER_ISA(step_life)(const row_layout *layout, const rule *rule, uint64_t *const *rows,
                        int64_t count);
void PER_ISA(step_totalistic)(const row_layout *layout, const rule *rule, uint64_t *const *rows,
                              int64_t count);

#endif

#include <string.h>

#include "kernel/vector/ghosts.h"
#include "kernel/vector/steps.h"

static void load_row(const row_layout *layout, const uint64_t *from, uint64_t *row) {
    memcpy(row, from, (size_t)layout->vectors * sizeof(vector));
    set_ghosts(layout, row);
}

const kernels PER_ISA(kernels) = {
    .lanes = LANES,
    .load_row = load_row,
    .step_life = PER_ISA(step_life),
    .step_totalistic = PER_ISA(step_totalistic),
};

/* The CUDA text of the dense kernels, with a rule compiled in. The caller frees it. */
#ifndef DENSE_CUDA_SOURCE_H
#define DENSE_CUDA_SOURCE_H

#include "dense/grid.h"
#include "rule/circuit.h"

cw_status dense_warp_source(const circuit *circuit, char **source, cw_error *error);
cw_status dense_tiles_source(const circuit *circuit, const tile_shape *shape, char **source,
                             cw_error *error);

#endif

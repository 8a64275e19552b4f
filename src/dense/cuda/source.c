#include "dense/cuda/source.h"

#include "rule/circuit_cuda.h"

extern const char dense_cuda_launch_cuh[], dense_cuda_gates_cuh[], dense_cuda_tile_io_cuh[],
    dense_cuda_tiles_cu[], dense_cuda_warp_cu[];

static text begin(const circuit *circuit) {
    text source = {0};
    text_append(&source, "%s%s", dense_cuda_launch_cuh, dense_cuda_gates_cuh);
    circuit_write_cuda(circuit, "apply_rule", &source);
    return source;
}

cw_status dense_warp_source(const circuit *circuit, char **finished, cw_error *error) {
    text source = begin(circuit);
    text_append(&source, "%s", dense_cuda_warp_cu);
    return text_finish(&source, finished, error);
}

cw_status dense_tiles_source(const circuit *circuit, const tile_shape *shape, char **finished,
                             cw_error *error) {
    text source = begin(circuit);
    text_append(&source, "constexpr int ROWS = %d, THREADS = %d;\n%s%s", shape->rows_per_thread,
                shape->threads, dense_cuda_tile_io_cuh, dense_cuda_tiles_cu);
    return text_finish(&source, finished, error);
}

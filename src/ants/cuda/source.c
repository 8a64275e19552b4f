#include "ants/cuda/source.h"

#include "base/text.h"

extern const char ants_lane_cuh[], ants_cuda_launch_cuh[], ants_cuda_window_cuh[],
    ants_cuda_walk_cu[];

cw_status ant_kernel_source(char **finished, cw_error *error) {
    text source = {0};
    text_append(&source, "%s%s%s%s", ants_lane_cuh, ants_cuda_launch_cuh, ants_cuda_window_cuh,
                ants_cuda_walk_cu);
    return text_finish(&source, finished, error);
}

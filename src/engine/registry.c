#include "engine/registry.h"

#include "engine/dense/grid.h"
#include "engine/hashlife/hashlife.h"
#include "engine/sparse/sparse.h"
#include "engine/streamlife/streamlife.h"

extern const device cpu_device, cuda_device;

const engine engine_registry[] = {
    {CW_ENGINE_SPARSE, &cpu_device, .unbounded = &sparse_ops},
    {CW_ENGINE_HASHLIFE, &cpu_device, .unbounded = &hashlife_ops, .is_by_name = true},
    {CW_ENGINE_STREAMLIFE, &cpu_device, .unbounded = &streamlife_ops, .is_by_name = true},
    {CW_ENGINE_HASHLIFE, &cpu_device, .unbounded = &hashlife_or_streamlife_ops},
    {CW_ENGINE_DENSE, &cpu_device, ON_GRID(dense_cpu)},
    {CW_ENGINE_DENSE, &cpu_device, ON_GRID(dense_cpu_3d)},
    {CW_ENGINE_DENSE, &cpu_device, ON_GRID(dense_cpu_ltl)},
    {CW_ENGINE_DENSE, &cpu_device, ON_GRID(dense_cpu_line)},
    {CW_ENGINE_DENSE, &cuda_device, ON_GRID(dense_cuda)},
    {CW_ENGINE_DENSE, &cuda_device, ON_GRID(dense_cuda_3d)},
    {CW_ENGINE_DENSE, &cuda_device, ON_GRID(dense_cuda_ltl)},
    {CW_ENGINE_REFERENCE, &cpu_device, ON_GRID(dense_reference)},
    {0},
};

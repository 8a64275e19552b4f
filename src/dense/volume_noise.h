#ifndef DENSE_VOLUME_NOISE_H
#define DENSE_VOLUME_NOISE_H

#include "dense/grid.h"
#include "pattern/noise.h"

#include "dense/volume_noise.cuh"

volume_noise volume_noise_make(const dense_grid *grid);

#endif

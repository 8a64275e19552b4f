#ifndef SPARSE_SPARSE_H
#define SPARSE_SPARSE_H

#include "plane/plane.h"

extern const plane_engine sparse_engine;

#endif

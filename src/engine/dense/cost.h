/* What the back ends for Life's families share in telling what they run, and how fast. */
#ifndef ENGINE_DENSE_COST_H
#define ENGINE_DENSE_COST_H

#include "engine/dense/grid.h"

bool dense_runs_life(const rule *rule);
bool dense_runs_life_3d(const rule *rule);

/* Roughly the time of a cell update, with that of Conway's Life as 1. A back end says what another
 * totalistic rule takes, what any rule of Life's families does, and what each plane past the first
 * adds. */
double dense_effort(const engine_setup *setup, double totalistic, double any, double per_plane);

double dense_cpu_seconds(const engine_setup *setup, double cells);
double dense_cuda_seconds(const engine_setup *setup, double cells);

#endif

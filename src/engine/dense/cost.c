#include "engine/dense/cost.h"

#include "base/numbers.h"
#include "rule/life/life.h"

static const double UPDATES_PER_FLIP = 1000, UPDATES_PER_TRIP_TO_MEMORY = 3;

bool dense_runs_life(const rule *rule) {
    return life_of(rule) && rule->dimensions == 2;
}

bool dense_runs_life_3d(const rule *rule) {
    return life_of(rule) && rule->dimensions == 3;
}

double dense_effort(const engine_setup *setup, double totalistic, double any, double per_plane) {
    double most = 1;
    for (int i = -1; i < setup->region_count; i++) {
        const life_rule *life = life_of(i < 0 ? setup->rule : setup->regions[i].rule);
        if (life && !is_conway(life))
            most = MAX(most, life->neighbourhood == NEIGHBOURS_CUBE ? 8
                             : life->totalistic                     ? totalistic
                                                                    : any);
    }
    return most + per_plane * (rule_planes(setup->rule) - 1) +
           setup_most_noise(setup) * UPDATES_PER_FLIP +
           (topology_is_twisted(&setup->topology) ? UPDATES_PER_TRIP_TO_MEMORY : 0);
}

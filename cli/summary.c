#include "summary.h"

#include <inttypes.h>

#include "json.h"

void summary_print(FILE *to, const cw_world_info *info, const cw_census *census,
                   uint64_t generations) {
    fprintf(to, "rule        %s\n", info->rule);
    fprintf(to, "generation  %s\n", info->generation_text);
    fprintf(to, "population  %s\n", census->population_text);
    if (census->bounds_text)
        fprintf(to, "bbox        %s (x, y, width, height)\n", census->bounds_text);
    else
        fprintf(to, "bbox        none\n");
    fprintf(to, "hash        %016" PRIx64 "\n", census->hash);
    fprintf(to, "engine      %s on %s\n", info->engine, info->device);
    if (generations == 0 || info->step_seconds <= 0)
        return;

    fprintf(to, "stepping    %.3g s", info->step_seconds);
    const cw_box *extent = &info->extent;
    double cells = (double)extent->width * (double)extent->height * (double)extent->depth;
    if (info->bounded)
        fprintf(to, ", %.3g cell updates a second",
                cells * (double)generations / info->step_seconds);
    fputc('\n', to);
}

void summary_print_json(FILE *to, const cw_world_info *info, const cw_census *census) {
    json_object object = json_begin(to);
    json_string(&object, "rule", info->rule);
    json_value(&object, "generation", "%s", info->generation_text);
    json_value(&object, "population", "%s", census->population_text);
    if (census->bounds_text)
        json_value(&object, "bbox", "[%s]", census->bounds_text);
    else
        json_value(&object, "bbox", "null");
    json_value(&object, "hash", "\"%016" PRIx64 "\"", census->hash);
    json_string(&object, "engine", info->engine);
    json_string(&object, "device", info->device);
    json_value(&object, "step_seconds", "%.9f", info->step_seconds);
    json_end(&object);
}

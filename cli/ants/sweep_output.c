#include "ants/sweep_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "json.h"

cw_status sweep_write_header(output_file *file, bool with_seeds, cw_error *error) {
    char header[128];
    snprintf(header, sizeof header,
             "rule,%sn,stop,steps,period,dx,dy,onset,width,height,tail_period\n",
             with_seeds ? "bg_seed," : "");
    return output_write(file, header, strlen(header), error);
}

static char *put_number(char *at, bool known, int64_t number) {
    return at + (known ? sprintf(at, ",%" PRId64, number) : sprintf(at, ","));
}

cw_status sweep_write_row(output_file *file, bool with_seeds, const cw_ant_job *job,
                          const cw_ant_result *result, cw_error *error) {
    char row[512], *at = stpcpy(row, job->rule);
    if (with_seeds)
        at += job->seeded ? sprintf(at, ",%" PRIu64, job->seed) : sprintf(at, ",");
    at += sprintf(at, ",%d,%s,%" PRIu64, result->colours, result->escaped ? "escaped" : "budget",
                  result->steps);
    at = put_number(at, result->period, result->period);
    at = put_number(at, result->period, result->dx);
    at = put_number(at, result->period, result->dy);
    at = put_number(at, result->onset >= 0, result->onset);
    at = put_number(at, true, result->width);
    at = put_number(at, true, result->height);
    at = put_number(at, result->tail_period, result->tail_period);
    *at++ = '\n';
    return output_write(file, row, (size_t)(at - row), error);
}

static void print_stats(const cw_ant_stats *stats, FILE *to) {
    json_object json = json_begin(to);
    json_string(&json, "device", stats->device);
    json_value(&json, "lanes", "%d", stats->lanes);
    json_value(&json, "pool_tiles", "%" PRIu64, stats->pool_tiles);
    json_value(&json, "jobs", "%" PRIu64, stats->jobs);
    json_value(&json, "steps", "%" PRIu64, stats->steps);
    json_value(&json, "steps_per_second", "%.0f", (double)stats->steps / stats->total_seconds);
    json_value(&json, "requeues", "%" PRIu64, stats->requeues);
    json_value(&json, "peak_memory_bytes", "%" PRIu64, stats->peak_memory);
    json_value(&json, "start_seconds", "%.6f", stats->start_seconds);
    json_value(&json, "walk_seconds", "%.6f", stats->walk_seconds);
    json_value(&json, "detect_seconds", "%.6f", stats->detect_seconds);
    json_value(&json, "total_seconds", "%.6f", stats->total_seconds);
    json_end(&json);
}

cw_status sweep_save_stats(const char *path, const cw_ant_stats *stats, cw_error *error) {
    char text[1024];
    FILE *memory = fmemopen(text, sizeof text, "w");
    if (!memory) {
        snprintf(error->message, sizeof error->message, "out of memory");
        return CW_ERROR_MEMORY;
    }
    print_stats(stats, memory);
    fclose(memory);
    output_file *file;
    cw_status status =
        output_open(path, false, &file, error) ?: output_write(file, text, strlen(text), error);
    if (status == CW_OK)
        return output_commit(file, error);
    output_discard(file);
    return status;
}

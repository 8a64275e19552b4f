#include "ants/gallery/sheet_rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ants/job_file.h"
#include "ants/rows/outcomes.h"
#include "base/numbers.h"
#include "report.h"

static bool has(const job_file *file, const char *column) {
    const char *text = job_file_field(file, column);
    return text && *text;
}

/* Leaves `*count` alone if the row does not say. */
static int read_count(const job_file *file, const char *column, uint64_t *count) {
    int64_t value;
    if (!has(file, column))
        return EXIT_DONE;
    int status = job_file_integer(file, column, &value);
    if (status != EXIT_DONE)
        return status;
    *count = (uint64_t)value;
    return value < 0 ? job_file_refuse(file, "%s cannot be negative", column) : EXIT_DONE;
}

static int read_stride(const job_file *file, uint64_t *stride) {
    int64_t dx = 0, dy = 0;
    int status = job_file_integer(file, "dx", &dx) ?: job_file_integer(file, "dy", &dy);
    *stride = (uint64_t)MAX(llabs(dx), llabs(dy));
    return status;
}

static const char *outcome_of(const job_file *file) {
    if (strcasecmp(job_file_field(file, "escaped") ?: "", OUT_OF_MEMORY) == 0)
        return OUT_OF_MEMORY;
    if (has(file, "outcome"))
        return job_file_field(file, "outcome");
    return has(file, "period") ? "highway" : job_file_field(file, "stop") ?: "";
}

static int read_row(const job_file *file, sheet_row *row) {
    uint64_t period = 0, area = 0;
    row->steps = SHEET_STEPS_UNKNOWN;
    int status = read_count(file, job_file_is_probe(file) ? "t" : "steps", &row->steps)
                     ?: read_count(file, "period", &period) ?: read_count(file, "area", &area)
                     ?: read_count(file, "onset", &row->onset)
                     ?: period ? read_stride(file, &row->stride) : EXIT_DONE;
    row->period = has(file, "onset") ? period : 0;
    /* A sweep's file does not say whether its highways were checked. */
    if (period)
        snprintf(row->verdict, sizeof row->verdict, "%.20s%s period %" PRIu64, outcome_of(file),
                 has(file, "stop") ? "?" : ",", period);
    else if (job_file_is_probe(file) && has(file, "area"))
        snprintf(row->verdict, sizeof row->verdict, "area %" PRIu64, area);
    else
        snprintf(row->verdict, sizeof row->verdict, "%s", outcome_of(file));
    return status;
}

static bool is_same_job(const cw_ant_job *a, const listed_job *b) {
    return a->rule && strcmp(a->rule, b->rule) == 0 && a->seeded == b->seeded &&
           a->seed == b->seed && a->noise_seed == b->noise_seed && a->lattice == b->lattice &&
           a->patch == b->patch;
}

static int keep_job(cw_ant_job *kept, const listed_job *job) {
    free((void *)kept->rule);
    *kept = listed_job_publish(job);
    kept->rule = strdup(job->rule);
    return kept->rule ? EXIT_DONE : report_failure("out of memory");
}

/* A probe's rows for one job make one picture, of the latest. */
static int put_row(sheet_row *to, const sheet_row *row, const listed_job *job) {
    if (to->job.rule && to->steps > row->steps)
        return EXIT_DONE;
    free((void *)to->job.rule);
    *to = *row;
    return keep_job(&to->job, job);
}

int sheet_rows_read(ant_sheet *sheet, const char *path, const sheet_choice *choice) {
    if (!(sheet->rows = calloc(SHEET_MAX_PICTURES, sizeof *sheet->rows)))
        return report_failure("out of memory");
    job_file *file;
    listed_job job;
    cw_ant_job before = {0};
    uint64_t number = 0, chosen = 0;
    int status = job_file_open(path, &file);
    if (status == EXIT_DONE)
        job_file_assume_lattice(file, choice->lattice);
    while (status == EXIT_DONE && job_file_next(file, &job, &status)) {
        sheet_row row = {.line = job.line, .has_noise_seed = job.has_noise_seed};
        if ((status = read_row(file, &row)) != EXIT_DONE ||
            (choice->outcome && strcasecmp(choice->outcome, outcome_of(file)) != 0))
            continue;
        number += !(job_file_is_probe(file) && is_same_job(&before, &job));
        status = keep_job(&before, &job);
        if (status != EXIT_DONE || number < choice->first || number > choice->last)
            continue;
        chosen = number - choice->first + 1;
        sheet->count = MIN(chosen, SHEET_MAX_PICTURES);
        if (chosen <= SHEET_MAX_PICTURES)
            status = put_row(&sheet->rows[chosen - 1], &row, &job);
    }
    free((void *)before.rule);
    job_file_close(file);
    if (status == EXIT_DONE && chosen > SHEET_MAX_PICTURES)
        return report_failure("a sheet holds at most %d pictures, not %" PRIu64
                              "; choose some with --rows 1..%d or --only highway",
                              SHEET_MAX_PICTURES, chosen, SHEET_MAX_PICTURES);
    if (status == EXIT_DONE && chosen == 0)
        return report_failure("there is nothing to draw: %s has %" PRIu64 " rows%s%s", path, number,
                              choice->outcome ? " that say " : "", choice->outcome ?: "");
    return status;
}

void sheet_rows_free(ant_sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++)
        free((void *)sheet->rows[i].job.rule);
    free(sheet->rows);
}

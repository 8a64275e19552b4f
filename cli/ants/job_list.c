#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "ants/job_file.h"
#include "base/array.h"
#include "base/memory.h"
#include "report.h"

enum {
    MALLOC_OVERHEAD = 32
};

static int compare_jobs(const void *left, const void *right) {
    const listed_job *a = left, *b = right;
    if (a->seed != b->seed)
        return a->seed < b->seed ? -1 : 1;
    if (a->noise_seed != b->noise_seed)
        return a->noise_seed < b->noise_seed ? -1 : 1;
    if (a->patch != b->patch)
        return a->patch < b->patch ? -1 : 1;
    return a->seeded - b->seeded ?: (int)a->lattice - (int)b->lattice ?: strcmp(a->rule, b->rule);
}

static bool append(job_list *list, const listed_job *job) {
    listed_job *jobs = array_make_room(list->jobs, list->count, &list->capacity, sizeof *jobs);
    if (!jobs)
        return false;
    list->jobs = jobs;
    listed_job *added = &list->jobs[list->count++];
    *added = *job;
    added->rule = strdup(job->rule);
    list->bytes += sizeof *job + strlen(job->rule) + MALLOC_OVERHEAD;
    list->any_seeded |= job->seeded;
    list->any_noise_seeded |= job->has_noise_seed;
    list->any_patched |= job->patch >= 0;
    list->any_off_square |= job->lattice != CW_ANT_SQUARE;
    return added->rule;
}

/* `seen` is a search tree, as a spreadsheet may have sorted a job's rows apart. */
static bool append_once(job_list *list, const listed_job *job, void **seen) {
    if (tfind(job, seen, compare_jobs))
        return true;
    listed_job *key = append(list, job) ? malloc(sizeof *key) : NULL;
    if (!key)
        return false;
    list->bytes += sizeof *key + 2 * (size_t)MALLOC_OVERHEAD; /* with its node */
    *key = list->jobs[list->count - 1];
    if (tsearch(key, seen, compare_jobs))
        return true;
    free(key);
    return false;
}

/* Before the list doubles, so that an endless one ends with a message, and not by a kill. */
static int check_room(const job_list *list, const job_file *file) {
    cw_error error;
    if (list->count < list->capacity || list->count == 0 ||
        memory_check("a longer list of jobs", 2 * (double)list->bytes, "this machine",
                     memory_available(), 0, &error) == CW_OK)
        return EXIT_DONE;
    return job_file_refuse(file, "%s", error.message);
}

int job_list_read(job_list *list, const char *path, cw_ant_lattice lattice, uint64_t max_memory) {
    *list = (job_list){0};
    job_file *file;
    listed_job job;
    void *seen = NULL;
    int status = job_file_open(path, &file);
    if (status == EXIT_DONE)
        job_file_assume_lattice(file, lattice);
    while (status == EXIT_DONE && job_file_next(file, &job, &status)) {
        status = check_room(list, file);
        if (status == EXIT_DONE &&
            !(job_file_is_probe(file) ? append_once(list, &job, &seen) : append(list, &job)))
            status = report_failure("out of memory");
        if (status == EXIT_DONE && max_memory && list->bytes > max_memory / 2)
            status =
                job_file_refuse(file, "the list of jobs needs more than half of the memory cap");
    }
    tdestroy(seen, free);
    job_file_close(file);
    return status;
}

void job_list_free(job_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->jobs[i].rule);
    free(list->jobs);
}

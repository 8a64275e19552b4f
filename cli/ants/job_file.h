/* Reads a list of jobs as people type it, or a result file as an ant command or a spreadsheet wrote
 * it. Whatever returns an exit status has reported the file, the line and the cause. */
#ifndef CLI_ANTS_JOB_FILE_H
#define CLI_ANTS_JOB_FILE_H

#include "ants/rows/source.h"

typedef struct job_file job_file;

/* A path, which must outlast the file, or "-"; gzipped or not. Call job_file_close either way. */
int job_file_open(const char *path, job_file **file);
/* For the rows that name no lattice; square until this is called. */
void job_file_assume_lattice(job_file *file, cw_ant_lattice lattice);
void job_file_close(job_file *file);

/* Moves to the next row, whose rule and fields last until the next call. False at the end and on
 * failure, which `*status` tells apart. */
bool job_file_next(job_file *file, listed_job *job, int *status);

/* The row's field, which may be empty; NULL if there is no such column. */
const char *job_file_field(const job_file *file, const char *column);
/* Refuses a column that is missing, empty, or no whole number written in full. */
int job_file_integer(const job_file *file, const char *column, int64_t *value);
/* True if the row is a probe's, which has many for a job. */
bool job_file_is_probe(const job_file *file);

/* Reports "FILE: line N: " and the cause. Returns the exit status. */
int job_file_refuse(const job_file *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Reads and checks all of a job file. The many rows that a probe has for a job give it once.
 * It may take half of `max_memory`, unless that is 0. Returns an exit status. Call job_list_free
 * either way. */
int job_list_read(job_list *list, const char *path, cw_ant_lattice lattice, uint64_t max_memory);
void job_list_free(job_list *list);

/* The job for the library, with no steps. */
cw_ant_job listed_job_publish(const listed_job *job);

/* Decimal, hexadecimal after 0x, or a count such as 2^40. */
bool seed_scan(const char **text, uint64_t *seed);
/* A count from 0 to 2^30. */
bool patch_parse(const char *text, int64_t *patch);

#endif

#include "ants/job_file.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <zlib.h>

#include "ants/fields.h"
#include "base/counts.h"
#include "options.h"
#include "report.h"
#include "signals.h"

enum {
    MAX_LINE = MAX_LISTED_BYTES,
    /* From one job to the next. A spreadsheet may save 2^20 empty rows. */
    MAX_GAP_LINES = 1 << 21,
    MAX_GAP_BYTES = 64 << 20
};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
static const char SEPARATOR_HINT[] = "sep="; /* a first line for Excel */
static const char *const NUMBER_COLUMNS[] = {
    "n",         "steps",          "period",     "dx",  "dy",     "onset",   "width",
    "height",    "tail_period",    "proved_at",  "k",   "t",      "area",    "perimeter",
    "new_cells", "boundary_steps", "fresh_nbrs", "rg2", "ant_r2", "ant_var", NULL};

struct job_file {
    const char *name;
    gzFile from;
    size_t line;
    cw_ant_lattice lattice;
    const char *separators; /* NULL until there is a header */
    bool is_result, is_probe;
    fields header, row;
    char header_text[MAX_LINE + 1], text[MAX_LINE + 1];
};

bool seed_scan(const char **text, uint64_t *seed) {
    if (strncasecmp(*text, "0x", 2) != 0)
        return count_scan(text, seed);
    if (!isxdigit((unsigned char)(*text)[2]))
        return false;
    char *end;
    errno = 0;
    *seed = strtoull(*text, &end, 16);
    *text = end;
    return errno == 0;
}

bool patch_parse(const char *text, int64_t *patch) {
    uint64_t reach;
    if (!count_parse(text, &reach) || reach > 1 << 30)
        return false;
    *patch = (int64_t)reach;
    return true;
}

cw_ant_job listed_job_publish(const listed_job *job) {
    cw_ant_job published;
    cw_ant_job_init(&published, sizeof published);
    published.rule = job->rule;
    published.seeded = job->seeded;
    published.seed = job->seed;
    published.patch = job->patch;
    published.noise_seed = job->noise_seed;
    published.lattice = job->lattice;
    return published;
}

int job_file_open(const char *path, job_file **file) {
    const bool standard = strcmp(path, "-") == 0;
    job_file *opened = *file = calloc(1, sizeof *opened);
    if (!opened)
        return report_failure("out of memory");
    opened->name = standard ? "standard input" : path;
    opened->from = standard ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    return opened->from ? EXIT_DONE
                        : report_failure("cannot read %s: %s", opened->name, strerror(errno));
}

void job_file_assume_lattice(job_file *file, cw_ant_lattice lattice) {
    file->lattice = lattice;
}

void job_file_close(job_file *file) {
    if (file && file->from)
        gzclose(file->from);
    free(file);
}

int job_file_refuse(const job_file *file, const char *format, ...) {
    char cause[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return report_failure("%s: line %zu: %s", file->name, file->line, cause);
}

const char *job_file_field(const job_file *file, const char *column) {
    int place = fields_find(&file->header, column);
    return place < 0 ? NULL : place < file->row.count ? file->row.texts[place] : "";
}

/* A spreadsheet rounds a long number to 1.23457E+18, which would be another one. A data frame
 * writes 7.0 in a column that has gaps, which is exact while it is short. */
static bool is_rounded(const char *number) {
    const char *mark = strpbrk(number, ".+");
    return mark && (strcmp(mark, ".0") != 0 || mark - number > DBL_DIG);
}

int job_file_integer(const job_file *file, const char *column, int64_t *value) {
    const char *text = job_file_field(file, column);
    uint64_t size;
    if (!text)
        return job_file_refuse(file, "there is no column %s", column);
    if (is_rounded(text) || !count_parse(text + (*text == '-'), &size) || size > INT64_MAX)
        return job_file_refuse(file, "%s is \"%.40s\", not a whole number written in full", column,
                               text);
    *value = *text == '-' ? -(int64_t)size : (int64_t)size;
    return EXIT_DONE;
}

bool job_file_is_probe(const job_file *file) {
    return file->is_probe;
}

static int check_stream(const job_file *file) {
    int code, cause = errno;
    gzerror(file->from, &code);
    if (code == Z_OK || signals_exit_status())
        return signals_exit_status();
    if (code == Z_ERRNO)
        return report_failure("cannot read %s: %s", file->name, strerror(cause));
    return job_file_refuse(file, "the gzip data is %s",
                           code == Z_BUF_ERROR ? "cut short" : "damaged");
}

/* Reads up to any kind of line end. */
static bool read_line(job_file *file, int *status) {
    size_t length = 0;
    int c;
    file->line++;
    while ((c = gzgetc(file->from)) > 0 && c != '\n' && c != '\r' && length < MAX_LINE)
        file->text[length++] = (char)c;
    file->text[length] = '\0';
    if (c < 0)
        *status = check_stream(file);
    else if (c == '\0')
        *status = job_file_refuse(file, "this is not plain text; save the list as UTF-8");
    else if (c != '\n' && c != '\r')
        *status = job_file_refuse(file, "it is too long; a line has at most %d bytes", MAX_LINE);
    else
        *status = signals_exit_status();
    int next;
    if (c == '\r' && (next = gzgetc(file->from)) != '\n' && next >= 0)
        gzungetc(next, file->from);
    return *status == EXIT_DONE && (c >= 0 || length);
}

static bool has_column(const job_file *file, const char *column) {
    return fields_find(&file->header, column) >= 0;
}

/* A header may come on any line, as files get joined. */
static bool read_header(job_file *file, const char *line) {
    if (!strcasestr(line, "rule"))
        return false;
    char copy[MAX_LINE + 1];
    fields names;
    const size_t size = strlen(line) + 1;
    if (fields_split(&names, memcpy(copy, line, size), ",;\t", 0) ||
        fields_find(&names, "rule") < 0)
        return false;
    fields_split(&file->header, memcpy(file->header_text, line, size), ",;\t", 0);
    /* Without commas between the fields, a comma may be a decimal point. */
    file->separators = strchr(line, ',') || names.count == 1 ? ",;\t" : ";\t";
    file->is_probe = has_column(file, "k") && has_column(file, "area");
    file->is_result = file->is_probe || has_column(file, "stop") || has_column(file, "outcome");
    return true;
}

/* In any of the forms that a spreadsheet may give it, as nothing is computed from it here. */
static bool looks_like_number(const char *text) {
    for (const char *c = text; *c; c++)
        if (isalpha((unsigned char)*c) && tolower((unsigned char)*c) != 'e')
            return false;
    return !*text || strpbrk(text, "0123456789");
}

static int check_result(const job_file *file) {
    const fields *row = &file->row, *header = &file->header;
    int count = row->count;
    while (count > header->count && !*row->texts[count - 1])
        count--;
    if (count != header->count)
        return job_file_refuse(file, "the row %s: it has %d fields, and the header %d",
                               count < header->count ? "is cut short" : "is too long", count,
                               header->count);
    for (int i = 0; i < count; i++)
        if (!looks_like_number(row->texts[i]) &&
            options_find_word(header->texts[i], NUMBER_COLUMNS) >= 0)
            return job_file_refuse(file, "%s is \"%.40s\", not a number", header->texts[i],
                                   row->texts[i]);
    return EXIT_DONE;
}

static void normalize(char *rule) {
    char *to = rule;
    for (; *rule; rule++)
        if (!isblank((unsigned char)*rule))
            *to++ = (char)toupper((unsigned char)*rule);
    *to = '\0';
}

/* The field may be empty. */
static int read_seed(const job_file *file, const char *name, const char *field, uint64_t *seed) {
    const char *rest = field;
    if (!*field || (!is_rounded(field) && seed_scan(&rest, seed) && !*rest))
        return EXIT_DONE;
    return job_file_refuse(
        file, "the %s \"%.40s\" is not a whole number from 0 to 2^64 - 1, written in full", name,
        field);
}

static int read_job(job_file *file, listed_job *job) {
    const fields *row = &file->row;
    if (!file->separators && row->count > 2)
        return job_file_refuse(file, "a job is RULE or RULE SEED, and a CSV needs its header");
    const int rule_column = file->separators ? fields_find(&file->header, "rule") : 0;
    const char *seed = job_file_field(file, "bg_seed") ?: job_file_field(file, "seed") ?: "";
    const char *patch = job_file_field(file, "patch") ?: "";
    if (!file->separators && row->count == 2)
        seed = row->texts[1];
    const char *named = job_file_field(file, "lattice") ?: "";
    const int lattice = *named ? options_find_word(named, ANT_LATTICE_NAMES) : (int)file->lattice;
    if (lattice < 0)
        return job_file_refuse(file, "the lattice is \"%.40s\", not square, hex or triangular",
                               named);
    *job = (listed_job){.rule = rule_column < row->count ? row->texts[rule_column] : NULL,
                        .seeded = *seed,
                        .patch = -1,
                        .line = file->line,
                        .lattice = (cw_ant_lattice)lattice};

    cw_error error;
    const cw_ant_job published = listed_job_publish(job);
    if (cw_ant_job_check(&published, &error) != CW_OK || !job->rule)
        return job_file_refuse(file, "%s", error.message);
    normalize(job->rule);
    const char *noise_seed = job_file_field(file, "noise_seed") ?: "";
    job->has_noise_seed = *noise_seed;
    const int status = read_seed(file, "seed", seed, &job->seed)
                           ?: read_seed(file, "noise seed", noise_seed, &job->noise_seed);
    if (status != EXIT_DONE)
        return status;
    if (*patch && !patch_parse(patch, &job->patch))
        return job_file_refuse(file, "the patch \"%.40s\" is not a whole number from 0 to 2^30",
                               patch);
    return file->is_result ? check_result(file) : EXIT_DONE;
}

static bool is_empty(const fields *row) {
    for (int i = 0; i < row->count; i++)
        if (*row->texts[i])
            return false;
    return true;
}

static const char *split_row(job_file *file, char *line) {
    const char *separators = file->separators ?: " \t,;";
    const char *fault =
        fields_split(&file->row, line, separators, file->is_result ? file->header.count : 0);
    /* A spreadsheet that holds "RULE SEED" in one cell puts quotes round both. */
    if (!fault && !file->separators && file->row.count == 1)
        return fields_split(&file->row, file->row.texts[0], separators, 0);
    return fault;
}

bool job_file_next(job_file *file, listed_job *job, int *status) {
    size_t lines = 0, bytes = 0;
    while (read_line(file, status)) {
        char *line = file->text;
        bytes += strlen(line);
        if (++lines > MAX_GAP_LINES || bytes > MAX_GAP_BYTES) {
            *status = job_file_refuse(
                file, "the text without a job is longer than the limit of 2^21 lines or %d MiB",
                MAX_GAP_BYTES >> 20);
            return false;
        }
        if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            line += strlen(BYTE_ORDER_MARK);
        if (strncmp(line, SEPARATOR_HINT, strlen(SEPARATOR_HINT)) == 0 || read_header(file, line))
            continue;
        const char *fault = split_row(file, line);
        if (!fault && is_empty(&file->row))
            continue;
        *status = fault ? job_file_refuse(file, "%s", fault) : read_job(file, job);
        return *status == EXIT_DONE;
    }
    return false;
}

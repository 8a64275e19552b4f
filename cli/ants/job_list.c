/* A list of jobs as people type it, or as an ant command or a spreadsheet wrote it. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ants/jobs.h"
#include "counts.h"
#include "report.h"
#include "signals.h"

enum {
    MAX_LINE = 4096,
    MAX_FIELDS = 64,
    NO_COLUMN = -1,
};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

typedef struct reader {
    job_list *list;
    size_t line;
    const char *separators; /* set by a CSV's header; before that, blanks too */
    int rule_column, seed_column;
} reader;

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

/* Reads up to any kind of line end. Returns the length, which may be too great, or -1 at the end.
 */
static long read_line(FILE *from, char line[MAX_LINE + 1]) {
    long length = 0;
    int c;
    while ((c = getc_unlocked(from)) != EOF && c != '\n' && c != '\r' && length <= MAX_LINE)
        line[length++] = (char)c;
    if (c == '\r' && (c = getc_unlocked(from)) != '\n')
        ungetc(c, from);
    if (length <= MAX_LINE)
        line[length] = '\0';
    return c == EOF && length == 0 ? -1 : length;
}

static char *trimmed(char *field) {
    field += strspn(field, " \t\"");
    for (size_t length = strlen(field); length && strchr(" \t\"", field[length - 1]); length--)
        field[length - 1] = '\0';
    return field;
}

/* In a CSV empty fields count. In a plain list they do not, and blanks separate too. */
static int split(const reader *reader, char *line, const char *fields[MAX_FIELDS]) {
    int count = 0;
    while (line && count < MAX_FIELDS) {
        fields[count] = trimmed(strsep(&line, reader->separators ?: " \t,;"));
        count += reader->separators || *fields[count];
    }
    return count;
}

static bool read_header(reader *reader, const char *line) {
    char copy[MAX_LINE + 1];
    const char *fields[MAX_FIELDS];
    struct reader header = {reader->list, reader->line, ",;\t", NO_COLUMN, NO_COLUMN};
    snprintf(copy, sizeof copy, "%s", line);
    for (int column = split(&header, copy, fields) - 1; column >= 0; column--) {
        if (strcasecmp(fields[column], "rule") == 0)
            header.rule_column = column;
        if (strcasecmp(fields[column], "bg_seed") == 0 || strcasecmp(fields[column], "seed") == 0)
            header.seed_column = column;
    }
    if (header.rule_column != NO_COLUMN)
        *reader = header;
    return header.rule_column != NO_COLUMN;
}

static int add_job(reader *reader, const char *rule, const char *seed) {
    cw_ant_job job;
    cw_error error;
    cw_ant_job_init(&job, sizeof job);
    job.rule = rule;
    if (cw_ant_job_check(&job, &error) != CW_OK)
        return report_failure("standard input: line %zu: %s", reader->line, error.message);

    listed_job listed = {.seeded = *seed};
    const char *rest = seed;
    /* A spreadsheet rounds a long seed to 1.23457E+18, which would be another board. */
    if (listed.seeded && (strpbrk(seed, ".+") || !seed_scan(&rest, &listed.seed) || *rest))
        return report_failure("standard input: line %zu: the seed \"%.40s\" is not a whole number "
                              "from 0 to 2^64 - 1, written in full",
                              reader->line, seed);
    job_list *list = reader->list;
    if (list->count == list->capacity) {
        listed_job *grown = reallocarray(list->jobs, 2 * list->count + 64, sizeof *grown);
        if (!grown)
            return report_failure("out of memory");
        list->jobs = grown;
        list->capacity = 2 * list->count + 64;
    }
    listed.rule = strdup(rule);
    if (!listed.rule)
        return report_failure("out of memory");
    list->jobs[list->count++] = listed;
    list->any_seeded |= listed.seeded;
    return EXIT_DONE;
}

static int read_job(reader *reader, char *line) {
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line[strcspn(line, "#")] = '\0';
    if (!line[strspn(line, " \t,;")] || read_header(reader, line))
        return EXIT_DONE;
    const char *fields[MAX_FIELDS];
    int count = split(reader, line, fields);
    if (!reader->separators && count > 2)
        return report_failure("standard input: line %zu: a job is RULE or RULE SEED, and a CSV "
                              "needs its header",
                              reader->line);
    bool has_rule = reader->rule_column < count;
    bool has_seed = reader->seed_column != NO_COLUMN && reader->seed_column < count;
    return add_job(reader, has_rule ? fields[reader->rule_column] : "",
                   has_seed ? fields[reader->seed_column] : "");
}

int job_list_read(job_list *list, FILE *from) {
    *list = (job_list){0};
    reader reader = {.list = list, .seed_column = 1};
    char line[MAX_LINE + 1];
    int status = EXIT_DONE;
    for (long length; status == EXIT_DONE && (length = read_line(from, line)) >= 0;) {
        reader.line++;
        if (length > MAX_LINE)
            return report_failure("standard input: line %zu is too long; a rule has at most %d "
                                  "letters",
                                  reader.line, MAX_RULE_LENGTH);
        if (memchr(line, '\0', (size_t)length))
            return report_failure("standard input: line %zu is not plain text; save the list as "
                                  "UTF-8",
                                  reader.line);
        status = signals_exit_status() ?: read_job(&reader, line);
    }
    if (status == EXIT_DONE && ferror(from))
        return signals_exit_status()
                   ?: report_failure("cannot read standard input: %s", strerror(errno));
    return status;
}

void job_list_free(job_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->jobs[i].rule);
    free(list->jobs);
}

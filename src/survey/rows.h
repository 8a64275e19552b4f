/* A survey's rows, and their lines of CSV. */
#ifndef SURVEY_ROWS_H
#define SURVEY_ROWS_H

#include <cellwarp/survey.h>

#include "base/text.h"

#define SURVEY_HEADER "rule,density,activity,entropy,compression,damage,period"

enum {
    SURVEY_DENSITY,
    SURVEY_ACTIVITY,
    SURVEY_ENTROPY,
    SURVEY_COMPRESSION,
    SURVEY_DAMAGE,
    SURVEY_PERIOD, /* those before it are in millionths */
    SURVEY_COLUMNS,
};

typedef struct survey_row {
    char *rule;
    unsigned values[SURVEY_COLUMNS];
} survey_row;

struct cw_survey {
    survey_row *rows;
    size_t count, capacity;
};

void survey_write_row(const char *rule, const unsigned values[SURVEY_COLUMNS], text *line);
/* Adds the row of such a line. */
cw_status survey_read_row(cw_survey *survey, const char *line, cw_error *error);

#endif

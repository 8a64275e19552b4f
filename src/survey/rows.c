#include "survey/rows.h"

#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/sized.h"
#include "measure/complexity.cuh"

#define FRACTION ",0.000000"

enum {
    FRACTION_SIZE = sizeof FRACTION - 1,
    FRACTIONS_SIZE = SURVEY_PERIOD * FRACTION_SIZE,
};

void survey_write_row(const char *rule, const unsigned values[SURVEY_COLUMNS], text *line) {
    char fractions[] = FRACTION FRACTION FRACTION FRACTION FRACTION;
    for (size_t i = 0; i < SURVEY_PERIOD; i++) {
        char *field = fractions + i * FRACTION_SIZE, *digit = field + FRACTION_SIZE;
        field[1] = (char)('0' + values[i] / MEASURE_ONE);
        for (unsigned rest = values[i] % MEASURE_ONE; rest; rest /= 10)
            *--digit = (char)('0' + rest % 10);
    }
    /* A spreadsheet would take these for a formula, and a journal the last for a comment. */
    const char *guard = strchr("=+-@\t'#", *rule) ? "'" : "";
    if (strpbrk(rule, ",\"\r")) {
        text_append(line, "\"%s", guard);
        for (const char *quote; (quote = strchr(rule, '"')); rule = quote + 1)
            text_append(line, "%.*s\"\"", (int)(quote - rule), rule);
        text_append(line, "%s\"%s,%u\n", rule, fractions, values[SURVEY_PERIOD]);
    } else {
        text_append(line, "%s%s%s,%u\n", guard, rule, fractions, values[SURVEY_PERIOD]);
    }
}

cw_status survey_read_row(cw_survey *survey, const char *line, cw_error *error) {
    const char *period = strrchr(line, ',');
    if (!period || period - line <= FRACTIONS_SIZE)
        return FAIL(error, CW_ERROR_INPUT, "a row is cut short");
    const char *fractions = period - FRACTIONS_SIZE;
    survey_row row = {.values[SURVEY_PERIOD] = (unsigned)strtoul(period + 1, NULL, 10)};
    for (int i = 0; i < FRACTIONS_SIZE; i++)
        if (fractions[i] >= '0' && fractions[i] <= '9')
            row.values[i / FRACTION_SIZE] =
                10 * row.values[i / FRACTION_SIZE] + (unsigned)(fractions[i] - '0');

    survey_row *rows = array_make_room(survey->rows, survey->count, &survey->capacity, sizeof row);
    survey->rows = rows ?: survey->rows;
    if (!rows || !(row.rule = calloc((size_t)(fractions - line) + 1, 1)))
        return FAIL_MEMORY(error);
    const bool quoted = *line == '"';
    line += quoted;
    line += *line == '\'';
    for (char *to = row.rule; line < fractions - quoted; line += 1 + (*line == '"'))
        *to++ = *line;
    rows[survey->count++] = row;
    return CW_OK;
}

void cw_survey_free(cw_survey *survey) {
    if (!survey)
        return;
    for (size_t i = 0; i < survey->count; i++)
        free(survey->rows[i].rule);
    free(survey->rows);
    free(survey);
}

size_t cw_survey_count(const cw_survey *survey) {
    return survey->count;
}

void cw_survey_row_init(cw_survey_row *row, size_t struct_size) {
    sized_init(row, struct_size, &(cw_survey_row){0}, sizeof *row);
}

bool cw_survey_row_at(const cw_survey *survey, size_t index, cw_survey_row *row) {
    if (index >= survey->count)
        return false;
    const unsigned *values = survey->rows[index].values;
    const double one = MEASURE_ONE;
    sized_copy(row, &(cw_survey_row){.struct_size = sizeof *row,
                                     .rule = survey->rows[index].rule,
                                     .density = values[SURVEY_DENSITY] / one,
                                     .activity = values[SURVEY_ACTIVITY] / one,
                                     .entropy = values[SURVEY_ENTROPY] / one,
                                     .compression = values[SURVEY_COMPRESSION] / one,
                                     .damage = values[SURVEY_DAMAGE] / one,
                                     .period = values[SURVEY_PERIOD]});
    return true;
}

#include "ants/rows/columns.h"

#include <string.h>

#include "ants/rows/outcomes.h"
#include "ants/rule.h"

/* By hand, as printf would take longer than a short proof. */
static void put_number(text *row, bool is_negative, uint64_t size) {
    char field[sizeof ",-18446744073709551615"], *at = field + sizeof field;
    *--at = '\0';
    do
        *--at = (char)('0' + size % 10);
    while (size /= 10);
    if (is_negative)
        *--at = '-';
    *--at = ',';
    text_add(row, at);
}

static void put_signed(text *row, int64_t number) {
    put_number(row, number < 0, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

static void put_word(text *row, const char *word) {
    text_add(row, ",");
    text_add(row, word);
}

void columns_put_names(text *header, job_columns columns) {
    text_append(header, "rule%s%s%s%s", columns.lattice ? ",lattice" : "",
                columns.bg_seed ? ",bg_seed" : "", columns.patch ? ",patch" : "",
                columns.noise_seed ? ",noise_seed" : "");
}

void columns_put_job(text *row, job_columns columns, const cw_ant_job *job) {
    if (strchr(job->rule, ','))
        text_append(row, "\"%s\"", job->rule);
    else
        text_add(row, job->rule);
    if (columns.lattice)
        put_word(row, ANT_LATTICE_NAMES[job->lattice]);
    if (columns.bg_seed && job->seeded)
        put_number(row, false, job->seed);
    else if (columns.bg_seed)
        put_word(row, "");
    if (columns.patch && job->patch >= 0)
        put_signed(row, job->patch);
    else if (columns.patch)
        put_word(row, "");
    if (columns.noise_seed)
        put_number(row, false, job->noise_seed);
}

void columns_put_proof(text *row, const cw_ant_proof *proof) {
    put_word(row, proof->out_of_memory ? OUT_OF_MEMORY : OUTCOME_NAMES[proof->outcome]);
    if (proof->out_of_memory || proof->outcome == CW_ANT_UNRESOLVED) {
        text_add(row, ",,,,,");
        return;
    }
    put_number(row, false, proof->period);
    put_signed(row, proof->dx);
    put_signed(row, proof->dy);
    put_number(row, false, proof->onset);
    put_number(row, false, proof->proved_at);
}

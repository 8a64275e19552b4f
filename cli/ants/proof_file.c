#include "ants/proof_file.h"

#include <strings.h>

#include "ants/rows/outcomes.h"
#include "options.h"
#include "report.h"

int proof_file_read(const job_file *file, cw_ant_proof *proof) {
    const char *word = job_file_field(file, "outcome");
    if (!word)
        return job_file_refuse(file, "there is no column outcome; is this from ants prove?");
    const bool misfit = strcasecmp(word, OUT_OF_MEMORY) == 0;
    int outcome = misfit ? CW_ANT_UNRESOLVED : options_find_word(word, OUTCOME_NAMES);
    if (outcome < 0)
        return job_file_refuse(
            file, "outcome is \"%.40s\", not highway, cycle, unresolved or " OUT_OF_MEMORY, word);
    cw_ant_proof_init(proof, sizeof *proof);
    proof->outcome = (cw_ant_outcome)outcome;
    proof->out_of_memory = misfit;
    const struct {
        const char *name;
        int64_t *value;
        bool is_signed;
    } columns[] = {
        {"period", (int64_t *)&proof->period, false},
        {"dx", &proof->dx, true},
        {"dy", &proof->dy, true},
        {"onset", (int64_t *)&proof->onset, false},
        {"proved_at", (int64_t *)&proof->proved_at, false},
        {0},
    };
    for (int i = 0; columns[i].name; i++) {
        const char *name = columns[i].name, *text = job_file_field(file, name);
        if (outcome == CW_ANT_UNRESOLVED && text && *text)
            return job_file_refuse(file, "the row is unresolved, but %s is not empty", name);
        if (outcome == CW_ANT_UNRESOLVED)
            continue;
        int status = job_file_integer(file, name, columns[i].value);
        if (status != EXIT_DONE)
            return status;
        if (*columns[i].value < 0 && !columns[i].is_signed)
            return job_file_refuse(file, "%s is negative", name);
    }
    return EXIT_DONE;
}

#include "ants/job.h"

#include <ctype.h>
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/sized.h"

void cw_ant_job_init(cw_ant_job *job, size_t struct_size) {
    sized_init(job, struct_size, &(cw_ant_job){0}, sizeof *job);
}

void cw_ant_result_init(cw_ant_result *result, size_t struct_size) {
    sized_init(result, struct_size, &(cw_ant_result){.onset = -1}, sizeof *result);
}

static cw_status read_rule(const char *rule, ant_job *job, cw_error *error) {
    size_t length = rule ? strlen(rule) : 0;
    if (length == 0)
        return FAIL(error, CW_ERROR_INPUT, "the rule is empty; it needs 1 to %d letters L and R",
                    ANT_MAX_COLOURS);
    size_t good = strspn(rule, "LRlr");
    if (good < length && isgraph((unsigned char)rule[good]))
        return FAIL(error, CW_ERROR_INPUT, "rule \"%.140s\": letter %zu is '%c', not L or R", rule,
                    good + 1, rule[good]);
    if (good < length)
        return FAIL(error, CW_ERROR_INPUT, "letter %zu of the rule is the byte 0x%02x, not L or R",
                    good + 1, (unsigned char)rule[good]);
    if (length > ANT_MAX_COLOURS)
        return FAIL(error, CW_ERROR_INPUT, "the rule has %zu letters; the limit is %d", length,
                    ANT_MAX_COLOURS);
    job->colours = (int)length;
    for (int colour = 0; colour < job->colours; colour++)
        bits_put(job->turns_right, colour, rule[colour] == 'R' || rule[colour] == 'r');
    return CW_OK;
}

cw_status ant_job_read(const cw_ant_job *given, ant_job *job, cw_error *error) {
    cw_ant_job ours;
    cw_ant_job_init(&ours, sizeof ours);
    TRY(sized_read(&ours, given, error));
    *job = (ant_job){.seeded = ours.seeded, .seed = ours.seed, .max_steps = ours.max_steps};
    if (ours.max_steps > UINT64_C(1) << 62)
        return FAIL(error, CW_ERROR_ARGUMENT, "a job may take at most 2^62 steps");
    return read_rule(ours.rule, job, error);
}

cw_status cw_ant_job_check(const cw_ant_job *job, cw_error *error) {
    return ant_job_read(job, &(ant_job){0}, error);
}

void ant_job_spell_rule(const ant_job *job, char rule[ANT_MAX_COLOURS + 1]) {
    for (int colour = 0; colour < job->colours; colour++)
        rule[colour] = bits_test(job->turns_right, colour) ? 'R' : 'L';
    rule[job->colours] = '\0';
}

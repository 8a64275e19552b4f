#include "survey/jobs.h"

#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "base/file.h"
#include "io/rule_list.h"
#include "rule/family.h"
#include "rule/topology.h"

enum {
    LIFELIKE_RULES = 1 << 18,
    ELEMENTARY_RULES = 256,
};

/* Takes the job over, which may be NULL for lack of memory. */
static cw_status add(survey_jobs *jobs, survey_job *job, cw_error *error) {
    void *grown =
        job ? array_make_room((void *)jobs->at, jobs->count, &jobs->capacity, sizeof(survey_job *))
            : NULL;
    if (!grown) {
        free(job);
        return FAIL_MEMORY(error);
    }
    jobs->at = (survey_job **)grown;
    jobs->at[jobs->count++] = job;
    return CW_OK;
}

cw_status survey_jobs_add_copy(survey_jobs *jobs, const survey_job *job, cw_error *error) {
    survey_job *copy = malloc(job->size);
    return add(jobs, copy ? memcpy(copy, job, job->size) : NULL, error);
}

static survey_job *make_job(const survey_job *numbers, const char *name, const char *text) {
    const size_t offset = strcmp(name, text) ? strlen(name) + 1 : 0, length = strlen(text) + 1;
    survey_job *job = malloc(sizeof *job + offset + length);
    if (!job)
        return NULL;
    *job = *numbers;
    job->size = (uint32_t)(sizeof *job + offset + length);
    job->text_offset = (uint32_t)offset;
    memcpy(mempcpy(job->name, name, offset), text, length);
    return job;
}

static char *put_counts(char *at, unsigned counts) {
    for (; counts; counts &= counts - 1)
        *at++ = (char)('0' + __builtin_ctz(counts));
    *at = '\0';
    return at;
}

/* These are spelt as the parser would spell them, which saves it a second. */
static cw_status add_family(survey_jobs *jobs, int dimensions, cw_error *error) {
    for (unsigned i = 0; i < (dimensions == 1 ? ELEMENTARY_RULES : LIFELIKE_RULES); i++) {
        char name[32] = "B";
        if (dimensions == 1)
            snprintf(name, sizeof name, "Rule%u", i);
        else
            put_counts(stpcpy(put_counts(name + 1, i % 512), "/S"), i / 512);
        const survey_job numbers = {.states = 2, .dimensions = dimensions};
        TRY(add(jobs, make_job(&numbers, name, name), error));
    }
    return CW_OK;
}

static cw_status add_rule(survey_jobs *jobs, const survey_plan *plan, const rule *rule,
                          const char *given, cw_error *error) {
    int family = 0;
    while (rule_families[family] && rule_families[family] != rule->family)
        family++;
    const survey_job numbers = {.states = rule->states,
                                .dimensions = rule->dimensions,
                                .family = rule->range << 8 | family};
    /* A table's name would not lead back to its file. */
    const bool is_path = path_ends_in(given, ".rule") && !strchr(given, '\n');
    TRY(add(jobs, make_job(&numbers, is_path ? given : rule->name, rule->text), error));
    const survey_job *job = jobs->at[jobs->count - 1];
    TRY(survey_plan_check(plan, job, error));
    const cw_batch_options world = survey_batch_options(plan, job);
    const topology size = {plan->edges == CW_EDGES_WRAP ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                           .width = world.width, world.height};
    return topology_check_rule(&size, rule, error);
}

static cw_status add_text(survey_jobs *jobs, const survey_plan *plan, const rule_places *places,
                          const char *text, cw_error *error) {
    if (!text)
        return FAIL(error, CW_ERROR_ARGUMENT, "a rule of the list is NULL");
    const size_t length = rule_length(text);
    if (text[length])
        return FAIL(error, CW_ERROR_INPUT,
                    "a survey has its own size and edges, so leave \"%.40s\" off the rule",
                    text + length);
    const rule *rule;
    TRY(rule_parse_in(places, text, length, &rule, error));
    const cw_status status = add_rule(jobs, plan, rule, text, error);
    rule_free(rule);
    return status;
}

static cw_status add_file(survey_jobs *jobs, const survey_plan *plan, rule_places places,
                          const char *path, progress *progress, cw_error *error) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    places.folder = dirname(copy);
    rule_list list;
    cw_status status = rule_list_read(path, progress, &list, error);
    progress_begin(progress, "reading rules", "rules", (double)list.count);
    for (size_t i = 0; status == CW_OK && i < list.count; i++) {
        status = add_text(jobs, plan, &places, list.texts[i], error);
        if (status != CW_OK)
            error_prefix(error, "%s, line %" PRId64 ": ", path, list.lines[i]);
        status = status ?: progress_report(progress, (double)i, error);
    }
    rule_list_free(&list);
    return status;
}

bool survey_source_is_file(const char *source) {
    return source && strcmp(source, "lifelike") != 0 && strcmp(source, "elementary") != 0;
}

/* A file comes before a rule of the same name. */
static bool is_a_rule(const char *source) {
    rule numbers;
    return survey_source_is_file(source) && access(source, F_OK) != 0 &&
           rule_probe(source, rule_length(source), &numbers) == CW_OK;
}

cw_status survey_jobs_read(const cw_survey_options *options, const survey_plan *plan,
                           progress *progress, survey_jobs *jobs, cw_error *error) {
    const char *source = options->source;
    const rule_places places = {.path = options->rule_path, .is_literal = true};
    if (!source == !(options->rules && options->rule_count))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a survey needs one of these: lifelike, elementary, a file or some rules");
    if (!source) {
        progress_begin(progress, "reading rules", "rules", (double)options->rule_count);
        for (size_t i = 0; i < options->rule_count; i++) {
            TRY(add_text(jobs, plan, &places, options->rules[i], error));
            TRY(progress_report(progress, (double)i, error));
        }
        return CW_OK;
    }
    if (path_ends_in(source, ".rule") || is_a_rule(source))
        return add_text(jobs, plan, &places, source, error);
    if (survey_source_is_file(source))
        return add_file(jobs, plan, places, source, progress, error);
    TRY(add_family(jobs, *source == 'e' ? 1 : 2, error));
    return survey_plan_check(plan, jobs->at[0], error);
}

void survey_jobs_free(survey_jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++)
        free(jobs->at[i]);
    free((void *)jobs->at);
    *jobs = (survey_jobs){0};
}

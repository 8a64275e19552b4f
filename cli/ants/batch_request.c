/* The options and operands of sweep, prove and probe. */
#include <inttypes.h>
#include <string.h>

#include "ants/batch.h"
#include "ants/job_file.h"
#include "ants/job_options.h"
#include "base/counts.h"
#include "command.h"
#include "help.h"
#include "jobs.h"
#include "report.h"

enum {
    LEAST_LOG2 = 9,
    MOST_LOG2 = 62,
};

static bool read_seeds(const char *text, void *value) {
    seed_range *seeds = value;
    /* The dots would read as a decimal point. */
    char first[64] = "";
    const char *dots = strstr(text, ".."), *at = first, *last = dots ? dots + 2 : text;
    snprintf(first, sizeof first, "%.*s", (int)(dots ? dots - text : (long)strlen(text)), text);
    seeds->given = true;
    return seed_scan(&at, &seeds->first) && !*at && seed_scan(&last, &seeds->last) && !*last &&
           seeds->first <= seeds->last;
}

static bool read_positive(const char *text, void *value) {
    return count_parse(text, value) && *(uint64_t *)value >= 1 && *(uint64_t *)value <= 1 << 30;
}

static bool read_engine(const char *text, void *value) {
    static const char *const names[] = {"auto", "reference", NULL};
    int engine = options_find_word(text, names);
    *(bool *)value = engine == 1;
    return engine >= 0;
}

void batch_add_options(options *options, batch *batch) {
    static const option_type seeds = {read_seeds, "A..B, with A at most B, or one seed"};
    static const option_type positive = {read_positive, "a count from 1 to 2^30"};
    static const option_type engine = {read_engine, "auto or reference"};
    const option rules[] = {
        {"turns", 0, "LETTERS", &option_text, (void *)&batch->turns,
         "the turns that the rules of MIN MAX may have, such as LRNU (default: for words all but N "
         "and U, for turmites all)"},
        {"states", 0, "N", &positive, &batch->states,
         "MIN MAX are the colours of every turmite with N states"},
        {0},
    };
    const option boards[] = {
        {"bg-seeds", 0, "A..B", &seeds, &batch->rows.jobs.seeds,
         "run each rule on the random boards of these seeds"},
        {"patch", 0, "R", &option_patch, &batch->rows.jobs.patch, HELP_PATCH},
        {0},
    };
    const option replicates[] = {
        {"noise-seeds", 0, "A..B", &seeds, &batch->rows.jobs.noise_seeds,
         "run each job with the turn noise of each of these seeds"},
        {0},
    };
    const option rows[] = {
        {"output", 'o', "FILE", &option_path, (void *)&batch->rows.stream.result.path,
         HELP_CSV("the rows")},
        {"resume", 0, NULL, &option_flag, &batch->resume, HELP_RESUME},
        {"shard", 0, "I/N", &option_shard, &batch->rows.stream.result.share,
         HELP_SHARD("'ants join'")},
        {"stats", 0, "FILE.json", &option_path, (void *)&batch->stats_path,
         "save how the run went, as JSON: time per phase, steps a second, requeues and peak "
         "memory"},
        {"lanes", 0, "N", &positive, &batch->lanes,
         "ants that walk at once (default: four a CPU thread, or what a GPU holds)"},
        {"slice", 0, "STEPS", &positive, &batch->rows.options.slice,
         "a slice of time: the most steps from one look at the ants to the next (default: 2^20)"},
        {"pool-tiles", 0, "N", &positive, &batch->rows.options.pool_tiles,
         "64x64 tiles for all boards (default: from the free memory)"},
        {"engine", 0, "ENGINE", &engine, &batch->rows.options.reference,
         "auto, or reference, which is slow and plain (default: auto)"},
        {0},
    };
    const option guesses[] = {
        {"heuristic", 0, NULL, &option_flag, &batch->rows.options.heuristic,
         "report guesses at highways without checking them, as sweep_lean does"},
        {0},
    };
    if (batch->kind->question == ANT_SWEEP)
        options_add(options, guesses);
    job_add_lattice_option(options, &batch->lattice);
    if (batch->kind->question == ANT_PROBE)
        options_reword(options, "lattice", "square; a probe measures on no other");
    else
        options_add(options, rules);
    options_add(options, boards);
    if (batch->kind->question != ANT_PROVE) {
        job_add_noise_options(options, &batch->rows.jobs.turn_noise, &batch->rows.jobs.noise_seed);
        options_add(options, replicates);
    }
    options_add(options, rows);
    compute_add_options(options, &batch->compute);
    options_reword(options, "threads", HELP_THREADS("one per core"));
    options_reword(options, "max-memory",
                   batch->kind->memory_help ?: HELP_MEMORY("two fifths of what is free"));
}

static int read_steps(batch *batch, const char *max_steps) {
    uint64_t *steps = &batch->rows.jobs.max_steps;
    if (count_parse(max_steps, steps) && *steps <= UINT64_C(1) << 62)
        return EXIT_DONE;
    return report_usage(batch->kind->command,
                        "MAX_STEPS must be a count up to 2^62, such as 1e8, not \"%s\"", max_steps);
}

static int read_grid(batch *batch, const char *grid) {
    if (count_parse(grid, (uint64_t *)&batch->rows.options.grid) && batch->rows.options.grid >= 0)
        return EXIT_DONE;
    return report_usage(batch->kind->command,
                        "GRID must be the board's side, such as 8192, not \"%s\"", grid);
}

static int read_lengths(batch *batch, const char *min, const char *max) {
    const char *command = batch->kind->command;
    uint64_t shortest, longest;
    if (!count_parse(min, &shortest) || !count_parse(max, &longest))
        return report_usage(command, "MIN and MAX must be rule lengths, or both -");
    if (shortest < 1 || longest > ANT_MAX_COLOURS)
        return report_usage(command, "rules have 1 to %d letters", ANT_MAX_COLOURS);
    if (shortest > longest)
        return report_usage(command, "MIN (%" PRIu64 ") is above MAX (%" PRIu64 ")", shortest,
                            longest);
    const cw_ant_rule_set set = {sizeof set,   batch->lattice,     (int)shortest,
                                 (int)longest, (int)batch->states, batch->turns};
    cw_error error;
    return ant_lister_init(&batch->rows.jobs.rules, &set, &error) == CW_OK
               ? EXIT_DONE
               : report_usage(command, "%s", error.message);
}

static int read_jobs(batch *batch, const char *min, const char *max) {
    if (strcmp(min, "-") != 0 || strcmp(max, "-") != 0)
        return read_lengths(batch, min, max);
    if (batch->turns || batch->states)
        return report_usage(batch->kind->command,
                            "--turns and --states choose the rules of MIN MAX, not of a list");
    batch->rows.jobs.list = &batch->list;
    return job_list_read(&batch->list, "-", batch->lattice, batch->compute.max_memory);
}

static int read_operands(batch *batch, const char *const *operands, int count) {
    if (count < 3)
        return report_usage(batch->kind->command, "MIN, MAX and MAX_STEPS are needed");
    int status = read_steps(batch, operands[2]);
    if (status == EXIT_DONE && count > 3)
        status = read_grid(batch, operands[3]);
    return status ?: read_jobs(batch, operands[0], operands[1]);
}

static int read_probe_operands(batch *batch, const char *const *operands, int count) {
    uint64_t max_log2;
    if (count < 1)
        return report_usage(batch->kind->command, "MAX_LOG2 is needed");
    if (!count_parse(operands[0], &max_log2) || max_log2 < LEAST_LOG2 || max_log2 > MOST_LOG2)
        return report_usage(batch->kind->command,
                            "MAX_LOG2 must be from %d to %d (20 means 2^20 steps), not \"%s\"",
                            LEAST_LOG2, MOST_LOG2, operands[0]);
    batch->rows.jobs.max_steps = UINT64_C(1) << max_log2;
    int status = count > 1 ? read_grid(batch, operands[1]) : EXIT_DONE;
    if (status == EXIT_DONE && batch->lattice != CW_ANT_SQUARE)
        return report_usage(batch->kind->command, "a probe measures only on the square lattice");
    status = status ?: read_jobs(batch, "-", "-");
    for (size_t i = 0; status == EXIT_DONE && i < batch->list.count; i++)
        if (batch->list.jobs[i].lattice != CW_ANT_SQUARE)
            status = report_failure(
                "standard input: line %zu: a probe measures only on the square lattice",
                batch->list.jobs[i].line);
    return status;
}

int batch_check_seeds(const batch *batch) {
    const job_source *jobs = &batch->rows.jobs;
    const char *command = batch->kind->command;
    if (jobs->noise_seeds.given && !(jobs->turn_noise > 0))
        return report_usage(command, "--noise-seeds needs --turn-noise P, above 0");
    if (jobs->noise_seeds.given && jobs->noise_seed)
        return report_usage(command, "give --noise-seed or --noise-seeds, not both");
    if (jobs->patch >= 0 && !jobs->seeds.given && !job_source_has_seeds(jobs) &&
        job_source_count(jobs))
        return report_usage(command, "--patch needs --bg-seeds, or jobs that have seeds");
    const bool lacks_patch = batch->kind->question == ANT_PROVE && jobs->patch < 0;
    if (lacks_patch && jobs->seeds.given && !batch->list.any_patched)
        return report_usage(command, "--bg-seeds needs --patch R, as the plane has no end");
    for (size_t i = 0; i < batch->list.count; i++) {
        const listed_job *job = &batch->list.jobs[i];
        const bool seeded = job->seeded || jobs->seeds.given;
        if (seeded && job->patch < 0 && lacks_patch)
            return report_failure("standard input: line %zu: a seed needs a patch, as the plane "
                                  "has no end; give --patch R",
                                  job->line);
        if (!seeded && job->patch >= 0)
            return report_failure("standard input: line %zu: the job has a patch, but no seed to "
                                  "fill it; give --bg-seeds",
                                  job->line);
    }
    return EXIT_DONE;
}

int ants_sweep_main(int argc, const char **argv) {
    static const batch_kind sweep = {
        .command = "cellwarp ants sweep",
        .synopsis = "MIN MAX MAX_STEPS [GRID] [OPTION...]",
        .examples =
            "  cellwarp ants sweep 2 12 1e8 8192 -o census.csv    every rule of 2 to 12 letters\n"
            "  cellwarp ants sweep 2 5 1e5 257 --bg-seeds 1..3    each on three random boards\n"
            "  echo RRLR | cellwarp ants sweep - - 1e8            jobs from standard input\n"
            "  cellwarp ants sweep - - 1e9 32768 < census.csv     an earlier result's rules "
            "again\n",
        .memory_help = HELP_MEMORY("four fifths of what is free") "; half is for checking highways",
        .max_operands = 4,
        .question = ANT_SWEEP,
        .read_operands = read_operands,
    };
    return batch_main(&sweep, argc, argv);
}

int ants_prove_main(int argc, const char **argv) {
    static const batch_kind prove = {
        .command = "cellwarp ants prove",
        .synopsis = "MIN MAX MAX_STEPS [OPTION...]",
        .examples =
            "  cellwarp ants prove 2 12 1e8 -o proofs.csv              every rule of 2 to 12 "
            "letters\n"
            "  cellwarp ants prove 2 2 1e6 --bg-seeds 1..9 --patch 20  RL from nine random "
            "patches\n"
            "  cellwarp ants prove - - 1e9 < census.csv                an earlier result's rules\n",
        .memory_help = HELP_MEMORY("four fifths of what is free") "; half is for the provers",
        .max_operands = 3,
        .question = ANT_PROVE,
        .read_operands = read_operands,
    };
    return batch_main(&prove, argc, argv);
}

int ants_probe_main(int argc, const char **argv) {
    static const batch_kind probe = {
        .command = "cellwarp ants probe",
        .synopsis = "MAX_LOG2 [GRID] [OPTION...] < JOBS",
        .examples =
            "  echo RLR | cellwarp ants probe 20 2048             windows up to 2^20 steps\n"
            "  echo RLR | cellwarp ants probe 20 --bg-seeds 1..3  on three random boards\n"
            "  cellwarp ants probe 27 -o growth.csv < census.csv  an earlier result's rules\n",
        .max_operands = 2,
        .question = ANT_PROBE,
        .read_operands = read_probe_operands,
    };
    return batch_main(&probe, argc, argv);
}

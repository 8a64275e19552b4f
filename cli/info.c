/* cellwarp info: print what cw_world_examine finds. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "command.h"
#include "help.h"
#include "progress_bar.h"
#include "report.h"
#include "start.h"
#include "summary.h"

static const char examples[] = "  cellwarp info acorn\n"
                               "  cellwarp info xq4_153\n"
                               "  cellwarp info oscillator.rle --json\n"
                               "  cellwarp info slow-ship.mc -g 1e6\n";

typedef struct info {
    start_options given;
    cw_examine_options search;
    bool json;
} info;

static void print_line(const char *label, const char *text) {
    if (text)
        printf("%-12s%s\n", label, text);
}

static void print_counts(const char *label, const cw_object_count *counts, size_t length) {
    const int width = length ? snprintf(NULL, 0, "%" PRIu64, counts->count) : 0;
    for (size_t i = 0; i < length; i++) {
        printf("%-12s%*" PRIu64 " %s", i ? "" : label, width, counts[i].count, counts[i].apgcode);
        if (counts[i].name)
            printf(" (%s)", counts[i].name);
        putchar('\n');
    }
}

static const char *unit_of(uint64_t generations) {
    return generations == 1 ? "generation" : "generations";
}

static void print_kind(const cw_findings *found, bool dies) {
    if (dies)
        printf("kind        unknown; it dies out after %" PRIu64 " %s\n", found->lifespan,
               unit_of(found->lifespan));
    else if (found->since)
        printf("kind        unknown\nbecomes     %s, after %" PRIu64 " %s\n", found->kind,
               found->since, unit_of(found->since));
    else if (found->period)
        print_line("kind", found->kind);
    else if (found->is_settled)
        print_line("kind", "unknown; it settles into separate objects");
    else
        printf("kind        unknown; no repeat by generation %" PRIu64 " (-g looks further)\n",
               found->repeat_generations);
}

static void print_object(const cw_findings *found) {
    const cw_stability motion = {
        .period = found->period, .dx = found->dx, .dy = found->dy, .dz = found->dz};
    print_line("name", found->name);
    summary_print_period(&motion, found->dimensions, stdout);
    print_line("speed", found->speed);
    print_counts("emits", found->emits, found->emit_count);
    if (!found->emits)
        print_line("apgcode", found->apgcode ?: "none");
    if (found->is_measured && found->heat > 0) {
        printf("cells       %" PRIu64 " to %" PRIu64 "\n", found->min_population,
               found->max_population);
        printf("heat        %.2f\n", found->heat);
        if (found->volatility >= 0)
            printf("volatility  %.2f\n", found->volatility);
    }
    if (found->min_rule)
        printf("works in    %s to %s\n", found->min_rule, found->max_rule);
}

static void print_search(const char *label, const char *sought, uint64_t generations) {
    if (generations)
        printf("%-12sno %s by generation %" PRIu64 "\n", label, sought, generations);
    else
        printf("%-12sno %s sought, for its size, rule or edges\n", label, sought);
}

static void print_text(const cw_findings *found) {
    const bool dies = found->lifespan && strcmp(found->final_population, "0") == 0;
    print_kind(found, dies);
    if (!found->period && !found->is_settled && found->repeat_generations) {
        print_search("tried", "lifespan", found->lifespan_generations);
        print_search("", "gun or puffer", found->growth_generations);
    }
    if (found->period && !dies)
        print_object(found);
    print_line("growth", found->growth);
    const bool is_one_object =
        found->period && found->object_count == 1 && found->objects->count == 1;
    if (found->is_settled && !dies && (!found->period || found->since))
        printf("lifespan    %" PRIu64 " %s, to a population of %s\n", found->lifespan,
               unit_of(found->lifespan), found->final_population);
    if (!is_one_object)
        print_counts("objects", found->objects, found->object_count);
    printf("population  %s\nsize        ", found->population);
    for (const char *c = found->size; *c; c++)
        if (*c != ' ')
            putchar(*c == ',' ? 'x' : *c);
    printf("\nrule        %s\n", text_brief(found->rule).text);
}

static int perform(const info *info) {
    progress_bar bar;
    progress_bar_init(&bar);
    world_start start = info->given.start;
    start.world.progress = progress_bar_update;
    start.world.progress_user = &bar;

    cw_world *world;
    cw_error error;
    cw_findings *findings = NULL;
    cw_status status = start_make_world(&start, &world, &error)
                           ?: start_fill_world(&start, world, &error)
                           ?: cw_world_examine(world, &info->search, &findings, &error);
    progress_bar_clear(&bar);
    if (status == CW_OK && info->json)
        puts(findings->json);
    else if (status == CW_OK)
        print_text(findings);
    cw_findings_free(findings);
    cw_world_free(world);
    return report_status(status, &error);
}

int info_main(int argc, const char **argv) {
    info info = {0};
    cw_examine_options_init(&info.search, sizeof info.search);
    info.search.may_step = true;
    options options = {.command = "cellwarp info",
                       .synopsis = "[FILE | - | PATTERN] [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"generations", 'g', "N", &option_count, &info.search.max_generations,
         "the most generations to look through (default: as many as take a few seconds)"},
        {"json", 0, NULL, &option_flag, &info.json, HELP_JSON},
        {0},
    };
    options_add(&options, rows);
    start_add_options(&options, &info.given);
    options_reword(&options, "noise", "not for info: a world with noise does not repeat");

    int status;
    if (options_parse(&options, argc, argv, &status))
        status = start_check(&options, &info.given) ?: perform(&info);
    options_free(&options);
    return status;
}

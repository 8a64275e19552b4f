/* The ARC format. Threads draw a round of tasks; then one thread takes them in order, and draws
 * again for any that it has seen before. So the files do not depend on the threads. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "dataset/arc/collection.h"
#include "dataset/arc/json.h"
#include "dataset/arc/line.h"
#include "dataset/arc/prepare.h"
#include "dataset/arc/seen.h"
#include "dataset/arc/table.h"
#include "dataset/format.h"

enum {
    ROUND_TASKS = 64,
    /* A task gets as many attempts as fill this many cells, so small ones, which need more, do. */
    ATTEMPT_CELLS = 1 << 18,
    LEAST_ATTEMPTS = 64,
    MOST_ATTEMPTS = 1024,
    ATTEMPTS_PER_RANDOM_RULE = 16,
    SPARE_RULE_SHIFT = 32, /* spare rules are those of samples beyond any count */
    DISK_BLOCK = 4096,
};

typedef struct candidate {
    uint64_t index;
    uint32_t attempts;
    bool met_duplicate;
    uint32_t number; /* of the rule */
    uint64_t fingerprint;
    char *json;
    size_t length;
    const manifest_entry *kept; /* if its file is there already */
} candidate;

typedef struct writer {
    const recipe *recipe;
    inventory *inventory;
    arc_setting setting;
    uint32_t max_attempts;
    pool *pool;
    arc_task *tasks; /* one for each thread */
    char *texts;
    candidate round[ROUND_TASKS];
    arc_collections collections;
    arc_seen seen;
} writer;

static cw_status give_up(const writer *writer, const candidate *candidate, cw_error *error) {
    const arc_layout *layout = &writer->setting.layout;
    char room[RULE_NAME_SIZE];
    if (candidate->met_duplicate)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "too many ARC tasks for %dx%d grids: after %" PRIu64
                    ", only duplicates turn up; ask for fewer, a larger size or other densities",
                    layout->width, layout->height, candidate->index);
    return FAIL(error, CW_ERROR_ARGUMENT,
                "%dx%d is too small for ARC tasks of %s: found no %d different inputs that "
                "change, do not die out, and show all that the test needs",
                layout->width, layout->height,
                writer->recipe->rules
                    ? BRIEF(recipe_rule_name(writer->recipe, candidate->number, room))
                    : "random rules",
                writer->setting.pairs + 1);
}

static cw_status choose_rule(const recipe *recipe, candidate *candidate, uint32_t attempt,
                             cw_error *error) {
    uint64_t spare = recipe->rules ? 0 : attempt / ATTEMPTS_PER_RANDOM_RULE;
    return recipe_pick(recipe, candidate->index + (spare << SPARE_RULE_SHIFT), 1,
                       &candidate->number, error);
}

/* Goes through the attempts that have one rule, until one makes a task. */
static cw_status try_rule(const writer *writer, candidate *candidate, arc_task *task, bool *made,
                          cw_error *error) {
    const recipe *recipe = writer->recipe;
    const double density = recipe_density(recipe, candidate->index) / (double)DENSITY_ONE;
    TRY(choose_rule(recipe, candidate, candidate->attempts, error));
    const rule *drawn = NULL;
    char room[RULE_NAME_SIZE];
    if (!recipe->rules) {
        const char *name = recipe_rule_name(recipe, candidate->number, room);
        TRY(rule_parse_literal(name, strlen(name), &drawn, error));
    }
    const rule *rule = drawn ?: recipe->rules[candidate->number];
    const line_rule *line = line_rule_of(rule);
    const bool is_life = !line && (rule->states == 2 || life_of(rule));
    const life_rule life = is_life ? recipe_rule_as_life(rule) : (life_rule){0};
    const arc_setting *setting = &writer->setting;
    do {
        const uint32_t attempt = candidate->attempts++;
        if (is_life)
            *made = arc_task_make(task, setting, &life, density, candidate->index, attempt);
        else if (line)
            *made = arc_line_task_make(task, setting, line, density, candidate->index, attempt);
        else
            *made = arc_table_task_make(task, setting, rule, density, candidate->index, attempt);
    } while (!*made && candidate->attempts % ATTEMPTS_PER_RANDOM_RULE &&
             candidate->attempts < writer->max_attempts);
    rule_free(drawn);
    return CW_OK;
}

static void name_task(uint64_t index, file_record *record) {
    snprintf(record->name, sizeof record->name, "task-%05" PRIu64 ".json", index);
}

/* Goes on to the next attempt that makes a task. A random rule that makes none is replaced. */
static cw_status draw_next(writer *writer, candidate *candidate, int worker, cw_error *error) {
    arc_task *task = &writer->tasks[worker];
    bool made = false;
    while (!made && candidate->attempts < writer->max_attempts)
        TRY(try_rule(writer, candidate, task, &made, error));
    if (!made)
        return give_up(writer, candidate, error);
    candidate->fingerprint = arc_fingerprint(task, &writer->setting);
    candidate->length = arc_json_write(task, &writer->setting, candidate->json);
    return CW_OK;
}

static cw_status draw_first(void *context, int64_t place, int worker, cw_error *error) {
    writer *writer = context;
    candidate *candidate = &writer->round[place];
    file_record file;
    name_task(candidate->index, &file);
    TRY(inventory_take(writer->inventory, file.name, &candidate->kept, error));
    if (candidate->kept && !candidate->kept->attempts)
        candidate->kept = NULL;
    if (!candidate->kept)
        return draw_next(writer, candidate, worker, error);
    TRY(folder_get(writer->inventory->folder, file.name, candidate->json,
                   arc_json_room(&writer->setting), error));
    candidate->attempts = candidate->kept->attempts;
    candidate->fingerprint = candidate->kept->fingerprint;
    return choose_rule(writer->recipe, candidate, candidate->attempts - 1, error);
}

static cw_status save(writer *writer, const candidate *candidate, folder *folder,
                      manifest *manifest, cw_error *error) {
    manifest_entry entry = {.attempts = candidate->attempts, .fingerprint = candidate->fingerprint};
    if (candidate->kept) {
        entry = *candidate->kept;
    } else {
        name_task(candidate->index, &entry.file);
        TRY(folder_put(folder, entry.file.name, candidate->json, candidate->length, &entry.file,
                       error));
        TRY(inventory_note(writer->inventory, &entry, error));
    }
    const recipe *recipe = writer->recipe;
    const bool is_part = writer->inventory->plan->share.count;
    char room[RULE_NAME_SIZE], draw[MANIFEST_DRAW_SIZE] = "";
    const char *name = recipe_rule_name(recipe, candidate->number, room);
    const int part = recipe_rule_part(recipe, candidate->number);
    manifest->samples[part]++;
    /* Parts cannot see each other's tasks, so the join draws again for duplicates among them. */
    if (is_part)
        manifest_put_draw(&entry, draw);
    else if (recipe->has_card)
        TRY(arc_collections_add(&writer->collections, part, candidate->index, name, candidate->json,
                                error));
    text members = {0};
    text_append(&members, "\"rule\": \"%s%s%s\"%s", name,
                recipe->split.count ? "\", \"split\": \"" : "", recipe->split.names[part], draw);
    const cw_status status = members.failed
                                 ? FAIL_MEMORY(error)
                                 : manifest_add(manifest, &entry.file, members.characters, error);
    free(members.characters);
    return status;
}

static cw_status write_rounds(writer *writer, folder *folder, manifest *manifest,
                              progress *progress, cw_error *error) {
    uint64_t count = writer->recipe->options.count;
    size_t room = arc_json_room(&writer->setting);
    const inventory *inventory = writer->inventory;
    uint64_t own = share_size(inventory->plan->share, count);
    uint64_t missing = own - (inventory->plan->part_count ? 0 : MIN(inventory->count, own));
    TRY(folder_check_room(folder, (double)missing * (double)(MAX(room, DISK_BLOCK) + room), error));
    progress_begin(progress, "writing", "tasks", (double)count);
    for (uint64_t index = 0; index < count;) {
        uint64_t first = index;
        size_t size = 0;
        for (; index < count && size < ROUND_TASKS; index++) {
            if (!share_has(inventory->plan->share, index))
                continue;
            writer->round[size] = (candidate){.index = index, .json = writer->texts + size * room};
            size++;
        }
        if (!size)
            break;
        pool_job job = {.task = draw_first,
                        .context = writer,
                        .count = (int64_t)size,
                        .progress = progress,
                        .done_before = (double)first};
        TRY(pool_run(writer->pool, &job, error));
        for (candidate *next = writer->round; next < writer->round + size; next++) {
            while (!arc_seen_add(&writer->seen, next->fingerprint)) {
                next->met_duplicate = true;
                next->kept = NULL;
                TRY(draw_next(writer, next, 0, error));
            }
            TRY(save(writer, next, folder, manifest, error));
            TRY(progress_report(progress, (double)(next->index + 1), error));
        }
    }
    return CW_OK;
}

static cw_status set_up(writer *writer, const recipe *recipe, cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    arc_setting *setting = &writer->setting;
    bool wraps = options->edges == CW_EDGES_WRAP;
    writer->recipe = recipe;
    arc_layout_init(&setting->layout, (int)options->width, (int)options->height, wraps);
    arc_layout_init(&setting->other_edges, (int)options->width, (int)options->height, !wraps);
    arc_families_list(setting->families);
    setting->wraps = wraps;
    setting->pairs = (int)options->pairs;
    setting->seed = recipe->key;
    int attempts = ATTEMPT_CELLS / (setting->layout.cells * (setting->pairs + 1));
    writer->max_attempts = (uint32_t)MIN(MAX(attempts, LEAST_ATTEMPTS), MOST_ATTEMPTS);

    TRY(pool_create(MIN(options->threads, ROUND_TASKS), &writer->pool, error));
    size_t threads = (size_t)pool_threads(writer->pool), room = arc_json_room(setting);
    size_t bytes = sizeof *writer + threads * sizeof(arc_task) + ROUND_TASKS * room;
    TRY(memory_check("an ARC dataset", recipe->held_bytes + (double)bytes, "", UINT64_MAX,
                     options->max_memory, error));
    writer->tasks = malloc(threads * sizeof(arc_task));
    writer->texts = malloc(ROUND_TASKS * room);
    return writer->tasks && writer->texts ? CW_OK : FAIL_MEMORY(error);
}

static cw_status write_tasks(inventory *inventory, manifest *manifest, progress *progress,
                             cw_error *error) {
    writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return FAIL_MEMORY(error);
    writer->inventory = inventory;
    writer->collections =
        (arc_collections){.folder = inventory->folder, .split = &inventory->recipe->split};
    cw_status status = set_up(writer, inventory->recipe, error);
    if (status == CW_OK)
        status = write_rounds(writer, inventory->folder, manifest, progress, error);
    status = arc_collections_end(&writer->collections, manifest, status, error);
    pool_destroy(writer->pool);
    free(writer->texts);
    free(writer->tasks);
    free(writer);
    return status;
}

const dataset_format dataset_arc = {.prepare = arc_prepare, .write = write_tasks};

#include <stdlib.h>

#include "base/error.h"
#include "dataset/card.h"
#include "dataset/format.h"
#include "dataset/manifest_file.h"

static cw_status write_files(const dataset_format *format, inventory *inventory, progress *progress,
                             cw_error *error) {
    const recipe *recipe = inventory->recipe;
    folder *folder = inventory->folder;
    progress_begin(progress, "writing", "samples", (double)recipe->options.count);
    manifest manifest = {0};
    cw_status status = manifest_begin(&manifest, folder, recipe, inventory->plan->share, error)
                           ?: format->write(inventory, &manifest, progress, error);
    TRY(manifest_end(&manifest, status, error));
    if (recipe->has_card)
        TRY(card_write(folder, recipe, inventory->plan->share, &manifest, error));
    return progress_report(progress, progress->state.total, error) ?: folder_commit(folder, error);
}

static cw_status write_recipe(recipe *recipe, const dataset_plan *plan, const char *path,
                              bool *kept, cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    if ((unsigned)options->format > CW_DATASET_TAR)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown format %d", (int)options->format);
    if (!options->count)
        return FAIL(error, CW_ERROR_ARGUMENT, "a dataset needs a count of at least 1");
    const dataset_format *format =
        options->format == CW_DATASET_ARC ? &dataset_arc : &dataset_shards;
    TRY(format->prepare(recipe, error));
    progress progress = {.callback = options->progress, .user = options->progress_user};
    inventory inventory;
    cw_status status = inventory_open(&inventory, recipe, plan, path, &progress, error);
    if (status == CW_OK && !inventory.whole)
        status = write_files(format, &inventory, &progress, error);
    *kept = inventory_close(&inventory, status);
    return status;
}

cw_status cw_dataset_write(const cw_dataset_options *options, const char *folder, cw_error *error) {
    bool kept;
    return dataset_write_planned(options, &(dataset_plan){0}, folder, &kept, error);
}

cw_status dataset_write_planned(const cw_dataset_options *options, const dataset_plan *plan,
                                const char *folder, bool *kept, cw_error *error) {
    *kept = false;
    if (!folder || !*folder)
        return FAIL(error, CW_ERROR_ARGUMENT, "a dataset needs a folder");
    const char *from = plan->part_count ? plan->parts[0] : plan->from;
    cw_dataset_options stored;
    manifest_file manifest = {0};
    cw_status status = CW_OK;
    if (from) {
        stored = *options;
        options = &stored;
        manifest.max_memory = stored.max_memory;
        manifest.visit = plan->part_count ? manifest_skip_entry : NULL;
        status = manifest_file_load(&manifest, from, error)
                     ?: manifest_file_options(&manifest, &stored, error);
    }
    int version = manifest_file_version(&manifest);
    bool has_card = manifest_file_has_card(&manifest);
    char *tables = NULL;
    if (plan->resume && !from)
        status = inventory_peek(folder, options->overwrite, &version, &has_card, &tables, error);
    recipe recipe = {0};
    status = status ?: recipe_read(options, version, tables, &recipe, error);
    recipe.has_card = has_card;
    free(tables);
    status = status ?: recipe_hold(&recipe, "the manifest", manifest.bytes, error);
    status = status ?: write_recipe(&recipe, plan, folder, kept, error);
    recipe_free(&recipe);
    manifest_file_free(&manifest);
    return status;
}

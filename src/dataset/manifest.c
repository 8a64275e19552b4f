#include "dataset/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "dataset/card.h"
#include "dataset/labels.h"

enum {
    SUMMARY_RULES = 8
};

const char *const manifest_formats[] = {"npy", "arc", "tar", NULL};

static cw_status write_text(const manifest *manifest, text *text, cw_error *error) {
    size_t length = text->length;
    char *string;
    TRY(text_finish(text, &string, error));
    cw_status status = folder_file_write(manifest->file, string, length, error);
    free(string);
    return status;
}

/* Many JSON readers round numbers above 2^53, so those are strings. */
static void put_count(text *text, const char *key, uint64_t count) {
    const char *quote = count > UINT64_C(1) << 53 ? "\"" : "";
    text_append(text, "    \"%s\": %s%" PRIu64 "%s,\n", key, quote, count, quote);
}

static void put_flag(text *text, const char *key, bool flag) {
    text_append(text, "    \"%s\": %s,\n", key, flag ? "true" : "false");
}

/* Null if it is empty. Neither rules' names nor splits have characters to escape. */
static void put_name(text *text, const char *key, const char *name) {
    const char *quote = *name ? "\"" : "";
    text_append(text, "    \"%s\": %s%s%s,\n", key, quote, *name ? name : "null", quote);
}

/* A string for each table, by its name. A table's variables may be spelt with any bytes. */
static void put_tables(text *text, const char *tables) {
    const char *before = ",\n    \"tables\": {";
    for (rule_block table = blocks_first(tables); table.text;
         table = blocks_first(table.text + table.length), before = ",") {
        text_append(text, "%s\n      \"%.*s\": \"", before, (int)table.name_length, table.name);
        for (const char *at = table.text, *start; (start = at) < table.text + table.length;) {
            const int32_t c = character_read(&at);
            if (c == '\n')
                text_append(text, "\\n");
            else if (c < ' ' || c == '"' || c == '\\')
                text_append(text, "\\u%04x", (unsigned char)*start);
            else
                text_append(text, "%.*s", (int)(at - start), start);
        }
        text_append(text, "\"");
    }
    text_append(text, "%s\n", tables ? "\n    }" : "");
}

static void put_settings(text *text, const recipe *recipe) {
    const cw_dataset_options *options = &recipe->options;
    put_name(text, "format", manifest_formats[options->format]);
    put_count(text, "count", options->count);
    put_count(text, "seed", options->seed);
    put_count(text, "width", (uint64_t)options->width);
    put_count(text, "height", recipe->dimensions == 1 ? 0 : (uint64_t)options->height);
    put_count(text, "depth", (uint64_t)options->depth);
    put_name(text, "edges", options->edges == CW_EDGES_WRAP ? "wrap" : "dead");
    put_count(text, "frames", options->frames);
    put_count(text, "every", options->every);
    char low[16] = "", high[16] = "";
    labels_put_density(recipe->density_low, low);
    labels_put_density(recipe->density_high, high);
    text_append(text, "    \"soup\": [%s, %s],\n", low, high);
    put_flag(text, "random_rules", options->random_rules);
    if (*recipe->family.name)
        put_name(text, "random_family", recipe->family.name);
    put_flag(text, "filter", options->filter);
    put_name(text, "split", recipe->split.text);
    put_name(text, "part", recipe->part < 0 ? "" : recipe->split.names[recipe->part]);
    put_flag(text, "packed", options->packed);
    put_count(text, "shard_size", options->shard_size);
    put_count(text, "pairs", options->pairs);
    if (recipe->version >= 4) {
        put_count(text, "burn_in", options->burn_in);
        put_flag(text, "measures", options->measures);
    }
}

void manifest_put_summary(text *text, const recipe *recipe) {
    put_settings(text, recipe);
    text_append(text, "    \"rules\": [");
    for (size_t i = 0; i < recipe->rule_count && i < SUMMARY_RULES; i++)
        text_append(text, "%s\"%s\"", i ? ", " : "", BRIEF(recipe->rules[i]->name));
    if (recipe->rule_count > SUMMARY_RULES)
        text_append(text, ", and %zu more", recipe->rule_count - SUMMARY_RULES);
    text_append(text, "]\n");
}

static void put_parameters(text *text, const recipe *recipe) {
    put_settings(text, recipe);
    text_append(text, "    \"rules\": [");
    for (size_t i = 0; i < recipe->rule_count; i++)
        text_append(text, "%s\"%s\"", i ? ", " : "", recipe->rules[i]->name);
    text_append(text, "]");
    put_tables(text, recipe->tables.characters);
}

static void put_head(text *text, const recipe *recipe, share share) {
    text_append(text, "{\n  \"kind\": \"%s\",\n  \"%s\": %d,\n",
                share.count ? MANIFEST_PART_KIND : MANIFEST_KIND, MANIFEST_VERSION_KEY,
                recipe->version);
    if (share.count)
        text_append(text, "  \"shard\": \"%" PRIu64 "/%" PRIu64 "\",\n", share.index, share.count);
    if (recipe->has_card)
        text_append(text, "  \"card\": \"" CARD_NAME "\",\n");
    text_append(text, "  \"parameters\": {\n");
    put_parameters(text, recipe);
    text_append(text, "  },\n  \"files\": [");
}

cw_status manifest_without_files(const recipe *recipe, share share, char **json, cw_error *error) {
    text text = {0};
    put_head(&text, recipe, share);
    text_append(&text, "]}");
    TRY(text_finish(&text, json, error));
    for (char *at = *json; (at = strchr(at, '\n'));)
        *at = ' ';
    return CW_OK;
}

void manifest_put_draw(const manifest_entry *entry, char members[MANIFEST_DRAW_SIZE]) {
    snprintf(members, MANIFEST_DRAW_SIZE,
             ", \"attempts\": %" PRIu32 ", \"fingerprint\": \"%016" PRIx64 "\"", entry->attempts,
             entry->fingerprint);
}

cw_status manifest_begin(manifest *manifest, const folder *folder, const recipe *recipe,
                         share share, cw_error *error) {
    TRY(folder_file_open(folder, MANIFEST_NAME, &manifest->file, error));
    text text = {0};
    put_head(&text, recipe, share);
    return write_text(manifest, &text, error);
}

cw_status manifest_add(manifest *manifest, const file_record *record, const char *members,
                       cw_error *error) {
    text text = {0};
    text_append(&text, "%s\n    " MANIFEST_ENTRY "%s%s}", manifest->has_files ? "," : "",
                record->name, record->bytes, record->checksum, *members ? ", " : "", members);
    manifest->has_files = true;
    return write_text(manifest, &text, error);
}

cw_status manifest_begin_collections(manifest *manifest, cw_error *error) {
    static const char between[] = "\n  ],\n  \"" MANIFEST_COLLECTIONS_KEY "\": [";
    manifest->has_files = false;
    return folder_file_write(manifest->file, between, sizeof between - 1, error);
}

cw_status manifest_end(manifest *manifest, cw_status status, cw_error *error) {
    static const char end[] = "\n  ]\n}\n";
    status = status ?: folder_file_write(manifest->file, end, sizeof end - 1, error);
    return folder_file_close(manifest->file, status, &manifest->record, error);
}

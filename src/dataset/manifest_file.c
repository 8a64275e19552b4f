#include "dataset/manifest_file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/counts.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"

/* What Jansson's tree takes. Its allocator is global, so it cannot be made to count. */
enum {
    OBJECT_BYTES = 240,
    ITEM_BYTES = 90,
    BYTES_PER_CHARACTER = 2,
    LEAST_BYTES_PER_CHARACTER = 4, /* all told, for a manifest */
};

typedef struct parser {
    manifest_file *manifest;
    FILE *file;
    uint64_t room;
    int last, line;
} parser;

static int next_character(parser *self) {
    self->line += self->last == '\n';
    return self->last = getc_unlocked(self->file);
}

static void put_back(parser *self) {
    ungetc(self->last, self->file);
    self->last = 0;
}

/* Steps over blanks, and over `mark` if that comes next. */
static bool skip(parser *self, int mark) {
    while (isspace(next_character(self)))
        continue;
    const bool found = self->last == mark;
    if (!found)
        put_back(self);
    return found;
}

static cw_status expect(parser *self, int mark, cw_error *error) {
    if (skip(self, mark))
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT, "%s, line %d: %s expected", self->manifest->path, self->line,
                mark == EOF ? "end of file" : (char[]){'\'', (char)mark, '\'', '\0'});
}

/* A byte at a time, so that Jansson reads nothing of what follows the value. */
static size_t feed(void *buffer, size_t size, void *context) {
    (void)size;
    parser *self = context;
    const int c = next_character(self);
    self->manifest->bytes += c == '{'                           ? OBJECT_BYTES
                             : c == ':' || c == ',' || c == '[' ? ITEM_BYTES
                                                                : BYTES_PER_CHARACTER;
    *(char *)buffer = (char)c;
    return c != EOF && self->manifest->bytes <= (double)self->room;
}

static cw_status read_value(parser *self, json_t **value, cw_error *error) {
    const manifest_file *manifest = self->manifest;
    json_error_t fault;
    errno = 0;
    *value = json_load_callback(
        feed, self, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
    if (errno == ENOMEM || manifest->bytes > (double)self->room) {
        json_decref(*value);
        return FAIL(error, CW_ERROR_MEMORY, "%s %s", manifest->path,
                    errno != ENOMEM && self->room == manifest->max_memory
                        ? "needs more memory than the cap"
                        : "is too large for the free memory");
    }
    if (!*value)
        return FAIL(error, CW_ERROR_INPUT, "%s, line %d: %s", manifest->path, self->line,
                    fault.text);
    if (json_is_number(*value) || json_is_boolean(*value) || json_is_null(*value))
        put_back(self); /* these end only where something else begins */
    return CW_OK;
}

/* Each get_ returns false for a value that is missing or of the wrong kind. */

static bool get_count(const json_t *value, void *to) {
    if (json_is_string(value))
        return count_parse(json_string_value(value), to);
    *(uint64_t *)to = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool get_hex(const json_t *value, uint64_t *number) {
    const char *digits = json_string_value(value) ?: "";
    char *end;
    *number = strtoull(digits, &end, 16);
    return *digits && !*end;
}

static bool get_entry(const json_t *value, manifest_entry *entry) {
    const char *name = json_string_value(json_object_get(value, "name")) ?: "";
    snprintf(entry->file.name, sizeof entry->file.name, "%s", name);
    entry->attempts = (uint32_t)json_integer_value(json_object_get(value, "attempts"));
    get_hex(json_object_get(value, "fingerprint"), &entry->fingerprint);
    return folder_is_data_name(name) &&
           get_count(json_object_get(value, "bytes"), &entry->file.bytes) &&
           get_hex(json_object_get(value, "xxh64"), &entry->file.checksum);
}

/* Frees the value. */
static cw_status visit(manifest_file *manifest, json_t *value, cw_error *error) {
    manifest_entry entry;
    const bool is_entry = get_entry(value, &entry);
    json_decref(value);
    return is_entry ? manifest->visit(manifest->user, &entry, error) : CW_OK;
}

cw_status manifest_skip_entry(void *user, const manifest_entry *entry, cw_error *error) {
    (void)user, (void)entry, (void)error;
    return CW_OK;
}

cw_status manifest_file_visit_line(manifest_file *manifest, const char *line, cw_error *error) {
    return visit(manifest, json_loads(line, 0, NULL), error);
}

static cw_status visit_files(parser *self, cw_error *error) {
    manifest_file *manifest = self->manifest;
    TRY(expect(self, '[', error));
    for (char line[512]; manifest->is_unfinished && fgets(line, sizeof line, self->file);)
        TRY(manifest_file_visit_line(manifest, line, error));
    if (manifest->is_unfinished || skip(self, ']'))
        return CW_OK;
    const double bytes = manifest->bytes;
    do {
        json_t *entry;
        TRY(read_value(self, &entry, error));
        manifest->bytes = bytes;
        TRY(visit(manifest, entry, error));
    } while (skip(self, ','));
    return expect(self, ']', error);
}

static cw_status read_member(parser *self, const char *key, cw_error *error) {
    const manifest_file *manifest = self->manifest;
    if (!key || json_object_get(manifest->root, key))
        return FAIL(error, CW_ERROR_INPUT, "%s, line %d: a new key expected", manifest->path,
                    self->line);
    TRY(expect(self, ':', error));
    self->manifest->bytes += ITEM_BYTES;
    json_t *value = json_null();
    const bool has_entries =
        strcmp(key, "files") == 0 || strcmp(key, MANIFEST_COLLECTIONS_KEY) == 0;
    TRY(manifest->visit && has_entries ? visit_files(self, error)
                                       : read_value(self, &value, error));
    return json_object_set_new(manifest->root, key, value) ? FAIL_MEMORY(error) : CW_OK;
}

static cw_status read_object(parser *self, cw_error *error) {
    if (!(self->manifest->root = json_object()))
        return FAIL_MEMORY(error);
    if (skip(self, 0xef)) /* a byte order mark */
        skip(self, 0xbb), skip(self, 0xbf);
    TRY(expect(self, '{', error));
    if (skip(self, '}'))
        return CW_OK;
    do {
        json_t *key;
        TRY(read_value(self, &key, error));
        cw_status status = read_member(self, json_string_value(key), error);
        json_decref(key);
        TRY(status);
    } while (skip(self, ','));
    return self->manifest->is_unfinished ? CW_OK
                                         : expect(self, '}', error) ?: expect(self, EOF, error);
}

static json_int_t stated_version(const manifest_file *manifest) {
    return json_integer_value(json_object_get(manifest->root, MANIFEST_VERSION_KEY));
}

static cw_status parse(manifest_file *manifest, FILE *file, cw_error *error) {
    struct stat found;
    const uint64_t available = memory_available();
    if (!manifest->visit && fstat(fileno(file), &found) == 0)
        TRY(memory_check(manifest->path, (double)found.st_size * LEAST_BYTES_PER_CHARACTER,
                         "this machine", available, manifest->max_memory, error));
    parser parser = {manifest, file, MIN(available, manifest->max_memory ?: UINT64_MAX), .line = 1};
    cw_status status = read_object(&parser, error);
    if (ferror(file))
        return FAIL(error, CW_ERROR_IO, "cannot read %s: %s", manifest->path, strerror(errno));
    TRY(status);
    if (!manifest_file_is_ours(manifest) || stated_version(manifest) < 1)
        return FAIL(error, CW_ERROR_INPUT, "%s is not the manifest of a cellwarp dataset",
                    manifest->path);
    if (stated_version(manifest) > RECIPE_NEWEST_VERSION)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "%s has format version %lld; this cellwarp reads up to %d", manifest->path,
                    (long long)stated_version(manifest), RECIPE_NEWEST_VERSION);
    return CW_OK;
}

static cw_status parse_and_close(manifest_file *manifest, FILE *file, cw_error *error) {
    if (!file)
        return FAIL(error, errno == ENOMEM ? CW_ERROR_MEMORY : CW_ERROR_IO, "cannot read %s: %s",
                    manifest->path, strerror(errno));
    cw_status status = parse(manifest, file, error);
    fclose(file);
    return status;
}

cw_status manifest_file_load(manifest_file *manifest, const char *path, cw_error *error) {
    struct stat found;
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode))
        return manifest_file_load_in(manifest, path, MANIFEST_NAME, error);
    snprintf(manifest->path, sizeof manifest->path, "%s", path);
    return strcmp(path, "-") == 0 ? parse(manifest, stdin, error)
                                  : parse_and_close(manifest, fopen(path, "re"), error);
}

cw_status manifest_file_load_in(manifest_file *manifest, const char *folder, const char *name,
                                cw_error *error) {
    snprintf(manifest->path, sizeof manifest->path, "%s/%s", folder, name);
    struct stat found;
    /* Opening a pipe would wait for ever. */
    if (stat(manifest->path, &found) == 0 ? !S_ISREG(found.st_mode) : errno == ENOENT)
        return FAIL(error, CW_ERROR_INPUT, "%s has no %s, so it is no whole dataset", folder, name);
    return parse_and_close(manifest, fopen(manifest->path, "re"), error);
}

cw_status manifest_file_parse(manifest_file *manifest, const char *json, cw_error *error) {
    return parse_and_close(manifest, fmemopen((void *)json, strlen(json), "r"), error);
}

void manifest_file_free(manifest_file *manifest) {
    json_decref(manifest->root);
    free((void *)manifest->rules);
}

bool manifest_file_is_ours(const manifest_file *manifest) {
    const char *kind = json_string_value(json_object_get(manifest->root, "kind")) ?: "";
    return strcmp(kind, MANIFEST_KIND) == 0 || strcmp(kind, MANIFEST_PART_KIND) == 0;
}

int manifest_file_version(const manifest_file *manifest) {
    const json_int_t version = stated_version(manifest);
    return version > 0 && version <= RECIPE_NEWEST_VERSION ? (int)version : RECIPE_NEW;
}

bool manifest_file_has_card(const manifest_file *manifest) {
    return manifest_file_version(manifest) == RECIPE_NEW || json_object_get(manifest->root, "card");
}

share manifest_file_share(const manifest_file *manifest) {
    return share_parse(json_string_value(json_object_get(manifest->root, "shard")));
}

static json_t *tables_of(const manifest_file *manifest) {
    return json_object_get(json_object_get(manifest->root, "parameters"), "tables");
}

cw_status manifest_file_tables(const manifest_file *manifest, char **tables, cw_error *error) {
    text all = {0};
    const char *name;
    json_t *table;
    json_object_foreach(tables_of(manifest), name, table) {
        text_append(&all, "%s\n", json_string_value(table) ?: "");
    }
    *tables = NULL;
    return all.length || all.failed ? text_finish(&all, tables, error) : CW_OK;
}

/* The parameters have only the rules' names. */
static cw_status compare_tables(const manifest_file *manifest, const recipe *recipe,
                                cw_error *error) {
    char *tables;
    cw_status status = manifest_file_tables(manifest, &tables, error);
    for (size_t i = 0; i < recipe->rule_count && status == CW_OK; i++)
        status = blocks_compare(tables, manifest->path, recipe->rules[i], error);
    free(tables);
    return status;
}

static cw_status compare_members(const char *path, const json_t *stored, json_t *wanted,
                                 cw_error *error) {
    const char *key;
    json_t *ours;
    json_object_foreach(wanted, key, ours) {
        const json_t *theirs = json_object_get(stored, key) ?: json_null();
        if (json_is_object(ours) || strcmp(key, "files") == 0 || strcmp(key, "card") == 0 ||
            json_equal(ours, theirs))
            continue;
        const size_t style = JSON_ENCODE_ANY | JSON_REAL_PRECISION(6);
        char *has = json_dumps(theirs, style), *lacks = json_dumps(ours, style);
        error_set(error, "%s is of another run: it has \"%s\": %.70s, not \"%s\": %.70s", path, key,
                  has ?: "", key, lacks ?: "");
        free(has);
        free(lacks);
        return CW_ERROR_INPUT;
    }
    return CW_OK;
}

cw_status manifest_file_compare(const manifest_file *manifest, const recipe *recipe, share share,
                                cw_error *error) {
    char *json;
    TRY(manifest_without_files(recipe, share, &json, error));
    json_t *ours = json_loads(json, 0, NULL), *parameters = json_object_get(ours, "parameters");
    free(json);
    const json_t *stored = json_object_get(manifest->root, "parameters");
    cw_status status = ours ? CW_OK : FAIL_MEMORY(error);
    status = status ?: compare_members(manifest->path, manifest->root, ours, error);
    status = status ?: compare_members(manifest->path, stored, parameters, error);
    status = status ?: compare_tables(manifest, recipe, error);
    if (status == CW_OK && json_object_size(stored) > json_object_size(parameters))
        status = FAIL(error, CW_ERROR_INPUT, "%s has a parameter that this cellwarp lacks",
                      manifest->path);
    json_decref(ours);
    return status;
}

static bool get_flag(const json_t *value, void *to) {
    *(bool *)to = json_is_true(value);
    return json_is_boolean(value);
}

static bool get_text(const json_t *value, void *to) {
    *(const char **)to = json_string_value(value);
    return json_is_string(value) || json_is_null(value);
}

static bool is_word(const json_t *value, const char *word) {
    return strcasecmp(json_string_value(value) ?: "", word) == 0;
}

static bool get_edges(const json_t *value, void *to) {
    *(cw_edges *)to = is_word(value, "wrap") ? CW_EDGES_WRAP : CW_EDGES_DEAD;
    return is_word(value, "wrap") || is_word(value, "dead");
}

static bool get_format(const json_t *value, void *to) {
    for (int format = 0; manifest_formats[format]; format++)
        if (is_word(value, manifest_formats[format])) {
            *(cw_dataset_format *)to = (cw_dataset_format)format;
            return true;
        }
    return false;
}

static bool get_soup(const json_t *value, void *to) {
    cw_dataset_options *options = to;
    return json_unpack((json_t *)value, "[FF!]", &options->density_low, &options->density_high) ==
           0;
}

static bool get_rules(const json_t *value, void *to) {
    const char **rules = to;
    for (size_t i = 0; i < json_array_size(value); i++) {
        rules[i] = json_string_value(json_array_get(value, i));
        if (!rules[i])
            return false;
    }
    return json_is_array(value);
}

/* A manifest stands alone, so none of its names may be left for a folder to answer. */
static cw_status put_in_tables(manifest_file *manifest, size_t count, cw_error *error) {
    char path[PATH_MAX];
    for (const char **name = manifest->rules; name < manifest->rules + count; name++) {
        const char *table = json_string_value(json_object_get(tables_of(manifest), *name));
        if (!table && rule_find_file(&(rule_places){0}, *name, rule_length(*name), path))
            return FAIL(error, CW_ERROR_INPUT, "%s lacks the table of its rule %.160s",
                        manifest->path, *name);
        *name = table ?: *name;
    }
    return CW_OK;
}

cw_status manifest_file_options(manifest_file *manifest, cw_dataset_options *options,
                                cw_error *error) {
    const json_t *given = json_object_get(manifest->root, "parameters");
    options->rule_count = json_array_size(json_object_get(given, "rules"));
    manifest->rules = (const char **)calloc(options->rule_count + 1, sizeof(char *));
    if (!manifest->rules)
        return FAIL_MEMORY(error);
    options->rules = manifest->rules;
    const struct {
        const char *key;
        bool (*get)(const json_t *value, void *to);
        void *to;
    } parameters[] = {
        {"format", get_format, &options->format},
        {"count", get_count, &options->count},
        {"seed", get_count, &options->seed},
        {"width", get_count, &options->width},
        {"height", get_count, &options->height},
        {"depth", get_count, &options->depth},
        {"edges", get_edges, &options->edges},
        {"frames", get_count, &options->frames},
        {"every", get_count, &options->every},
        {"soup", get_soup, options},
        {"random_rules", get_flag, &options->random_rules},
        {"filter", get_flag, &options->filter},
        {"split", get_text, (void *)&options->split},
        {"part", get_text, (void *)&options->part},
        {"packed", get_flag, &options->packed},
        {"shard_size", get_count, &options->shard_size},
        {"pairs", get_count, &options->pairs},
        {"rules", get_rules, (void *)manifest->rules},
        {"burn_in", get_count, &options->burn_in}, /* these two are from version 4 on */
        {"measures", get_flag, &options->measures},
    };
    const size_t count = COUNT_OF(parameters) - (manifest_file_version(manifest) < 4 ? 2 : 0);
    for (size_t i = 0; i < count; i++)
        if (!parameters[i].get(json_object_get(given, parameters[i].key), parameters[i].to))
            return FAIL(error, CW_ERROR_INPUT, "%s: the parameter \"%s\" is missing or malformed",
                        manifest->path, parameters[i].key);
    TRY(put_in_tables(manifest, options->rule_count, error));
    options->random_family = json_string_value(json_object_get(given, "random_family"));
    if (json_object_size(given) !=
        count + json_is_object(tables_of(manifest)) + (options->random_family != NULL))
        return FAIL(error, CW_ERROR_UNSUPPORTED, "%s has a parameter that this cellwarp lacks",
                    manifest->path);
    return CW_OK;
}

static size_t count_entries(const manifest_file *manifest, const char *key) {
    return json_array_size(json_object_get(manifest->root, key));
}

static cw_status verify_file(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker;
    const manifest_file *manifest = context;
    manifest_entry entry;
    const size_t files = count_entries(manifest, "files");
    const char *key = (size_t)index < files ? "files" : MANIFEST_COLLECTIONS_KEY;
    const size_t place = (size_t)index < files ? (size_t)index : (size_t)index - files;
    if (!get_entry(json_array_get(json_object_get(manifest->root, key), place), &entry))
        return FAIL(error, CW_ERROR_INPUT, "%s: entry %zu of \"%s\" is malformed", manifest->path,
                    place, key);

    char folder[sizeof manifest->path];
    const char *slash = strrchr(manifest->path, '/');
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - manifest->path) + 1 : 0,
             manifest->path);
    return file_verify(folder, "", &entry.file, NULL, error);
}

cw_status manifest_file_verify(const manifest_file *manifest, int threads, progress *progress,
                               size_t *files, cw_error *error) {
    *files = count_entries(manifest, "files");
    if (!*files && json_object_get(manifest->root, "shard"))
        return CW_OK; /* there were more parts than shards */
    if (!*files)
        return FAIL(error, CW_ERROR_INPUT, "%s lists no files", manifest->path);
    *files += count_entries(manifest, MANIFEST_COLLECTIONS_KEY);
    progress_begin(progress, "verifying", "files", (double)*files);
    pool_job job = {.task = verify_file,
                    .context = (void *)manifest,
                    .count = (int64_t)*files,
                    .progress = progress,
                    .done_by_job = (double)*files};
    pool *pool;
    cw_status status = pool_create(threads, &pool, error) ?: pool_run(pool, &job, error);
    pool_destroy(pool);
    return status;
}

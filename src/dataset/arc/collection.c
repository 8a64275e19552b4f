#include "dataset/arc/collection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    WAITING_BYTES = 16 << 10
};

static cw_status flush(arc_collections *self, int part, cw_error *error) {
    text *lines = &self->waiting[part];
    if (lines->failed)
        return FAIL_MEMORY(error);
    const size_t length = lines->length;
    lines->length = 0;
    return folder_file_write(self->files[part], lines->characters, length, error);
}

cw_status arc_collections_add(arc_collections *self, int part, uint64_t index, const char *rule,
                              const char *json, cw_error *error) {
    if (!self->files[part]) {
        char name[FILE_NAME_SIZE];
        snprintf(name, sizeof name, "tasks%s%s.jsonl", self->split->count ? "-" : "",
                 self->split->names[part]);
        TRY(folder_file_open(self->folder, name, &self->files[part], error));
    }
    text *lines = &self->waiting[part];
    const size_t start = lines->length;
    text_append(lines, "{\"index\":%" PRIu64 ",\"rule\":\"%s\",%s", index, rule, json + 1);
    if (lines->failed)
        return FAIL_MEMORY(error);
    char *last = lines->characters + lines->length - 1;
    for (char *at = lines->characters + start; (at = strchr(at, '\n')) && at < last;)
        *at = ' ';
    return lines->length < WAITING_BYTES ? CW_OK : flush(self, part, error);
}

cw_status arc_collections_end(arc_collections *self, manifest *manifest, cw_status status,
                              cw_error *error) {
    bool has_any = false;
    for (int part = 0; part < SPLIT_MAX_PARTS; part++) {
        if (!self->files[part])
            continue;
        file_record record;
        status = folder_file_close(self->files[part], status ?: flush(self, part, error), &record,
                                   error);
        free(self->waiting[part].characters);
        if (!has_any)
            status = status ?: manifest_begin_collections(manifest, error);
        has_any = true;
        status = status ?: manifest_add(manifest, &record, "", error);
    }
    return status;
}

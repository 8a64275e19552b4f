#include "gpu/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/file.h"

static const char MAGIC[8] = "CWKERN01"; /* ends in the format's version */
static const uint64_t MAX_IMAGE_BYTES = 256 << 20;

typedef struct entry_header {
    char magic[8];
    uint64_t size;
    uint64_t checksum; /* of the image */
} entry_header;

void cache_locate(const char *text, uint64_t number, const char *ending, cache_entry *entry) {
    static const char *const places[][2] = {
        {"CELLWARP_CACHE", ""}, {"XDG_CACHE_HOME", "/cellwarp"}, {"HOME", "/.cache/cellwarp"}};
    const XXH128_hash_t key = XXH3_128bits_withSeed(text, strlen(text), number);
    entry->seed = key.low64;
    *entry->path = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = getenv(places[i][0]);
        if (!root || !*root)
            continue;
        if (snprintf(entry->path, sizeof entry->path, "%s%s/%016" PRIx64 "%016" PRIx64 "%s", root,
                     places[i][1], key.high64, key.low64, ending) >= (int)sizeof entry->path)
            *entry->path = '\0';
        return;
    }
}

void cache_locate_kernel(const char *source, int architecture, const nvrtc_build *compiler,
                         cache_entry *entry) {
    char ending[48];
    snprintf(ending, sizeof ending, "-sm%d-nvrtc%d.kernel", architecture, compiler->version);
    cache_locate(source, compiler->bytes, ending, entry);
}

static uint64_t checksum(const cache_entry *entry, const gpu_image *image) {
    return XXH3_64bits_withSeed(image->bytes, image->size, entry->seed);
}

bool cache_read(const cache_entry *entry, gpu_image *image) {
    *image = (gpu_image){0};
    FILE *file = fopen(entry->path, "rbe");
    if (!file)
        return false;
    entry_header header;
    if (fread(&header, sizeof header, 1, file) == 1 &&
        memcmp(header.magic, MAGIC, sizeof MAGIC) == 0 && header.size <= MAX_IMAGE_BYTES)
        *image = (gpu_image){.bytes = malloc(header.size), .size = header.size};
    bool whole = image->bytes && fread(image->bytes, image->size, 1, file) == 1 &&
                 checksum(entry, image) == header.checksum;
    fclose(file);
    if (!whole) {
        free(image->bytes);
        *image = (gpu_image){0};
    }
    return whole;
}

void cache_make_folders(const cache_entry *entry) {
    char path[PATH_MAX] = "";
    memcpy(path, entry->path, strlen(entry->path));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

void cache_write(const cache_entry *entry, const gpu_image *image) {
    if (!*entry->path)
        return;
    cache_make_folders(entry);
    entry_header header = {.size = image->size, .checksum = checksum(entry, image)};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    output_file *file;
    if (output_open(entry->path, false, &file, NULL) != CW_OK)
        return;
    cw_status status = output_write(file, &header, sizeof header, NULL)
                           ?: output_write(file, image->bytes, image->size, NULL);
    output_conclude(file, status, NULL);
}

#include "compute.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "base/counts.h"
#include "help.h"

static bool read_device(const char *text, void *value) {
    const size_t length = strcspn(text, ":");
    uint64_t index = 0;
    cw_device device = CW_DEVICE_AUTO;
    const char *name;
    while ((name = cw_device_name(device)) &&
           (strlen(name) != length || strncasecmp(text, name, length) != 0))
        device++;
    if (!name || (text[length] && (device <= CW_DEVICE_CPU ||
                                   !count_parse(text + length + 1, &index) || index > INT_MAX)))
        return false;
    compute *chosen = value;
    chosen->device = device;
    chosen->device_index = (int)index;
    return true;
}

static bool read_threads(const char *text, void *value) {
    uint64_t threads;
    if (!count_parse(text, &threads) || threads < 1 || threads > 1024)
        return false;
    *(int *)value = (int)threads;
    return true;
}

static bool read_memory(const char *text, void *value) {
    return count_parse_bytes(text, value) && *(uint64_t *)value > 0;
}

const option_type option_memory = {read_memory, "a size such as 512M or 4G"};

void compute_add_options(options *options, compute *compute) {
    static const option_type device = {read_device, "auto, cpu, cuda or cuda:N"};
    static const option_type threads = {read_threads, "a number from 1 to 1024"};
    const option rows[] = {
        {"device", 0, "DEVICE", &device, compute, HELP_DEVICE("whichever will finish first")},
        {"threads", 0, "N", &threads, &compute->threads,
         HELP_THREADS("as many as help, up to one per core")},
        {"max-memory", 0, "SIZE", &option_memory, &compute->max_memory,
         HELP_MEMORY("what is free")},
        {0},
    };
    options_add(options, rows);
}

#include "gpu/card.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "gpu/cache.h"

enum {
    FORMAT_VERSION = 1,
    MOST_CARDS = 16,
};

static const gpu_card FAST_CARD = {
    {.multiprocessors = 132, .shared_per_block = 227 << 10, .clock_hz = 2e9}, .start_seconds = 0.5};
/* Another user of CUDA may have started it already, and a first start may read the disk. */
static const double LEAST_START_SECONDS = 0.2, MOST_START_SECONDS = 1;
static const double REOPEN_SECONDS = 0.02;

/* The file. */
typedef struct record {
    char boot[40];
    gpu_card card;
} record;

/* As this process knows them. Each is written once, by whoever raises its state to WRITING. */
enum {
    UNSEEN,
    WRITING,
    SEEN
};
static struct {
    atomic_int state;
    atomic_bool is_open;
    gpu_limits limits;
} cards[MOST_CARDS];

/* Machines may share a home folder, and the environment says which card an index means. */
static void locate(int index, cache_entry *entry, record *blank) {
    char host[256] = "", text[1024];
    gethostname(host, sizeof host - 1);
    snprintf(text, sizeof text, "%d %s %s %s", index, host, getenv("CUDA_VISIBLE_DEVICES") ?: "-",
             getenv("CUDA_DEVICE_ORDER") ?: "-");
    cache_locate(text, FORMAT_VERSION, ".card", entry);
    memset(blank, 0, sizeof *blank);
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file && !fgets(blank->boot, sizeof blank->boot, file))
        memset(blank, 0, sizeof *blank);
    if (file)
        fclose(file);
}

static bool read_record(const cache_entry *entry, record *found) {
    gpu_image image;
    const bool holds = cache_read(entry, &image) && image.size == sizeof *found &&
                       memcmp(image.bytes, found->boot, sizeof found->boot) == 0;
    if (holds)
        memcpy(found, image.bytes, sizeof *found);
    free(image.bytes);
    return holds;
}

gpu_card gpu_card_recall(int index) {
    const bool is_seen = index >= 0 && index < MOST_CARDS && cards[index].state == SEEN;
    if (is_seen && cards[index].is_open)
        return (gpu_card){cards[index].limits, REOPEN_SECONDS};
    cache_entry entry;
    record found;
    locate(index, &entry, &found);
    gpu_card card = read_record(&entry, &found) ? found.card : FAST_CARD;
    if (is_seen)
        card.limits = cards[index].limits;
    return card;
}

static void remember(int index, const gpu_limits *limits, double start_seconds) {
    cache_entry entry;
    record kept;
    locate(index, &entry, &kept);
    const bool is_same = read_record(&entry, &kept) &&
                         strcmp(kept.card.limits.name, limits->name) == 0 &&
                         kept.card.limits.multiprocessors == limits->multiprocessors;
    const double before = is_same ? kept.card.start_seconds : FAST_CARD.start_seconds;
    const double now = start_seconds > 0
                           ? MIN(MAX(start_seconds, LEAST_START_SECONDS), MOST_START_SECONDS)
                           : before;
    if (is_same && MAX(now / before, before / now) < 1.5)
        return;
    kept.card = (gpu_card){*limits, now};
    cache_write(&entry, &(gpu_image){(char *)&kept, sizeof kept});
}

void gpu_card_note(int index, const gpu_limits *limits, double start_seconds) {
    if (index >= MOST_CARDS)
        return;
    bool is_news = atomic_compare_exchange_strong(&cards[index].state, &(int){UNSEEN}, WRITING);
    if (is_news) {
        cards[index].limits = *limits;
        cards[index].state = SEEN;
    }
    if (start_seconds > 0)
        is_news |= !atomic_exchange(&cards[index].is_open, true);
    if (is_news)
        remember(index, limits, start_seconds);
}

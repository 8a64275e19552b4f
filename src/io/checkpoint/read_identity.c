#include "io/checkpoint/read_identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/chance.h"
#include "io/formats/scan.h"
#include "rule/blocks.h"

/* The values of the lines that say what the world is. The rest tell how it began. */
typedef struct lines {
    const char *rule, *size, *edges, *generation, *noise, *seed, *region_count;
    char *regions[CW_MAX_REGIONS];
    int regions_found;
} lines;

static bool split_lines(char *identity, lines *found) {
    const struct {
        const char *name, **value;
    } wanted[] = {{"rule", &found->rule},           {"size", &found->size},
                  {"edges", &found->edges},         {"start generation", &found->generation},
                  {"noise", &found->noise},         {"noise seed", &found->seed},
                  {"regions", &found->region_count}};
    for (char *line; (line = strsep(&identity, "\n")) && *line;) {
        char *value = strstr(line, ": ");
        bool is_region = starts_with(line, "region ");
        if (!value || (is_region && found->regions_found == CW_MAX_REGIONS))
            return false;
        *value = '\0';
        value += strlen(": ");
        if (is_region)
            found->regions[found->regions_found++] = value;
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            if (strcmp(line, wanted[i].name) == 0)
                *wanted[i].value = value;
    }
    return found->rule && found->size && found->edges && found->generation && found->noise &&
           found->region_count;
}

static bool is_count(const char *text) {
    return *text && !text[strspn(text, DIGITS)];
}

static bool read_count(const char *text, uint64_t *count) {
    return scan_count(text, count) && is_count(text);
}

static bool read_noise(const char *text, double *noise) {
    return text && chance_read(text, text + strlen(text), noise);
}

static bool add_counts(const char *a, const char *b, char sum[HEADING_LINE_SIZE]) {
    size_t in_a = strlen(a), in_b = strlen(b), length = MAX(in_a, in_b) + 1;
    if (!is_count(a) || !is_count(b) || length >= HEADING_LINE_SIZE)
        return false;
    sum[length] = '\0';
    for (int carry = 0; length; carry /= 10) {
        carry += (in_a ? a[--in_a] - '0' : 0) + (in_b ? b[--in_b] - '0' : 0);
        sum[--length] = (char)('0' + carry % 10);
    }
    return true;
}

static bool read_space(const lines *found, heading *heading) {
    rule rule;
    if (strlen(found->size) + strlen(found->edges) >= TOPOLOGY_NAME_SIZE + TOPOLOGY_NAME_SIZE / 2 ||
        strlen(found->rule) > RULE_MAX_NAME ||
        blocks_probe(heading->tables.characters, found->rule, &rule) != CW_OK ||
        scan_keep_rule(found->rule, strlen(found->rule), heading, NULL) != CW_OK)
        return false;
    heading->checkpoint.planes = rule_planes(&rule);
    heading->checkpoint.states = rule.states;
    char *end = heading->rule + strlen(heading->rule);
    if (strcmp(found->size, "unbounded") == 0)
        return rule.dimensions == 2;
    *end++ = ':';
    const bool wraps = strcmp(found->edges, "wrap") == 0;
    if (wraps || strcmp(found->edges, "dead") == 0)
        snprintf(end, 2 * TOPOLOGY_NAME_SIZE, "%c%s", wraps ? 'T' : 'P', found->size);
    else
        snprintf(end, 2 * TOPOLOGY_NAME_SIZE, "%s", found->edges);
    for (char *times = end; (times = strchr(times, 'x'));)
        *times = ',';
    topology topology;
    if (topology_parse(end, &topology, NULL) != CW_OK || topology_is_plane(&topology))
        return false;
    if (topology.kind != TOPOLOGY_UNBOUNDED)
        heading->checkpoint.extent = topology_extent(&topology);
    return !topology.depth == (rule.dimensions < 3);
}

static const char *take_value(char **pairs, const char *key) {
    const char *pair = strsep(pairs, " ");
    return pair && starts_with(pair, key) ? pair + strlen(key) : NULL;
}

/* "X,Y,W,H rule=R noise=P". What equals the world's own follows the world's, if that is overridden.
 */
static bool read_region(char *text, const char *world_rule, heading *heading) {
    const size_t index = heading->settings.region_count++;
    const char *numbers = strsep(&text, " "), *rule = take_value(&text, "rule=");
    int64_t box[4];
    double noise;
    if (!scan_coordinates(&numbers, 4, box) || !rule || strlen(rule) > RULE_MAX_NAME ||
        !read_noise(take_value(&text, "noise="), &noise) ||
        !(heading->region_rules[index] = strdup(rule)))
        return false;
    heading->regions[index] = (cw_region){
        .struct_size = sizeof(cw_region),
        .box = {box[0], box[1], 0, box[2], box[3], 1},
        .rule = strcmp(rule, world_rule) == 0 ? NULL : heading->region_rules[index],
        .noise = noise == heading->settings.noise ? -1 : noise,
        .density = -1,
    };
    heading->settings.regions = heading->regions;
    return true;
}

bool checkpoint_read_identity(char *identity, const char *taken, heading *heading) {
    lines found = {0};
    uint64_t regions;
    bool is_read = split_lines(identity, &found) && read_space(&found, heading) &&
                   add_counts(found.generation, taken, heading->generation) &&
                   read_noise(found.noise, &heading->settings.noise) &&
                   read_count(found.seed ?: "0", &heading->settings.noise_seed) &&
                   read_count(found.region_count, &regions) &&
                   regions == (uint64_t)found.regions_found;
    for (int i = 0; is_read && i < found.regions_found; i++)
        is_read = read_region(found.regions[i], found.rule, heading);
    return is_read;
}

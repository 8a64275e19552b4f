#include "ants/files/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ants/world/world.h"
#include "base/array.h"
#include "io/chance.h"
#include "io/formats/comments.h"
#include "io/formats/scan.h"

static const struct {
    const char *letters, *name;
} COMPASS[] = {{"N", "north"}, {"NE", "north-east"}, {"E", "east"}, {"SE", "south-east"},
               {"S", "south"}, {"SW", "south-west"}, {"W", "west"}, {"NW", "north-west"}};

static const int POINTS[LATTICE_COUNT][MAX_HEADINGS] = {
    {0, 2, 4, 6}, {1, 2, 3, 5, 6, 7}, {0, 1, 3, 4, 5, 7}};

const char *ant_heading_letters(cw_ant_lattice lattice, int heading) {
    return COMPASS[POINTS[lattice][heading]].letters;
}

const char *ant_heading_name(cw_ant_lattice lattice, int heading) {
    return COMPASS[POINTS[lattice][heading]].name;
}

const char *ant_heading_choices(cw_ant_lattice lattice) {
    static const char *const choices[] = {"N, E, S or W", "NE, E, SE, SW, W or NW",
                                          "N, NE, SE, S, SW or NW"};
    return choices[lattice];
}

static bool spells(const char *word, size_t length, const char *name) {
    return strlen(name) == length && strncasecmp(word, name, length) == 0;
}

int ant_heading_find(cw_ant_lattice lattice, const char *word, size_t length) {
    for (int heading = 0; heading < lattice_headings((int)lattice); heading++)
        if (spells(word, length, ant_heading_letters(lattice, heading)) ||
            spells(word, length, ant_heading_name(lattice, heading)) ||
            (length == 1 && *word == '0' + heading))
            return heading;
    return -1;
}

void board_settings_write(const cw_ant_world *world, const uint64_t *start, text *lines) {
    const ant_job *job = &world->job;
    cw_ant_world_info info = {.struct_size = sizeof info};
    cw_ant_world_describe(world, &info);
    text_append(lines, "version=1 rule=%s\nlattice=%s", info.rule,
                ANT_LATTICE_NAMES[job->rule.lattice]);
    if (job->seeded)
        text_append(lines, " bg-seed=%" PRIu64, job->seed);
    if (job->seeded && job->patch >= 0)
        text_append(lines, " patch=%" PRId64, job->patch);
    if (job->turn_noise > 0 || job->noise_seed)
        text_append(lines, " turn-noise=%s noise-seed=%" PRIu64, chance_spell(job->turn_noise).text,
                    job->noise_seed);
    if (start)
        text_append(lines, " start=%" PRIu64, *start);
    for (const cw_ant *ant = info.ants; ant < info.ants + info.ant_count; ant++)
        text_append(lines, "\nant=%" PRId64 ",%" PRId64 ",%s,%d", ant->x, ant->y,
                    ant_heading_letters(job->rule.lattice, ant->heading), ant->state);
    text_append(lines, "\nbox=%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 " steps=%" PRIu64 "\n",
                info.box.x, info.box.y, info.box.width, info.box.height, info.steps);
}

/* With commas between them. Ants go further than scan_coordinates does. */
static bool read_numbers(const char **at, int count, int64_t *numbers) {
    for (int i = 0; i < count; i++) {
        if ((i && *(*at)++ != ',') || !is_digit((*at)[**at == '-']))
            return false;
        char *end;
        errno = 0;
        numbers[i] = strtoll(*at, &end, 10);
        *at = end;
        if (errno)
            return false;
    }
    return true;
}

static bool read_ant(const char *at, const char *end, cw_ant_lattice lattice, cw_ant *ant) {
    int64_t place[2];
    if (!read_numbers(&at, 2, place) || *at++ != ',' || at >= end)
        return false;
    const char *comma = memchr(at, ',', (size_t)(end - at));
    uint64_t state = 0;
    if (comma && !(scan_count(comma + 1, &state) && state < ANT_MAX_STATES))
        return false;
    *ant = (cw_ant){place[0], place[1],
                    ant_heading_find(lattice, at, (size_t)((comma ?: end) - at)), (int)state};
    return ant->heading >= 0;
}

static cw_status add_ant(const char *at, const char *end, board_settings *settings,
                         cw_error *error) {
    cw_ant *ants =
        array_make_room(settings->ants, settings->ant_count, &settings->ant_capacity, sizeof *ants);
    if (!ants)
        return FAIL_MEMORY(error);
    settings->ants = ants;
    if (read_ant(at, end, settings->job.lattice, &ants[settings->ant_count++]))
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT, "an ant is X,Y,HEADING,STATE, heading %s",
                ant_heading_choices(settings->job.lattice));
}

static bool read_lattice(const char *at, size_t length, board_settings *settings) {
    for (int lattice = 0; lattice < LATTICE_COUNT; lattice++)
        if (spells(at, length, ANT_LATTICE_NAMES[lattice])) {
            settings->job.lattice = (cw_ant_lattice)lattice;
            return !settings->ant_count;
        }
    return false;
}

static bool read_box(const char *at, const char *end, cw_box *box) {
    int64_t numbers[4] = {0};
    const bool is_read = read_numbers(&at, 4, numbers) && at == end;
    *box = (cw_box){numbers[0], numbers[1], 0, numbers[2], numbers[3], 1};
    return is_read && box->width > 0 && box->height > 0;
}

static cw_status expect(bool is_so, const char *expected, cw_error *error) {
    return is_so ? CW_OK : FAIL(error, CW_ERROR_INPUT, "expected %s", expected);
}

static cw_status read_pair(const char *key, const char *end, board_settings *settings,
                           bool *has_steps, cw_error *error) {
    static const char WHOLE[] = "a whole number below 2^64";
    const char *value = memchr(key, '=', (size_t)(end - key));
    TRY(expect(value && value + 1 < end, "NAME=VALUE", error));
    const size_t size = (size_t)(value++ - key), length = (size_t)(end - value);
    cw_ant_job *job = &settings->job;
    if (spells(key, size, "version"))
        return spells(value, length, "1")
                   ? CW_OK
                   : FAIL(error, CW_ERROR_UNSUPPORTED, "it needs a later release of cellwarp");
    if (spells(key, size, "rule")) {
        snprintf(settings->rule, sizeof settings->rule, "%.*s", (int)length, value);
        return expect(length < sizeof settings->rule, "a shorter rule", error);
    }
    if (spells(key, size, "lattice"))
        return expect(read_lattice(value, length, settings),
                      "square, hex or triangular, above the ants", error);
    if (spells(key, size, "ant"))
        return add_ant(value, end, settings, error);
    if (spells(key, size, "bg-seed"))
        return expect(job->seeded = scan_count(value, &job->seed), WHOLE, error);
    if (spells(key, size, "patch"))
        return expect(scan_number(&value, &job->patch) && value == end && job->patch >= 0,
                      "a count from 0 to 2^30", error);
    if (spells(key, size, "turn-noise"))
        return expect(chance_read(value, end, &job->turn_noise), "a number from 0 to 1", error);
    if (spells(key, size, "noise-seed"))
        return expect(scan_count(value, &job->noise_seed), WHOLE, error);
    if (spells(key, size, "start"))
        return expect(settings->has_start = scan_count(value, &settings->start), WHOLE, error);
    if (spells(key, size, "box"))
        return expect(read_box(value, end, &settings->box), "X,Y,WIDTH,HEIGHT", error);
    if (spells(key, size, "steps"))
        return expect(*has_steps = scan_count(value, &settings->steps), WHOLE, error);
    return FAIL(error, CW_ERROR_INPUT, "there is no such setting");
}

cw_status board_settings_read(const char *lines, board_settings *settings, cw_error *error) {
    *settings = (board_settings){0};
    cw_ant_job_init(&settings->job, sizeof settings->job);
    if (!lines)
        return CW_OK;
    bool has_steps = false;
    for (const char *at = lines, *end; *at; at = end + MAX(blank_size(end), *end != 0)) {
        for (end = at; !ends_word(end);)
            end++;
        cw_status status = end > at ? read_pair(at, end, settings, &has_steps, error) : CW_OK;
        if (status != CW_OK) {
            error_prefix(error, "in the " ANTS_WORD " lines, at %.*s: ", (int)MIN(end - at, 60),
                         at);
            return status;
        }
    }
    const char *lacking = !starts_with(lines, "version=") ? "version"
                          : !*settings->rule              ? "rule"
                          : !settings->ant_count          ? "ant"
                          : !has_steps                    ? "steps"
                                                          : NULL;
    return lacking ? FAIL(error, CW_ERROR_INPUT,
                          "its " ANTS_WORD " lines lack %s=, so they are not whole", lacking)
                   : CW_OK;
}

/* A contact sheet of the rarest kinds. One whose code holds no cells is shown by its first soup. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <cellwarp/known.h>

#include "base/error.h"
#include "base/numbers.h"
#include "render/files.h"
#include "render/lettering.h"
#include "search/census.h"

enum {
    MAX_KINDS = 40,
    COLUMNS = 8,
    TILE = 176, /* pixels */
    GAP = 12,
    LINE = LETTER_HEIGHT + 5,
    CAPTION = 2 * LINE + 6,
    TITLE = 2 * LETTER_HEIGHT + 2 * GAP,
    MAX_SCALE = 12,
};

enum {
    PAPER,
    PANEL,
    CELL,
    SOUP_CELL,
    INK,
    FAINT_INK,
    COLOURS
};

static const uint8_t colours[COLOURS][3] = {{16, 18, 24},    {30, 34, 44},    {255, 214, 102},
                                            {120, 190, 255}, {235, 238, 245}, {150, 158, 175}};

static int plainness(const char *code) {
    return strncmp(code, "xs", 2) == 0 ? 2 : strncmp(code, "xp2_", 4) == 0;
}

/* Many kinds are found once; the livelier and the larger of those go first. */
static int compare_rarity(const void *first, const void *second) {
    const tally_kind *a = first, *b = second;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return plainness(a->code) - plainness(b->code)
               ?: (int)strlen(b->code) - (int)strlen(a->code) ?: strcmp(a->code, b->code);
}

static void fill(cw_picture *picture, int64_t left, int64_t top, int64_t side, uint8_t colour) {
    for (int64_t y = top; y < top + side; y++)
        memset(picture->pixels + y * picture->width + left, colour, (size_t)side);
}

static cw_status draw_world(cw_picture *picture, cw_world *world, int64_t left, int64_t top,
                            uint8_t colour, cw_error *error) {
    cw_census census;
    cw_census_init(&census, sizeof census);
    TRY(cw_world_take_census(world, &census, error));
    const cw_box box = census.bounds;
    uint8_t *states = malloc((size_t)(box.width * box.height) + 1);
    if (!states)
        return FAIL_MEMORY(error);
    const cw_status status = cw_world_read_cells(world, &box, states, error);
    const int64_t span = MAX(box.width, box.height) + 2;
    const int64_t scale = MAX(1, MIN(TILE / span, MAX_SCALE)), shrink = (span + TILE - 1) / TILE;
    left += (TILE - box.width * scale / shrink) / 2;
    top += (TILE - box.height * scale / shrink) / 2;
    for (int64_t i = 0; status == CW_OK && i < box.width * box.height; i++)
        if (states[i])
            fill(picture, left + i % box.width * scale / shrink,
                 top + i / box.width * scale / shrink, scale - (scale > 3), colour);
    free(states);
    return status;
}

static cw_status draw_kind(cw_picture *picture, const cw_search *search, const tally_kind *kind,
                           int64_t left, int64_t top, cw_error *error) {
    char words[SOUP_MAX_ROOT + 32];
    fill(picture, left, top, TILE, PANEL);
    lettering_write(picture, cw_known_name(search->rule, kind->code) ?: kind->code, left,
                    top + TILE + 6, TILE, 1, INK);
    snprintf(words, sizeof words, "%" PRIu64 " found, in soup %" PRIu64 "%s", kind->count,
             *kind->soups, kind->soup_count > 1 ? " ..." : "");
    lettering_write(picture, words, left, top + TILE + 6 + LINE, TILE, 1, FAINT_INK);

    const bool has_cells = *kind->code == 'x';
    cw_world_options options;
    cw_world_options_init(&options, sizeof options);
    options.device = CW_DEVICE_CPU;
    snprintf(words, sizeof words, "%s%" PRIu64, search->source.root, *kind->soups);
    cw_world *world = NULL;
    cw_status status =
        has_cells ? cw_world_parse(kind->code, strlen(kind->code), &options, &world, error)
                  : cw_world_create(&options, &world, error)
                        ?: cw_search_put_soup(world, words, search->source.symmetry.name, error);
    status = status ?: draw_world(picture, world, left, top, has_cells ? CELL : SOUP_CELL, error);
    cw_world_free(world);
    return status;
}

cw_status census_write_sheet(const cw_search *search, output_file *file, cw_error *error) {
    const int64_t count = (int64_t)MIN(search->kind_count, MAX_KINDS);
    cw_picture picture = {.width = GAP + COLUMNS * (TILE + GAP),
                          .height =
                              TITLE + (count + COLUMNS - 1) / COLUMNS * (TILE + CAPTION + GAP),
                          .colour_count = COLOURS};
    memcpy(picture.colours, colours, sizeof colours);
    picture.pixels = calloc((size_t)picture.width, (size_t)picture.height);
    tally_kind *kinds = calloc(search->kind_count + 1, sizeof *kinds);
    cw_status status = picture.pixels && kinds ? CW_OK : FAIL_MEMORY(error);
    if (status == CW_OK) {
        char title[512];
        snprintf(title, sizeof title, "The rarest of %zu kinds in %" PRIu64 " soups: %.60s, %s, %s",
                 search->kind_count, search->soups, search->rule, search->source.symmetry.name,
                 search->source.root);
        lettering_write(&picture, title, GAP, GAP, picture.width - GAP - GAP, 2, INK);
        memcpy(kinds, search->sorted, search->kind_count * sizeof *kinds);
        qsort(kinds, search->kind_count, sizeof *kinds, compare_rarity);
    }
    for (int64_t i = 0; status == CW_OK && i < count; i++)
        status = draw_kind(&picture, search, &kinds[i], GAP + i % COLUMNS * (TILE + GAP),
                           TITLE + i / COLUMNS * (TILE + CAPTION + GAP), error);
    status = status ?: png_write_picture(file, &picture, error);
    free(picture.pixels);
    free(kinds);
    return status;
}

#include "ants/sheet.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/font.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "render/colours.h"
#include "render/spots.h"
#include "render/tiling.h"

enum {
    GAP = 8,
    LINE = FONT_HEIGHT + 3,
    TITLE = 2 * FONT_HEIGHT + 8,
    CAPTION = TITLE + 2 * LINE,
    SPACE_WIDTH = 3,
    MAX_SCALE = 16,
    TEXT_SIZE = 256,
    USUAL_STEPS = 10000000, /* for a row that tells no length */
    MAX_CHOSEN_STEPS = 2000000000,
    LEAST_PERIODS = 4,
    LEAST_HIGHWAY_CELLS = 24,
};

typedef struct sheet_page {
    const ant_sheet *sheet;
    cw_picture *picture;
    int64_t tile, columns;
    uint8_t paper, ink, faint_ink;
    uint64_t memory_per_world;
    atomic_int drawn;
} sheet_page;

static uint8_t add_colour(cw_picture *picture, uint8_t red, uint8_t green, uint8_t blue) {
    memcpy(picture->colours[picture->colour_count], (uint8_t[]){red, green, blue}, 3);
    return (uint8_t)picture->colour_count++;
}

static cw_status open_page(sheet_page *page, uint64_t max_memory, cw_error *error) {
    const int64_t count = (int64_t)page->sheet->count, tile = page->tile;
    const int64_t columns = page->columns =
        MIN(count, page->sheet->columns ?: (int64_t)ceil(sqrt(1.5 * (double)count)));
    cw_picture *picture = page->picture;
    picture->width = GAP + columns * (tile + GAP);
    picture->height = GAP + ceil_div(count, columns) * (tile + CAPTION + GAP);
    int64_t size = picture->width * picture->height;
    if (MAX(picture->width, picture->height) > CW_MAX_PICTURE_SIDE || size > CW_MAX_PICTURE_PIXELS)
        return FAIL(error, CW_ERROR_MEMORY,
                    "a sheet of %" PRId64 "x%" PRId64 " pixels is too large: the limits are %d a "
                    "side and 2^28 in all; use a smaller --tile or fewer --rows",
                    picture->width, picture->height, CW_MAX_PICTURE_SIDE);
    TRY(memory_check("the sheet", (double)size, "this machine", memory_available(), max_memory,
                     error));
    /* The shades of a board that is zoomed out come close to the colours of every rule. */
    colours_fill(&(picture_layout){.colouring = COLOURING_MEAN_TRAIL}, &(cw_frame){.ant_count = 1},
                 picture);
    page->paper = add_colour(picture, 28, 34, 52);
    page->ink = add_colour(picture, 240, 242, 248);
    page->faint_ink = add_colour(picture, 164, 176, 204);
    if (!(picture->pixels = malloc((size_t)size)))
        return FAIL_MEMORY(error);
    memset(picture->pixels, page->paper, (size_t)size);
    return CW_OK;
}

static int advance_of(char character) {
    return font_has(character) ? font_width(character) + 1 : SPACE_WIDTH;
}

static int64_t width_of(const char *text) {
    int64_t width = 0;
    for (; *text; text++)
        width += advance_of(*text);
    return width;
}

/* Text that is wider than a tile ends in dots. */
static void write_text(const sheet_page *page, uint8_t *corner, const char *text, int64_t scale,
                       uint8_t ink) {
    char shown[TEXT_SIZE];
    int length = (int)MIN(strlen(text), sizeof shown - sizeof "...");
    do
        snprintf(shown, sizeof shown, "%.*s%s", length, text, text[length] ? "..." : "");
    while (width_of(shown) * scale > page->tile && length--);
    for (const char *at = shown; *at; corner += advance_of(*at++) * scale)
        for (int64_t y = 0; y < FONT_HEIGHT * scale && font_has(*at); y++)
            for (int64_t x = 0; x < font_width(*at) * scale; x++)
                if (font_dot(*at, (int)(x / scale), (int)(y / scale)))
                    corner[y * page->picture->width + x] = ink;
}

static void write_caption(const sheet_page *page, uint8_t *corner, const sheet_row *row,
                          uint64_t steps) {
    const int64_t width = page->picture->width;
    const cw_ant_job *job = &row->job;
    int64_t scale = 2 * width_of(job->rule) <= page->tile ? 2 : 1;
    write_text(page, corner + (scale == 2 ? 6 : 12) * width, job->rule, scale, page->ink);
    write_text(page, corner + TITLE * width, row->verdict, 1, page->ink);
    char text[TEXT_SIZE], *end = text + sprintf(text, "%" PRIu64 " steps", steps);
    if (job->seeded)
        end += sprintf(end, ", seed %" PRIu64, job->seed);
    if (job->patch >= 0)
        sprintf(end, ", patch %" PRId64, job->patch);
    write_text(page, corner + (TITLE + (*row->verdict ? LINE : 0)) * width, text, 1,
               page->faint_ink);
}

static uint8_t nearest_colour(const sheet_page *page, const uint8_t *wanted) {
    int best = 0, least = INT_MAX;
    for (int i = 0; i < page->paper; i++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++)
            distance += abs(page->picture->colours[i][channel] - wanted[channel]);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return (uint8_t)best;
}

/* The drawing is at least as large as a tile. */
static void paste_middle(const sheet_page *page, uint8_t *corner, const cw_picture *drawn) {
    uint8_t nearest[COUNT_OF(drawn->colours)] = {0};
    for (int i = 0; i < drawn->colour_count; i++)
        nearest[i] = nearest_colour(page, drawn->colours[i]);
    const uint8_t *from = drawn->pixels + (drawn->height - page->tile) / 2 * drawn->width +
                          (drawn->width - page->tile) / 2;
    for (int64_t y = 0; y < page->tile; y++)
        for (int64_t x = 0; x < page->tile; x++)
            corner[y * page->picture->width + x] = nearest[from[y * drawn->width + x]];
}

static cw_status fit_tile(const cw_ant_world *world, int64_t tile, cw_view *view, cw_style *style,
                          cw_error *error) {
    const int64_t room = tile - tile / 16;
    cw_view_init(view, sizeof *view);
    cw_style_init(style, sizeof *style);
    TRY(cw_ant_world_fit_view(world, room, room, view, error));
    cw_box *box = &view->box;
    style->scale = (int)MIN(room / MAX(box->width, box->height), MAX_SCALE);
    int64_t side = ceil_div(tile, style->scale);
    box->x -= (side - box->width) / 2;
    box->y -= (side - box->height) / 2;
    box->width = box->height = side;
    return CW_OK;
}

/* The least and the greatest x and y of the painted spots and the ant, at a scale of 1. */
static void find_painted(const cw_frame *frame, tiling_point *least, tiling_point *most) {
    const cw_box *box = &frame->box;
    const int zoom = MIN(frame->zoom, 63);
    *least = *most = tiling_centre(frame, 1, (frame->ants->x >> zoom) - box->x,
                                   (frame->ants->y >> zoom) - box->y);
    for (int64_t y = 0; y < box->height; y++)
        for (int64_t x = 0; x < box->width; x++)
            if (frame->zoom ? spot_density(frame, x, y) > 0 : spot_state(frame, x, y) > 0) {
                const tiling_point at = tiling_centre(frame, 1, x, y);
                *least = (tiling_point){fmin(least->x, at.x), fmin(least->y, at.y)};
                *most = (tiling_point){fmax(most->x, at.x), fmax(most->y, at.y)};
            }
}

/* A box of hexagons leans, and its corners are mostly empty, so this goes by the cells. */
static cw_status fit_tiling(cw_ant_world *world, int64_t tile, cw_view *view, cw_style *style,
                            cw_error *error) {
    const cw_frame *frame;
    tiling_point least, most;
    cw_view_init(view, sizeof *view);
    cw_style_init(style, sizeof *style);
    style->scale = 0;
    for (int64_t spots = tile + tile / 4; !style->scale; spots -= spots / 4) {
        TRY(cw_ant_world_fit_view(world, spots, spots, view, error));
        TRY(cw_ant_world_step_to_frame(world, 0, view, &frame, error));
        find_painted(frame, &least, &most);
        const double side = fmax(most.x - least.x, most.y - least.y) + 2;
        style->scale = (int)fmin((double)tile * 15 / 16 / side, MAX_SCALE);
    }
    const tiling_spot middle =
        tiling_find(frame, 2, (int64_t)(least.x + most.x), (int64_t)(least.y + most.y));
    const tiling_point pitch = tiling_pitch(frame->lattice);
    const double half = (double)tile / 2 / style->scale;
    const int64_t down = (int64_t)(half / pitch.y) + 1;
    const int64_t across =
        (int64_t)(half / pitch.x) + 2 + (frame->lattice == CW_ANT_HEX ? down / 2 : 0);
    view->box = (cw_box){view->box.x + middle.x - across,
                         view->box.y + middle.y - down,
                         0,
                         2 * across + 1,
                         2 * down + 1,
                         1};
    return CW_OK;
}

static cw_status draw_world(const sheet_page *page, int64_t index, const sheet_row *row,
                            cw_ant_world *world, cw_error *error) {
    cw_view view;
    cw_style style;
    const cw_frame *frame;
    cw_picture *drawn = NULL;
    TRY(row->job.lattice ? fit_tiling(world, page->tile, &view, &style, error)
                         : fit_tile(world, page->tile, &view, &style, error));
    TRY(cw_ant_world_step_to_frame(world, 0, &view, &frame, error));
    TRY(cw_frame_draw(frame, &style, &drawn, error));
    int64_t left = GAP + index % page->columns * (page->tile + GAP);
    int64_t top = GAP + index / page->columns * (page->tile + CAPTION + GAP);
    uint8_t *corner = page->picture->pixels + top * page->picture->width + left;
    paste_middle(page, corner, drawn);
    cw_picture_free(drawn);
    write_caption(page, corner + page->tile * page->picture->width, row, frame->generation);
    return CW_OK;
}

/* A highway is walked until it is about as long as its body is wide. */
static cw_status walk_row(const ant_sheet *sheet, const sheet_row *row, cw_ant_world *world,
                          cw_error *error) {
    if (sheet->steps != SHEET_STEPS_UNKNOWN)
        return cw_ant_world_step(world, sheet->steps, error);
    const uint64_t most = MIN(row->steps, MAX_CHOSEN_STEPS);
    if (!row->period)
        return cw_ant_world_step(world, row->steps == SHEET_STEPS_UNKNOWN ? USUAL_STEPS : most,
                                 error);
    const uint64_t onset = MIN(row->onset, most);
    TRY(cw_ant_world_step(world, onset, error));
    cw_ant_world_info info = {.struct_size = sizeof info};
    cw_ant_world_describe(world, &info);
    double cells = fmax(0.75 * (double)MAX(info.box.width, info.box.height), LEAST_HIGHWAY_CELLS);
    double periods = fmax(LEAST_PERIODS, row->stride ? ceil(cells / (double)row->stride) : 0);
    double steps = fmin(periods * (double)row->period, (double)(most - onset));
    return cw_ant_world_step(world, (uint64_t)steps, error);
}

typedef struct drawer {
    const sheet_page *page;
    int worker;
} drawer;

static bool ask_to_go_on(void *user, const cw_progress *progress) {
    (void)progress;
    const drawer *self = user;
    const ant_sheet *sheet = self->page->sheet;
    return sheet->go_on(sheet->user, self->worker, self->page->drawn);
}

static cw_status draw_row(void *context, int64_t index, int worker, cw_error *error) {
    sheet_page *page = context;
    const sheet_row *row = &page->sheet->rows[index];
    cw_ant_job job = row->job;
    job.turn_noise = page->sheet->turn_noise;
    if (!row->has_noise_seed)
        job.noise_seed = page->sheet->noise_seed;
    const cw_ant_world_options options = {sizeof options, .max_memory = page->memory_per_world,
                                          .progress = ask_to_go_on,
                                          .progress_user = &(drawer){page, worker}};
    cw_ant_world *world;
    cw_status status = cw_ant_world_create(&job, &options, &world, error)
            ?: walk_row(page->sheet, row, world, error)
            ?: draw_world(page, index, row, world, error);
    cw_ant_world_free(world);
    page->drawn++;
    if (status != CW_OK && status != CW_CANCELLED)
        error_prefix(error, "line %zu, %.40s: ", row->line, job.rule);
    return status;
}

cw_status ant_sheet_draw(const ant_sheet *sheet, cw_picture *picture, cw_error *error) {
    *picture = (cw_picture){0};
    const uint64_t memory = sheet->max_memory ?: memory_available() / 4 * 3;
    sheet_page page = {sheet, picture, .tile = sheet->tile};
    TRY(open_page(&page, memory, error));
    const uint64_t paper = (uint64_t)(picture->width * picture->height);
    uint64_t drawing = (uint64_t)((page.tile + MAX_SCALE) * (page.tile + MAX_SCALE));
    bool has_hexagons = false;
    for (size_t i = 0; i < sheet->count; i++)
        has_hexagons |= sheet->rows[i].job.lattice == CW_ANT_HEX;
    drawing *= has_hexagons ? 3 : 1; /* the tile is cut from a parallelogram */
    TRY(memory_check("the sheet", (double)(paper + 2 * drawing), "this machine", UINT64_MAX, memory,
                     error));
    pool *pool;
    TRY(pool_create(sheet->threads, &pool, error));
    /* A world's frame is about as large as its drawing. */
    const uint64_t threads = MIN(MIN(sheet->count, (uint64_t)pool_threads(pool)),
                                 MAX(1, (memory - paper) / (3 * drawing)));
    page.memory_per_world = (memory - paper) / MAX(threads, 1) - drawing;
    const pool_job rows = {draw_row, &page, (int64_t)sheet->count, .max_threads = (int)threads};
    cw_status status = pool_run(pool, &rows, error);
    pool_destroy(pool);
    return status;
}

#include "display.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/counts.h"
#include "help.h"
#include "regions.h"
#include "render/scheme.h"

static bool read_view(const char *text, void *value) {
    cw_box *box = value;
    return region_scan_box(&text, box) && !text[strspn(text, " \t")] &&
           display_reaches(box->x, box->width) && display_reaches(box->y, box->height);
}

static bool read_scale(const char *text, void *value) {
    display_options *display = value;
    display->scale = 1;
    display->zoom = 0;
    if (strncmp(text, "1/", 2) == 0)
        return count_parse_power_of_two(text + 2, &display->zoom);
    uint64_t pixels;
    if (!count_parse(text, &pixels) || pixels < 1 || pixels > DISPLAY_MAX_SCALE)
        return false;
    display->scale = (int)pixels;
    return true;
}

static bool read_fps(const char *text, void *value) {
    char *end;
    double fps = *(double *)value = strtod(text, &end);
    return *end == '\0' && fps >= 0.01 && fps <= 1000;
}

static bool read_palette(const char *text, void *value) {
    static const char *const names[] = {[CW_PALETTE_AUTO] = "auto",
                                        [CW_PALETTE_PLAIN] = "plain",
                                        [CW_PALETTE_STATES] = "states",
                                        [CW_PALETTE_ACTIVITY] = "activity",
                                        NULL};
    int found = options_find_word(text, names);
    *(cw_palette *)value = (cw_palette)found;
    return found >= 0;
}

static bool read_slice(const char *text, void *value) {
    display_options *display = value;
    display->has_slice = true;
    return region_scan_coordinate(&text, &display->slice) && !*text;
}

void display_add_options(options *options, display_options *display) {
    static const option_type view = {
        read_view, "X,Y,W,H within 2^62 cells of the origin, such as -50,-40,100,80"};
    static const option_type scale = {
        read_scale, "a whole number from 1 to 1024, or 1/N for a power of two, such as 1/8"};
    static const option_type fps = {read_fps, "a number from 0.01 to 1000"};
    static const option_type palette = {read_palette, "auto, plain, states or activity"};
    static const option_type slice = {read_slice, "a whole number, such as 0 or -3"};
    const option rows[] = {
        {"view", 0, "X,Y,W,H", &view, &display->view,
         "the cells to show (default: a bounded world, or what lives on the plane)"},
        {"scale", 0, "N|1/N", &scale, display,
         "N pixels a cell, or 1/N to zoom out by a power of two (default: what fits)"},
        {"fps", 0, "N", &fps, &display->fps, HELP_FPS("25")},
        {"palette", 0, "PALETTE", &palette, &display->palette,
         "plain, states, or activity: red is state 1, green changed and blue crowded (default: "
         "the rule's own colours; without any, plain for two states, else states)"},
        {"slice", 0, "Z", &slice, display,
         "a slice of space: show only layer Z of a 3D world; 0 is the middle"},
        {0},
    };
    options_add(options, rows);
}

static bool read_margin(const char *text, void *value) {
    display_options *display = value;
    uint64_t cells;
    if (!count_parse(text, &cells) || cells > DISPLAY_MAX_MARGIN)
        return false;
    display->has_margin = true;
    display->margin = (int64_t)cells;
    return true;
}

static bool read_grid(const char *text, void *value) {
    static const char *const names[] = {
        [CW_GRID_AUTO] = "auto", [CW_GRID_ON] = "on", [CW_GRID_OFF] = "off", NULL};
    int found = options_find_word(text, names);
    *(cw_grid *)value = (cw_grid)found;
    return found >= 0;
}

static bool read_colours(const char *text, void *value) {
    *(const char **)value = text;
    return scheme_read(text, &(scheme){0}, NULL) == CW_OK;
}

void display_add_picture_options(options *options, display_options *display) {
    static const option_type margin = {read_margin, "a count of cells from 0 to 1e9"};
    static const option_type grid = {read_grid, "auto, on or off"};
    static const option_type colours = {read_colours, SCHEME_SPELLING};
    const option rows[] = {
        {"margin", 0, "N", &margin, display,
         "N more cells on each side (default: a few in an animation that frames itself, else 0)"},
        {"grid", 0, "on|off", &grid, &display->grid,
         "lines between cells of 4 pixels or more (default: from 8, in an animation that frames "
         "itself)"},
        {"counter", 0, NULL, &option_flag, &display->counter,
         "write the generation below each picture"},
        {"colours", 0, "NAME|LIST", &colours, (void *)&display->colours, SCHEME_SPELLING},
        {0},
    };
    options_add(options, rows);
}

static bool read_speed(const char *text, void *value) {
    uint64_t count = 0;
    bool is_full = strcasecmp(text, "max") == 0;
    bool is_read = is_full || (count_parse(text, &count) && count > 0);
    *(double *)value = is_full ? INFINITY : (double)count;
    return is_read;
}

const option_type option_speed = {read_speed, "a count of at least 1, or max"};

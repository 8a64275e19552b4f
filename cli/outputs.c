#include "outputs.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "help.h"
#include "report.h"
#include "signals.h"

static bool read_every(const char *text, void *value) {
    return count_parse_big(text, value) && ((big_count *)value)->capped > 0;
}

void outputs_add_frame_options(options *options, outputs *outputs) {
    static const option_type every = {read_every,
                                      "a count of at least 1, such as 10, 1e6 or 2^100"};
    const option rows[] = {
        {"frames", 0, "FILE", &option_path, (void *)&outputs->frames,
         "save the frames, which are the start and every K-th state after it, as .gif, .mp4, .npy "
         "or NAME-%06d.png; in 1D also as a space-time diagram, NAME.png"},
        {"stats", 0, "FILE", &option_path, (void *)&outputs->stats,
         "save a CSV row for each frame: generation, population and bbox; - is standard output; "
         "FILE.png is a plot of the population"},
        {"every", 0, "K", &every, &outputs->every, HELP_EVERY("generations")},
        {0},
    };
    options_add(options, rows);
    outputs->cancel = &signals_token;
    display_add_options(options, &outputs->display);
    display_add_picture_options(options, &outputs->display);
}

void outputs_add_options(options *options, outputs *outputs) {
    const option rows[] = {
        {"output", 'o', "FILE", &option_paths, &outputs->finals,
         "save the final state as .rle, .cells, .lif, .mc or .rle3 (each also .gz), .npy or .png; "
         "- is standard output; repeatable"},
        {0},
    };
    options_add(options, rows);
    outputs_add_frame_options(options, outputs);
}

/* Any other name may well be meant for text: .txt, .dat or none. */
int outputs_check_text_name(const char *command, const char *name, const char *path,
                            const char *ending) {
    static const char *const formats[] = {
        ".csv", ".json", ".png", ".gif",  ".mp4",   ".jpg", ".jpeg", ".svg", ".pdf", ".webp",
        ".npy", ".npz",  ".rle", ".rle3", ".cells", ".lif", ".life", ".mc",  ".mcl", ".ckpt"};
    for (size_t i = 0; path && i < sizeof formats / sizeof *formats; i++) {
        char zipped[16];
        snprintf(zipped, sizeof zipped, "%s.gz", formats[i]);
        if (strcmp(formats[i], ending) != 0 &&
            (path_ends_in(path, formats[i]) || path_ends_in(path, zipped)))
            return report_usage(command, "%s writes a %s file, but %s names another format", name,
                                ending, path);
    }
    return EXIT_DONE;
}

static bool is_plot(const char *stats) {
    return stats && path_ends_in(stats, ".png");
}

/* What is wrong, or NULL. */
static const char *find_fault(const outputs *outputs) {
    const display_options *display = &outputs->display;
    const frame_format frames =
        outputs->frames ? frame_format_for_many(outputs->frames) : FRAMES_NONE;
    if (outputs->frames && !frames)
        return NULL; /* the check of the file says so */
    if (*outputs->every.digits && !frames && !outputs->stats)
        return "--every needs --frames or --stats";
    if (display->fps > 0 && !frames)
        return "--fps needs --frames";
    const bool has_picture = outputs_find_final(outputs, FRAMES_ONE_PNG);
    if (!frames && !has_picture && !outputs_find_final(outputs, FRAMES_ONE_ARRAY) &&
        (display->view.width || display->has_slice || display->scale || display->palette))
        return "--view, --slice, --scale and --palette need --frames, or -o with .png or .npy";
    const bool draws = frames >= FRAMES_GIF || has_picture;
    if (!draws && (display->grid || display->counter))
        return "--grid and --counter need pictures: --frames, or -o with .png";
    if (!draws && display->colours && !is_plot(outputs->stats))
        return "--colours needs --frames, or -o or --stats with .png";
    if (!frames && !has_picture && (display->has_margin || display->framing))
        return "--margin, --follow and --whole need --frames, or -o with .png";
    if (display->loop && !frames)
        return "--loop needs --frames";
    if (display->zoom && frames < FRAMES_GIF && !has_picture)
        return "an array has a byte for each cell, so --scale cannot zoom out of it; crop it with "
               "--view";
    return NULL;
}

int outputs_check_usage(const options *options, const outputs *outputs) {
    const char *fault = find_fault(outputs);
    return fault ? report_usage(options->command, "%s", fault) : EXIT_DONE;
}

int collisions_check(const char *command, const file_use *uses, size_t count) {
    cw_error error;
    return collisions_find(uses, count, &error) ? report_usage(command, "%s", error.message)
                                                : EXIT_DONE;
}

int outputs_check_apart(const options *options, const outputs *outputs, const char *generations,
                        const file_use *others, size_t other_count) {
    file_use *uses = calloc(outputs->finals.count + 2 + other_count, sizeof *uses), *end = uses;
    if (!uses)
        return report_failure("out of memory");
    for (size_t i = 0; i < outputs->finals.count; i++) {
        const char *path = outputs->finals.paths[i];
        const bool is_picture = frame_format_for_one(path) == FRAMES_ONE_PNG;
        *end++ = (file_use){"-o", path, is_picture ? FILE_WRITTEN : FILE_UPDATE, 0};
    }
    bool is_series =
        outputs->frames && path_ends_in(outputs->frames, ".png") && strchr(outputs->frames, '%');
    *end++ = (file_use){"--frames", outputs->frames, FILE_WRITTEN,
                        is_series ? outputs_count_frames(outputs, generations) : 0};
    *end++ = (file_use){"--stats", outputs->stats, FILE_WRITTEN, 0};
    for (size_t i = 0; i < other_count; i++)
        *end++ = others[i];
    int status = collisions_check(options->command, uses, (size_t)(end - uses));
    free(uses);
    if (status || is_plot(outputs->stats))
        return status;
    return outputs_check_text_name(options->command, "--stats", outputs->stats, ".csv");
}

static bool any_path(const outputs *outputs, bool (*is_so)(const char *path)) {
    for (size_t i = 0; i < outputs->finals.count; i++)
        if (is_so(outputs->finals.paths[i]))
            return true;
    return (outputs->frames && is_so(outputs->frames)) || (outputs->stats && is_so(outputs->stats));
}

static bool is_file(const char *path) {
    return !output_is_stream(path);
}

bool outputs_use_stdout(const outputs *outputs) {
    return any_path(outputs, output_is_stdout);
}

static void (*on_closed_pipe)(int);

void outputs_begin(const outputs *outputs) {
    on_closed_pipe = signal(SIGPIPE, SIG_IGN);
    if (!any_path(outputs, is_file))
        signal(SIGPIPE, on_closed_pipe);
}

void outputs_end(void) {
    signals_wait_for_cleanup(false);
    signal(SIGPIPE, on_closed_pipe);
}

int outputs_report(const recorder *recorder, cw_status status, const cw_error *error) {
    if (status == CW_OK)
        return recorder->failure_count ? report_failure("%s", recorder->remarks + strlen("; "))
                                       : EXIT_DONE;
    report_failure("%s%s", signals_exit_status() ? "interrupted" : error->message,
                   recorder->remarks);
    return signals_exit_status() ?: EXIT_FAILED;
}

#include "ants/gallery/start.h"

#include <stdlib.h>
#include <string.h>

#include "ants/files/settings.h"
#include "ants/job_options.h"
#include "base/error.h"
#include "help.h"
#include "regions.h"
#include "report.h"

static int find_heading(cw_ant_lattice lattice, const char *word) {
    static const char *const SIDES[] = {"up", "right", "down", "left", NULL};
    const int side = lattice == CW_ANT_SQUARE ? options_find_word(word, SIDES) : -1;
    return side >= 0 ? side : ant_heading_find(lattice, word, strlen(word));
}

static bool scan_coordinate_and_comma(const char **at, int64_t *coordinate) {
    if (!region_scan_coordinate(at, coordinate))
        return false;
    *at += strspn(*at, " ");
    if (**at != ',')
        return false;
    *at += 1 + strspn(*at + 1, " ");
    return true;
}

static bool read_ant(const char *text, void *value) {
    ant_start *start = value;
    cw_ant ant = {0};
    if (!scan_coordinate_and_comma(&text, &ant.x) || !scan_coordinate_and_comma(&text, &ant.y))
        return false;
    if (find_heading(CW_ANT_SQUARE, text) < 0 && find_heading(CW_ANT_HEX, text) < 0)
        return false;
    cw_ant *ants = reallocarray(start->ants, start->ant_count + 1, sizeof ant);
    start->ants = ants ?: start->ants;
    const char **headings =
        (const char **)reallocarray((void *)start->headings, start->ant_count + 1, sizeof text);
    start->headings = headings ?: start->headings;
    if (!ants || !headings)
        return false;
    ant.heading = (int)((ant.x ^ ant.y) & 1); /* for now, one that every lattice allows there */
    headings[start->ant_count] = text;
    ants[start->ant_count++] = ant;
    return true;
}

static bool read_board_seed(const char *text, void *value) {
    cw_ant_job *job = value;
    job->seeded = true;
    return option_seed.read(text, &job->seed);
}

void ant_start_add_compute_options(options *options, compute *compute) {
    compute_add_options(options, compute);
    options_reword(options, "device", HELP_CPU_ONLY);
    options_reword(options, "max-memory", HELP_MEMORY("three quarters of what is free"));
}

void ant_start_add_options(options *options, ant_start *start) {
    static const option_type ant = {read_ant, "X,Y,HEADING with N, E, S or W, such as -10,4,E"};
    static const option_type seed = {read_board_seed, ANY_SEED};
    cw_ant_job_init(&start->job, sizeof start->job);
    const option rows[] = {
        {"board", 0, "FILE", &option_path, (void *)&start->board,
         "start on the cells of a pattern or a .npy; a saved board goes on with its ants"},
        {"ant", 0, "X,Y,HEADING", &ant, start,
         "an ant, heading N, E, S or W, or on other lattices also NE, SE, SW or NW; repeatable, "
         "and they move in this order (default: 0,0,N)"},
        {"bg-seed", 0, "N", &seed, &start->job, "start on the random board of this seed"},
        {"patch", 0, "R", &option_patch, &start->job.patch, HELP_PATCH},
        {0},
    };
    options_add(options, rows);
    job_add_lattice_option(options, &start->job.lattice);
    job_add_noise_options(options, &start->job.turn_noise, &start->job.noise_seed);
    ant_start_add_compute_options(options, &start->compute);
    options_reword(options, "threads", "no effect: one world runs on one thread");
}

void ant_start_free(ant_start *start) {
    free(start->ants);
    free((void *)start->headings);
}

int ant_start_check_device(const compute *compute) {
    if (compute->device <= CW_DEVICE_CPU)
        return EXIT_DONE;
    return report_failure("ants are drawn on the CPU only; leave out --device %s",
                          cw_device_name(compute->device));
}

static bool is_given(const options *options, const char *name) {
    for (int i = 0; i < options->row_count; i++)
        if (strcmp(options->rows[i].name, name) == 0)
            return options->given[i] != NULL;
    return false;
}

int ant_start_check(const options *options, ant_start *start) {
    const cw_ant_job *job = &start->job;
    start->overrides = (cw_ant_overrides){
        .struct_size = sizeof start->overrides,
        .rule = job->rule,
        .lattice = is_given(options, "lattice") ? (int)job->lattice : -1,
        .turn_noise = is_given(options, "turn-noise") ? job->turn_noise : -1,
        .has_noise_seed = is_given(options, "noise-seed"),
        .noise_seed = job->noise_seed,
    };
    if (start->board && job->seeded)
        return report_usage(options->command,
                            "--board and --bg-seed each give the cells; give one or the other");
    if (start->job.patch >= 0 && !start->job.seeded)
        return report_usage(options->command, "--patch needs --bg-seed N, the seed that fills it");
    return ant_start_check_device(&start->compute);
}

static cw_status turn_ants(const ant_start *start, cw_ant_world *world, cw_error *error) {
    const cw_frame *frame;
    TRY(cw_ant_world_step_to_frame(world, 0, &(cw_view){.struct_size = sizeof(cw_view)}, &frame,
                                   error));
    const cw_ant_lattice lattice = frame->lattice;
    for (size_t i = 0; i < start->ant_count; i++) {
        const int heading = find_heading(lattice, start->headings[i]);
        if (heading < 0)
            return FAIL(
                error, CW_ERROR_ARGUMENT, "ant %zu heads %s, but the %s lattice has only %s", i + 1,
                start->headings[i], ANT_LATTICE_NAMES[lattice], ant_heading_choices(lattice));
        start->ants[i].heading = heading;
    }
    return cw_ant_world_set_ants(world, start->ants, start->ant_count, error);
}

cw_status ant_start_open(const ant_start *start, cw_ant_world_options options, cw_ant_world **world,
                         cw_error *error) {
    options.ants = start->ants;
    options.ant_count = start->ant_count;
    TRY(start->board ? cw_ant_world_load(start->board, &start->overrides, &options, world, error)
                     : cw_ant_world_create(&start->job, &options, world, error));
    const cw_status status = start->ant_count ? turn_ants(start, *world, error) : CW_OK;
    if (status != CW_OK) {
        cw_ant_world_free(*world);
        *world = NULL;
    }
    return status;
}

cw_ant_world_info ant_world_info(const cw_ant_world *world) {
    cw_ant_world_info info;
    cw_ant_world_info_init(&info, sizeof info);
    cw_ant_world_describe(world, &info);
    return info;
}

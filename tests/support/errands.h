/* The main calls of the public API, as errands that clean up after any failure and sum up what they
 * got. They assert nothing, so any thread may run them. */
#ifndef SUPPORT_ERRANDS_H
#define SUPPORT_ERRANDS_H

#include <cellwarp/cellwarp.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct errand {
    int threads;
    int64_t scale; /* 1 is tiny; 16 is enough work to share between threads */
    char folder[32], path[64];
    int ant_jobs;
    uint64_t digest;
    bool world_broken; /* a failed step left it unable to go on */
    cw_error error;
} errand;

typedef cw_status (*errand_fn)(errand *self, int variant);

#define FRESH(type, name)                                                                          \
    type name;                                                                                     \
    type##_init(&(name), sizeof(name))
/* Makes a call unless an earlier one has failed. */
#define THEN(call, ...) (status = status ? status : call(__VA_ARGS__, &self->error))

static inline bool note(errand *self, uint64_t number) {
    self->digest = self->digest * 1000003 + number;
    return true;
}

static inline const char *path_of(errand *self, const char *name) {
    snprintf(self->path, sizeof self->path, "%s/%s", self->folder, name);
    return self->path;
}

static inline cw_status note_census(errand *self, cw_world *world) {
    FRESH(cw_census, census);
    cw_status status = cw_world_take_census(world, &census, &self->error);
    note(self, census.hash);
    return status;
}

static inline cw_status finish_world(errand *self, cw_world *world, cw_status status) {
    if (!status)
        status = note_census(self, world);
    cw_world_free(world);
    return status;
}

/* Variants 0 to 5 are a cw_engine on the plane, but the reference is bounded. */
enum {
    TORUS = 6,
    VOLUME = 7
};

static inline cw_status make_soup(errand *self, int variant, cw_world **world) {
    FRESH(cw_world_options, options);
    FRESH(cw_soup_options, soup);
    options.device = CW_DEVICE_CPU;
    options.threads = self->threads;
    options.engine = variant < TORUS ? (cw_engine)variant : CW_ENGINE_DENSE;
    if (variant == VOLUME) {
        options.rule = "3D5..7/6";
        options.width = options.height = options.depth = 6 * self->scale;
    } else if (variant == TORUS || variant == CW_ENGINE_REFERENCE) {
        options.width = options.height = 64 * self->scale;
        options.edges = CW_EDGES_WRAP;
    } else {
        soup.shape = CW_SHAPE_RECT;
        soup.width = soup.height = 64 * self->scale;
    }
    cw_status status = cw_world_create(&options, world, &self->error);
    return THEN(cw_world_fill_soup, *world, &soup);
}

static inline cw_status make_glider(errand *self, int engine, cw_world **world) {
    static const char glider[] = "x = 3, y = 3\nbo$2bo$3o!";
    FRESH(cw_world_options, options);
    options.device = CW_DEVICE_CPU;
    options.engine = (cw_engine)engine;
    options.rule = engine == CW_ENGINE_DENSE ? "B3/S23:T8,8" : NULL;
    return cw_world_parse(glider, strlen(glider), &options, world, &self->error);
}

/* A step that fails is taken up again, and must end where an undisturbed one does. */
static inline cw_status step_soup(errand *self, int variant) {
    cw_world *world;
    cw_status status = make_soup(self, variant, &world);
    if (!status && cw_world_step(world, 20, &self->error)) {
        FRESH(cw_world_info, info);
        cw_world_describe(world, &info);
        self->world_broken = THEN(cw_world_step, world, 20 - info.generation) != CW_OK;
    }
    return finish_world(self, world, status);
}

static inline cw_status save_and_load(errand *self, int format) {
    static const char *const names[] = {"a.rle", "a.rle.gz", "a.mc", "a.cells", "a.npy"};
    FRESH(cw_world_options, options);
    options.device = CW_DEVICE_CPU;
    cw_world *world, *loaded = NULL;
    cw_status status = make_glider(self, format == 4 ? CW_ENGINE_DENSE : CW_ENGINE_AUTO, &world);
    THEN(cw_world_save, world, path_of(self, names[format]));
    THEN(cw_world_load, self->path, &options, &loaded);
    cw_world_free(world);
    return finish_world(self, loaded, status);
}

static inline cw_status find_period(errand *self, int engine) {
    char apgcode[32] = "";
    FRESH(cw_stable_options, options);
    FRESH(cw_stability, found);
    options.apgcode = apgcode;
    options.apgcode_size = sizeof apgcode;
    cw_world *world;
    cw_status status = make_glider(self, engine, &world);
    THEN(cw_world_step_until_stable, world, &options, &found);
    note(self, found.period + strlen(apgcode));
    return finish_world(self, world, status);
}

static inline bool note_frame(void *self, const cw_frame *frame) {
    return note(self, frame->census->hash);
}

static inline cw_status stream_frames(errand *self, int variant) {
    FRESH(cw_view, view);
    FRESH(cw_stream_options, options);
    view.census = true;
    options.generations = 2;
    options.take_frame = note_frame;
    options.user = self;
    cw_world *world;
    cw_status status = make_soup(self, variant, &world);
    THEN(cw_world_fit_view, world, 40, 40, &view);
    THEN(cw_world_stream_frames, world, &view, &options);
    return finish_world(self, world, status);
}

static inline cw_status draw_pictures(errand *self, int variant) {
    FRESH(cw_view, view);
    const cw_frame *frame = NULL;
    cw_picture *picture = NULL;
    cw_gif *gif = NULL;
    cw_world *world;
    cw_status status = make_soup(self, variant, &world);
    THEN(cw_world_fit_view, world, 64, 64, &view);
    THEN(cw_world_step_to_frame, world, 1, &view, &frame);
    THEN(cw_frame_draw, frame, NULL, &picture);
    THEN(cw_picture_save, picture, path_of(self, "a.png"));
    THEN(cw_gif_start, path_of(self, "a.gif"), 10, &gif);
    THEN(cw_gif_add, gif, picture);
    THEN(cw_gif_finish, gif);
    cw_gif_free(gif);
    cw_picture_free(picture);
    return finish_world(self, world, status);
}

static inline cw_status save_and_resume(errand *self, int engine) {
    cw_status status = CW_OK;
    remove(path_of(self, "checkpoint"));
    for (int run = 0; run < 2 && !status; run++) {
        FRESH(cw_checkpoint_run_options, options);
        options.generations_text = run ? "8" : "4";
        cw_checkpoint *checkpoint = NULL;
        cw_world *world;
        status = make_glider(self, engine, &world);
        THEN(cw_checkpoint_open, self->path, &checkpoint);
        THEN(cw_checkpoint_run, checkpoint, world, &options, NULL);
        cw_checkpoint_close(checkpoint);
        status = finish_world(self, world, status);
    }
    return status;
}

static inline cw_status record_and_resume(errand *self, int engine) {
    cw_status status = CW_OK;
    remove(path_of(self, "checkpoint"));
    for (int run = 0; run < 2 && !status; run++) {
        FRESH(cw_view, view);
        FRESH(cw_checkpoint_run_options, options);
        view.box = (cw_box){-4, -4, 0, 8, 8, 1};
        view.census = view.activity = true;
        options.generations_text = run ? "4" : "1";
        options.every_text = "2";
        options.view = &view;
        options.take_frame = note_frame;
        options.user = self;
        cw_checkpoint *checkpoint = NULL;
        cw_world *world;
        status = make_glider(self, engine, &world);
        THEN(cw_checkpoint_open, self->path, &checkpoint);
        THEN(cw_checkpoint_run, checkpoint, world, &options, NULL);
        THEN(cw_checkpoint_replay, checkpoint, world, note_frame, self);
        cw_checkpoint_close(checkpoint);
        status = finish_world(self, world, status);
    }
    return status;
}

static inline cw_status step_batch(errand *self, int reference) {
    uint8_t cells[1024 * 16 * 16];
    FRESH(cw_batch_options, options);
    FRESH(cw_batch_job, job);
    options.width = options.height = 16;
    options.device = CW_DEVICE_CPU;
    options.threads = self->threads;
    options.reference = reference;
    job.count = (uint64_t)(4 * self->scale * self->scale);
    job.generations = job.count;
    job.cells = job.result = cells;
    for (size_t i = 0; i < job.count * 256; i++)
        cells[i] = i * i % 11 < 4;
    cw_batch *batch;
    cw_status status = cw_batch_create(&options, &batch, &self->error);
    THEN(cw_batch_step, batch, &job);
    for (size_t i = 0; i < job.count * 256; i++)
        note(self, cells[i]);
    cw_batch_free(batch);
    return status;
}

static inline cw_status make_dataset(errand *self, int format) {
    int64_t populations[4 * 2] = {0};
    FRESH(cw_dataset_options, options);
    FRESH(cw_samples, samples);
    options.width = options.height = 16;
    options.device = CW_DEVICE_CPU;
    options.threads = self->threads;
    options.format = (cw_dataset_format)format;
    options.count = (uint64_t)(format ? self->scale : 8 * self->scale * self->scale);
    options.overwrite = true;
    samples.count = 4;
    samples.populations = populations;
    cw_sampler *sampler;
    cw_status status = cw_sampler_create(&options, &sampler, &self->error);
    THEN(cw_sampler_fill, sampler, &samples);
    cw_sampler_free(sampler);
    note(self, (uint64_t)populations[7]);
    return THEN(cw_dataset_write, &options, path_of(self, "dataset"));
}

static inline bool next_ant(void *user, cw_ant_job *job) {
    errand *self = user;
    job->rule = self->ant_jobs % 2 ? "RRL" : "RL";
    job->max_steps = 1 << 15;
    return self->ant_jobs++ <= self->scale;
}

static inline bool note_result(void *self, const cw_ant_job *job, const cw_ant_result *result) {
    return note(self, job->max_steps - result->steps + (uint64_t)result->period);
}

static inline bool note_proof(void *self, const cw_ant_job *job, const cw_ant_proof *proof) {
    return note(self, job->max_steps - proof->onset);
}

static inline bool note_growth(void *self, const cw_ant_job *job, const cw_ant_growth *growth) {
    return note(self, job->max_steps - growth->steps + growth->window_count);
}

static inline cw_status study_ants(errand *self, int study) {
    FRESH(cw_ant_options, options);
    options.device = CW_DEVICE_CPU;
    options.threads = self->threads;
    options.grid = 256;
    self->ant_jobs = 0;
    if (study == 0)
        return cw_ants_sweep_stream(next_ant, note_result, self, &options, &self->error);
    if (study == 1)
        return cw_ants_prove_stream(next_ant, note_proof, self, &options, &self->error);
    return cw_ants_probe_stream(next_ant, note_growth, self, &options, &self->error);
}

static inline cw_status watch_ant(errand *self, int seeded) {
    FRESH(cw_ant_job, job);
    FRESH(cw_view, view);
    job.rule = "RL";
    job.seeded = seeded;
    view.census = true;
    const cw_frame *frame = NULL;
    cw_ant_world *world;
    cw_status status = cw_ant_world_create(&job, NULL, &world, &self->error);
    THEN(cw_ant_world_step, world, 12000);
    THEN(cw_ant_world_fit_view, world, 40, 40, &view);
    if (!THEN(cw_ant_world_step_to_frame, world, 1, &view, &frame))
        note_frame(self, frame);
    cw_ant_world_free(world);
    return status;
}

static inline cw_status build_patterns(errand *self, int variant) {
    (void)variant;
    static const char glider[] = "bo$2bo$3o!";
    cw_pattern *made[10] = {0};
    cw_world *world = NULL;
    cw_objects *objects = NULL;
    char *rle = NULL;
    bool equal = false;
    FRESH(cw_pattern_info, info);
    cw_status status = CW_OK;
    THEN(cw_pattern_parse, glider, strlen(glider), NULL, &made[0]);
    THEN(cw_pattern_from_cells, made[0], (int64_t[]){0, 0, 301, 7}, NULL, 2, &made[1]);
    THEN(cw_pattern_convolve, made[1], made[0], &made[2]);
    THEN(cw_pattern_orient, made[0], CW_ROTATE_90, &made[3]);
    THEN(cw_pattern_replace, made[2], made[0], NULL, made[3], &made[4]);
    THEN(cw_pattern_after, made[4], "4", NULL, NULL, &made[5]);
    THEN(cw_pattern_after, made[5], "4", NULL, NULL, &made[6]);
    THEN(cw_pattern_crop, made[6], &(cw_box){-50, -50, 0, 100, 100, 1}, &made[7]);
    THEN(cw_pattern_shift, made[3], -2, 2, &made[8]);
    THEN(cw_pattern_equals, made[7], made[8], &equal);
    THEN(cw_pattern_rectangle, made[0], "1, 1, 1000, 1000", &made[9]);
    THEN(cw_pattern_describe, made[9], &info);
    THEN(cw_pattern_objects, made[6], NULL, NULL, &objects);
    uint64_t hash = 0;
    THEN(cw_pattern_hash, made[9], &hash);
    THEN(cw_pattern_rle, made[6], &rle);
    THEN(cw_pattern_to_world, made[9], NULL, &world);
    note(self, hash + info.population + equal + (rle ? strlen(rle) : 0));
    note(self, objects ? cw_objects_at(objects, 1)->period : 0);
    cw_objects_free(objects);
    cw_pattern_free_text(rle);
    for (size_t i = 0; i < sizeof made / sizeof(cw_pattern *); i++)
        cw_pattern_free(made[i]);
    return finish_world(self, world, status);
}

typedef struct errand_case {
    const char *name;
    errand_fn run;
    int variant;
} errand_case;

#define ERRAND(run, variant) ((errand_case){#run " " #variant, run, variant})

static inline int remove_entry(const char *path, const struct stat *facts, int kind,
                               struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static inline bool errand_begin(errand *self, int threads, int64_t scale) {
    *self = (errand){.threads = threads, .scale = scale, .folder = "/tmp/cellwarp-XXXXXX"};
    /* Replacing a file on a disk can take longer than the errand. */
    if (access("/dev/shm", W_OK) == 0)
        strcpy(self->folder, "/dev/shm/cellwarp-XXXXXX");
    return mkdtemp(self->folder) != NULL;
}

static inline void errand_end(errand *self) {
    nftw(self->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#endif

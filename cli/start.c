#include "start.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include <cellwarp/batch.h>

#include "base/counts.h"
#include "help.h"
#include "report.h"

world_opener *start_open_world;

static bool scan_side(const char **text, int64_t *side) {
    uint64_t count;
    if (!count_scan(text, &count) || count < 1 || count > INT64_MAX)
        return false;
    *side = (int64_t)count;
    return true;
}

static bool scan_next_side(const char **text, int64_t *side) {
    return tolower((unsigned char)*(*text)++) == 'x' && scan_side(text, side);
}

/* WxH, with a depth of 0, or WxHxD. */
static bool parse_sides(const char *text, int64_t *width, int64_t *height, int64_t *depth) {
    *depth = 0;
    return scan_side(&text, width) && scan_next_side(&text, height) &&
           (!*text || (scan_next_side(&text, depth) && !*text));
}

static bool read_size(const char *text, void *value) {
    cw_world_options *world = value;
    const char *rest = text;
    int64_t side;
    world->overrides |= CW_OVERRIDE_SIZE;
    world->width = world->height = world->side = scan_side(&rest, &side) && !*rest ? side : 0;
    world->depth = 0;
    return world->side || strcasecmp(text, "none") == 0 ||
           parse_sides(text, &world->width, &world->height, &world->depth);
}

/* What follows `prefix`, in any letter case; or NULL. */
static const char *after(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool read_shape(const char *text, void *value) {
    cw_soup_options *soup = value;
    const char *rest;
    if ((rest = after(text, "rect:"))) {
        soup->shape = CW_SHAPE_RECT;
        return parse_sides(rest, &soup->width, &soup->height, &soup->depth);
    }
    if ((rest = after(text, "circle"))) {
        soup->shape = CW_SHAPE_CIRCLE;
        soup->radius = 0;
        return !*rest || (*rest++ == ':' && scan_side(&rest, &soup->radius) && !*rest);
    }
    if ((soup->source = after(text, "text:"))) {
        soup->shape = CW_SHAPE_TEXT;
        return *soup->source;
    }
    if ((soup->source = after(text, "image:"))) {
        soup->shape = CW_SHAPE_IMAGE;
        return *soup->source;
    }
    soup->shape = CW_SHAPE_ALL;
    return strcasecmp(text, "all") == 0;
}

static bool read_copies(const char *text, void *value) {
    return count_parse(text, value) && *(uint64_t *)value > 0;
}

static bool read_edges(const char *text, void *value) {
    int found = options_find_word(text, (const char *[]){"dead", "wrap", NULL});
    *(cw_edges *)value = found == 0 ? CW_EDGES_DEAD : CW_EDGES_WRAP;
    return found >= 0;
}

/* Given as 0, these two still override the file's. */
static bool read_noise(const char *text, void *value) {
    world_start *start = value;
    start->world.overrides |= CW_OVERRIDE_NOISE;
    return option_fraction.read(text, &start->world.noise);
}

static bool read_seed(const char *text, void *value) {
    world_start *start = value;
    start->world.overrides |= CW_OVERRIDE_NOISE_SEED;
    return option_count.read(text, &start->soup.seed);
}

static bool read_engine(const char *text, void *value) {
    static const char *const names[] = {[CW_ENGINE_AUTO] = "auto",
                                        [CW_ENGINE_DENSE] = "dense",
                                        [CW_ENGINE_REFERENCE] = "reference",
                                        [CW_ENGINE_SPARSE] = "sparse",
                                        [CW_ENGINE_HASHLIFE] = "hashlife",
                                        [CW_ENGINE_STREAMLIFE] = "streamlife",
                                        NULL};
    int found = options_find_word(text, names);
    *(cw_engine *)value = (cw_engine)found;
    return found >= 0;
}

const option_type option_size = {read_size,
                                 "WxH or WxHxD, such as 1024x768, one side for all, or none"};
const option_type option_edges = {read_edges, "dead or wrap"};

/* A slip would otherwise go unseen, and let another file of the rule's name be run. */
static bool read_folder(const char *text, void *value) {
    folder_list *list = value;
    const size_t used = strlen(list->text), room = sizeof list->text - used;
    struct stat found;
    return stat(text, &found) == 0 && S_ISDIR(found.st_mode) && !strchr(text, ':') &&
           (size_t)snprintf(list->text + used, room, "%s%s", used ? ":" : "", text) < room;
}

void start_add_rule_path(options *options, folder_list *folders) {
    static const option_type folder = {read_folder,
                                       "a folder that exists, with no colon in its path"};
    const option rows[] = {
        {"rule-path", 0, "DIR", &folder, folders,
         "look here for .rule files, before CELLWARP_RULES and Golly's folders; repeatable"},
        {0},
    };
    options_add(options, rows);
}

void start_add_options(options *options, start_options *given) {
    world_start *start = &given->start;
    static const option_type shape = {
        read_shape, "all, rect:WxH, rect:WxHxD, circle, circle:R, text:WORDS or image:FILE"};
    static const option_type copies = {read_copies, "a count of at least 1"};
    static const option_type engine = {read_engine,
                                       "auto, dense, sparse, hashlife, streamlife or reference"};
    static option_type noise = {read_noise, NULL}, seed = {read_seed, NULL};
    noise.expected = option_fraction.expected;
    seed.expected = option_count.expected;
    cw_world_options_init(&start->world, sizeof start->world);
    cw_soup_options_init(&start->soup, sizeof start->soup);
    start->soup.density = -1;

    const option rows[] = {
        {"rule", 0, "RULE", &option_text, (void *)&start->world.rule,
         "such as B36/S23, HighLife, Life:T64,64, Rule110 or FILE.rule (default: the file's, or "
         "B3/S23)"},
        {"size", 0, "W[xH[xD]]", &option_size, &start->world,
         "the size of a bounded world; one number is so many cells along each axis, and none is "
         "the unbounded plane (default: the file's, or none)"},
        {"edges", 0, "dead|wrap", &option_edges, &start->world.edges,
         HELP_EDGES("the file's, or dead")},
        {"soup", 0, "DENSITY", &option_fraction, &start->soup.density,
         "start from a soup: " HELP_SOUP},
        {"shape", 0, "SHAPE", &shape, &start->soup,
         "where the soup goes, centred: all, rect:WxH[xD], circle[:R], text:WORDS or "
         "image:FILE.png (default: all)"},
        {"scatter", 0, "N", &copies, &start->soup.scatter,
         "put N small copies of the shape at random places"},
        {"soup-id", 0, "ID", &option_text, (void *)&start->soup_id,
         "start from a search's soup: the root and then the index"},
        {"symmetry", 0, "NAME", &option_text, (void *)&start->symmetry, HELP_SYMMETRY},
        {"seed", 0, "N", &seed, start, "which soup, places and noise (default: the file's, or 0)"},
        {"noise", 0, "P", &noise, start,
         "the chance that a cell flips after each generation (default: the file's, or 0)"},
        {"region", 0, "REGION", &option_region, &given->regions,
         "'X,Y,W,H rule=R noise=P soup=D': a rectangle with its own settings, each optional; "
         "repeatable, and the later one wins; they replace a file's, as does none"},
        {"start-generation", 0, "N", &option_big_count, &given->generation,
         "count from this generation (default: the file's, or 0)"},
        {"engine", 0, "ENGINE", &engine, &start->world.engine,
         "auto, dense, or reference, which is slow and plain; on the plane also sparse, hashlife "
         "or streamlife (default: auto)"},
        {0},
    };
    options_add(options, rows);
    start_add_rule_path(options, &given->rule_path);
    compute_add_options(options, &given->compute);
}

/* Such a rule starts from a single cell. One that is misspelt counts too, so that its fault is
 * told.
 */
static bool is_line_rule(const start_options *given) {
    const char *rule = given->start.world.rule;
    cw_rule_info info;
    cw_rule_info_init(&info, sizeof info);
    return rule && (cw_rule_describe_in(rule, given->rule_path.text, &info, NULL) != CW_OK ||
                    info.dimensions == 1);
}

int start_check(const options *options, start_options *given) {
    world_start *start = &given->start;
    start->file = options->operand_count > 0 ? options->operands[0] : NULL;
    int status = region_list_parse(&given->regions, options->command);
    if (status != EXIT_DONE)
        return status;
    bool has_soup = start->soup.density >= 0;
    bool shaped = start->soup.shape != CW_SHAPE_ALL || start->soup.scatter;
    if (shaped && !has_soup && !region_list_has_soup(&given->regions))
        return report_usage(options->command, "--shape and --scatter say where a soup goes: give "
                                              "--soup DENSITY too, or --soup 1 for a solid shape");
    if (start->symmetry && !start->soup_id)
        return report_usage(options->command,
                            "--symmetry is that of a search's soup: give --soup-id too");
    if (start->soup_id && (start->file || has_soup || region_list_has_soup(&given->regions)))
        return report_usage(options->command,
                            "--soup-id gives the cells, so it takes no pattern and no other soup");
    if (!start->file && !start->soup_id && !has_soup && is_line_rule(given)) {
        has_soup = true;
        start->soup.density = 1;
        start->soup.shape = CW_SHAPE_RECT;
        start->soup.width = start->soup.height = 1;
    }
    if (!start->file && !start->soup_id && !has_soup && start->world.noise == 0 &&
        given->regions.count == 0)
        return report_usage(options->command,
                            "give a pattern file, - for standard input, or --soup DENSITY");
    if (start->file && has_soup)
        return report_usage(options->command,
                            "--soup would replace the cells of %s; give one or the other",
                            start->file);
    start->open = start_open_world;
    start->has_soup = has_soup || region_list_has_soup(&given->regions);
    start->soup.only_regions = !has_soup;
    start->soup.density = has_soup ? start->soup.density : 0;
    cw_world_options *world = &start->world;
    world->rule_path = given->rule_path.text;
    world->noise_seed = start->soup.seed;
    world->generation = given->generation.digits[0] ? given->generation.digits : NULL;
    world->overrides |= given->regions.is_given ? CW_OVERRIDE_REGIONS : 0;
    world->regions = given->regions.regions;
    world->region_count = given->regions.count;
    world->device = given->compute.device;
    world->device_index = given->compute.device_index;
    world->threads = given->compute.threads;
    world->max_memory = given->compute.max_memory;
    return EXIT_DONE;
}

#include "dataset/card.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <xxhash.h>

#include "base/error.h"
#include "dataset/tar.h"

#define SEAL                                                                                       \
    "<!-- Written by cellwarp, which replaces it only while it is unedited: %016" PRIx64 " -->\n"

enum {
    SEAL_SIZE = 128,
    MAX_CARD_BYTES = 16 << 10,
};

/* `datasets` has no way to refuse a folder but a missing file, whose name it shows. */
static void put_refusal(text *yaml, const char *reason) {
    text_append(yaml, "configs:\n- config_name: default\n  data_files: \"%s\"\n", reason);
}

static void put_splits(text *yaml, const recipe *recipe, const manifest *manifest) {
    /* Its cache goes by the folder's name and this text, and never looks at the files. */
    text_append(yaml,
                "configs:\n- config_name: default\n  description: manifest %016" PRIx64
                "\n  data_files:\n",
                manifest->record.checksum);
    for (int part = 0; part < SPLIT_MAX_PARTS; part++) {
        if (!manifest->samples[part])
            continue;
        const char *name = recipe->split.names[part], *dash = *name ? "-" : "";
        char split[CW_SAMPLE_PART_SIZE];
        stpcpy(split, *name ? name : "train");
        for (char *at = split; (at = strchr(at, '-'));) /* which it does not take */
            *at = '_';
        text_append(yaml, "  - split: \"%s\"\n", split);
        if (recipe->options.format == CW_DATASET_ARC)
            text_append(yaml, "    path: \"tasks%s%s.jsonl\"\n", dash, name);
        else
            text_append(yaml, "    path: \"samples%s%s-[0-9][0-9][0-9][0-9][0-9].tar\"\n", dash,
                        name);
    }
}

static void put_feature(text *yaml, const char *name, const char *kind, const char *type) {
    text_append(yaml, "    - {name: %s, %s: %s}\n", name, kind, type);
}

static void put_features(text *yaml, const recipe *recipe) {
    uint64_t shape[RECIPE_MAX_AXES];
    const int axes = recipe_sample_shape(recipe, shape);
    text_append(yaml, "dataset_info:\n  features:\n  - name: %s\n    dtype:\n      array%d_d:\n",
                tar_array_name(recipe), axes);
    for (int i = 0; i < axes; i++)
        text_append(yaml, "%s%" PRIu64, i ? ", " : "        shape: [", shape[i]);
    text_append(yaml, "]\n        dtype: uint8\n  - name: json\n    struct:\n");
    put_feature(yaml, "index", "dtype", "int64");
    put_feature(yaml, "rule", "dtype", "string");
    if (recipe->split.count)
        put_feature(yaml, "split", "dtype", "string");
    put_feature(yaml, "density", "dtype", "float64");
    put_feature(yaml, "died", "dtype", "int64");
    put_feature(yaml, "cycle_start", "dtype", "int64");
    put_feature(yaml, "period", "dtype", "int64");
    put_feature(yaml, "population", "sequence", "int64");
    if (recipe->options.measures) {
        put_feature(yaml, "entropy", "dtype", "float64");
        put_feature(yaml, "compression", "dtype", "float64");
    }
    text_append(yaml, "  - {name: __key__, dtype: string}\n  - {name: __url__, dtype: string}\n");
}

static void put_yaml(text *yaml, const recipe *recipe, share share, const manifest *manifest) {
    if (share.count) {
        put_refusal(yaml, "this is only a part of a dataset; run cellwarp dataset --join");
    } else if (recipe->options.format == CW_DATASET_NPY) {
        put_refusal(yaml, "load_dataset cannot read npy shards; use cellwarp dataset --format tar");
    } else {
        put_splits(yaml, recipe, manifest);
        if (recipe->options.format == CW_DATASET_TAR)
            put_features(yaml, recipe);
    }
}

static void put_samples(text *card, const recipe *recipe) {
    const cw_dataset_options *options = &recipe->options;
    uint64_t shape[RECIPE_MAX_AXES];
    const int axes = recipe_sample_shape(recipe, shape);
    text_append(card, "A sample is a random world and its next frames, as `uint8` of the shape ");
    for (int i = 0; i < axes; i++)
        text_append(card, "%s%" PRIu64, i ? ", " : "(", shape[i]);
    text_append(card, ").\nFrame t is generation %" PRIu64 " + t * %" PRIu64 ".\n%s",
                options->burn_in, options->every,
                options->packed ? "Cell x of a row is bit x % 8 of its byte x // 8.\n" : "");
    if (options->format == CW_DATASET_TAR)
        text_append(card,
                    "The tar files are WebDataset shards, with the fields `%s` and `json`.\n"
                    "`datasets.load_dataset(FOLDER)` opens them.\n",
                    tar_array_name(recipe));
    else
        text_append(card,
                    "Each `frames-N.npy` is an array of samples, and `labels-N.csv` has a row "
                    "for each.\n`cellwarp.Dataset(FOLDER)` opens them; "
                    "`datasets.load_dataset` cannot.\n");
    text_append(
        card,
        "\n| label | meaning |\n| --- | --- |\n"
        "| `index`, `rule`, `density` | the sample's number, its rule, and its soup's density |\n"
        "| `population` | the cells of each frame that are not in state 0 |\n"
        "| `died` | the generations from frame 0 until the world is empty for good, or -1 |\n"
        "| `cycle_start`, `period` | those until it enters a cycle, and in the cycle, or -1 |\n%s",
        options->measures ? "| `entropy`, `compression` | of all the frames together, from 0 "
                            "(uniform) to 1 (noise) |\n"
                          : "");
}

static void put_prose(text *card, const recipe *recipe, share share, const manifest *manifest) {
    const bool is_arc = recipe->options.format == CW_DATASET_ARC;
    text_append(card, "# %s of cellular automata\n\n", is_arc ? "ARC tasks" : "Samples");
    if (share.count)
        text_append(card,
                    "This is only part %" PRIu64 "/%" PRIu64 ". What follows holds once "
                    "`cellwarp dataset --join` has put the parts together.\n\n",
                    share.index, share.count);
    if (is_arc)
        text_append(
            card, "Each `task-N.json` has pairs of grids, one generation apart, in the format of "
                  "ARC-AGI. The training pairs\ndecide the test's output. "
                  "`datasets.load_dataset(FOLDER)` opens the `.jsonl` files, which have the\nsame "
                  "tasks, each with its `index` and `rule`.\n");
    else
        put_samples(card, recipe);
    if (recipe->split.count)
        text_append(card, "\nNo rule is in two splits.\n\n| split | count |\n| --- | --- |\n");
    for (int part = 0; part < recipe->split.count; part++)
        text_append(card, "| %s | %" PRIu64 " |\n", recipe->split.names[part],
                    manifest->samples[part]);
    text_append(card, "\n## How it was made\n\nBy `cellwarp dataset`, with these parameters:\n\n");
    manifest_put_summary(card, recipe);
    text_append(card, "\n`manifest.json` has them all, and each file's checksum.\n\n"
                      "    cellwarp dataset --verify FOLDER\n"
                      "    cellwarp dataset --from FOLDER -o AGAIN   # the same bytes\n\n");
}

static size_t make_seal(const char *body, size_t length, char seal[SEAL_SIZE]) {
    return (size_t)snprintf(seal, SEAL_SIZE, SEAL, XXH64(body, length, 0));
}

/* Frees the text. */
static cw_status put_sealed(folder *folder, const char *name, text *body, cw_error *error) {
    char seal[SEAL_SIZE];
    make_seal(body->characters, body->failed ? 0 : body->length, seal);
    text_append(body, "%s", seal);
    char *whole;
    TRY(text_finish(body, &whole, error));
    folder_file *file;
    cw_status status = folder_file_open(folder, name, &file, error)
                           ?: folder_file_write(file, whole, strlen(whole), error);
    free(whole);
    return folder_file_close(file, status, NULL, error);
}

cw_status card_write(folder *folder, const recipe *recipe, share share, const manifest *manifest,
                     cw_error *error) {
    text unfinished = {0}, yaml = {0}, card = {0};
    put_refusal(&unfinished, "this dataset is unfinished; run its command again with --resume");
    text_append(&unfinished, "# ");
    TRY(put_sealed(folder, CARD_UNFINISHED_NAME, &unfinished, error));

    put_yaml(&yaml, recipe, share, manifest);
    text_append(&yaml, "# ");
    TRY(put_sealed(folder, CARD_YAML_NAME, &yaml, error));

    text_append(&card, "---\ntags:\n- cellular-automata\n- synthetic\n");
    put_yaml(&card, recipe, share, manifest);
    text_append(&card, "---\n\n");
    put_prose(&card, recipe, share, manifest);
    return put_sealed(folder, CARD_NAME, &card, error);
}

bool card_is_ours(int descriptor, const char *name) {
    const int file = openat(descriptor, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    char card[MAX_CARD_BYTES], seal[SEAL_SIZE];
    const ssize_t size = pread(file, card, sizeof card, 0);
    close(file);
    const size_t seal_length = make_seal("", 0, seal);
    if (size < (ssize_t)seal_length)
        return false;
    const size_t length = (size_t)size - seal_length;
    return memcmp(card + length, seal, make_seal(card, length, seal)) == 0;
}

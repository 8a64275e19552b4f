/* Samples as WebDataset has them: members of a tar file whose names begin with the same key. */
#ifndef DATASET_TAR_H
#define DATASET_TAR_H

#include "dataset/recipe.h"

enum {
    TAR_BLOCK = 512,
    TAR_END_BYTES = 2 * TAR_BLOCK, /* of zeros */
};

/* A member's size has 11 octal digits. */
#define TAR_MAX_MEMBER_BYTES ((UINT64_C(1) << 33) - 1)

/* What follows the key in the name of a sample's array. */
static inline const char *tar_array_name(const recipe *recipe) {
    return recipe->options.packed ? "packed.npy" : "frames.npy";
}

/* The most that a sample takes. */
size_t tar_sample_bytes(const recipe *recipe);

/* Puts sample `i` of the arrays, whose cells follow `npy_header`. Returns the end. */
char *tar_put_sample(const recipe *recipe, const cw_samples *samples, size_t i,
                     const char *npy_header, char *at);

#endif

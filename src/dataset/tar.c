#include "dataset/tar.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "dataset/labels.h"
#include "io/formats/npy_header.h"

/* POSIX's ustar. */
typedef struct tar_header {
    char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8], type;
    char link[100], magic[6], version[2], rest[247];
} tar_header;

_Static_assert(sizeof(tar_header) == TAR_BLOCK, "a header is a block");

static size_t padded(size_t size) {
    return (size + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK;
}

size_t tar_sample_bytes(const recipe *recipe) {
    return 2 * sizeof(tar_header) + padded(NPY_HEADER_SIZE + recipe_sample_bytes(recipe)) +
           padded(labels_row_bytes(recipe));
}

static void put_octal(char *field, int digits, uint64_t number) {
    for (; digits--; number /= 8)
        field[digits] = (char)('0' + number % 8);
}

/* The member's bytes lie after the block at `start`, up to `end`. It has no owner and no time, so
 * that a dataset is the same wherever it is made. */
static char *close_member(char *start, const char *key, const char *field, char *end) {
    const size_t size = (size_t)(end - start) - TAR_BLOCK;
    tar_header header = {.mode = "0000644",
                         .user = "0000000",
                         .group = "0000000",
                         .time = "00000000000",
                         .type = '0',
                         .magic = "ustar",
                         .version = {'0', '0'}};
    stpcpy(stpcpy(header.name, key), field);
    put_octal(header.size, 11, size);
    memset(header.checksum, ' ', sizeof header.checksum);
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += ((const unsigned char *)&header)[i];
    put_octal(header.checksum, 6, sum);
    header.checksum[6] = '\0';
    memcpy(start, &header, sizeof header);
    memset(end, 0, padded(size) - size);
    return start + TAR_BLOCK + padded(size);
}

char *tar_put_sample(const recipe *recipe, const cw_samples *samples, size_t i,
                     const char *npy_header, char *at) {
    char key[24];
    snprintf(key, sizeof key, "%012" PRIu64 ".", samples->first + i);
    const size_t bytes = recipe_sample_bytes(recipe);
    char *cells = mempcpy(at + TAR_BLOCK, npy_header, NPY_HEADER_SIZE);
    at = close_member(at, key, tar_array_name(recipe),
                      mempcpy(cells, samples->cells + i * bytes, bytes));
    return close_member(at, key, "json", labels_put_json(recipe, samples, i, at + TAR_BLOCK));
}

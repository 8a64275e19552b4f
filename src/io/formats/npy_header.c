#include "io/formats/npy_header.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    PREFIX_SIZE = 10, /* the signature, the version and the length of the rest */
};

void npy_format_header(const uint64_t *shape, int axes, char header[NPY_HEADER_SIZE]) {
    npy_format_typed_header("|u1", shape, axes, header);
}

void npy_format_typed_header(const char *type, const uint64_t *shape, int axes,
                             char header[NPY_HEADER_SIZE]) {
    static const char prefix[PREFIX_SIZE] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_SIZE - PREFIX_SIZE, 0};
    memcpy(header, prefix, sizeof prefix);
    char *end = header + NPY_HEADER_SIZE - 1;
    char *at = stpcpy(stpcpy(header + PREFIX_SIZE, "{'descr': '"), type);
    at = stpcpy(at, "', 'fortran_order': False, 'shape': (");
    for (int i = 0; i < axes; i++)
        at += snprintf(at, (size_t)(end - at), "%" PRIu64 "%s", shape[i],
                       i + 1 < axes ? ", "
                       : i          ? "), }"
                                    : ",), }");
    memset(at, ' ', (size_t)(end - at));
    *end = '\n';
}

cw_status npy_write_header(output_file *file, uint64_t frames, const cw_box *box, int dimensions,
                           cw_error *error) {
    uint64_t shape[4] = {frames};
    int axes = frames > 0;
    if (dimensions == 3)
        shape[axes++] = (uint64_t)box->depth;
    if (dimensions > 1)
        shape[axes++] = (uint64_t)box->height;
    shape[axes++] = (uint64_t)box->width;
    char header[NPY_HEADER_SIZE];
    npy_format_header(shape, axes, header);
    return output_write(file, header, sizeof header, error);
}

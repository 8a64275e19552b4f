/* The header of a .npy array of uint8, which a byte per cell follows. */
#ifndef IO_FORMATS_NPY_HEADER_H
#define IO_FORMATS_NPY_HEADER_H

#include <cellwarp/world.h>

#include "base/file.h"

enum {
    NPY_HEADER_SIZE = 128 /* NumPy wants a multiple of 64 */
};

/* For up to 5 axes, whose product is below 2^64. */
void npy_format_header(const uint64_t *shape, int axes, char header[NPY_HEADER_SIZE]);

/* The same for another type of three characters, such as "<u8". */
void npy_format_typed_header(const char *type, const uint64_t *shape, int axes,
                             char header[NPY_HEADER_SIZE]);

/* The shape is (frames, depth, height, width), without frames if they are 0, and in 2D without the
 * depth. The box has fewer than 2^63 cells. */
cw_status npy_write_header(output_file *file, uint64_t frames, const cw_box *box, int dimensions,
                           cw_error *error);

#endif

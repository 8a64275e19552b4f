/* Writes a bounded world, or else the box of the live cells, as a .npy array of uint8. */
#include <inttypes.h>

#include "base/error.h"
#include "pattern/formats/format.h"
#include "pattern/formats/printer.h"

enum {
    HEADER_SIZE = 128, /* with the signature; NumPy wants a multiple of 64 */
    PREFIX_SIZE = 10,  /* the signature, the version and the length of the rest */
};

typedef struct array {
    printer out;
    cw_box box;
    int64_t written;
} array;

static cw_status put_run(void *context, const cell_run *run, cw_error *error) {
    (void)error;
    array *array = context;
    const cw_box *box = &array->box;
    int64_t at = ((run->z - box->z) * box->height + run->y - box->y) * box->width + run->x - box->x;
    print_repeated(&array->out, 0, at - array->written);
    print_repeated(&array->out, (char)run->state, run->length);
    array->written = at + run->length;
    return array->out.status;
}

static void print_header(printer *out, const cw_box *box, bool is_3d) {
    static const char prefix[PREFIX_SIZE] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - PREFIX_SIZE, 0};
    for (int i = 0; i < PREFIX_SIZE; i++)
        print_byte(out, prefix[i]);
    print_text(out, "{'descr': '|u1', 'fortran_order': False, 'shape': (");
    if (is_3d)
        print_format(out, "%" PRId64 ", ", box->depth);
    print_format(out, "%" PRId64 ", %" PRId64 "), }", box->height, box->width);
    print_repeated(out, ' ', HEADER_SIZE - 1 - (int64_t)out->used);
    print_byte(out, '\n');
}

cw_status npy_write(output_file *file, const pattern *pattern, cw_error *error) {
    bool bounded = pattern->topology->kind != TOPOLOGY_UNBOUNDED;
    array array = {.out = {.file = file, .error = error},
                   .box = bounded ? topology_extent(pattern->topology) : pattern->bounds};
    const cw_box *box = &array.box;
    print_header(&array.out, box, rule_dimensions(pattern->rule) == 3);
    TRY(pattern->cells.send(pattern->cells.context, &(run_sink){put_run, &array}, error));
    print_repeated(&array.out, 0, box->width * box->height * box->depth - array.written);
    return printer_flush(&array.out);
}

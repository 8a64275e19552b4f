#include "rule/topology.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

static void skip_blanks(const char **at) {
    *at += strspn(*at, " \t");
}

/* Stops just above the limit, so that no number of digits overflows. */
static bool read_number(const char **at, int64_t *number) {
    const char *start = *at;
    int64_t value = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        value = MIN(value * 10 + (**at - '0'), (int64_t)TOPOLOGY_MAX_SIDE + 1);
    if (*at != start)
        *number = value;
    return *at != start;
}

/* A side with its shift, such as "31+5". Without digits it keeps `*length`, as in Golly. */
static bool read_side(const char **at, int64_t *length, bool *shifted) {
    skip_blanks(at);
    if (read_number(at, length) && (**at == '+' || **at == '-')) {
        int64_t shift;
        ++*at;
        if (!read_number(at, &shift))
            return false;
        *shifted |= shift != 0;
    }
    skip_blanks(at);
    return true;
}

static cw_status refuse_shape(const char *shapes, cw_error *error) {
    return FAIL(error, CW_ERROR_UNSUPPORTED, "%s are not supported yet", shapes);
}

static cw_status refuse_spelling(cw_error *error) {
    return FAIL(error, CW_ERROR_INPUT,
                "write :P for dead edges or :T for a torus, then the width and height, as in "
                ":T64,48");
}

static cw_status read_kind(char letter, topology_kind *kind, cw_error *error) {
    switch (letter) {
    case 'P':
    case 'p':
        *kind = TOPOLOGY_PLANE;
        return CW_OK;
    case 'T':
    case 't':
        *kind = TOPOLOGY_TORUS;
        return CW_OK;
    case 'K':
    case 'k':
        return refuse_shape("Klein bottles", error);
    case 'C':
    case 'c':
        return refuse_shape("cross-surfaces", error);
    case 'S':
    case 's':
        return refuse_shape("spheres", error);
    default:
        return refuse_spelling(error);
    }
}

static cw_status read_topology(const char *at, topology *read, cw_error *error) {
    *read = (topology){.kind = TOPOLOGY_UNBOUNDED};
    skip_blanks(&at);
    if (!*at)
        return CW_OK;
    TRY(read_kind(*at++, &read->kind, error));

    bool shifted = false;
    bool well_formed = read_side(&at, &read->width, &shifted);
    read->height = read->width;
    if (well_formed && *at == ',') {
        at++;
        well_formed = read_side(&at, &read->height, &shifted);
    }
    if (!well_formed || *at || (shifted && read->kind != TOPOLOGY_TORUS))
        return refuse_spelling(error);
    if (MAX(read->width, read->height) > TOPOLOGY_MAX_SIDE)
        return FAIL(error, CW_ERROR_INPUT, "a side may have at most %d cells", TOPOLOGY_MAX_SIDE);
    if (shifted)
        return refuse_shape("shifted tori", error);
    if (read->width == 0 && read->height == 0)
        read->kind = TOPOLOGY_UNBOUNDED;
    else if (read->width == 0 || read->height == 0)
        return refuse_shape("tubes and strips, with one side of 0,", error);
    return CW_OK;
}

cw_status topology_parse(const char *text, topology *topology, cw_error *error) {
    cw_status status = read_topology(text, topology, error);
    if (status != CW_OK)
        error_prefix(error, "topology \":%.60s\": ", text);
    return status;
}

void topology_name(const topology *topology, char name[TOPOLOGY_NAME_SIZE]) {
    name[0] = '\0';
    if (topology->kind != TOPOLOGY_UNBOUNDED)
        snprintf(name, TOPOLOGY_NAME_SIZE, ":%c%" PRId64 ",%" PRId64,
                 topology->kind == TOPOLOGY_TORUS ? 'T' : 'P', topology->width, topology->height);
}

cw_box topology_extent(const topology *topology) {
    return (cw_box){.x = -(topology->width / 2),
                    .y = -(topology->height / 2),
                    .width = topology->width,
                    .height = topology->height,
                    .z = -(topology->depth / 2),
                    .depth = topology->depth ?: 1};
}

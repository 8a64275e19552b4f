/* The part of XLA's foreign function interface that xla.c uses. It is a stable ABI, and is declared
 * here so that a build needs no jaxlib. XLA's own structs may go on after these members. */
#ifndef PYTHON_XLA_H
#define PYTHON_XLA_H

#include <stddef.h>
#include <stdint.h>

enum {
    XLA_MAJOR = 0,
    XLA_MINOR = 3,
    XLA_METADATA = 1, /* a type of extension */
    XLA_INVALID_ARGUMENT = 3,
    XLA_RESOURCE_EXHAUSTED = 8,
    XLA_INTERNAL = 13,
};

/* A struct's size ends with its last member, before any padding. */
#define XLA_SIZE(type, last) (offsetof(type, last) + sizeof((type){0}.last))

typedef struct xla_error xla_error;

typedef struct xla_version {
    size_t size;
    void *extension;
    int major, minor;
} xla_version;

typedef struct xla_metadata {
    size_t size;
    xla_version version;
    uint32_t traits;
} xla_metadata;

typedef struct xla_extension {
    size_t size;
    int type;
    void *next;
    xla_metadata *metadata; /* only with XLA_METADATA */
} xla_extension;

typedef struct xla_new_error {
    size_t size;
    void *extension;
    const char *message;
    int code;
} xla_new_error;

typedef struct xla_stream_query {
    size_t size;
    void *extension, *context, *stream;
} xla_stream_query;

typedef struct xla_device_query {
    size_t size;
    void *extension, *context;
    int32_t device;
} xla_device_query;

typedef struct xla_api {
    size_t size;
    void *extension;
    xla_version version;
    void *internal;
    xla_error *(*create_error)(xla_new_error *);
    void *unused[3];
    xla_error *(*get_stream)(xla_stream_query *);
    void *more_unused[12];
    xla_error *(*get_device)(xla_device_query *);
} xla_api;

typedef struct xla_buffer {
    size_t size;
    void *extension;
    int type;
    void *data;
    int64_t rank, *sides;
} xla_buffer;

typedef struct xla_buffers {
    size_t size;
    void *extension;
    int64_t count;
    int *kinds;
    xla_buffer **items;
} xla_buffers;

typedef struct xla_string {
    const char *characters;
    size_t length;
} xla_string;

typedef struct xla_scalar {
    int type;
    void *value;
} xla_scalar;

typedef struct xla_array {
    int type;
    size_t count;
    void *data;
} xla_array;

typedef struct xla_attributes {
    size_t size;
    void *extension;
    int64_t count;
    int *kinds;
    xla_string **names;
    void **items; /* strings, scalars and arrays */
} xla_attributes;

typedef struct xla_call {
    size_t size;
    xla_extension *extension;
    const xla_api *api;
    void *context;
    int stage;
    xla_buffers operands, results;
    xla_attributes attributes;
} xla_call;

#endif

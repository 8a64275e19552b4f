/* Writes one JSON object, on one line. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>
#include <stdio.h>

typedef struct json_object {
    FILE *to;
    bool has_members;
} json_object;

json_object json_begin(FILE *to);
void json_end(json_object *object);

void json_string(json_object *object, const char *key, const char *text);

/* A number, null or array, which `format` must spell as JSON. */
void json_value(json_object *object, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif

#include "json.h"

#include <stdarg.h>

json_object json_begin(FILE *to) {
    fputc('{', to);
    return (json_object){.to = to};
}

void json_end(json_object *object) {
    fputs("}\n", object->to);
}

static void put_key(json_object *object, const char *key) {
    fprintf(object->to, "%s\"%s\": ", object->has_members ? ", " : "", key);
    object->has_members = true;
}

void json_string(json_object *object, const char *key, const char *text) {
    put_key(object, key);
    fputc('"', object->to);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(object->to, "\\u%04x", *c);
        else
            fputc(*c, object->to);
    fputc('"', object->to);
}

void json_value(json_object *object, const char *key, const char *format, ...) {
    put_key(object, key);
    va_list values;
    va_start(values, format);
    vfprintf(object->to, format, values);
    va_end(values);
}

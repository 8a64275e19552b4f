#include "pattern/formats.h"

#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/numbers.h"

typedef struct signature {
    const char *start, *what;
} signature;

static const signature pattern_formats[] = {
    {"[M2]", "macrocell"}, {"#Life 1.05", "Life 1.05"}, {"#Life 1.06", "Life 1.06"},
    {"#MCell", "MCell"},   {"3D version", "RLE3"},      {"\x93NUMPY", "NumPy's .npy"},
};

static const signature other_content[] = {
    {"<", "an HTML or XML page, not a pattern file; download the raw file"},
    {"{\\rtf", "rich text, not a pattern file; save it as plain text"},
    {"\xFF\xFE", "UTF-16 text; save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
    {"PK\x03\x04", "a zip archive, not a pattern file; unpack it first"},
};

static const char *match(const char *text, const signature *signatures, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strncasecmp(text, signatures[i].start, strlen(signatures[i].start)) == 0)
            return signatures[i].what;
    return NULL;
}

static cw_status refuse_format(const char *format, cw_error *error) {
    return FAIL(error, CW_ERROR_UNSUPPORTED, "the %s format is not supported yet; " FORMATS_READ,
                format);
}

static const char *first_word(const input *in) {
    return in->at + strspn(in->at, " \t\n");
}

cw_status formats_check_signature(const input *in, cw_error *error) {
    const char *text = first_word(in);
    if (text == in->end && in->exhausted)
        return FAIL(error, CW_ERROR_INPUT, "the file is empty");
    const char *format = match(text, pattern_formats, COUNT_OF(pattern_formats));
    if (format)
        return refuse_format(format, error);
    const char *content = match(text, other_content, COUNT_OF(other_content));
    if (content)
        return FAIL(error, CW_ERROR_INPUT, "%s (" FORMATS_READ ")", content);
    return CW_OK;
}

static bool is_binary(const input *in) {
    for (const char *c = in->at; c < in->end; c++)
        if ((unsigned char)*c < '\t')
            return true;
    return false;
}

static bool is_apgcode(const char *text) {
    if (text[0] != 'x' || !text[1] || !strchr("spq", text[1]))
        return false;
    size_t digits = strspn(text + 2, "0123456789");
    return digits > 0 && text[2 + digits] == '_';
}

static bool is_plaintext(const char *text) {
    return text[0] == '!' || strspn(text, ".Oo* ") == strcspn(text, "\n");
}

cw_status formats_refuse_unsigned(const input *in, cw_error *error) {
    if (is_binary(in))
        return FAIL(error, CW_ERROR_INPUT, "binary data, not a pattern file; " FORMATS_READ);
    if (is_apgcode(first_word(in)))
        return refuse_format("apgcode", error);
    if (is_plaintext(first_word(in)))
        return refuse_format("plaintext (.cells)", error);
    return FAIL(error, CW_ERROR_INPUT,
                "not a pattern file: it has no header such as \"x = 3, y = 3\" and no cells such "
                "as \"bo$2bo$3o!\"; " FORMATS_READ);
}

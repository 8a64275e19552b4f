/* Rules that go by a name, and families that are told by their look. */
#include <string.h>

#include "base/numbers.h"
#include "rule/notation.h"

static const struct {
    const char *name, *spelling;
} well_known[] = {
    {"life", "b3/s23"},
    {"conway", "b3/s23"},
    {"conwayslife", "b3/s23"},
    {"gameoflife", "b3/s23"},
    {"conwaysgameoflife", "b3/s23"},
    {"2x2", "b36/s125"},
    {"34life", "b34/s34"},
    {"amoeba", "b357/s1358"},
    {"anneal", "b4678/s35678"},
    {"antilife", "b0123478/s01234678"},
    {"assimilation", "b345/s4567"},
    {"briansbrain", "/2/3"},
    {"coagulations", "b378/s235678"},
    {"coral", "b3/s45678"},
    {"dayandnight", "b3678/s34678"},
    {"daynight", "b3678/s34678"},
    {"diamoeba", "b35678/s5678"},
    {"dotlife", "b3/s023"},
    {"drylife", "b37/s23"},
    {"eightlife", "b3/s238"},
    {"flock", "b3/s12"},
    {"fredkin", "b1357/s02468"},
    {"gnarl", "b1/s1"},
    {"highlife", "b36/s23"},
    {"honeylife", "b38/s238"},
    {"lifewithoutdeath", "b3/s012345678"},
    {"livefreeordie", "b2/s0"},
    {"longlife", "b345/s5"},
    {"maze", "b3/s12345"},
    {"mazectric", "b3/s1234"},
    {"morley", "b368/s245"},
    {"move", "b368/s245"},
    {"pedestrianlife", "b38/s23"},
    {"pseudolife", "b357/s238"},
    {"replicator", "b1357/s1357"},
    {"seeds", "b2/s"},
    {"serviettes", "b234/s"},
    {"stains", "b3678/s235678"},
    {"starwars", "345/2/4"},
    {"tlife", "b3/s2-i34q"},
    {"vote", "b5678/s45678"},
    {"walledcities", "b45678/s2345"},
};

/* The best known of the tables that come with Golly. */
static const char *const rule_tables[] = {
    "wireworld", "jvn29", "nobili32", "hutton32", "langtonsloops", "langtonsant", "codd", "evoloop",
};

/* Punctuation does not count, so "Day & Night" and "Brian's Brain" are found. */
static bool is_name(const char *text, const char *name) {
    for (;; text++, name++) {
        text += strspn(text, "'&-_");
        if (*text != *name || !*name)
            return *text == *name;
    }
}

const char *notation_expand_name(const char *text) {
    for (size_t i = 0; i < COUNT_OF(well_known); i++)
        if (is_name(text, well_known[i].name))
            return well_known[i].spelling;
    return text;
}

static bool is_only(const char *text, const char *characters) {
    return *text && text[strspn(text, characters)] == '\0';
}

static int count_of(const char *text, char wanted) {
    int count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

const char *notation_other_family(const char *text) {
    size_t length = strlen(text);
    if (strncmp(text, "map", 3) == 0 && length > 8)
        return "MAP rules";
    if (text[0] == 'w' && is_only(text + 1, "0123456789"))
        return "Wolfram's one-dimensional rules";
    if (strncmp(text, "3d", 2) == 0 || (length == 4 && is_only(text, "0123456789")) ||
        (count_of(text, '/') == 3 && strchr("mn", text[length - 1])))
        return "3D rules";
    if ((text[0] == 'r' && strspn(text + 1, "0123456789") > 0 && strchr(text, ',')) ||
        (count_of(text, ',') == 4 && is_only(text, "0123456789,")))
        return "Larger than Life rules";
    for (size_t i = 0; i < COUNT_OF(rule_tables); i++)
        if (is_name(text, rule_tables[i]))
            return "Golly's .rule tables";
    return NULL;
}

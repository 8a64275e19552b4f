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
    {"banners", "2367/3457/5"},
    {"bloomerang", "234/34678/24"},
    {"briansbrain", "/2/3"},
    {"caterpillars", "124567/378/4"},
    {"coagulations", "b378/s235678"},
    {"cooties", "23/2/8"},
    {"coral", "b3/s45678"},
    {"dayandnight", "b3678/s34678"},
    {"daynight", "b3678/s34678"},
    {"diamoeba", "b35678/s5678"},
    {"dotlife", "b3/s023"},
    {"drylife", "b37/s23"},
    {"eightlife", "b3/s238"},
    {"fireworks", "2/13/21"},
    {"flock", "b3/s12"},
    {"fredkin", "b1357/s02468"},
    {"frogs", "12/34/3"},
    {"gnarl", "b1/s1"},
    {"highlife", "b36/s23"},
    {"honeylife", "b38/s238"},
    {"justfriends", "b2-a/s12"},
    {"lava", "12345/45678/8"},
    {"lifewithoutdeath", "b3/s012345678"},
    {"lines", "012345/458/3"},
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
    {"sticks", "3456/2/6"},
    {"tlife", "b3/s2-i34q"},
    {"transers", "345/26/5"},
    {"vote", "b5678/s45678"},
    {"walledcities", "b45678/s2345"},
    {"xtasy", "1456/2356/16"},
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
    return NULL;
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
    if (is_name(text, "busyboxes") || is_name(text, "busyboxesw"))
        return "Busy Boxes rules";
    if ((text[0] == 'r' && strspn(text + 1, "0123456789") > 0 && strchr(text, ',')) ||
        (count_of(text, ',') == 4 && is_only(text, "0123456789,")))
        return "Larger than Life rules";
    for (size_t i = 0; i < COUNT_OF(rule_tables); i++)
        if (is_name(text, rule_tables[i]))
            return "Golly's .rule tables";
    return NULL;
}

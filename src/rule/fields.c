/* The birth and survival spellings: B3/S23, b3s23, S23/B3, 23/3, B3_S23, 345/2/4, g4b2s345. */
#include <string.h>

#include "base/numbers.h"
#include "rule/notation.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool skip_separator(const char **at) {
    bool found = **at == '/' || **at == '_';
    *at += found;
    return found;
}

static bool read_states(const char **at, int *states) {
    if (!is_digit(**at))
        return false;
    for (*states = 0; is_digit(**at); ++*at)
        *states = MIN(*states * 10 + (**at - '0'), 1000000);
    return true;
}

typedef struct count_list {
    char label; /* 'b', 's' or 0 */
    uint32_t digits;
} count_list;

static count_list read_list(const char **at, rule_fields *fields) {
    count_list list = {0};
    if (**at == 'b' || **at == 's')
        list.label = *(*at)++;
    while (is_digit(**at)) {
        list.digits |= 1U << (*(*at)++ - '0');
        size_t letters = strspn(*at, "-cekainyqjrtwz");
        fields->has_hensel_letters |= letters > 0;
        *at += letters;
    }
    return list;
}

bool notation_read_fields(const char *text, rule_fields *fields) {
    *fields = (rule_fields){.states = 2};
    const char *at = text;
    bool states_lead = *at == 'g';
    if (states_lead) {
        at++;
        if (!read_states(&at, &fields->states))
            return false;
        skip_separator(&at);
    }

    count_list first = read_list(&at, fields);
    bool separated = skip_separator(&at);
    count_list second = read_list(&at, fields);
    if (first.label ? first.label == second.label : !separated)
        return false;
    bool birth_leads = first.label == 'b' || second.label == 's';
    fields->birth = birth_leads ? first.digits : second.digits;
    fields->survival = birth_leads ? second.digits : first.digits;

    if (!states_lead && skip_separator(&at)) {
        at += *at == 'c' || *at == 'g';
        if (!read_states(&at, &fields->states))
            return false;
    }
    if (*at == 'h' || *at == 'v')
        fields->neighbourhood = *at++;
    return *at == '\0';
}

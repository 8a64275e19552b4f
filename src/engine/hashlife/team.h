/* How many threads a step should use. Now and then a team of another size has a short trial, and
 * takes over if it is faster. Lost trials come so seldom that they cost little. */
#ifndef ENGINE_HASHLIFE_TEAM_H
#define ENGINE_HASHLIFE_TEAM_H

typedef struct shift_record {
    int team;
    double stages, seconds;
} shift_record;

typedef struct team_policy {
    int fixed;          /* tests may choose the size */
    shift_record usual; /* lately */
    shift_record trial; /* so far; its team is 0 between trials */
    double wait;        /* in seconds, until the next trial */
    int trials;
} team_policy;

team_policy team_policy_begin(void);
/* From 1 to `most`. */
int team_size(team_policy *policy, int most);
void team_note(team_policy *policy, shift_record shift);

#endif

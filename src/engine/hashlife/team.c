#include "engine/hashlife/team.h"

#include "base/numbers.h"

/* In seconds. Starting threads costs too much for a run that is shorter than the first. */
static const double FIRST_WAIT = 8e-3, LEAST_WAIT = 20e-3, MOST_WAIT = 1;
static const double MEMORY = 20e-3, TRIAL = 12e-3, MOST_LOSS = 2e-3;
static const double WAIT_PER_LOSS = 50;
/* What a larger team must gain over a smaller one. */
static const double LEAST_SPEEDUP = 1.08;

team_policy team_policy_begin(void) {
    return (team_policy){.usual.team = 1, .wait = FIRST_WAIT};
}

/* Larger and smaller teams take turns: all threads, half of them and so on; and half the usual
 * team, or one thread. */
static int next_trial(team_policy *policy, int most) {
    const int usual = policy->usual.team, turn = policy->trials++;
    int larger = 0;
    while (most >> larger > usual)
        larger++;
    if (usual == 1)
        return most >> turn % larger;
    if (larger && turn % 2 == 0)
        return most >> turn / 2 % larger;
    return turn % 4 == 3 ? 1 : usual / 2;
}

int team_size(team_policy *policy, int most) {
    if (most < 2)
        return 1;
    if (MAX(policy->usual.team, policy->trial.team) > most)
        *policy = team_policy_begin();
    if (!policy->trial.team && policy->wait <= 0)
        policy->trial = (shift_record){.team = next_trial(policy, most)};
    return policy->trial.team ?: policy->usual.team;
}

static void add(shift_record *sum, double kept, shift_record shift) {
    sum->stages = kept * sum->stages + shift.stages;
    sum->seconds = kept * sum->seconds + shift.seconds;
}

void team_note(team_policy *policy, shift_record shift) {
    shift_record *usual = &policy->usual, *trial = &policy->trial;
    policy->wait -= shift.seconds;
    if (shift.team == usual->team)
        add(usual, MEMORY / (MEMORY + shift.seconds), shift);
    if (shift.team != trial->team)
        return;
    add(trial, 1, shift);
    const double handicap = trial->team > usual->team ? 1 / LEAST_SPEEDUP : LEAST_SPEEDUP;
    const double loss =
        trial->seconds - handicap * trial->stages * usual->seconds / MAX(usual->stages, 1);
    if (trial->seconds < TRIAL && loss < MOST_LOSS)
        return;
    if (loss < 0) {
        policy->trials = 0;
        *usual = *trial;
    }
    policy->wait = MIN(MAX(loss * WAIT_PER_LOSS, LEAST_WAIT), MOST_WAIT);
    trial->team = 0;
}

/* When CW_ENGINE_AUTO tries another engine, for how long, and when that engine has won. It has no
 * clock and sees no cells, so tests can drive it.
 *
 * The sparse and dense engines keep a steady pace, which a few generations reveal. HashLife starts
 * slowly and may speed up without limit, which only running it can show. So its trials get twice as
 * long each time, and it is left only once it has stopped speeding up. Lost trials are paid from a
 * share of the whole run's time, as far as that can be foreseen. */
#ifndef ENGINE_SELECTOR_POLICY_H
#define ENGINE_SELECTOR_POLICY_H

#include <stdbool.h>

typedef enum engine_kind {
    KIND_SPARSE,
    KIND_HASHLIFE,
    KIND_DENSE_HOST,
    KIND_DENSE_DEVICE,
    KIND_REFERENCE,
    KIND_COUNT,
} engine_kind;

/* Starts as {0}, but for `current`. Times are in seconds, and rates in generations a second. */
typedef struct policy {
    engine_kind current;
    double seconds; /* of the whole run, trials included */
    bool has_opened;
    double reviewed_at;
    double period_generations, period_seconds; /* since the last review */
    double rate;                               /* of the current engine; 0 if not known yet */
    double longest_advance;                    /* in generations */
    double stats_seconds;
    double lost_seconds[KIND_COUNT], last_lost_budget[KIND_COUNT];
} policy;

/* What can be told of an engine without running it. */
typedef struct prospect {
    double move_seconds;
    double rate; /* for HashLife and the sparse engine, the most that can be hoped for */
} prospect;

void policy_note_advance(policy *policy, double generations, double seconds);
void policy_note_switch(policy *policy, engine_kind kind, double rate);

/* The most generations to ask for, so that the engine is back for the next review. */
double policy_stride(const policy *policy);

/* True if it is time to consider other engines, with so many generations left. */
bool policy_begin_review(policy *policy, double remaining);
/* A review begins with stats, or else goes by the last ones. */
bool policy_affords_stats(const policy *policy, double remaining);
void policy_note_stats(policy *policy, double seconds);
/* Which dense engine to try first: the one that would finish first. */
engine_kind policy_better_dense(prospect cpu, prospect cuda, double remaining);
/* The seconds that a trial may take; 0 for none. */
double policy_trial_budget(const policy *policy, engine_kind kind, prospect prospect,
                           double remaining);

/* The same for going on with a lost opening trial, whose last step had this rate. A growing pattern
 * slows the other engines down, and a new trial would first have to learn all of it. */
double policy_resumed_budget(const policy *policy, double opening_rate, double remaining);

typedef enum verdict {
    VERDICT_OPEN,
    VERDICT_WON,
    VERDICT_LOST,
} verdict;

typedef struct trial_record {
    engine_kind kind;
    double budget;
    double seconds, generations; /* so far, with the move */
    double lag;                  /* generations by which it started behind the run */
    int advances;
    double last_seconds, last_generations;
    bool finished; /* no generations are left */
} trial_record;

/* The most generations to ask for next. */
double policy_trial_stride(const policy *policy, const trial_record *trial);
verdict policy_judge(const policy *policy, const trial_record *trial);
void policy_note_trial(policy *policy, const trial_record *trial, bool won);

#endif

#include "ants/tally/counts.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"

enum {
    ENTRY_OVERHEAD = 64 /* a tree's node, and a place in the list */
};

typedef struct counted_rule {
    cw_ant_lattice lattice;
    uint64_t first, count;
    char text[];
} counted_rule;

typedef struct counted_kind {
    const counted_rule *rule;
    cw_ant_job job;
    cw_ant_proof proof;
    cw_ant_kind kind;
} counted_kind;

static int order_of(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_rules(const void *left, const void *right) {
    const counted_rule *a = left, *b = right;
    return order_of(a->lattice, b->lattice) ?: strcmp(a->text, b->text);
}

static int compare_kinds(const void *left, const void *right) {
    const counted_kind *a = left, *b = right;
    return order_of(a->rule->first, b->rule->first) ?: order_of(a->kind.kind, b->kind.kind)
               ?: order_of(a->proof.period, b->proof.period)
               ?: order_of(a->proof.out_of_memory, b->proof.out_of_memory);
}

static int compare_for_output(const void *left, const void *right) {
    const counted_kind *a = *(counted_kind *const *)left, *b = *(counted_kind *const *)right;
    return order_of(a->rule->first, b->rule->first) ?: order_of(b->kind.count, a->kind.count)
               ?: order_of(a->kind.first, b->kind.first);
}

/* Puts a copy of the key into the tree. NULL if there is no memory. */
static void *insert(kind_counts *self, void **tree, const void *key, size_t bytes,
                    int (*compare)(const void *, const void *)) {
    void *copy = budget_charge(self->memory, bytes + ENTRY_OVERHEAD) ? malloc(bytes) : NULL;
    if (copy && tsearch(memcpy(copy, key, bytes), tree, compare))
        return copy;
    free(copy);
    return NULL;
}

static counted_rule *find_rule(kind_counts *self, const tally_row *row) {
    if (self->last && ant_rules_agree(&self->last_rule, &row->job.rule))
        return self->last;
    union {
        counted_rule rule;
        char room[sizeof(counted_rule) + ANT_RULE_TEXT_SIZE];
    } key = {.rule = {row->job.rule.lattice, row->number, 0}};
    char *text = key.room + offsetof(counted_rule, text);
    ant_rule_spell(&row->job.rule, text);
    counted_rule **found = tfind(&key, &self->rule_tree, compare_rules);
    const size_t bytes = sizeof key.rule + strlen(text) + 1;
    self->last_rule = row->job.rule;
    return self->last = found ? *found : insert(self, &self->rule_tree, &key, bytes, compare_rules);
}

static counted_kind *find_kind(kind_counts *self, const counted_rule *rule, const tally_row *row) {
    counted_kind key = {rule, .proof = row->proof,
                        .kind = {sizeof key.kind, row->kind, .first = row->number}};
    counted_kind **found = tfind(&key, &self->kind_tree, compare_kinds);
    if (found)
        return *found;
    char text[ANT_RULE_TEXT_SIZE];
    key.job = ant_job_publish(&row->job, text);
    key.job.rule = rule->text;
    counted_kind **kinds =
        array_make_room(self->kinds, self->count, &self->capacity, sizeof(counted_kind *));
    if (!kinds)
        return NULL;
    self->kinds = kinds;
    kinds[self->count] = insert(self, &self->kind_tree, &key, sizeof key, compare_kinds);
    return kinds[self->count] ? kinds[self->count++] : NULL;
}

cw_status kind_counts_add(kind_counts *self, const tally_row *row, cw_error *error) {
    counted_rule *rule = find_rule(self, row);
    counted_kind *kind = rule ? find_kind(self, rule, row) : NULL;
    if (!kind)
        return FAIL(error, CW_ERROR_MEMORY,
                    "more than %zu kinds do not fit in the %" PRIu64 " bytes of memory",
                    self->count, self->memory->cap);
    if (__builtin_add_overflow(rule->count, row->count, &rule->count))
        return FAIL(error, CW_ERROR_INPUT, "its rule's counts add up to 2^64 or more");
    kind->kind.count += row->count;
    return CW_OK;
}

cw_status kind_counts_give(kind_counts *self, cw_ant_kind_fn take_kind, void *user,
                           cw_error *error) {
    if (self->count)
        qsort(self->kinds, self->count, sizeof(counted_kind *), compare_for_output);
    for (size_t i = 0; i < self->count; i++) {
        counted_kind *one = self->kinds[i];
        one->kind.share = (double)one->kind.count / (double)one->rule->count;
        if (!take_kind(user, &one->job, &one->proof, &one->kind))
            return FAIL(error, CW_CANCELLED, "cancelled while tallying");
    }
    return CW_OK;
}

void kind_counts_free(kind_counts *self) {
    tdestroy(self->kind_tree, free);
    tdestroy(self->rule_tree, free);
    free(self->kinds);
}

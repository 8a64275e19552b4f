#include <stdlib.h>

#include "engine/streamlife/state.h"

enum {
    MEMOS_PER_REPORT = 1 << 12,
    IDS_PER_MEMO = 2 + 9 * LAYERS + 9,
};

void memo_settle(memo_batch *batch, int i, node_id result) {
    const node_id memo = batch->memos[i];
    const int last = --batch->count;
    batch->memos[i] = batch->memos[last];
    batch->memos[last] = memo;
    batch->results[last] = result;
}

/* Replaces held memos with their results. Some may come twice. */
static cw_status work_out(stream_step *step, int level, memo_work work, int count,
                          const uint16_t *places, node_id *answers) {
    node_id *ids = calloc((size_t)count, IDS_PER_MEMO * sizeof *ids);
    if (!ids)
        return FAIL_MEMORY(step->error);
    memo_batch batch = {level, 0, ids, ids + count, ids + 11 * count, ids + 2 * count};
    for (int i = 0; i < count; i++) {
        node *memo = store_node(step->store, answers[places[i]]);
        if (memo->result == RESULT_UNKNOWN)
            batch.memos[batch.count++] = answers[places[i]];
        memo->result = RESULT_PENDING;
    }
    const int distinct = batch.count;
    held hold;
    hashlife_hold(step->hashlife, &hold, ids, (size_t)count * IDS_PER_MEMO);
    cw_status status = CW_OK;
    if ((step->until_report -= count) < 0) {
        step->until_report = MEMOS_PER_REPORT;
        status = progress_report(step->hashlife->progress, 0, step->error);
    }
    status = status ?: work(step, &batch);
    hashlife_release(step->hashlife, &hold);
    for (int i = 0; i < distinct; i++)
        store_node(step->store, batch.memos[i])->result =
            status ? RESULT_UNKNOWN : batch.results[i];
    for (int i = 0; i < count && status == CW_OK; i++)
        answers[places[i]] = store_node(step->store, answers[places[i]])->result;
    free(ids);
    return status;
}

cw_status memo_recall(stream_step *step, int level, memo_work work, int count, node_id *answers) {
    uint16_t waiting[count + 1];
    const int unknown = store_recall(step->store, count, step->keys, answers, waiting);
    for (int next = 0; next < unknown;) {
        int found = 0;
        for (; next < unknown && found < step->most_memos; next++) {
            node_id *answer = &answers[waiting[next]];
            const node_id result = store_node(step->store, *answer)->result;
            if (result == RESULT_UNKNOWN)
                waiting[found++] = waiting[next];
            else
                *answer = result; /* an earlier batch had it too */
        }
        if (found)
            TRY(work_out(step, level, work, found, waiting, answers));
    }
    return CW_OK;
}

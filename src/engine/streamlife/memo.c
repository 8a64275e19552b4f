#include "engine/streamlife/state.h"

enum {
    MEMOS_PER_REPORT = 1 << 11
};

/* The memo is held. */
static cw_status work_out(stream_step *step, int level, memo_work work, const node_id *memo) {
    if (--step->until_report < 0) {
        step->until_report = MEMOS_PER_REPORT;
        TRY(progress_report(step->hashlife->progress, 0, step->error));
    }
    const quad key = store_node(step->store, *memo)->children;
    scratch scratch = {.given = {key.of[0], key.of[1]}};
    held hold;
    hashlife_hold(step->hashlife, &hold, (node_id *)&scratch, sizeof scratch / sizeof(node_id));
    const cw_status status = work(step, level, &scratch);
    hashlife_release(step->hashlife, &hold);
    if (status == CW_OK)
        store_node(step->store, *memo)->result = scratch.answers[0];
    return status;
}

cw_status memo_recall(stream_step *step, int level, memo_work work, int count, const quad *keys,
                      node_id *answers) {
    uint16_t waiting[9];
    const int unknown = store_recall(step->store, count, keys, answers, waiting);
    for (int i = 0; i < unknown; i++) {
        node_id *memo = &answers[waiting[i]];
        if (store_node(step->store, *memo)->result == RESULT_UNKNOWN)
            TRY(work_out(step, level, work, memo));
        *memo = store_node(step->store, *memo)->result;
    }
    return CW_OK;
}

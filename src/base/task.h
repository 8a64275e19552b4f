/* Work on a thread of its own, which its owner looks in on and may give up. */
#ifndef BASE_TASK_H
#define BASE_TASK_H

#include <stdbool.h>

typedef struct task task;

typedef enum task_state {
    TASK_RUNNING,
    TASK_DONE,
    TASK_LOST, /* in a forked child: what the work has made is the parent's, and may be half made */
} task_state;

/* NULL if no thread can be had. */
task *task_start(void work(void *context), void *context);
task_state task_look(const task *task);
/* Asks the work to stop, waits for it, and frees the task. The process does that at its exit for
 * any task that still runs. */
task_state task_end(task *task);

/* For the work, at any depth of calls: whether this thread is a task, and one that should stop. */
bool task_is_here(void);
bool task_should_stop(void);

#endif

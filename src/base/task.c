#include "base/task.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct task {
    void (*work)(void *context);
    void *context;
    pthread_t thread;
    pid_t process;
    atomic_bool should_stop, is_done;
};

static _Thread_local const task *here;

/* exit() takes apart the libraries that a task may be calling, so it waits for them. */
static struct {
    pthread_once_t once;
    atomic_int running;
    atomic_bool is_exiting;
} all = {.once = PTHREAD_ONCE_INIT};

static void stop_all(void) {
    all.is_exiting = true;
    while (all.running)
        usleep(1000);
}

static void forget_all(void) {
    all.running = 0;
}

static void watch_the_process(void) {
    atexit(stop_all);
    pthread_atfork(NULL, NULL, forget_all);
}

static void *run(void *argument) {
    task *self = argument;
    here = self;
    self->work(self->context);
    self->is_done = true;
    all.running--;
    return NULL;
}

task *task_start(void work(void *context), void *context) {
    task *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (task){work, context, .process = getpid()};
    pthread_once(&all.once, watch_the_process);
    sigset_t every, before; /* signals belong to the program's own threads */
    sigfillset(&every);
    pthread_sigmask(SIG_SETMASK, &every, &before);
    all.running++;
    const bool failed = all.is_exiting || pthread_create(&self->thread, NULL, run, self) != 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failed)
        return self;
    all.running--;
    free(self);
    return NULL;
}

task_state task_look(const task *task) {
    return task->process != getpid() ? TASK_LOST : task->is_done ? TASK_DONE : TASK_RUNNING;
}

task_state task_end(task *task) {
    const bool is_ours = task->process == getpid();
    task->should_stop = true;
    if (is_ours)
        pthread_join(task->thread, NULL);
    free(task);
    return is_ours ? TASK_DONE : TASK_LOST;
}

bool task_is_here(void) {
    return here;
}

bool task_should_stop(void) {
    return here && (here->should_stop || all.is_exiting);
}

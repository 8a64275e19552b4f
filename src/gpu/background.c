#include "gpu/background.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/cache.h"

enum {
    LOCK_DESCRIPTOR = 3, /* in the compiler, which reads the source from standard input */
    MOST_INHERITED_DESCRIPTORS = 1024,
    BUSY_COMPILES = 3,
};

typedef struct kernel_files {
    cache_entry entry;
    char lock[PATH_MAX + sizeof ".lock"];
} kernel_files;

__attribute__((weak)) const char *gpu_compiler_program(void) {
    return NULL;
}

static bool locate(int architecture, const char *source, kernel_files *files) {
    nvrtc_build compiler;
    if (nvrtc_find_for(architecture, &compiler, NULL) != CW_OK)
        return false;
    cache_locate_kernel(source, architecture, &compiler, &files->entry);
    snprintf(files->lock, sizeof files->lock, "%s.lock", files->entry.path);
    return *files->entry.path;
}

static bool is_locked(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return locked;
}

/* The lock goes only once the entry is there, so it is looked at first. */
static kernel_state state_of(const kernel_files *files) {
    const bool locked = is_locked(files->lock);
    return access(files->entry.path, R_OK) == 0 ? KERNEL_CACHED
           : locked                             ? KERNEL_COMPILING
                                                : KERNEL_MISSING;
}

kernel_state gpu_kernel_state(const gpu_limits *card, const char *source) {
    kernel_files files;
    return locate(card->architecture, source, &files) ? state_of(&files) : KERNEL_MISSING;
}

bool gpu_background_is_busy(void) {
    cache_entry any;
    cache_locate("", 0, "", &any);
    char pattern[PATH_MAX + sizeof "/*.lock"];
    snprintf(pattern, sizeof pattern, "%.*s/*.lock",
             *any.path ? (int)(strrchr(any.path, '/') - any.path) : 0, any.path);
    glob_t found;
    if (!*any.path || glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
        return false;
    int running = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        running += is_locked(found.gl_pathv[i]);
    globfree(&found);
    return running >= BUSY_COMPILES;
}

/* Clear of the numbers that the compiler's descriptors get. */
static int renumber(int file) {
    if (file < 0)
        return file;
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, LOCK_DESCRIPTOR + 1);
    close(file);
    return moved;
}

/* In a session of its own, and with none of our output, so that no shell or pipe waits for it. */
static bool spawn(int architecture, int source, int lock) {
    char number[16];
    snprintf(number, sizeof number, "%d", architecture);
    const char *const arguments[] = {"cellwarp", GPU_COMPILER_ARGUMENT, number, nvrtc_path(), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    pid_t child = 0;
    const bool failed =
        posix_spawn_file_actions_adddup2(&actions, source, STDIN_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, lock, LOCK_DESCRIPTOR) ||
        posix_spawnattr_setsigmask(&attributes, &none) ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK) ||
        posix_spawn(&child, gpu_compiler_program(), &actions, &attributes, (char *const *)arguments,
                    environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    while (!failed && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return !failed;
}

kernel_state gpu_compile_in_background(const gpu_limits *card, const char *source) {
    kernel_files files;
    if (!locate(card->architecture, source, &files))
        return KERNEL_MISSING;
    const kernel_state state = state_of(&files);
    if (state != KERNEL_MISSING || !gpu_compiler_program())
        return state;
    cache_make_folders(&files.entry);
    const int lock = renumber(open(files.lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (lock < 0)
        return KERNEL_MISSING;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) {
        const int text = renumber(memfd_create("kernel.cu", MFD_CLOEXEC));
        const size_t bytes = strlen(source) + 1;
        if (text < 0 || write(text, source, bytes) != (ssize_t)bytes ||
            !spawn(card->architecture, text, lock))
            unlink(files.lock);
        if (text >= 0)
            close(text);
    }
    close(lock);
    return state_of(&files);
}

bool gpu_compiler_main(int argc, char **argv) {
    struct stat input;
    if (argc != 4 || fstat(STDIN_FILENO, &input) != 0 || input.st_size < 1)
        return false;
    const char *source = mmap(NULL, (size_t)input.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    if (source == MAP_FAILED || source[input.st_size - 1])
        return false;
    /* The caller waits for this process, and so is left no child to reap. */
    const pid_t worker = fork();
    if (worker != 0)
        return worker > 0;
    for (int file = LOCK_DESCRIPTOR + 1; file < MOST_INHERITED_DESCRIPTORS; file++)
        close(file);
    const int architecture = (int)strtol(argv[2], NULL, 10);
    kernel_files files;
    nvrtc_load_from(argv[3]);
    if (!locate(architecture, source, &files))
        return false;
    gpu_image image;
    const bool compiled = nvrtc_compile(source, architecture, &image, NULL) == CW_OK;
    if (compiled)
        cache_write(&files.entry, &image);
    free(image.bytes);
    unlink(files.lock);
    return compiled;
}

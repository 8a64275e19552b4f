/* The package's own `cellwarp` compiles its kernels in the background. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "gpu/background.h"

static char program[PATH_MAX];

__attribute__((constructor)) static void find_program(void) {
    Dl_info library;
    const char *slash = dladdr(program, &library) ? strrchr(library.dli_fname, '/') : NULL;
    if (slash)
        snprintf(program, sizeof program, "%.*s/bin/cellwarp", (int)(slash - library.dli_fname),
                 library.dli_fname);
}

const char *gpu_compiler_program(void) {
    return *program ? program : NULL;
}

#include <string.h>

#include "command.h"
#include "gpu/background.h"

const char *gpu_compiler_program(void) {
    return "/proc/self/exe";
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], GPU_COMPILER_ARGUMENT) == 0)
        return !gpu_compiler_main(argc, argv);
    return program_main(argc, argv);
}

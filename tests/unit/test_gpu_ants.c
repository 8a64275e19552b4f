#include "support/ant_check.h"

int main(void) {
    return gpu_missing() ? EXIT_SKIPPED : run_ant_tests(CW_DEVICE_CUDA);
}

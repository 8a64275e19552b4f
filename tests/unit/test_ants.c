#include "support/ant_check.h"

int main(void) {
    return run_ant_tests(CW_DEVICE_CPU);
}

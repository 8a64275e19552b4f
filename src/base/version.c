#include <cellwarp/common.h>

const char *cw_version(void) {
    return CELLWARP_VERSION;
}

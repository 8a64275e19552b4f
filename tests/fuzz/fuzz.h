#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* libFuzzer's entry point. It returns -1 for an input that belongs to another target. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes,
                           size_t size); // NOLINT(readability-identifier-naming)

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

#endif

/* Checks what a dense back end counts as it steps, and the search for a repeat, on any device. */
#ifndef SUPPORT_COUNTING_CHECK_H
#define SUPPORT_COUNTING_CHECK_H

#include "support/dense_check.h"

/* Against the reference, for each generation. With `thins`, the soup is cut down to a random box.
 */
void check_counting(const dense_backend *backend, const dense_case *test, dice *dice, bool thins);

/* Against a search that hashes every generation, with limits round the first repeat too. */
void check_until_stable(cw_device device, int seed);

#endif

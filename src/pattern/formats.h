/* Tells what a file is from its start. */
#ifndef PATTERN_FORMATS_H
#define PATTERN_FORMATS_H

#include "pattern/input.h"

#define FORMATS_READ "cellwarp reads RLE, gzipped or not"

/* Refuses an empty file, and one that begins with the signature of something other than RLE. */
cw_status formats_check_signature(const input *input, cw_error *error);

/* Says what the file is, as well as its start can tell, for when it turns out not to be RLE. */
cw_status formats_refuse_unsigned(const input *input, cw_error *error);

#endif

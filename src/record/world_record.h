#ifndef RECORD_WORLD_RECORD_H
#define RECORD_WORLD_RECORD_H

#include "record/frame_file.h"

/* Reads a caller's options over the defaults, and checks them. */
cw_status record_options_read(const cw_record_options *given, cw_record_options *options,
                              cw_error *error);
display_options record_options_display(const cw_record_options *options);

#endif

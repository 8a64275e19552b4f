/* A batch's 1D rules as the words that the device has of them: see BY_SLICES and BY_LINES. */
#ifndef ENGINE_BATCH_CUDA_LINES_H
#define ENGINE_BATCH_CUDA_LINES_H

#include "engine/batch/cuda/tables.h"

/* As in rule_forms. */
double batch_lines_cycles(const batch_setup *setup);

/* Leaves `forms` empty. Call batch_tables_free even if it fails. */
cw_status batch_lines_make(const batch_setup *setup, batch_tables *tables, cw_error *error);

#endif

/* Reads the rows of a sheet from a result file. */
#ifndef CLI_ANTS_GALLERY_SHEET_ROWS_H
#define CLI_ANTS_GALLERY_SHEET_ROWS_H

#include "ants/sheet.h"

enum {
    SHEET_MAX_PICTURES = 1024
};

typedef struct sheet_choice {
    const char *outcome;    /* NULL for any */
    uint64_t first, last;   /* among the rows with that outcome, from 1 */
    cw_ant_lattice lattice; /* of rows that name none */
} sheet_choice;

/* Sets the rows and their count. Returns an exit status. Call sheet_rows_free either way. */
int sheet_rows_read(ant_sheet *sheet, const char *path, const sheet_choice *choice);
void sheet_rows_free(ant_sheet *sheet);

#endif

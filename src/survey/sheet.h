/* A survey's picture: a contact sheet of a few rules, or a map of many. */
#ifndef SURVEY_SHEET_H
#define SURVEY_SHEET_H

#include "survey/jobs.h"
#include "survey/rows.h"

/* Without jobs it draws the map, which needs only the rows. */
cw_status survey_save_sheet(const char *path, const cw_survey *survey, const survey_plan *plan,
                            const survey_jobs *jobs, progress *progress, cw_error *error);

#endif

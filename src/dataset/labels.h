/* A shard's labels, as CSV or JSON. */
#ifndef DATASET_LABELS_H
#define DATASET_LABELS_H

#include "dataset/recipe.h"

/* The most that a sample's take, and the header too. */
size_t labels_row_bytes(const recipe *recipe);

/* These return the end of the text. The samples have all the arrays that the recipe asks for. */
char *labels_put_header(const recipe *recipe, char *at);
char *labels_put_rows(const recipe *recipe, const cw_samples *samples, char *at);
char *labels_put_json(const recipe *recipe, const cw_samples *samples, size_t i, char *at);

/* Millionths as a decimal number without trailing zeros, whatever the locale. */
char *labels_put_density(uint32_t density, char *at);

#endif

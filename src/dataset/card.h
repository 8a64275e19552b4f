/* The dataset card, which tells people how a dataset was made, and Hugging Face's `datasets` what
 * to load. Its YAML is in a second file too, which overrides a README that the user has written.
 *
 * Each ends with a checksum of the rest. Without that, or once edited, a file is the user's. */
#ifndef DATASET_CARD_H
#define DATASET_CARD_H

#include "dataset/manifest.h"

#define CARD_NAME "README.md"
#define CARD_YAML_NAME ".huggingface.yaml"
/* The YAML that refuses to load, which stands in for that one during a commit. */
#define CARD_UNFINISHED_NAME "unfinished.yaml"

/* Puts all three among the folder's new files. The manifest has been ended. */
cw_status card_write(folder *folder, const recipe *recipe, share share, const manifest *manifest,
                     cw_error *error);

/* Whether the file in the open folder is as card_write made it. */
bool card_is_ours(int descriptor, const char *name);

#endif

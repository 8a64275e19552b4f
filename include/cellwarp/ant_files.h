/* Ant worlds in files: boards that go on exactly, pictures and maps of visits. docs/ant-boards.md
 * has the format. Each file appears whole or not at all, and the path "-" is a standard stream. */
#ifndef CELLWARP_ANT_FILES_H
#define CELLWARP_ANT_FILES_H

#include <cellwarp/ant_world.h>
#include <cellwarp/record.h>

/* What holds against the file. */
typedef struct cw_ant_overrides {
    size_t struct_size;
    const char *rule;  /* NULL (default): the file's, which only a saved board has */
    int lattice;       /* a cw_ant_lattice; negative (default): the file's, or square */
    double turn_noise; /* negative (default): the file's, or 0 */
    bool has_noise_seed;
    uint64_t noise_seed;
} cw_ant_overrides;

CW_API void cw_ant_overrides_init(cw_ant_overrides *overrides, size_t struct_size);

/* Reads a saved board, or the cells of any pattern or array as cw_world_load does. Ants in the
 * `options` replace the file's. Either struct may be NULL. On failure `*world` is NULL. */
CW_API cw_status cw_ant_world_load(const char *path, const cw_ant_overrides *overrides,
                                   const cw_ant_world_options *options, cw_ant_world **world,
                                   cw_error *error);

/* Writes the format that the name ends in. A .rle, .mc, .cells or .lif holds the whole world but
 * for its visits. A .npy has only the colours of the info's box, and a .png their picture. */
CW_API cw_status cw_ant_world_save(cw_ant_world *world, const char *path, cw_error *error);

typedef enum cw_ant_map {
    CW_ANT_COLOURS,
    CW_ANT_VISITS, /* these two need the option `visits` */
    CW_ANT_LAST_VISITS,
} cw_ant_map;

/* Writes the options' `picture`, a .png, in the look that they give. */
CW_API cw_status cw_ant_world_draw(cw_ant_world *world, cw_ant_map map,
                                   const cw_record_options *options, cw_error *error);

#endif

/* Fuzzes the settings of a saved board of ants. They must give a message, or a world that steps,
 * and whose own settings read back as they were written. */
#include <string.h>

#include "ants/files/settings.h"
#include "fuzz.h"

static void check_round_trip(const cw_ant_world *world, const board_settings *given) {
    text written = {0};
    char *lines;
    board_settings again;
    board_settings_write(world, NULL, &written);
    REQUIRE(text_finish(&written, &lines, NULL) == CW_OK);
    REQUIRE(board_settings_read(lines, &again, NULL) == CW_OK);
    REQUIRE(again.steps == given->steps && again.job.turn_noise == given->job.turn_noise);
    REQUIRE(again.ant_count == given->ant_count &&
            memcmp(again.ants, given->ants, again.ant_count * sizeof *again.ants) == 0);
    free(again.ants);
    free(lines);
}

static cw_status try_world(board_settings *settings, cw_error *error) {
    cw_ant_world_options options;
    cw_ant_world_options_init(&options, sizeof options);
    options.ants = settings->ants;
    options.ant_count = settings->ant_count;
    options.max_memory = 1 << 20;
    settings->job.rule = settings->rule;
    cw_ant_world *world;
    cw_status status = cw_ant_world_create(&settings->job, &options, &world, error)
                           ?: cw_ant_world_extend_box(world, &settings->box, error)
                           ?: cw_ant_world_set_steps(world, settings->steps, error);
    if (status == CW_OK) {
        check_round_trip(world, settings);
        status = cw_ant_world_step(world, 50, error);
    }
    cw_ant_world_free(world);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *lines = strndup((const char *)bytes, size);
    REQUIRE(lines);
    board_settings settings;
    cw_error error = {0};
    const cw_status status =
        board_settings_read(lines, &settings, &error) ?: try_world(&settings, &error);
    REQUIRE(status == CW_OK || error.message[0]);
    free(settings.ants);
    free(lines);
    return 0;
}

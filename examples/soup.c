/* Steps a random world and prints what is left of it. */
#include <cellwarp/cellwarp.h>
#include <stdio.h>

int main(void) {
    cw_world_options options;
    cw_world_options_init(&options, sizeof options);
    options.rule = "B3/S23:T1024,1024";

    cw_census census;
    cw_census_init(&census, sizeof census);

    cw_world *world;
    cw_error error;
    bool failed = cw_world_create(&options, &world, &error) ||
                  cw_world_fill_soup(world, NULL, &error) || cw_world_step(world, 1000, &error) ||
                  cw_world_take_census(world, &census, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%s cells live\n", census.population_text);
    cw_world_free(world);
    return failed;
}

/* A thread for each world: guessing words is serial, and costs little beside the stepping. */
extern "C" __global__ void count_worlds(survey_launch launch) {
    const int world = blockIdx.x * blockDim.x + threadIdx.x;
    if (world < launch.worlds)
        ((survey_counts *)launch.counts)[world] =
            survey_count(&launch.shape, (const unsigned char *)launch.frames,
                         (const unsigned char *)launch.twins, world,
                         (complexity_scratch *)launch.scratch + world);
}

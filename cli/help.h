/* The help of options that several commands have, so that each says it in the same words. A
 * default comes last, as "(default: ...)". */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#define HELP_DEFAULT(usual) " (default: " usual ")"

#define HELP_DEVICE(usual) "auto, cpu, cuda or cuda:N" HELP_DEFAULT("auto, for " usual)
#define HELP_CPU_ONLY "auto or cpu; this command needs no GPU" HELP_DEFAULT("auto")
#define HELP_THREADS(usual) "the most CPU threads" HELP_DEFAULT(usual)
#define HELP_MEMORY(usual) "the most memory to take, such as 4G" HELP_DEFAULT(usual)

#define HELP_SIZE "the size of each world; one number is so many cells along each axis"
#define HELP_EDGES(usual) "dead, or wrap for a torus" HELP_DEFAULT(usual)
#define HELP_SOUP "the chance that a cell of a soup starts alive"
#define HELP_SYMMETRY "a search's kind of soup, such as C2_4, D2_+1 or 8x32" HELP_DEFAULT("C1")
#define HELP_PATCH "a seed fills only the cells within R of the origin"
#define HELP_ROWS_LATTICE                                                                          \
    "square, hex or triangular, for rows that name none" HELP_DEFAULT("square")

#define HELP_JSON "print the summary as one JSON object"
#define HELP_CSV(what) "save " what " as CSV" HELP_DEFAULT("standard output")
#define HELP_EVERY(unit) unit " from one frame to the next" HELP_DEFAULT("1")
#define HELP_FPS(usual) "frames a second" HELP_DEFAULT(usual)

#define HELP_CHECKPOINT(what)                                                                      \
    "keep " what " here, also on Ctrl-C or SIGTERM; the same command goes on from it"
#define HELP_CHECKPOINT_EVERY "time from one checkpoint to the next" HELP_DEFAULT("300")
#define HELP_RESUME                                                                                \
    "go on after the rows that an interrupted run kept, as any rerun does, but in silence"
#define HELP_SHARD(join) "write only part I of N, counted from 0, for " join
#define HELP_JOIN "put the parts that --shard wrote together"

#define HELP_EXIT "leave at the end, in place of pausing"
#define HELP_PAUSED "start paused"
#define HELP_BRAILLE "draw 2x4 dots in a character, in place of 1x2 blocks"

#endif

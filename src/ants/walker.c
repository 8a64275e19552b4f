#include "ants/walker.h"

void ant_moves_tabulate(const ant_rule *rule, bool mirrored, int stride, ant_move *moves) {
    const int lattice = (int)rule->lattice, colours = rule->colours;
    for (int state = 0; state < rule->states; state++)
        for (int heading = 0; heading < lattice_headings(lattice); heading++)
            for (int colour = 0; colour < colours; colour++)
                *moves++ = ant_move_of(lattice, colours, rule->actions[state * colours + colour],
                                       heading, mirrored, stride);
}

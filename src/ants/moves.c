#include "ants/moves.h"

void ant_moves_tabulate(const ant_rule *rule, bool mirrored, int stride, ant_move *moves) {
    const int lattice = rule->lattice, headings = lattice_headings(lattice);
    for (int state = 0; state < rule->states; state++) {
        for (int colour = 0; colour < rule->colours; colour++) {
            const ant_action action = rule->actions[state * rule->colours + colour];
            int to = mirrored ? lattice_mirrored(lattice, action.turn) : action.turn;
            for (int from = 0; from < headings; from++, to = to + 1 < headings ? to + 1 : 0) {
                const int dx = lattice_dx(lattice, to), dy = lattice_dy(lattice, to);
                moves[ant_row(rule, state, from) + colour] = (ant_move){
                    .offset = (int16_t)(dx + dy * stride),
                    .next_row = (uint16_t)ant_row(rule, action.next_state, to),
                    .write = action.write,
                    .heading = (uint8_t)to,
                    .dx = (int8_t)dx,
                    .dy = (int8_t)dy,
                };
            }
        }
    }
}

/* Takes each gate in turn, finds the points where its value matters, and puts a cheaper chain of
 * gates in its place, or else another as cheap, which may open the way for a later saving. Truth
 * tables are complete, so no change needs a proof. The gates of a cell go first, then those of a
 * row, then all; what is shifted within that reach stays as it is. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "rule/circuit/shrinking/cost.h"
#include "rule/circuit/shrinking/resubstitute.h"

/* The limits count steps and not time, so that the result is always the same. */
enum {
    STEPS_OF_INNER_REACH = 1500000,
    STEPS_OF_ALL = 12000000,
    /* A circuit gets about the time that circuit_compile takes, which grows with its gates. */
    STEPS_OF_SMALL_CIRCUIT = 400000,
    STEPS_PER_GATE_CUBED = 9,
    MOST_GATES_PAID_FOR = 90,
    PATIENCE = 4000, /* in gates visited, for the smallest netlists */
    SPARE_NODES = 32,
    MOST_IN_WINDOW = 64,
    WINDOW_WORDS = 4096,
    MOST_GROWTH = 2,
    GROWTH_ODDS = 8,
};

typedef int cost_fn(netlist *netlist);

typedef struct graph_node {
    uint8_t kind; /* a gate is NODE_AND or NODE_XOR */
    bool is_negated, is_in_reach, may_change;
    wire inputs[2];
} graph_node;

typedef struct shrinker {
    resubstitution search;
    netlist trial;
    int planes, count, spare_count, window_size;
    graph_node nodes[NETLIST_MAX_NODES];
    uint16_t order[NETLIST_MAX_NODES]; /* the `count` needed nodes, each after its inputs */
    uint16_t uses[NETLIST_MAX_NODES], spares[NETLIST_MAX_NODES];
    wire outputs[CIRCUIT_MAX_INPUTS];

    /* About the gate in hand. Its window is itself and the first gates that depend on it. */
    uint16_t window[MOST_IN_WINDOW], stack[2 * NETLIST_MAX_NODES];
    int window_count;
    bool depends[NETLIST_MAX_NODES];
    uint8_t place_in_window[NETLIST_MAX_NODES]; /* plus 1 */
    int first_flipped; /* the tables from here on are the window's, if the gate is negated */
    struct point_word points[];
} shrinker;

static uint64_t *table(const shrinker *s, int node) {
    return table_of(&s->search.simulation, node);
}

/* Adds 1 or -1 to a node's uses. Returns how many nodes that brings in or frees. */
static int add_use(shrinker *s, int node, int change) {
    int count = 0, depth = 0;
    for (s->stack[depth++] = (uint16_t)node; depth > 0;) {
        node = s->stack[--depth];
        s->uses[node] = (uint16_t)(s->uses[node] + change);
        if (node <= s->planes || s->uses[node] != (change > 0))
            continue;
        count++;
        s->stack[depth++] = s->nodes[node].inputs[0] / 2;
        s->stack[depth++] = s->nodes[node].inputs[1] / 2;
    }
    return count;
}

static int add_input_uses(shrinker *s, int node, int change) {
    const wire *inputs = s->nodes[node].inputs;
    return add_use(s, inputs[0] / 2, change) + add_use(s, inputs[1] / 2, change);
}

static void load(shrinker *s, const netlist *netlist, node_reach reach) {
    s->planes = netlist->planes;
    s->count = netlist->count;
    memcpy(s->outputs, netlist->outputs, sizeof s->outputs);
    bool is_shifted[NETLIST_MAX_NODES] = {0};
    for (int i = netlist->count - 1; i > s->planes; i--) {
        const netlist_node node = netlist->nodes[i];
        const bool is_or = node.kind == NODE_OR, is_in_reach = node.reach <= reach;
        const bool stays = is_shifted[i] || (node.kind >= NODE_WEST && is_in_reach);
        is_shifted[node.a] |= stays;
        is_shifted[node.b] |= stays;
        s->nodes[i] = (graph_node){node.kind < NODE_XOR ? NODE_AND : node.kind,
                                   is_or,
                                   is_in_reach,
                                   is_in_reach && !stays,
                                   {(wire)(2 * node.a + is_or),
                                    (wire)(2 * node.b + (is_or || node.kind == NODE_AND_NOT))}};
    }
    for (int i = 0; i < s->count; i++)
        s->order[i] = (uint16_t)i;
    for (int plane = 0; plane < s->planes; plane++) {
        s->nodes[1 + plane].is_in_reach = true;
        add_use(s, s->outputs[plane] / 2, 1);
    }
    for (int i = s->count; i < s->first_flipped; i++)
        s->spares[s->spare_count++] = (uint16_t)i;
}

static void store(const shrinker *s, netlist *netlist) {
    wire wires[NETLIST_MAX_NODES];
    netlist_begin(netlist, s->planes);
    for (int i = 0; i <= s->planes; i++)
        wires[i] = (wire)(2 * i);
    for (const uint16_t *at = s->order + s->planes + 1; at < s->order + s->count; at++) {
        const graph_node node = s->nodes[*at];
        const wire a = wires[node.inputs[0] / 2] ^ (node.inputs[0] & 1),
                   b = wires[node.inputs[1] / 2] ^ (node.inputs[1] & 1);
        wires[*at] = wire_of_node(netlist, node.kind, a, b) ^ node.is_negated;
    }
    for (int plane = 0; plane < s->planes; plane++)
        netlist->outputs[plane] = wires[s->outputs[plane] / 2] ^ (s->outputs[plane] & 1);
    netlist_finish(netlist);
}

static uint64_t *flipped_table(const shrinker *s, int node) {
    const int place = s->place_in_window[node];
    return table(s, place ? s->first_flipped + place - 1 : node);
}

static void run_gate(shrinker *s, int index, uint64_t *table_for(const shrinker *, int)) {
    const graph_node node = s->nodes[index];
    const uint64_t *a = table_for(s, node.inputs[0] / 2), *b = table_for(s, node.inputs[1] / 2);
    const uint64_t not_a = -(uint64_t)(node.inputs[0] & 1), not_b = -(uint64_t)(node.inputs[1] & 1),
                   negation = -(uint64_t)node.is_negated;
    uint64_t *result = table_for(s, index);
    const int words = s->search.simulation.words;
    for (int i = 0; node.kind == NODE_AND && i < words; i++)
        result[i] = ((a[i] ^ not_a) & (b[i] ^ not_b)) ^ negation;
    for (int i = 0; node.kind == NODE_XOR && i < words; i++)
        result[i] = a[i] ^ b[i] ^ (not_a ^ not_b ^ negation);
    s->search.steps -= 2 + words / 3;
}

/* Finds the window, and the nodes that might stand in for the gate, whose inputs are let go. */
static void survey(shrinker *s, int gate) {
    resubstitution *search = &s->search;
    for (int i = 0; i < s->window_count; i++)
        s->place_in_window[s->window[i]] = 0;
    s->window_count = search->divisor_count = 0;
    for (const uint16_t *at = s->order + 1; at < s->order + s->count; at++) {
        const graph_node *node = &s->nodes[*at];
        const int a = node->inputs[0] / 2, b = node->inputs[1] / 2;
        s->depends[*at] = *at == gate || s->depends[a] || s->depends[b];
        if (!s->depends[*at] && node->is_in_reach) {
            search->divisors[search->divisor_count++] = *at;
            search->costs[*at] =
                s->uses[*at] || *at <= s->planes
                    ? 0
                    : (uint16_t)MIN(1 + search->costs[a] + search->costs[b], NETLIST_MAX_NODES);
        } else if (node->may_change && s->window_count < s->window_size) {
            s->window[s->window_count++] = *at;
            s->place_in_window[*at] = (uint8_t)s->window_count;
        }
    }
    search->steps -= 2 * s->count;
}

/* The gate matters where negating it shows outside its window. */
static void find_goal(shrinker *s, int gate, point_set off_and_on[2]) {
    const int words = s->search.simulation.words, points = s->search.simulation.points;
    int inner_uses[1 + MOST_IN_WINDOW] = {0};
    for (int i = 1; i < s->window_count; i++)
        for (int pin = 0; pin < 2; pin++)
            inner_uses[s->place_in_window[s->nodes[s->window[i]].inputs[pin] / 2]]++;
    const bool always_matters = inner_uses[1] < s->uses[gate];
    const uint64_t *value = table(s, gate);
    uint64_t *matters = table(s, s->first_flipped + s->window_size),
             *negation = flipped_table(s, gate);
    memset(matters, always_matters ? 0xff : 0, (size_t)words * sizeof *matters);
    for (int i = 0; i < words; i++)
        negation[i] = ~value[i];
    for (int place = 1; !always_matters && place < s->window_count; place++) {
        const int node = s->window[place];
        run_gate(s, node, flipped_table);
        const uint64_t *before = table(s, node), *after = flipped_table(s, node);
        if (inner_uses[1 + place] < s->uses[node])
            for (int i = 0; i < words; i++)
                matters[i] |= before[i] ^ after[i];
    }
    if (points % 64)
        matters[points / 64] &= ~(UINT64_MAX << points % 64);
    for (int side = 0; side < 2; side++) {
        struct point_word *found = s->points + side * words;
        int count = 0;
        for (int i = 0, end = (points + 63) / 64; i < end; i++) {
            found[count] = (struct point_word){matters[i] & (side ? value : negation)[i], i};
            count += found[count].bits != 0;
        }
        off_and_on[side] = (point_set){count, found};
    }
    s->search.steps -= 2 * words;
}

static void redirect(shrinker *s, int gate, wire to) {
    for (int i = 0; i < 2 * s->count + s->planes; i++) {
        wire *use = i < s->planes
                        ? &s->outputs[i]
                        : &s->nodes[s->order[(i - s->planes) / 2]].inputs[(i - s->planes) % 2];
        if (*use / 2 == gate) {
            *use = to ^ (*use & 1);
            s->uses[gate]--;
            add_use(s, to / 2, 1);
        }
    }
}

/* Puts the chain in the gate's place, and after it all that depends on it. */
static void replace(shrinker *s, int gate, int gates) {
    const chain_link *chain = s->search.chain;
    uint16_t later[NETLIST_MAX_NODES];
    int later_count = 0, count = s->planes + 1;
    wire rest = chain[gates].input;
    while (later_count < gates) {
        const chain_link link = chain[gates - 1 - later_count];
        const uint16_t node =
            later_count + 1 < gates ? s->spares[--s->spare_count] : (uint16_t)gate;
        const bool is_or = link.join == JOIN_OR;
        s->nodes[node] = (graph_node){link.join == JOIN_XOR ? NODE_XOR : NODE_AND,
                                      is_or,
                                      true,
                                      true,
                                      {link.input ^ is_or, rest ^ is_or}};
        run_gate(s, node, table);
        later[later_count++] = node;
        rest = (wire)(2 * node);
    }
    if (gates)
        add_input_uses(s, gate, 1);
    else
        redirect(s, gate, rest);
    for (int i = count; i < s->count; i++) {
        const uint16_t node = s->order[i];
        if (!s->uses[node])
            s->spares[s->spare_count++] = node;
        else if (!s->depends[node])
            s->order[count++] = node;
        else if (node != gate)
            later[later_count++] = node;
    }
    memcpy(s->order + count, later, (size_t)later_count * sizeof *later);
    s->count = count + later_count;
    s->search.steps -= s->count;
    for (int i = 1; i < s->window_count; i++)
        run_gate(s, s->window[i], table);
}

/* The gates of a chain that costs at most `allowance` in all, or -1. */
static int seek_chain(shrinker *s, const point_set goal[2], int fewest, int most, int allowance) {
    struct point_word *scratch = s->points + 2 * s->search.simulation.words;
    for (int gates = fewest; gates <= MIN(MIN(most, allowance), s->spare_count + 1); gates++)
        if (resubstitute(&s->search, goal, gates, allowance - gates, scratch))
            return gates;
    return -1;
}

static void visit(shrinker *s, int gate, int slack) {
    const int cost = 1 + add_input_uses(s, gate, -1);
    point_set goal[2];
    survey(s, gate);
    find_goal(s, gate, goal);
    s->search.chain[0].input = !goal[0].count;
    int gates = !goal[0].count || !goal[1].count ? 0 : seek_chain(s, goal, 0, 2, cost - 1);
    if (gates < 0 && slack >= 0) {
        const int length = 1 + resubstitution_choose(&s->search, MIN(cost + slack, 2));
        gates = seek_chain(s, goal, length, length, cost + slack);
    }
    if (gates < 0)
        add_input_uses(s, gate, 1);
    else
        replace(s, gate, gates);
}

/* When it stalls, it sometimes lets a gate grow by one. The cheapest netlist on the way is kept. */
static void walk(shrinker *s, cost_fn *cost_of, netlist *best) {
    int fewest = s->count, least_cost = cost_of(best);
    for (int pass = 0, idle = 0; idle < 2 + PATIENCE / s->count && s->search.steps > 0;
         pass++, idle++) {
        for (int gate = s->first_flipped - 1; gate > s->planes && s->search.steps > 0; gate--) {
            if (!s->uses[gate] || !s->nodes[gate].may_change)
                continue;
            const bool grows = idle > 1 && s->count < fewest + MOST_GROWTH &&
                               !resubstitution_choose(&s->search, GROWTH_ODDS);
            visit(s, gate, pass ? grows : -1);
            if (s->count < fewest)
                fewest = s->count, idle = 0;
        }
        store(s, &s->trial);
        const int cost = cost_of(&s->trial);
        if (cost < least_cost)
            *best = s->trial, least_cost = cost;
    }
}

static void shrink_within(netlist *netlist, int states, node_reach reach, int64_t steps,
                          cost_fn *cost_of) {
    const int node_rows = MIN(netlist->count + SPARE_NODES, NETLIST_MAX_NODES);
    const simulation all = simulate(netlist, states, reach, node_rows + MOST_IN_WINDOW + 1);
    if (!all.tables)
        return;
    const size_t point_words = (size_t)all.words << (2 + CHAIN_MAX_GATES);
    shrinker *s = calloc(1, sizeof *s + point_words * sizeof *s->points);
    netlist->lacks_memory |= !s;
    if (s) {
        s->search.simulation = all;
        s->search.steps = steps;
        s->first_flipped = node_rows;
        s->window_size = MIN(MOST_IN_WINDOW, 4 + WINDOW_WORDS / all.words);
        load(s, netlist, reach);
        walk(s, cost_of, netlist);
    }
    free(s);
    free(all.tables);
}

void netlist_shrink(netlist *netlist, int states) {
    netlist_finish(netlist);
    for (node_reach reach = REACH_CELL;
         reach <= REACH_ALL && !netlist->is_too_large && !netlist->lacks_memory; reach++)
        shrink_within(netlist, states, reach,
                      reach == REACH_ALL ? STEPS_OF_ALL : STEPS_OF_INNER_REACH, netlist_cost);
}

static int count_nodes(netlist *netlist) {
    return netlist->count;
}

void netlist_shrink_circuit(netlist *netlist) {
    netlist_finish(netlist);
    const int64_t gates = MIN(netlist->count - netlist->planes, MOST_GATES_PAID_FOR);
    const int64_t steps = MAX(STEPS_OF_SMALL_CIRCUIT, STEPS_PER_GATE_CUBED * gates * gates * gates);
    shrink_within(netlist, 1 << netlist->planes, REACH_CELL, steps, count_nodes);
}

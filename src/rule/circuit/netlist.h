/* A rule of any states as logic over bit planes: from the binary digits of a cell's state to those
 * of its next. Besides gates it has shifts, which give what a signal is in the cell beside, so what
 * is worked out once for a cell or a row serves all that see it. A path has at most one shift along
 * x, and after that at most one along y.
 *
 * Every node is 0 in empty space, so a shift may bring in zeros at a dead edge, and no gate needs a
 * negation. Only an output may be negated, and only under a rule that fills space. */
#ifndef RULE_CIRCUIT_NETLIST_H
#define RULE_CIRCUIT_NETLIST_H

#include "rule/circuit/circuit.h"

enum {
    NETLIST_MAX_NODES = 4096,
    NETLIST_MAX_PLANES = 8,
};

/* Twice a node's number, plus 1 for its negation. Node 0 is false. */
typedef uint16_t wire;

enum {
    WIRE_FALSE,
    WIRE_TRUE
};

typedef enum node_kind {
    NODE_FALSE,
    NODE_PLANE, /* digit `a` of the cell's state */
    NODE_AND,
    NODE_AND_NOT, /* a & ~b */
    NODE_OR,
    NODE_XOR,
    NODE_WEST, /* what node `a` is in the cell to the west */
    NODE_EAST,
    NODE_NORTH,
    NODE_SOUTH,
} node_kind;

/* What a node depends on. */
typedef enum node_reach {
    REACH_CELL,
    REACH_ROW,
    REACH_ALL,
} node_reach;

typedef struct netlist_node {
    uint8_t kind, reach;
    uint16_t a, b; /* earlier nodes */
} netlist_node;

/* Nodes 1 to `planes` are the planes. Once it is finished, each later node is needed, and they are
 * sorted by reach. */
typedef struct netlist {
    int planes, count;
    bool is_too_large, lacks_memory;  /* it is then of no use */
    wire outputs[CIRCUIT_MAX_INPUTS]; /* one for each plane; a circuit has the most */
    netlist_node nodes[NETLIST_MAX_NODES];
    uint16_t slots[2 * NETLIST_MAX_NODES]; /* so that equal nodes are made once */
} netlist;

/* `*netlist` is NULL if the rule has none, or none small enough. It lasts as long as the rule. */
cw_status rule_get_netlist(const rule *rule, const netlist **netlist, cw_error *error);
/* For a 2D rule of Life's families, which keeps none: it has better kernels where it is alone. */
void netlist_of_life(const life_rule *life, netlist *netlist);
/* A rule's circuit in few gates of two inputs. The planes are its inputs, and output 0 its result.
 * It may be left lacking memory. */
void netlist_of_circuit(const life_rule *life, circuit_form form, netlist *netlist);
/* True if its family has a netlist or a tree. */
bool rule_has_compiled_form(const rule *rule);

/* The plain meaning, as rule_next_state. */
uint8_t netlist_next_state(const netlist *netlist, const uint8_t cells[9]);

/* Every gate is a sum modulo 2 of its inputs and their product. */
static inline uint64_t gate_value(node_kind kind, uint64_t a, uint64_t b) {
    return (a & -(uint64_t)(kind != NODE_AND)) ^ (b & -(uint64_t)(kind >= NODE_OR)) ^
           (a & b & -(uint64_t)(kind != NODE_XOR));
}

/* The rest builds one. */

void netlist_begin(netlist *netlist, int planes);
void netlist_finish(netlist *netlist);
/* Finishes it, and makes it cheaper if a short search finds a way. It then holds only for states
 * below `states`. */
void netlist_shrink(netlist *netlist, int states);
/* The same for a netlist without shifts, any of whose planes may be set, and for chips whose gates
 * have two inputs. */
void netlist_shrink_circuit(netlist *netlist);

static inline wire wire_of_plane(int plane) {
    return (wire)(2 * (plane + 1));
}

static inline wire wire_not(wire a) {
    return a ^ 1;
}

wire wire_and(netlist *netlist, wire a, wire b);
wire wire_or(netlist *netlist, wire a, wire b);
wire wire_xor(netlist *netlist, wire a, wire b);
wire wire_choose(netlist *netlist, wire condition, wire if_true, wire if_false);
/* What `a` is in the cell at this offset. */
wire wire_at(netlist *netlist, wire a, int dx, int dy);
/* A gate or a shift, by its kind. */
wire wire_of_node(netlist *netlist, node_kind kind, wire a, wire b);
/* Whether a number below `numbers` is in a set, which has a 0 or 1 for each. Digits come lowest
 * first. */
wire wire_of_set(netlist *netlist, const uint8_t *members, int numbers, const wire *digits);
/* In how many of some cells `a` is true, or whether in any. `places` has a bit for each cell of the
 * 3x3 square, x running fastest. */
void wire_count(netlist *netlist, wire a, unsigned places, wire digits[4]);
wire wire_any(netlist *netlist, wire a, unsigned places);
/* A circuit's output, from a wire for each of its inputs. */
wire wire_of_circuit(netlist *netlist, const circuit *circuit, const wire *inputs);
/* Whether a cell lives under a two-state rule, where `alive` says which cells do now. */
wire wire_life(netlist *netlist, const life_rule *rule, wire alive);

struct rule_tree;

/* Makes all of a netlist that has just begun. */
void netlist_from_tree(const struct rule_tree *tree, netlist *netlist);

#endif

/* Writes macrocell that Golly loads at the same place and generation. macrocell.c has the form. */
#include <stdlib.h>

#include "base/error.h"
#include "pattern/formats/format.h"
#include "pattern/formats/printer.h"
#include "pattern/numbering.h"
#include "pattern/quadtree_runs.h"

typedef struct writer {
    printer out;
    const quadtree *tree;
    bool multi_state;
    numbering small; /* the squares inside leaves, by their level and parts */
    uint32_t lines;
} writer;

static uint32_t print_node(writer *writer, uint32_t level, const uint32_t parts[4]) {
    print_number(&writer->out, level);
    for (int q = 0; q < 4; q++) {
        print_byte(&writer->out, ' ');
        print_number(&writer->out, parts[q]);
    }
    print_byte(&writer->out, '\n');
    return ++writer->lines;
}

static uint32_t print_picture(writer *writer, uint64_t cells) {
    do {
        for (uint64_t row = cells & 255; row; row >>= 1)
            print_byte(&writer->out, row & 1 ? '*' : '.');
        print_byte(&writer->out, '$');
    } while (cells >>= 8);
    print_byte(&writer->out, '\n');
    return ++writer->lines;
}

/* `*part` is the state of a single cell, or else the square's number in the file. */
static cw_status print_states(writer *writer, const uint64_t *words, uint32_t level, int x, int y,
                              uint32_t *part) {
    if (level == 0) {
        *part = (uint32_t)quadtree_leaf_state(words, writer->tree->planes, x, y);
        return CW_OK;
    }
    uint32_t key[5] = {[4] = level}, *number;
    int half = 1 << (level - 1);
    for (int q = 0; q < 4; q++)
        TRY(print_states(writer, words, level - 1, x + q % 2 * half, y + q / 2 * half, &key[q]));
    *part = 0;
    if (!(key[0] | key[1] | key[2] | key[3]))
        return CW_OK;
    TRY(numbering_find(&writer->small, key, &number, writer->out.error));
    *part = *number = *number ?: print_node(writer, level, key);
    return CW_OK;
}

static cw_status print_nodes(writer *writer, uint32_t *numbers) {
    const quadtree *tree = writer->tree;
    for (uint32_t i = 1; i < tree->count && writer->out.status == CW_OK; i++) {
        const quadtree_node *node = &tree->nodes[i];
        if (node->level > QUADTREE_LEAF_LEVEL) {
            uint32_t parts[4];
            for (int q = 0; q < 4; q++)
                parts[q] = numbers[node->children[q]];
            numbers[i] = print_node(writer, node->level, parts);
        } else if (writer->multi_state) {
            TRY(print_states(writer, quadtree_leaf_words(tree, i), node->level, 0, 0, &numbers[i]));
        } else {
            numbers[i] = print_picture(writer, *quadtree_leaf_words(tree, i));
        }
    }
    return printer_flush(&writer->out);
}

static cw_status write_tree(output_file *file, const pattern *pattern, const quadtree *tree,
                            cw_error *error) {
    writer writer = {.out = {.file = file, .error = error},
                     .tree = tree,
                     .multi_state = pattern->rule->states > 2,
                     .small.key_size = sizeof(uint32_t[5])};
    char suffix[TOPOLOGY_NAME_SIZE];
    topology_name(pattern->topology, suffix);
    print_format(&writer.out, "[M2] (cellwarp)\n#R %s", pattern->rule->name);
    print_format(&writer.out, "%s\n#G ", suffix);
    print_text(&writer.out, pattern->generation);
    print_byte(&writer.out, '\n');
    uint32_t *numbers = calloc((size_t)tree->count + 1, sizeof *numbers);
    cw_status status = numbers ? print_nodes(&writer, numbers) : FAIL_MEMORY(error);
    free(numbers);
    numbering_free(&writer.small);
    return status;
}

static cw_status send_tree(void *context, const run_sink *sink, cw_error *error) {
    clip clip = clip_to_world(&(topology){.kind = TOPOLOGY_UNBOUNDED}, sink);
    return quadtree_send_runs(context, &clip, 0, NULL, error);
}

cw_status macrocell_write(output_file *file, const pattern *pattern, cw_error *error) {
    const quadtree *given = pattern->tree;
    /* Golly reads a lone leaf as an empty pattern, so that is rebuilt with a root above it. */
    if (given && (!given->count || given->nodes[given->count - 1].level > QUADTREE_LEAF_LEVEL))
        return write_tree(file, pattern, given, error);
    quadtree tree = {.planes = rule_planes(pattern->rule)};
    run_source cells = given ? (run_source){send_tree, (void *)given} : pattern->cells;
    cw_status status =
        quadtree_receive_runs(&tree, &cells, error) ?: write_tree(file, pattern, &tree, error);
    quadtree_free(&tree);
    return status;
}

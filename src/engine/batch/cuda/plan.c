#include "engine/batch/cuda/plan.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/batch/cuda/counts.h"
#include "engine/batch/cuda/lines.h"
#include "engine/batch/flat.h"
#include "engine/batch/items.h"
#include "rule/circuit/cuda.h"

enum {
    SMALL_BLOCK = 128, /* threads */
    LARGE_BLOCK = 512,
    MAX_TILE_WORDS = 64,
    HALO_IN_2D = 8,
    HALO_IN_3D = 2,
    /* The threads of a multiprocessor that the two-state 2D kernels leave registers for. */
    LIGHT_THREADS = 1024,
    MOST_NEAR_BYTES = 72 << 10, /* of trees, which leaves room for a few blocks */
};

/* Smaller blocks spread more evenly over the device, which is worth some idle threads. */
static const double SHARE_OF_BEST_FILL = 0.88;
/* Of a modest card. */
static const double GATES_PER_CYCLE = 64;
static const double GATES_PER_DRAW = 200;
/* Up to this, a strip's rows each have a copy of the rules. */
static const double MOST_CYCLES_UNROLLED = 50;

extern const char engine_dense_cuda_launch_cuh[], engine_dense_cuda_gates_cuh[],
    engine_dense_cuda_states_cuh[], engine_batch_cuda_launch_cuh[], engine_batch_cuda_numbers_cuh[],
    engine_batch_cuda_place_cuh[], engine_batch_cuda_io_cuh[], engine_batch_cuda_rules_cuh[],
    engine_batch_cuda_step_cu[], engine_batch_cuda_step_tables_cu[],
    engine_batch_cuda_step_counts_cu[], engine_batch_cuda_step_slices_cu[],
    engine_batch_cuda_step_lines_cu[], engine_batch_cuda_noise_cuh[], engine_batch_flips_cuh[],
    engine_dense_cuda_bytes_cuh[], base_philox_cuh[], generate_noise_cuh[];

static rule_method choose_method(const batch_setup *setup) {
    if (setup->rules[0]->dimensions == 1)
        return batch_is_elementary(setup) ? BY_SLICES : BY_LINES;
    if (batch_has_ltl(setup))
        return BY_COUNTS;
    for (size_t i = 0; i < setup->rule_count; i++)
        if (!life_of(setup->rules[i]))
            return BY_FORMS;
    const life_rule *first = life_of(setup->rules[0]);
    if (setup->rules[0]->dimensions == 3)
        return first->neighbourhood == NEIGHBOURS_CUBE ? BY_CUBE : BY_FACES;
    if (setup->rule_count == 1)
        return circuit_best_form(first) == CIRCUIT_OF_ROW_SUMS ? BY_ROW_SUMS : BY_CELLS;
    for (size_t i = 0; i < setup->rule_count; i++)
        if (!is_life_like(life_of(setup->rules[i])))
            return BY_TABLE;
    return BY_MASKS;
}

static bool is_3d(const batch_plan *plan) {
    return plan->method == BY_CUBE || plan->method == BY_FACES;
}

/* With no tiles if `room` is too small for the halo. */
static tile_axis cut_axis(int size, int room, int halo) {
    if (room >= size)
        return (tile_axis){.size = size, .held = size, .core = size, .tiles = 1};
    int core = room - 2 * halo;
    return (tile_axis){.size = size,
                       .held = room,
                       .halo = halo,
                       .core = core,
                       .tiles = core > 0 ? (int)ceil_div(size, core) : 0};
}

static int64_t count_tiles(const batch_tiling *tiling) {
    return (int64_t)tiling->x.tiles * tiling->y.tiles * tiling->z.tiles;
}

/* A torus lower than a strip is repeated. */
static int rows_to_hold(const batch_setup *setup) {
    return (int)(setup->wraps ? round_up(STRIP_ROWS, setup->height)
                              : MAX(setup->height, STRIP_ROWS));
}

static batch_tiling cut_world(const batch_setup *setup, int threads, int across, int down,
                              int halo) {
    int width = (int)setup->width, height = (int)setup->height, spare = width % STRIP_CELLS;
    /* A short last word is too thin a halo by itself. */
    int halo_words = setup->wraps && spare && spare < halo ? 2 : 1;
    batch_tiling cut = {.x = cut_axis((int)ceil_div(width, STRIP_CELLS), across, halo_words),
                        .y = cut_axis(height, down * STRIP_ROWS, halo),
                        .z = cut_axis((int)setup->depth, threads / (across * down), halo),
                        .width = width,
                        .wraps = setup->wraps};
    if (height < STRIP_ROWS)
        cut.y.held = rows_to_hold(setup);
    cut.strips_down = (int)ceil_div(cut.y.held, STRIP_ROWS);
    cut.strips_per_tile = cut.x.held * cut.strips_down * cut.z.held;
    cut.tiles_per_block = threads / cut.strips_per_tile;
    return cut;
}

/* Whole worlds if they fit, and otherwise the tiles that take the fewest blocks. */
static batch_tiling best_tiling(const batch_setup *setup, int threads, int halo) {
    int words = (int)ceil_div(setup->width, STRIP_CELLS);
    int strips = (int)ceil_div(rows_to_hold(setup), STRIP_ROWS);
    if ((int64_t)words * strips <= threads) {
        batch_tiling whole = cut_world(setup, threads, words, strips, halo);
        if (count_tiles(&whole) == 1 && whole.tiles_per_block)
            return whole;
    }
    batch_tiling best = {0};
    double fewest = INFINITY;
    for (int across = MIN(words, MAX_TILE_WORDS); across > 0; across--) {
        for (int down = MIN(strips, threads / across); down > 0; down--) {
            batch_tiling cut = cut_world(setup, threads, across, down, halo);
            if (!count_tiles(&cut) || !cut.tiles_per_block)
                continue;
            double blocks = (double)count_tiles(&cut) / cut.tiles_per_block;
            if (blocks < fewest) {
                fewest = blocks;
                best = cut;
            }
        }
    }
    return best;
}

/* Without any trees. */
static int shared_bytes(const batch_plan *plan, int threads) {
    const int exchanges = plan->method == BY_SLICES  ? 2
                          : plan->method >= BY_FORMS ? 0
                                                     : 2 * EXCHANGE_ROWS;
    return threads * (exchanges + plan->planes * STRIP_ROWS) * (int)sizeof(uint32_t);
}

/* Those of a multiprocessor that leave each the registers that it needs. */
static int most_threads(const batch_plan *plan) {
    return plan->planes > 4 || (plan->method >= BY_FORMS && plan->method != BY_SLICES)
               ? LARGE_BLOCK / 2
               : LARGE_BLOCK;
}

static int choose_threads(int64_t strips, const batch_plan *plan, const gpu_limits *limits) {
    int most = most_threads(plan);
    while (most > SMALL_BLOCK && shared_bytes(plan, most) > limits->shared_per_block)
        most /= 2;
    int64_t busy_of_most = most / strips * strips;
    for (int threads = SMALL_BLOCK; threads < most; threads *= 2) {
        int64_t busy = threads / strips * strips;
        if (busy && (double)busy / threads >= SHARE_OF_BEST_FILL * (double)busy_of_most / most)
            return threads;
    }
    return most;
}

cw_status batch_plan_make(const batch_setup *given, const gpu_limits *limits, batch_plan *plan,
                          cw_error *error) {
    static const int gates_besides_circuit[] = {
        [BY_ROW_SUMS] = 6, [BY_CELLS] = 4, [BY_CUBE] = 45,  [BY_FACES] = 16, [BY_MASKS] = 32,
        [BY_TABLE] = 720,  [BY_FORMS] = 8, [BY_COUNTS] = 8, [BY_SLICES] = 0, [BY_LINES] = 8};
    const bool is_1d = given->rules[0]->dimensions == 1;
    batch_setup stacked = *given;
    stacked.height = is_1d ? STRIP_ROWS : given->height;
    const batch_setup *setup = &stacked;
    const life_rule *first = life_of(setup->rules[0]);
    *plan =
        (batch_plan){.method = choose_method(setup),
                     .states = setup->rules[0]->states,
                     .planes = rule_planes(setup->rules[0]),
                     .stack = is_1d ? STRIP_ROWS : 1,
                     .range = is_1d ? batch_range(setup) : 1,
                     .only_rule = setup->rule_count == 1 ? elementary_number(setup->rules[0]) : -1};
    if (plan->method < BY_MASKS)
        circuit_compile(first, is_3d(plan) ? CIRCUIT_OF_COUNT : circuit_best_form(first),
                        &plan->circuit);

    int halo = is_1d                       ? STRIP_CELLS
               : is_3d(plan)               ? HALO_IN_3D
               : plan->method == BY_COUNTS ? 1
                                           : HALO_IN_2D;
    int64_t words = ceil_div(setup->width, STRIP_CELLS);
    int64_t strips = words * ceil_div(rows_to_hold(setup), STRIP_ROWS) * setup->depth;
    plan->threads = choose_threads(strips, plan, limits);
    plan->shared_bytes = shared_bytes(plan, plan->threads);
    if (plan->method == BY_FORMS) {
        const int room = MIN(MOST_NEAR_BYTES, limits->shared_per_block - plan->shared_bytes);
        TRY(batch_tables_make(setup, (size_t)MAX(room, 0), &plan->tables, error));
        plan->shared_bytes += (int)plan->tables.forms.near_bytes;
    }
    if (plan->method == BY_COUNTS)
        TRY(batch_counts_make(setup, &plan->tables, error));
    if (is_1d)
        TRY(batch_lines_make(setup, &plan->tables, error));
    plan->tiling = best_tiling(setup, plan->threads, halo);
    plan->tiles_per_world = count_tiles(&plan->tiling);
    if (plan->tiles_per_world == 0 || plan->tiles_per_world > MAX_LAUNCH_TILES)
        return FAIL(error, CW_ERROR_MEMORY, "a world of the batch is too large for the GPU");
    plan->halo_generations =
        plan->tiles_per_world > 1 || plan->method == BY_COUNTS ? halo / plan->range : 0;
    plan->packed_bytes =
        words * setup->height * setup->depth * plan->planes * (int64_t)sizeof(uint32_t);

    int gates = gates_besides_circuit[plan->method] + plan->circuit.gate_count + 3 * plan->planes +
                (int)(plan->tables.cycles * GATES_PER_CYCLE / STRIP_CELLS);
    plan->strip_seconds =
        STRIP_ROWS * gates / (GATES_PER_CYCLE * limits->multiprocessors * limits->clock_hz);
    plan->draw_seconds = plan->strip_seconds * GATES_PER_DRAW / gates;
    plan->strips_to_fill = (int64_t)limits->multiprocessors * limits->threads_per_multiprocessor;
    return CW_OK;
}

void batch_plan_free(batch_plan *plan) {
    batch_tables_free(&plan->tables);
}

static void write_forms(const batch_tables *tables, text *source) {
    text_append(source, "constexpr int FORMS = %d, WALKS = %d, ROWS_UNROLLED = %d;\n",
                tables->forms.count, tables->walks,
                tables->cycles <= MOST_CYCLES_UNROLLED ? STRIP_ROWS + 2 : 1);
    forms_write_cuda(&tables->forms, source);
    text_append(source, "%s", engine_batch_cuda_step_tables_cu);
}

static void write_lines(const batch_plan *plan, text *source) {
    text_append(source,
                "constexpr int RANGE = %d, ONLY_RULE = %d, LAST_WORD = %d;\n"
                "constexpr bool HAS_SHORT_WORD = %d;\n%s%s",
                plan->range, plan->only_rule,
                plan->method == BY_SLICES ? (plan->tiling.width - 1) % STRIP_ROWS : 0,
                plan->method == BY_SLICES && plan->tiling.width % STRIP_CELLS,
                engine_dense_cuda_bytes_cuh,
                plan->method == BY_SLICES ? engine_batch_cuda_step_slices_cu
                                          : engine_batch_cuda_step_lines_cu);
}

cw_status batch_plan_source(const batch_plan *plan, cw_cell_type type, bool noisy, char **finished,
                            cw_error *error) {
    static const char *const encodings[CELL_TYPES] = {
        [CW_CELL_UINT8] = "UNSIGNED", [CW_CELL_INT8] = "SIGNED",    [CW_CELL_INT16] = "UNSIGNED",
        [CW_CELL_INT32] = "UNSIGNED", [CW_CELL_INT64] = "UNSIGNED", [CW_CELL_FLOAT16] = "HALF",
        [CW_CELL_BFLOAT16] = "FLOAT", [CW_CELL_FLOAT32] = "FLOAT",  [CW_CELL_FLOAT64] = "DOUBLE",
        [CW_CELL_BIT] = "BITS"};
    static const char *const items[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long long"};
    bool light =
        (plan->method == BY_ROW_SUMS || plan->method == BY_SLICES) && plan->states == 2 && !noisy;
    text source = {0};
    text_append(&source, "%s%s%s", base_philox_cuh, generate_noise_cuh, engine_batch_flips_cuh);
    text_append(&source, "%s%s%s", engine_dense_cuda_launch_cuh, engine_dense_cuda_gates_cuh,
                engine_batch_cuda_launch_cuh);
    text_append(&source, "typedef unsigned %s item;\n#define ENCODING %s\n",
                items[batch_item_bytes(type)], encodings[type]);
    text_append(&source, "constexpr int STATES = %d, PLANES = %d, THREADS = %d, MIN_BLOCKS = %d;\n",
                plan->states, plan->planes, plan->threads,
                (light ? LIGHT_THREADS : most_threads(plan)) / plan->threads);
    text_append(&source, "constexpr int METHOD = %d, CIRCUIT_INPUTS = %d;\n", (int)plan->method,
                plan->circuit.input_count);
    text_append(&source, "constexpr bool NARROW = %d, IS_1D = %d, IS_3D = %d, NOISY = %d;\n",
                plan->tiling.x.size == 1, plan->stack > 1, is_3d(plan), noisy);
    if (plan->method < BY_MASKS)
        circuit_write_cuda(&plan->circuit, "apply_circuit", &source);
    else
        text_append(&source, "word apply_circuit(const word *);\n");
    text_append(&source, "%s%s%s%s%s%s", engine_dense_cuda_states_cuh,
                engine_batch_cuda_numbers_cuh, engine_batch_cuda_place_cuh,
                engine_batch_cuda_io_cuh, engine_batch_cuda_rules_cuh, engine_batch_cuda_noise_cuh);
    if (plan->method == BY_FORMS)
        write_forms(&plan->tables, &source);
    else if (plan->stack > 1)
        write_lines(plan, &source);
    else
        text_append(&source, "%s",
                    plan->method == BY_COUNTS ? engine_batch_cuda_step_counts_cu
                                              : engine_batch_cuda_step_cu);
    return text_finish(&source, finished, error);
}

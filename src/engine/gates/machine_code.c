/* When the registers are full, the value that is next read latest leaves (Belady, "A Study of
 * Replacement Algorithms for a Virtual-Storage Computer", 1966). */
#include "engine/gates/machine_code.h"

#if HAS_MACHINE_CODE
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "engine/gates/assembler.h"

enum {
    NEVER = INT_MAX,
    NO_VALUE = 0, /* no step reads node 0 */
    MOST_BYTES_PER_STEP = 128,
    ENTRY = 64, /* sanitizers read the bytes before a function */
};

typedef struct value {
    int next_read, in_register;
    bool is_stored;
} value;

typedef struct compiler {
    const gate_code *code;
    assembler out;
    int held[32];
    uint32_t locked;      /* the registers that the present step uses */
    int (*next_reads)[4]; /* after each step: of its inputs and its output */
    value values[];
} compiler;

/* The last operand is a value, in its register if it has one. */
static void encode(compiler *c, operation operation, int first, int second, int number) {
    assemble(&c->out, operation, first, second, c->values[number].in_register,
             c->code->places[number]);
}

static void store(compiler *c, int number) {
    value *value = &c->values[number];
    if (!value->is_stored)
        assemble(&c->out, OP_STORE, value->in_register, 0, IN_MEMORY, c->code->places[number]);
    value->is_stored = true;
}

static void hold(compiler *c, int reg, int number) {
    c->values[c->held[reg]].in_register = IN_MEMORY;
    c->held[reg] = number;
    c->values[number].in_register = reg;
    c->locked |= 1U << reg;
}

static int free_register(compiler *c) {
    int best = 0, latest = -1;
    for (int reg = 0; reg < c->out.registers; reg++)
        if (!(c->locked >> reg & 1) && c->values[c->held[reg]].next_read > latest)
            latest = c->values[c->held[best = reg]].next_read;
    if (latest != NEVER)
        store(c, c->held[best]);
    hold(c, best, NO_VALUE);
    return best;
}

static int load(compiler *c, int number) {
    if (c->values[number].in_register == IN_MEMORY) {
        const int reg = free_register(c);
        encode(c, OP_LOAD, reg, 0, number);
        hold(c, reg, number);
    }
    return c->values[number].in_register;
}

/* A register with a value in it, which may be overwritten. */
static int copy_of(compiler *c, int number) {
    const value *value = &c->values[number];
    if (value->next_read == NEVER)
        return load(c, number);
    const int reg = free_register(c);
    encode(c, OP_LOAD, reg, 0, number);
    return reg;
}

static gate_step swap_inputs(gate_step step, int i, int k) {
    gate_step swapped = step;
    swapped.input[i] = step.input[k];
    swapped.input[k] = step.input[i];
    swapped.table = 0;
    for (int row = 0; row < 8; row++) {
        const int differ = (row >> (2 - i) ^ row >> (2 - k)) & 1;
        swapped.table |= (uint8_t)((step.table >> (row ^ differ * (4 >> i | 4 >> k)) & 1) << row);
    }
    return swapped;
}

/* The first operand is best one that dies in a register, and the last one that is in memory. */
static int rank(const compiler *c, int number) {
    const value *value = &c->values[number];
    return value->in_register == IN_MEMORY ? 2 : value->next_read != NEVER;
}

static int put_ternary(compiler *c, gate_step step) {
    for (int i = 0; i < 3; i++)
        if (rank(c, step.input[i % 2]) > rank(c, step.input[i % 2 + 1]))
            step = swap_inputs(step, i % 2, i % 2 + 1);
    const int second = load(c, step.input[1]), first = copy_of(c, step.input[0]);
    encode(c, OP_TERNARY, first, second, step.input[2]);
    put(&c->out, step.table, 1);
    return first;
}

static int put_binary(compiler *c, gate_step step) {
    if (step.table == 0x44 ||
        (step.table != 0x22 && rank(c, step.input[1]) > rank(c, step.input[2])))
        step = swap_inputs(step, 1, 2);
    const operation operation = step.table == 0x88   ? OP_AND
                                : step.table == 0xee ? OP_OR
                                : step.table == 0x66 ? OP_XOR
                                : step.table == 0x99 ? OP_EQUAL
                                                     : OP_NOT_AND;
    const int y = step.input[1], z = step.input[2];
    if (!c->out.reads_memory)
        load(c, z);
    const bool overwrites = c->out.first_is_second || c->values[y].next_read == NEVER;
    const int second = overwrites ? copy_of(c, y) : load(c, y);
    const int first = overwrites ? second : free_register(c);
    encode(c, operation, first, second, z);
    return first;
}

static void put_step(compiler *c, int index) {
    const gate_step step = c->code->steps[index];
    c->locked = 0;
    for (int k = 0; k < 3; k++) {
        value *input = &c->values[step.input[k]];
        input->next_read = c->next_reads[index][k];
        c->locked |= input->in_register == IN_MEMORY ? 0 : 1U << input->in_register;
    }
    const int reg = c->out.isa == CPU_AVX512 ? put_ternary(c, step) : put_binary(c, step);
    if (c->values[step.output].in_register != IN_MEMORY)
        hold(c, c->values[step.output].in_register, NO_VALUE);
    hold(c, reg, step.output);
    c->values[step.output] = (value){c->next_reads[index][3], reg, false};
    if (c->code->places[step.output].base != GATE_SCRATCH)
        store(c, step.output);
}

static void find_next_reads(compiler *c) {
    for (int i = 0; i < c->code->value_count; i++)
        c->values[i] = (value){NEVER, IN_MEMORY, true};
    for (int i = c->code->length - 1; i >= 0; i--) {
        const gate_step *step = &c->code->steps[i];
        c->next_reads[i][3] = c->values[step->output].next_read;
        c->values[step->output].next_read = NEVER;
        for (int k = 0; k < 3; k++)
            c->next_reads[i][k] = c->values[step->input[k]].next_read;
        for (int k = 0; k < 3; k++)
            c->values[step->input[k]].next_read = i;
    }
}

static bool put_function(compiler *c) {
    find_next_reads(c);
    assemble_entry(&c->out, c->code->scratch_count);
    const uint8_t *loop = c->out.at;
    for (int i = 0; i < c->code->length; i++)
        put_step(c, i);
    assemble_exit(&c->out, loop);
    return !c->out.is_out_of_reach;
}

bool machine_code_make(gate_code *code, cpu_isa isa) {
    const size_t bytes = (size_t)code->length * MOST_BYTES_PER_STEP + PAGE;
    uint8_t *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    compiler *c = malloc(sizeof *c + (size_t)code->value_count * sizeof *c->values +
                         (size_t)code->length * sizeof *c->next_reads);
    if (c)
        *c = (compiler){code,
                        {.isa = isa, .at = pages + ENTRY},
                        .next_reads = (void *)(c->values + code->value_count)};
    const bool runs = c && put_function(c) && mprotect(pages, bytes, PROT_READ | PROT_EXEC) == 0;
    if (runs) /* Arm's instruction cache does not follow writes */
        __builtin___clear_cache((char *)pages, (char *)c->out.at);
    free(c);
    if (!runs) {
        munmap(pages, bytes);
        return false;
    }
    code->machine_code = pages;
    code->machine_bytes = bytes;
    code->bytes += bytes;
    code->run = (gate_code_fn *)(pages + ENTRY);
    return true;
}

void machine_code_free(gate_code *code) {
    if (code->machine_code)
        munmap(code->machine_code, code->machine_bytes);
}

#else
bool machine_code_make(gate_code *code, cpu_isa isa) {
    (void)code, (void)isa;
    return false;
}

void machine_code_free(gate_code *code) {
    (void)code;
}
#endif

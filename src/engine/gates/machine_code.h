/* Turns gates into machine code for SSE2, AVX2, AVX-512 or NEON: one loop that takes a vector
 * through all the gates in registers. Its pages are never writable and executable at once. */
#ifndef ENGINE_GATES_MACHINE_CODE_H
#define ENGINE_GATES_MACHINE_CODE_H

#include "engine/gates/gate_code.h"

#if defined(__x86_64__) || defined(__AARCH64EL__)
#define HAS_MACHINE_CODE 1
#else
#define HAS_MACHINE_CODE 0
#endif

/* Replaces `code->run`, or returns false if the machine or the system will not have it. Without
 * AVX-512 each gate must read only its last two inputs, and be AND, OR, XOR or AND NOT, or the XNOR
 * of a value with itself. */
bool machine_code_make(gate_code *code, cpu_isa isa);
void machine_code_free(gate_code *code);

#endif

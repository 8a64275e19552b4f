#ifndef RULE_CIRCUIT_CUDA_H
#define RULE_CIRCUIT_CUDA_H

#include "base/text.h"
#include "rule/circuit.h"

/* Appends the CUDA function `word apply_rule(const word (&in)[CIRCUIT_INPUTS])`. It expects `word`
 * and `gate<table>(x, y, z)` to be defined. */
void circuit_write_cuda(const circuit *circuit, text *source);

#endif

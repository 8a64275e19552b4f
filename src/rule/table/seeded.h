/* Random tables that a short name brings back: Random123,K3,NN has the seed 123, three states and
 * von Neumann's neighbourhood (NH is hexagonal, NM Moore's). Empty space stays empty, or with ",B0"
 * after that, does not. Datasets store these names, so what they mean is fixed. */
#ifndef RULE_TABLE_SEEDED_H
#define RULE_TABLE_SEEDED_H

#include "rule/family.h"
#include "rule/table/array.h"

/* Even draws of states. A longer array begins with the shorter one. */
void seeded_entries(uint32_t seed, int states, uint8_t *entries, size_t count);

void seeded_name(uint32_t seed, const cw_rule_table *shape, bool has_b0, char name[RULE_NAME_SIZE]);

reading seeded_read(const spelling *text, rule_draft *draft, cw_error *error);

#endif

/* Whether the cells of a word live, from the rows round it. */
struct row {
    word west, middle, east;
};

/* The multiplications run beside the logic, on other units. Bits past the last cell are junk. */
inline row shifted(const place &at, word west, word middle, word east) {
    return {middle * 2 + __funnelshift_rc(west, 0, at.west_shift), middle,
            east * at.east_factor + (middle >> 1)};
}

inline row_sum sum_of(const row &row) {
    return sum_row(row.west, row.middle, row.east);
}

/* Unlike sum_row, it takes constants and equal operands. */
inline row_sum add(word a, word b, word c) {
    return {a ^ b ^ c, (a & b) | (c & (a | b))};
}

struct neighbourhood_sum {
    word digits[4];
};

inline neighbourhood_sum sum_neighbourhood(row_sum a, row_sum b, row_sum c) {
    const row_sum low = add(a.parity, b.parity, c.parity);
    const row_sum high = add(a.majority, b.majority, c.majority);
    const word carry = low.majority & high.parity;
    return {{low.parity, low.majority ^ high.parity, high.majority ^ carry, high.majority & carry}};
}

inline word choose(word condition, word if_set, word if_clear) {
    return (condition & if_set) | (~condition & if_clear);
}

/* A number that is no state, in an array that goes unchecked, must not lead out of a table. */
inline void clear_bad_states(states &cell) {
    word too_high = ~0u;
    UNROLL
    for (int plane = 0; plane < PLANES; plane++) {
        too_high = STATES >> plane & 1 ? too_high & cell[plane] : too_high | cell[plane];
    }
    UNROLL
    for (int plane = 0; plane < PLANES && STATES < 1 << PLANES; plane++) {
        cell[plane] &= ~too_high;
    }
}

/* Rule 0 stands in for one that is not in the list. */
inline unsigned rule_index(const batch_launch &launch, unsigned world) {
    unsigned index = 0;
    if (launch.rule_of_world)
        index = ((const unsigned *)launch.rule_of_world)[world];
    else if (METHOD >= BY_MASKS && launch.rule_count > 1)
        index = (launch.first_rule + world) % launch.rule_count;
    if (index < launch.rule_count)
        return index;
    if (launch.bad)
        ((bad_numbers *)launch.bad)->rule = 1;
    return 0;
}

/* The rule of one world, where each has its own. */
struct own_rule {
    word births[9], survivals[9]; /* all ones or all zeros */
    const word *table;
};

inline own_rule find_rule(const batch_launch &launch, const place &at) {
    own_rule rule = {};
    if constexpr (METHOD < BY_MASKS) {
        if (!launch.bad)
            return rule;
    }
    const unsigned index = rule_index(launch, at.world);
    rule.table =
        (const word *)launch.rules + (size_t)index * (METHOD == BY_TABLE ? TABLE_WORDS : 1);
    if constexpr (METHOD == BY_MASKS) {
        const word counts = *rule.table;
        UNROLL
        for (int n = 0; n < 9; n++) {
            rule.births[n] = int(counts << (31 - n)) >> 31;
            rule.survivals[n] = int(counts << (31 - SURVIVAL_SHIFT - n)) >> 31;
        }
    }
    return rule;
}

/* The sum counts the cell too. */
inline word apply_masks(const own_rule &rule, word cell, const neighbourhood_sum &sum) {
    word by_twos[5];
    UNROLL
    for (int n = 0; n < 10; n += 2) {
        const word even =
            n ? gate<0xca>(cell, rule.survivals[n - 1], rule.births[n]) : rule.births[0];
        const word odd =
            n < 8 ? gate<0xca>(cell, rule.survivals[n], rule.births[n + 1]) : rule.survivals[8];
        by_twos[n / 2] = gate<0xca>(sum.digits[0], odd, even);
    }
    const word low = choose(sum.digits[1], by_twos[1], by_twos[0]);
    const word high = choose(sum.digits[1], by_twos[3], by_twos[2]);
    return choose(sum.digits[3], by_twos[4], choose(sum.digits[2], high, low));
}

/* The rows of a strip, after the one above it and before the one below. */
typedef row surroundings[STRIP_ROWS + 2];

/* Cell k is bit k of the index into a rule's table. */
struct neighbourhood {
    word cells[9];
};

inline neighbourhood neighbourhood_of(const surroundings &rows, int i) {
    const row &north = rows[i], &own = rows[i + 1], &south = rows[i + 2];
    return {{south.east, south.middle, south.west, own.east, own.middle, own.west, north.east,
             north.middle, north.west}};
}

/* Among the entries from `first` on, by the neighbourhood's first few cells. */
template <int cells, int first = 0> inline word look_up(word entries, const neighbourhood &around) {
    if constexpr (cells == 0)
        return int(entries << (31 - first)) >> 31;
    else
        return choose(around.cells[cells - 1],
                      look_up<cells - 1, first + (1 << (cells - 1))>(entries, around),
                      look_up<cells - 1, first>(entries, around));
}

/* Each word of the table serves one setting of the neighbourhood's last four cells. */
inline void apply_table(const word *table, const surroundings &rows, word (&lives)[STRIP_ROWS]) {
    _Pragma("unroll 1") for (int setting = 0; setting < TABLE_WORDS; setting++) {
        const word entries = __ldg(table + setting);
        UNROLL
        for (int i = 0; i < STRIP_ROWS; i++) {
            const neighbourhood around = neighbourhood_of(rows, i);
            word found = look_up<5>(entries, around);
            UNROLL
            for (int k = 0; k < 4; k++) {
                found &= around.cells[5 + k] ^ ((setting >> k & 1) - 1);
            }
            lives[i] |= found;
        }
    }
}

/* The host writes apply_circuit for one method only, so the others must not name it. */
template <int method, int inputs> inline word apply(const word (&in)[inputs]) {
    if constexpr (inputs == CIRCUIT_INPUTS)
        return apply_circuit(in);
    else
        return 0;
}

/* For row `i` of the strip. The compiler shares sums and gates between the rows. */
template <int method>
inline word lives_in_2d(const own_rule &rule, const surroundings &rows, int i) {
    const row &north = rows[i], &own = rows[i + 1], &south = rows[i + 2];
    if constexpr (method == BY_ROW_SUMS) {
        const row_sum a = sum_of(i % 2 ? north : own), b = sum_of(i % 2 ? own : south);
        const row_sum far = sum_of(i % 2 ? south : north);
        return apply<method>(
            {a.parity, a.majority, b.parity, b.majority, far.parity, far.majority, own.middle});
    } else if constexpr (method == BY_CELLS) {
        return apply<method>(neighbourhood_of(rows, i).cells);
    } else {
        return apply_masks(rule, own.middle,
                           sum_neighbourhood(sum_of(north), sum_of(own), sum_of(south)));
    }
}

template <int method>
inline word lives_in_3d(const surroundings &front, const surroundings &own,
                        const surroundings &back, int i) {
    const word cell = own[i + 1].middle;
    if constexpr (method == BY_FACES) {
        const neighbourhood_sum sum = sum_neighbourhood(
            sum_of(own[i + 1]), add(own[i].middle, own[i + 2].middle, front[i + 1].middle),
            {back[i + 1].middle, 0});
        return apply<method>({cell, sum.digits[0], sum.digits[1], sum.digits[2]});
    } else {
        neighbourhood_sum slices[3];
        UNROLL
        for (int k = 0; k < 3; k++) {
            slices[k] =
                sum_neighbourhood(sum_of(front[i + k]), sum_of(own[i + k]), sum_of(back[i + k]));
        }
        word in[6] = {cell}, saved = 0, carry = 0;
        UNROLL
        for (int d = 0; d < 4; d++) {
            const row_sum column =
                add(slices[0].digits[d], slices[1].digits[d], slices[2].digits[d]);
            const row_sum total = add(column.parity, saved, carry);
            in[1 + d] = total.parity, saved = column.majority, carry = total.majority;
        }
        in[5] = saved | carry;
        return apply<method>(in);
    }
}

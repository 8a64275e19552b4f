/* The logic that all dense kernels are made of. The rule's circuit follows it in their source. */
#define UNROLL _Pragma("unroll")

typedef unsigned word;
constexpr unsigned ALL_LANES = ~0u;

template <int table> inline word gate(word x, word y, word z) {
    word result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(x), "r"(y), "r"(z), "n"(table));
    return result;
}

inline word multiply_add(word x, word y, word z) {
    word result;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(y), "r"(z));
    return result;
}

struct row_sum {
    word parity, majority;
};

inline row_sum sum_row(word a, word b, word far) {
    return {gate<0x96>(a, b, far), gate<0xe8>(a, b, far)};
}

/* The same with one gate less. The logic unit limits these kernels while the multiplier idles, and
 * as integers a + b + far is parity + 2 * majority, carries and all. */
inline row_sum sum_row_by_multiplier(word a, word b, word far, word one) {
    word majority = gate<0xe8>(a, b, far);
    word total = multiply_add(far, one, multiply_add(a, one, b));
    return {multiply_add(majority, -2 * one, total), majority};
}

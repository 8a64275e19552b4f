/* The logic that all dense kernels are made of. The rule's circuit follows it in their source. */
#define UNROLL _Pragma("unroll")

typedef unsigned word;
constexpr unsigned ALL_LANES = ~0u;

template <int table> inline word gate(word x, word y, word z) {
    word result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(x), "r"(y), "r"(z), "n"(table));
    return result;
}

struct row_sum {
    word parity, majority;
};

inline row_sum sum_row(word a, word b, word far) {
    return {gate<0x96>(a, b, far), gate<0xe8>(a, b, far)};
}

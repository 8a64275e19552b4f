/* Counting a gzip bomb ahead of the reader, at limits that are quick to reach. */
#include <zlib.h>

#include "base/numbers.h"
#include "io/source.h"
#include "support/testing.h"

enum {
    MIB = 1 << 20,
    TEXT_MIB = 4,
};

/* Of TEXT_MIB gzip members, each a MiB of the filler. */
static cw_status look_ahead(const char *filler, int64_t limit, int64_t bomb_limit, int64_t *size,
                            cw_error *failure) {
    static uint8_t text[MIB], file[MIB];
    for (size_t i = 0, period = strlen(filler); i < MIB; i++)
        text[i] = (uint8_t)filler[i % period];
    z_stream stream = {.next_in = text, .avail_in = MIB, .next_out = file, .avail_out = MIB};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, 0), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    const size_t member = stream.total_out;
    deflateEnd(&stream);
    for (size_t i = 1; i < TEXT_MIB; i++)
        memcpy(file + i * member, file, member);

    byte_source *source = NULL;
    assert_ok(source_open_bytes(file, TEXT_MIB * member, &source, &error));
    *size = (int64_t)source_read(source, text, MIB);
    const cw_status status = source_look_ahead(source, limit, bomb_limit, NULL, size, failure);
    source_close(source);
    return status;
}

static void runs_count_for_more(void **state) {
    (void)state;
    static const struct {
        const char *filler;
        int64_t weight;
    } cases[] = {{" ", 4}, {"bo", 2}, {"0 0\n", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int64_t cost = cases[i].weight * TEXT_MIB * MIB;
        int64_t size;
        assert_ok(look_ahead(cases[i].filler, INT64_MAX, cost, &size, &error));
        assert_int_equal(size, TEXT_MIB * MIB);
        assert_fails(look_ahead(cases[i].filler, INT64_MAX, cost - MIB / 64, &size, &error),
                     CW_ERROR_MEMORY, "for a file that zips so well");
    }
}

static void the_count_stops_at_either_limit(void **state) {
    (void)state;
    int64_t size;
    assert_fails(look_ahead(" ", INT64_MAX, 6L * MIB, &size, &error), CW_ERROR_MEMORY,
                 "longer than the limit of 6 MiB");
    assert_in_range(size, MIB, 2 * MIB);
    assert_ok(look_ahead(" ", 2L * MIB, INT64_MAX, &size, &error));
    assert_in_range(size, 2 * MIB + 1, 3 * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_count_for_more),
        cmocka_unit_test(the_count_stops_at_either_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

/* Stands in for libFuzzer in the ordinary build: runs a target on each file that is named, on each
 * start of it, and with each of its bytes replaced by those that parsers care about. */
#include "fuzz.h"

static void replay(uint8_t *bytes, size_t size) {
    static const uint8_t intruders[] = "\0\n\r #$!=,:/-9xA\xC2\xFF";
    REQUIRE(LLVMFuzzerTestOneInput(bytes, size) == 0);
    for (size_t at = 0; at < size; at++) {
        LLVMFuzzerTestOneInput(bytes, at);
        uint8_t original = bytes[at];
        for (size_t i = 0; i < sizeof intruders - 1; i++) {
            bytes[at] = intruders[i];
            LLVMFuzzerTestOneInput(bytes, size);
        }
        bytes[at] = original;
    }
}

int main(int count, char **paths) {
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        fprintf(stderr, "%s\n", paths[i]);
        static uint8_t bytes[1 << 12];
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file);
        size_t size = fread(bytes, 1, sizeof bytes, file);
        REQUIRE(feof(file));
        fclose(file);
        replay(bytes, size);
    }
    return 0;
}

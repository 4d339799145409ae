/* tests/fuzz/fuzzer.c: libFuzzer's entry. FUZZ_GROUP in the environment names the parsers. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "tests/support/parsers.h"

/* NOLINTBEGIN(readability-identifier-naming, cppcoreguidelines-avoid-non-const-global-variables): libFuzzer's terms */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static parser_bench *bench; /* libFuzzer passes no context */
    if (!bench) bench = parsers_open(getenv("FUZZ_GROUP"));
    if (!bench) {
        fputs("FUZZ_GROUP names no group of parsers\n", stderr);
        abort();
    }
    parsers_feed(bench, (const char *)bytes, length);
    return 0;
}

typedef struct {
    size_t start, end;
} span;

/* The run of bytes around a random place that holds none of the separators. */
static span pick(const uint8_t *bytes, size_t length, const char *separators, unsigned *seed)
{
    span s = {.start = (size_t)rand_r(seed) % length};
    while (s.start > 0 && !strchr(separators, bytes[s.start - 1]))
        s.start--;
    for (s.end = s.start; s.end < length && !strchr(separators, bytes[s.end]);)
        s.end++;
    return s;
}

/* Changed bytes mostly end at a syntax error. So two times in three a whole word or line is replaced: by nothing, by
 * another of the input, or by an extreme value. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    static const char *const values[] = {"",      "0",      "-1",     "1",          "2",           "0.5",
                                         "1e308", "-1e308", "1e-320", "nan",        ".inf",        "null",
                                         "[]",    "{}",     "\"\"",   "2147483647", "-2147483648", "1e19"};
    const int kind = rand_r(&seed) % 6;
    if (length == 0 || kind < 2) return LLVMFuzzerMutate(bytes, length, room);
    const char *separators = kind == 2 ? "\n" : " \t\r\n,;:=[]{}()";
    const span old = pick(bytes, length, separators, &seed), other = pick(bytes, length, separators, &seed);
    char text[256] = "";
    if (kind > 3)
        snprintf(text, sizeof text, "%s", values[(size_t)rand_r(&seed) % COUNT_OF(values)]);
    else if (other.end - other.start < sizeof text)
        memcpy(text, bytes + other.start, other.end - other.start);
    const size_t added = strlen(text), changed = length - (old.end - old.start) + added;
    if (changed > room) return LLVMFuzzerMutate(bytes, length, room);
    memmove(bytes + old.start + added, bytes + old.end, length - old.end);
    for (size_t i = 0; i < added; i++)
        bytes[old.start + i] = (uint8_t)text[i];
    return changed;
}
/* NOLINTEND(readability-identifier-naming, cppcoreguidelines-avoid-non-const-global-variables) */

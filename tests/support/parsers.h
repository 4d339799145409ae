/* tests/support/parsers.h: feeds any bytes to a group of parsers, for the fuzzer and for the replay of its findings.
 * It runs in the project's root and needs no cmocka. A broken promise aborts: a refusal without a message, a lack of
 * memory, or a model that does not survive YAML. */
#ifndef TESTS_SUPPORT_PARSERS_H
#define TESTS_SUPPORT_PARSERS_H
#include <stddef.h>

typedef struct parser_bench parser_bench;

/* `group` is fds, yaml, records, tables, results or geometry; NULL for any other. It works in a scratch folder. */
parser_bench *parsers_open(const char *group);
/* Where a group reads several files, form feeds divide the bytes among them. Returns how many parsers took them. */
int parsers_feed(parser_bench *bench, const char *bytes, size_t length);
void parsers_close(parser_bench *bench);
#endif

/* base/lanes.h: four numbers that are computed side by side. Each lane gets the operations that it would get alone, in
 * the same order, so results do not depend on which instructions the processor has. */
#ifndef BASE_LANES_H
#define BASE_LANES_H
#include <stddef.h>

#define LANES 4
/* It may stand for any four doubles in a row, though those at a multiple of its size are faster. */
typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double)), may_alias));

static inline size_t lanes_round_up(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

/* A static function with this mark is compiled twice, and the processor's own version is chosen when the program
 * starts. What it calls gains from that only if it is inlined, which WIDE_PART enforces. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(PLUMBLINE_NARROW)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif
#define WIDE_PART static inline __attribute__((always_inline))
#endif

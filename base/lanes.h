/* base/lanes.h: four numbers that are computed side by side. Each lane gets the operations that it would get alone, in
 * the same order, so results do not depend on which instructions the processor has. */
#ifndef BASE_LANES_H
#define BASE_LANES_H
#include <stddef.h>
#include <stdint.h>

#define LANES 4
/* It may stand for any four doubles in a row, though those at a multiple of its size are faster. */
typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double)), may_alias));
typedef int64_t lanes_mask __attribute__((vector_size(sizeof(lanes)))); /* -1 or 0 in each lane */

/* A function with this mark is compiled twice, and the processor's own version is chosen when the program starts. What
 * it calls gains from that only if it is inlined, which WIDE_PART enforces. The two versions pass lanes differently, so
 * only a WIDE_PART may take or return them by value. -DPLUMBLINE_NARROW builds the plain version alone. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__clang__) && !defined(PLUMBLINE_NARROW)
#define WIDE __attribute__((target_clones("avx2", "default")))
/* A 0 that the compiler does not know. It would put a known one beside a number with a form of vmovq that Valgrind 3.19
 * takes for an illegal instruction. */
#define LANES_ZERO lanes_opaque_zero()
static inline double lanes_opaque_zero(void)
{
    double zero = 0;
    __asm__("" : "+x"(zero));
    return zero;
}
#else
#define WIDE
#define LANES_ZERO 0.0
#endif
#define WIDE_PART static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 9") /* before a loop; one of a short, known length vanishes */

static inline size_t lanes_round_up(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

WIDE_PART lanes lanes_load(const double *from)
{
    return *(const lanes *)from;
}

WIDE_PART void lanes_store(double *to, lanes value)
{
    *(lanes *)to = value;
}

WIDE_PART void lanes_add(double *sum, lanes more)
{
    *(lanes *)sum += more;
}

/* The first three or all four. */
WIDE_PART void lanes_store_some(double *to, lanes value, size_t count)
{
    to[0] = value[0];
    to[1] = value[1];
    to[2] = value[2];
    if (count == LANES) to[3] = value[3];
}

WIDE_PART lanes lanes_load_some(const double *from, size_t count)
{
    return (lanes){from[0], from[1], from[2], count == LANES ? from[3] : LANES_ZERO};
}
#endif

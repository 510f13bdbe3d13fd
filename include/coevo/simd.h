/* Vectors at the native width of the instruction set that a *.simd.c file is being compiled for.
 * Only those files include this header; isa.h says how their kernels are reached. */
#ifndef COEVO_SIMD_H
#define COEVO_SIMD_H

#include "coevo/isa.h"

#include <stdint.h>
#include <string.h>

#ifndef COEVO_ISA
#define COEVO_ISA plain
#endif
#define COEVO_ISA_PASTE(table, isa) table##_##isa
#define COEVO_ISA_EXPAND(table, isa) COEVO_ISA_PASTE(table, isa)
#define COEVO_ISA_NAME(table) COEVO_ISA_EXPAND(table, COEVO_ISA)

#if defined(__AVX512F__)
#define COEVO_LANES 16
#elif defined(__AVX2__)
#define COEVO_LANES 8
#else
#define COEVO_LANES 4
#endif

typedef float coevo_floats __attribute__((vector_size(4 * COEVO_LANES)));
typedef int32_t coevo_ints __attribute__((vector_size(4 * COEVO_LANES)));

static inline coevo_floats coevo_load(const float *from)
{
    coevo_floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void coevo_store(float *to, coevo_floats vector)
{
    memcpy(to, &vector, sizeof vector);
}

#endif

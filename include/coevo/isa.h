/* Choosing an instruction set at run time.
 *
 * The build compiles every file named *.simd.c once for each instruction set (see simd.h). Such a
 * file exports one table of kernels:
 *
 *     const my_kernels COEVO_ISA_NAME(my_table) = {...};
 *
 * and its callers declare every version with COEVO_ISA_DECLARE(my_kernels, my_table), then reach
 * the one in use through COEVO_ISA_SELECT(my_table). */
#ifndef COEVO_ISA_H
#define COEVO_ISA_H

#if defined(__x86_64__)
#define COEVO_ISAS(X, ...) X(plain, __VA_ARGS__) X(avx2, __VA_ARGS__) X(avx512, __VA_ARGS__)
#elif defined(__aarch64__)
#define COEVO_ISAS(X, ...) X(plain, __VA_ARGS__) X(neon, __VA_ARGS__)
#else
#define COEVO_ISAS(X, ...) X(plain, __VA_ARGS__)
#endif

/* Instruction sets are numbered from 0, the plain one, to the widest that this CPU runs. */
int coevo_isa_count(void);
const char *coevo_isa_name(int isa);

/* The widest instruction set, unless the environment variable COEVO_ISA names a narrower one. */
int coevo_isa_current(void);

/* For tests and start-up: no kernel may be running. */
void coevo_isa_use(int isa);

#define COEVO_ISA_EXTERN(isa, type, table) extern const type table##_##isa;
#define COEVO_ISA_DECLARE(type, table) COEVO_ISAS(COEVO_ISA_EXTERN, type, table)

#define COEVO_ISA_ADDRESS(isa, table) &table##_##isa,
#define COEVO_ISA_SELECT(table)              \
    (((const __typeof__(table##_plain) *[]){ \
        COEVO_ISAS(COEVO_ISA_ADDRESS, table)})[coevo_isa_current()])

#endif

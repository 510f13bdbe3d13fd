/* Dense linear algebra, through any CBLAS. Matrices are row-major.
 *
 * A product's bits depend on the library's thread count and kernel, and on the matrices' shapes.
 * So a program that links this module starts with OpenBLAS set to one thread and to the kernel for
 * the CPU's widest vectors, even on a CPU newer than the library. The environment variable
 * OPENBLAS_CORETYPE overrides the kernel. MKL, BLIS and FlexiBLAS are set to one thread too. */
#ifndef COEVO_BLAS_H
#define COEVO_BLAS_H

#include <stddef.h>

/* Whether an operand is stored as the product uses it, or transposed. */
typedef enum { COEVO_AS_IS, COEVO_TRANSPOSED } coevo_orientation;

/* c[rows][columns] = a[rows][depth] b[depth][columns] + keep * c. A stride is the distance between
 * stored rows. With `keep` 0, c need not be initialised. Any size may be 0. */
void coevo_sgemm(coevo_orientation a_is, coevo_orientation b_is, int rows, int columns, int depth,
                 const float *a, int a_stride, const float *b, int b_stride, float keep, float *c,
                 int c_stride);

/* The same in double precision. */
void coevo_dgemm(coevo_orientation a_is, coevo_orientation b_is, int rows, int columns, int depth,
                 const double *a, int a_stride, const double *b, int b_stride, double keep,
                 double *c, int c_stride);

/* Names the library and its kernel, as in "OpenBLAS 0.3.21 SkylakeX". */
void coevo_blas_describe(char *text, size_t size);

#endif

/* What a run's bits depend on besides its settings: "build; instruction set; BLAS kernel; libc".
 * The texts that these functions take are fields of COEVO_ARITHMETIC_WIDTH bytes. */
#ifndef COEVO_ARITHMETIC_H
#define COEVO_ARITHMETIC_H

#include "coevo/ledger.h"

/* A hash of the running program's file, so that any edit to a model makes another build. */
const char *coevo_build(void);

/* This process's, padded with zero bytes to the full width. */
const char *coevo_arithmetic(void);

bool coevo_arithmetic_has_this_build(const char *arithmetic);

/* Whether the instruction set and the BLAS kernel are this process's. */
bool coevo_arithmetic_has_this_cpu(const char *arithmetic);

#endif

#include "coevo/version.h"

/* The Makefile supplies the commit, to this file alone. */
#ifndef COEVO_COMMIT
#define COEVO_COMMIT "unknown commit"
#endif

const char coevo_version[] = COEVO_VERSION " (" COEVO_COMMIT ")";

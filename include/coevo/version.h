/* Which release this is. */
#ifndef COEVO_VERSION_H
#define COEVO_VERSION_H

#define COEVO_VERSION "0.1.0"

/* The version and the commit that the library was built from: "0.1.0 (1a2b3c4d5e6f)". */
extern const char coevo_version[];

#endif

/* Amounts and values as the engine's messages and tables show them. */
#ifndef COEVO_WORDING_H
#define COEVO_WORDING_H

#include "coevo/ledger.h"
#include "coevo/text.h"

/* "1 run", "2 runs". */
coevo_word coevo_count_format(size_t count, const char *noun);

/* Roughly: "1.7 MB"; "40 s", "12 min", "3.5 h". */
coevo_word coevo_bytes_format(double bytes);
coevo_word coevo_seconds_format(double seconds);

typedef struct {
    char text[256];
} coevo_value_text;

/* A parameter's value in one of the ledger's configurations. */
coevo_value_text coevo_value_format(const coevo_ledger *ledger, const coevo_parameter *parameter,
                                    double value);

#endif

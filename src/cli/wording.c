#include "wording.h"

#include "coevo/parameter.h"

#include <stdio.h>
#include <string.h>

coevo_word coevo_count_format(size_t count, const char *noun)
{
    coevo_word word;
    snprintf(word.text, sizeof word.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
    return word;
}

static coevo_word rough(double amount, const char *unit)
{
    coevo_word word;
    snprintf(word.text, sizeof word.text, "%.*f %s", amount < 9.95, amount, unit);
    return word;
}

coevo_word coevo_bytes_format(double bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (bytes /= 1000; bytes >= 999.5 && unit + 1 < COEVO_COUNT(units); unit++)
        bytes /= 1000;
    return rough(bytes, units[unit]);
}

coevo_word coevo_seconds_format(double seconds)
{
    if (seconds < 100)
        return rough(seconds, "s");
    return seconds < 6000 ? rough(seconds / 60, "min") : rough(seconds / 3600, "h");
}

coevo_value_text coevo_value_format(const coevo_ledger *ledger, const coevo_parameter *parameter,
                                    double value)
{
    coevo_value_text it;
    if (parameter->type == COEVO_FILE)
        snprintf(it.text, sizeof it.text, "%s",
                 value > 0 ? basename(ledger->inputs[(size_t)value - 1].path) : "none");
    else
        snprintf(it.text, sizeof it.text, "%s", coevo_parameter_format(parameter, value).text);
    return it;
}

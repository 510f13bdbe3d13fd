#include "coevo/error.h"

#include <stdio.h>

void coevo_error_vset(coevo_error *error, const char *format, va_list arguments)
{
    coevo_error fresh;
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *error = fresh;
}

void coevo_error_set(coevo_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    coevo_error_vset(error, format, arguments);
    va_end(arguments);
}

#include "coevo/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

coevo_word coevo_number_format(double number)
{
    coevo_word word;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(word.text, sizeof word.text, "%.*g", digits, number);
        if (strtod(word.text, NULL) == number)
            break;
    }
    return word;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

bool coevo_number_parse(const char *text, double *number)
{
    char plain[128], *end;
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '_' && at > text && is_digit(at[-1]) && is_digit(at[1]))
            continue;
        /* strtod alone would take spaces, hexadecimals, "inf" and "nan" too. */
        if (length + 1 == sizeof plain || !(is_digit(*at) || strchr("+-.eE", *at)))
            return false;
        plain[length++] = *at;
    }
    plain[length] = '\0';
    *number = strtod(plain, &end) + 0.0; /* the sum turns -0 into 0 */
    return length > 0 && *end == '\0' && isfinite(*number);
}

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MOST_FIELDS = 4, MOST_DIGITS = 9 };

coevo_status coevo_duration_parse(const char *text, double *seconds, coevo_error *error)
{
    static const struct {
        const char *separators;
        double units[MOST_FIELDS];
    } forms[] = {
        {"", {MINUTE}},     {":", {MINUTE, 1}},          {"::", {HOUR, MINUTE, 1}},
        {"-", {DAY, HOUR}}, {"-:", {DAY, HOUR, MINUTE}}, {"-::", {DAY, HOUR, MINUTE, 1}},
    };
    *seconds = INFINITY;
    if (!strcasecmp(text, "UNLIMITED") || !strcasecmp(text, "INFINITE") || !strcmp(text, "0"))
        return COEVO_OK;

    for (size_t form = 0; form < COEVO_COUNT(forms); form++) {
        const char *at = text, *separator = forms[form].separators;
        *seconds = 0;
        for (const double *unit = forms[form].units;; unit++) {
            size_t digits = strspn(at, "0123456789");
            if (digits == 0 || digits > MOST_DIGITS || at[digits] != *separator)
                break;
            *seconds += *unit * (double)strtol(at, NULL, 10);
            if (*separator++ == '\0')
                return COEVO_OK;
            at += digits + 1;
        }
    }
    return COEVO_FAIL(error, COEVO_BAD_INPUT,
                      "'%.80s' is not a time in Slurm's notation: write MINUTES, MINUTES:SECONDS, "
                      "HOURS:MINUTES:SECONDS or DAYS-HOURS[:MINUTES[:SECONDS]]",
                      text);
}

coevo_word coevo_duration_format(double seconds)
{
    coevo_word word;
    long long whole = (long long)ceil(fmin(fmax(seconds, 0), 1e15));
    int used = whole < DAY ? 0 : snprintf(word.text, sizeof word.text, "%lld-", whole / DAY);
    snprintf(word.text + used, sizeof word.text - used, "%02lld:%02lld:%02lld", whole % DAY / HOUR,
             whole % HOUR / MINUTE, whole % MINUTE);
    return word;
}

enum { LONGEST_NAME = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t count_slips(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    size_t slips[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = least(slips[i - 1][j - 1] + differ,
                             least(slips[i - 1][j], slips[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = best;
        }
    return slips[rows][columns];
}

bool coevo_spelling_offer(coevo_spelling *spelling, const char *name)
{
    size_t distance = count_slips(spelling->typed, name);
    /* Someone who types "users" means n_users, however long the rest of the name is. */
    if (strlen(spelling->typed) > 3 && strcasestr(name, spelling->typed))
        distance = least(distance, 2);
    if (!spelling->nearest || distance < spelling->distance)
        *spelling = (coevo_spelling){spelling->typed, name, distance};
    return strcmp(spelling->typed, name) == 0;
}

coevo_status coevo_spelling_refuse(const coevo_spelling *spelling, const char *kind,
                                   coevo_error *error)
{
    coevo_error_set(error, "unknown %s '%.80s'", kind, spelling->typed);
    if (spelling->nearest)
        coevo_error_set(error, "%s; did you mean '%s'?", error->message, spelling->nearest);
    return COEVO_BAD_INPUT;
}

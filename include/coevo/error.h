/* What can fail returns a status and explains itself in a coevo_error. */
#ifndef COEVO_ERROR_H
#define COEVO_ERROR_H

#include <stdarg.h>

#define COEVO_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COEVO_COUNT(array) (sizeof(array) / sizeof *(array))

/* The values are the program's exit statuses. */
typedef enum {
    COEVO_OK = 0,
    COEVO_FAILED = 1,    /* a run or the system failed */
    COEVO_BAD_INPUT = 2, /* the user can mend it */
    COEVO_STOPPED = 75,  /* stopped early, and resumable */
} coevo_status;

/* A message names the cause and, where there is one, the cure. It has no final full stop. */
typedef struct {
    char message[2048];
} coevo_error;

/* Replaces the message. An argument may be the old message, to add context to it. */
void coevo_error_set(coevo_error *error, const char *format, ...) COEVO_PRINTF(2, 3);
void coevo_error_vset(coevo_error *error, const char *format, va_list arguments) COEVO_PRINTF(2, 0);

/* For `return COEVO_FAIL(error, COEVO_BAD_INPUT, "cannot read %s", path);` */
#define COEVO_FAIL(error, status, ...) (coevo_error_set(error, __VA_ARGS__), (status))

#endif

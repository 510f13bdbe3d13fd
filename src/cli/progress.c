#include "progress.h"

#include "wording.h"

#include "coevo/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const double REDRAW_SECONDS = 0.1, FIRST_LINE_SECONDS = 10, LONGEST_SILENCE = 600;

coevo_meter coevo_meter_start(bool quiet)
{
    return (coevo_meter){.quiet = quiet,
                         .terminal = isatty(STDERR_FILENO) || getenv(COEVO_TERMINAL_VARIABLE)};
}

static void describe(const coevo_progress *progress, double elapsed, coevo_error *line)
{
    coevo_error_set(line, "%zu/%zu runs", progress->finished, progress->total);
    if (progress->failed > 0)
        coevo_error_set(line, "%s, %zu failed", line->message, progress->failed);
    if (progress->finished == 0 || !(progress->share > 0))
        return;
    double rate = (double)progress->finished / elapsed;
    const char *unit = rate >= 1 ? "s" : rate >= 1 / 60.0 ? "min" : "h";
    rate *= *unit == 's' ? 1 : *unit == 'm' ? 60 : 3600;
    coevo_error_set(line, "%s, %.*f/%s, %s left", line->message, rate < 10, rate, unit,
                    coevo_seconds_format(fmax(elapsed / progress->share - elapsed, 0)).text);
}

void coevo_meter_show(void *context, const coevo_progress *progress)
{
    coevo_meter *meter = context;
    double now = coevo_clock_seconds();
    meter->latest = *progress;
    if (meter->started == 0) {
        meter->started = now;
        meter->next = now + (meter->terminal ? 0 : FIRST_LINE_SECONDS);
    }
    if (meter->quiet || now < meter->next)
        return;

    double elapsed = now - meter->started;
    coevo_error line;
    describe(progress, elapsed, &line);
    if (meter->terminal) {
        static const char full[] = "####################", empty[] = "--------------------";
        int width = sizeof full - 1, filled = (int)(fmin(progress->share, 1) * width);
        fprintf(stderr, "\r[%.*s%.*s] %s\033[K", filled, full, width - filled, empty, line.message);
        meter->drawn = true;
        meter->next = now + REDRAW_SECONDS;
    } else {
        coevo_meter_say(meter, "%s", line.message);
        meter->next = now + fmin(fmax(elapsed / 4, FIRST_LINE_SECONDS), LONGEST_SILENCE);
    }
}

void coevo_meter_clear(coevo_meter *meter)
{
    if (meter->drawn)
        fputs("\r\033[K", stderr);
    meter->drawn = false;
}

void coevo_meter_say(coevo_meter *meter, const char *format, ...)
{
    if (meter->quiet)
        return;
    coevo_error line;
    va_list arguments;
    va_start(arguments, format);
    coevo_error_vset(&line, format, arguments);
    va_end(arguments);
    coevo_meter_clear(meter);
    fprintf(stderr, "%s\n", line.message);
}

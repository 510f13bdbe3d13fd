#include "coevo/stop.h"

#include "coevo/clock.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_int reason;
static double deadline = INFINITY;

void coevo_stop_request(int why)
{
    atomic_compare_exchange_strong(&reason, &(int){0}, why);
}

void coevo_stop_on_signals(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGUSR1};
    struct sigaction action = {.sa_handler = coevo_stop_request, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COEVO_COUNT(signals); i++)
        sigaction(signals[i], &action, NULL);
}

void coevo_stop_at(double time)
{
    deadline = time;
}

double coevo_stop_seconds_left(void)
{
    return isfinite(deadline) ? deadline - coevo_clock_seconds() : deadline;
}

int coevo_stop_reason(void)
{
    if (coevo_stop_seconds_left() <= 0)
        coevo_stop_request(COEVO_STOP_DEADLINE);
    return atomic_load(&reason);
}

static bool is_requested(__attribute__((unused)) void *context)
{
    return coevo_stop_reason() != 0;
}

const coevo_stop coevo_stop_check = {is_requested, NULL};

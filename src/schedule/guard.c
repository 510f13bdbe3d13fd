#include "guard.h"

#include "coevo/crashes.h"

#include <signal.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
static struct sigaction earlier_actions[NSIG];

static _Thread_local struct {
    const char *volatile record;
    volatile int64_t run;
} watched;

static void on_fatal_signal(int signal, siginfo_t *origin, __attribute__((unused)) void *context)
{
    bool from_within = origin->si_code > 0 || origin->si_pid == getpid();
    if (watched.record && from_within)
        coevo_crashes_add(watched.record, watched.run, signal);
    sigaction(signal, &earlier_actions[signal], NULL);
    /* A fault happens again on return, with its address. A signal that was sent does not. */
    if (origin->si_code <= 0 || signal == SIGTRAP)
        raise(signal);
}

void coevo_guard_install(void)
{
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COEVO_COUNT(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &earlier_actions[fatal_signals[i]]);
}

void coevo_guard_use_stack(void *stack)
{
    stack_t present;
    /* A sanitizer gives each thread such a stack, and frees whichever it finds at the end. */
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = COEVO_GUARD_STACK}, NULL);
}

void coevo_guard_watch(const char *record, int64_t run)
{
    watched.run = run;
    watched.record = record;
}

#include "launch.h"

#include "progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPORT_VARIABLE "COEVO_REPORT_PIPE"

typedef struct {
    coevo_status status;
    coevo_error error;
} report;

enum { CANNOT_EXECUTE = 127, FIRST_SIGNAL_STATUS = 128 };

/* Shared memory and loopback only, no pinning beside the machine's other work, and little talk.
 * Open MPI 4 reads OMPI_MCA_, and 5 reads PRTE_MCA_ for its launcher. MPICH reads HYDRA_. */
static const char *const LOCAL_SETTINGS[][2] = {
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
    {"OMPI_MCA_orte_execute_quiet", "1"},
    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
    {"PRTE_MCA_hwloc_default_binding_policy", "none"},
    {"PRTE_MCA_prte_if_include", "lo"},
    {"HYDRA_IFACE", "lo"},
};

static void set_environment(const char *count, int reports)
{
    /* A launcher closes the descriptors that it inherits, so the pipe goes by its name. */
    char name[48];
    snprintf(name, sizeof name, "/proc/%d/fd/%d", getpid(), reports);
    setenv(REPORT_VARIABLE, name, 1);
    for (size_t i = 0; i < COEVO_COUNT(LOCAL_SETTINGS); i++)
        setenv(LOCAL_SETTINGS[i][0], LOCAL_SETTINGS[i][1], 0);
    /* By these a launcher would find a Slurm allocation, and spread over it. */
    unsetenv("SLURM_JOBID");
    unsetenv("SLURM_NODELIST");
    setenv(COEVO_RANKS_VARIABLE, count, 1);
    if (isatty(STDERR_FILENO))
        setenv(COEVO_TERMINAL_VARIABLE, "1", 1);
}

static _Noreturn void become_launcher(char **words, const sigset_t *mask)
{
    /* On Ctrl-C a launcher kills its ranks, so it is kept out of the terminal's reach. */
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, mask, NULL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    execvp(words[0], words);
    _exit(CANNOT_EXECUTE);
}

/* Turns each request to stop into SIGUSR1, the one signal that launchers simply pass on. */
static int supervise(pid_t launcher, const sigset_t *signals, bool *stopped)
{
    int status;
    while (waitpid(launcher, &status, WNOHANG) != launcher) {
        int signal = sigwaitinfo(signals, NULL);
        if (signal > 0 && signal != SIGCHLD) {
            kill(launcher, SIGUSR1);
            *stopped = true;
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : FIRST_SIGNAL_STATUS + WTERMSIG(status);
}

/* The launcher's status, when no rank has reported a failure. */
static coevo_status interpret(int status, bool stopped, coevo_error *error)
{
    if (status == 0)
        return COEVO_OK;
    if (status == CANNOT_EXECUTE)
        return COEVO_FAIL(error, COEVO_FAILED,
                          "-j needs mpirun, which could not be started: load your MPI's module");
    /* The signal came before the ranks had begun to catch it. */
    if (stopped)
        return COEVO_FAIL(error, COEVO_STOPPED, "stopped. Run the same command again to go on");
    return COEVO_FAIL(error, COEVO_FAILED,
                      "mpirun ended with status %d. If a rank crashed or was killed, run the same "
                      "command again to go on: a run that crashed is then marked as failed",
                      status);
}

coevo_status coevo_launch(const coevo_call *call, long ranks, coevo_error *error)
{
    int reports[2];
    if (pipe2(reports, O_CLOEXEC | O_NONBLOCK) != 0)
        return COEVO_FAIL(error, COEVO_FAILED, "cannot make a pipe: %s", strerror(errno));
    char count[24];
    snprintf(count, sizeof count, "%ld", ranks);
    char *head[] = {"mpirun", "-n", count, (char *)call->program};
    size_t argument_count = 0;
    while (call->argv[argument_count])
        argument_count++;
    char **words = calloc(COEVO_COUNT(head) + argument_count, sizeof *words);
    if (!words)
        return COEVO_FAIL(error, COEVO_FAILED, "out of memory");
    memcpy(words, head, sizeof head);
    memcpy(words + COEVO_COUNT(head), call->argv + 1, argument_count * sizeof *words);
    set_environment(count, reports[1]);

    sigset_t signals, before;
    sigemptyset(&signals);
    for (const int *at = (const int[]){SIGCHLD, SIGINT, SIGTERM, SIGUSR1, 0}; *at; at++)
        sigaddset(&signals, *at);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    pid_t launcher = fork();
    if (launcher == 0)
        become_launcher(words, &before);
    free(words);
    if (launcher < 0)
        return COEVO_FAIL(error, COEVO_FAILED, "cannot start mpirun: %s", strerror(errno));
    bool stopped = false;
    int status = supervise(launcher, &signals, &stopped);
    report first;
    if (read(reports[0], &first, sizeof first) != sizeof first)
        return interpret(status, stopped, error);
    *error = first.error;
    return first.status;
}

coevo_status coevo_launch_report(coevo_status status, const coevo_error *error)
{
    const char *name = getenv(REPORT_VARIABLE);
    int reports = name && status != COEVO_OK ? open(name, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (reports < 0)
        return status;
    bool sent = write(reports, &(report){status, *error}, sizeof(report)) == sizeof(report);
    close(reports);
    return sent ? COEVO_OK : status;
}

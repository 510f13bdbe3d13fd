#include "memory.h"

#include "coevo/clock.h"
#include "environment.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static const double NEARLY_ALL = 0.95, LOOK_SECONDS = 0.04;

static double find_limit(void)
{
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    long megabytes = COEVO_ENVIRONMENT("SLURM_MEM_PER_NODE");
    if (megabytes == 0)
        megabytes =
            COEVO_ENVIRONMENT("SLURM_MEM_PER_CPU") * COEVO_ENVIRONMENT("SLURM_CPUS_ON_NODE");
    return megabytes > 0 ? fmin(physical, (double)megabytes * (1 << 20)) : physical;
}

coevo_memory coevo_memory_survey(coevo_task *task)
{
    coevo_memory memory = {.limit = find_limit()};
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &memory.process_count);
    memory.processes = COEVO_NEW(task, int, (size_t)memory.process_count);
    MPI_Allgather(&(int){getpid()}, 1, MPI_INT, memory.processes, 1, MPI_INT, node);
    MPI_Comm_free(&node);
    return memory;
}

/* Resident, and neither shared nor backed by a file. */
static double private_bytes(int process)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *facts = fopen(path, "re");
    if (!facts)
        return 0;
    double resident, shared;
    bool known = fscanf(facts, "%*s %lf %lf", &resident, &shared) == 2;
    fclose(facts);
    return known ? (resident - shared) * (double)sysconf(_SC_PAGESIZE) : 0;
}

bool coevo_memory_is_hogged(coevo_memory *memory)
{
    if (coevo_clock_seconds() < memory->next_look)
        return false;
    memory->next_look = coevo_clock_seconds() + LOOK_SECONDS;
    double own = private_bytes(getpid()), total = own, allowed = NEARLY_ALL * memory->limit;
    for (int i = 0; own * memory->process_count > allowed && i < memory->process_count; i++) {
        double other = memory->processes[i] == getpid() ? 0 : private_bytes(memory->processes[i]);
        if (other > own)
            return false;
        total += other;
    }
    return total > allowed;
}

#include "memory.h"

#include <unistd.h>

double coevo_memory_limit(void)
{
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

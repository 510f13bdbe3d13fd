#include "coevo/isa.h"

#include "coevo/error.h"

#include <stdlib.h>
#include <string.h>

#define NAME(isa, unused) #isa,
static const char *const names[] = {COEVO_ISAS(NAME, )};

static int current;

int coevo_isa_count(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 1;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl"))
        return 2;
#endif
    return COEVO_COUNT(names);
}

const char *coevo_isa_name(int isa)
{
    return names[isa];
}

int coevo_isa_current(void)
{
    return current;
}

void coevo_isa_use(int isa)
{
    current = isa;
}

static __attribute__((constructor)) void choose_at_start(void)
{
    const char *wanted = getenv("COEVO_ISA");
    int widest = coevo_isa_count() - 1;
    while (current < widest && !(wanted && strcmp(wanted, names[current]) == 0))
        current++;
}

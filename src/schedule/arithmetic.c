#include "coevo/arithmetic.h"

#include "coevo/blas.h"
#include "coevo/hash.h"
#include "coevo/isa.h"
#include "coevo/version.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BUILD_DIGITS = 16 };

static struct {
    pthread_once_t once;
    char build[BUILD_DIGITS + 1], text[COEVO_ARITHMETIC_WIDTH];
    int cpu_end; /* where libc begins in the text */
} own = {.once = PTHREAD_ONCE_INIT};

static uint64_t hash_program(void)
{
    uint64_t hash = coevo_hash_text(coevo_version);
    FILE *program = fopen("/proc/self/exe", "rbe");
    if (program) {
        char bytes[1 << 16];
        for (size_t count; (count = fread(bytes, 1, sizeof bytes, program)) > 0;)
            hash = coevo_hash_bytes(hash, bytes, count);
        fclose(program);
    }
    return hash;
}

static void describe(void)
{
    char blas[44], libc[20] = "unknown libc";
    coevo_blas_describe(blas, sizeof blas);
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    snprintf(own.build, sizeof own.build, "%016" PRIx64, hash_program());
    snprintf(own.text, sizeof own.text, "%s; %.8s; %s; %s", own.build,
             coevo_isa_name(coevo_isa_current()), blas, libc);
    own.cpu_end = (int)(strlen(own.text) - strlen(libc));
}

const char *coevo_build(void)
{
    pthread_once(&own.once, describe);
    return own.build;
}

const char *coevo_arithmetic(void)
{
    pthread_once(&own.once, describe);
    return own.text;
}

bool coevo_arithmetic_has_this_build(const char *arithmetic)
{
    return memcmp(arithmetic, coevo_build(), BUILD_DIGITS) == 0;
}

bool coevo_arithmetic_has_this_cpu(const char *arithmetic)
{
    const char *text = coevo_arithmetic();
    return memcmp(arithmetic + BUILD_DIGITS, text + BUILD_DIGITS,
                  (size_t)(own.cpu_end - BUILD_DIGITS)) == 0;
}

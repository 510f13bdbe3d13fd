#include "coevo/blas.h"

#include "coevo/isa.h"

#include <cblas.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static enum CBLAS_TRANSPOSE transpose(coevo_orientation orientation)
{
    return orientation == COEVO_TRANSPOSED ? CblasTrans : CblasNoTrans;
}

/* BLAS refuses a stride of 0, which an empty matrix has. */
static int at_least_one(int stride)
{
    return stride > 0 ? stride : 1;
}

void coevo_sgemm(coevo_orientation a_is, coevo_orientation b_is, int rows, int columns, int depth,
                 const float *a, int a_stride, const float *b, int b_stride, float keep, float *c,
                 int c_stride)
{
    if (rows > 0 && columns > 0)
        cblas_sgemm(CblasRowMajor, transpose(a_is), transpose(b_is), rows, columns, depth, 1, a,
                    at_least_one(a_stride), b, at_least_one(b_stride), keep, c, c_stride);
}

void coevo_dgemm(coevo_orientation a_is, coevo_orientation b_is, int rows, int columns, int depth,
                 const double *a, int a_stride, const double *b, int b_stride, double keep,
                 double *c, int c_stride)
{
    if (rows > 0 && columns > 0)
        cblas_dgemm(CblasRowMajor, transpose(a_is), transpose(b_is), rows, columns, depth, 1, a,
                    at_least_one(a_stride), b, at_least_one(b_stride), keep, c, c_stride);
}

/* A library's own extension, or NULL if another library is linked. */
#define EXTENSION(result, name, ...) ((result(*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, name))

void coevo_blas_describe(char *text, size_t size)
{
    char *(*configuration)(void) = EXTENSION(char *, "openblas_get_config", void);
    char *(*kernel)(void) = EXTENSION(char *, "openblas_get_corename", void);
    char version[32];
    Dl_info library;
    if (configuration && kernel && sscanf(configuration(), "OpenBLAS %31s", version) == 1)
        snprintf(text, size, "OpenBLAS %s %s", version, kernel());
    else if (dladdr(dlsym(RTLD_DEFAULT, "cblas_sgemm"), &library))
        snprintf(text, size, "%s", basename(library.dli_fname));
    else
        snprintf(text, size, "CBLAS");
}

static void use_one_thread(void)
{
    static const char *const setters[] = {"openblas_set_num_threads", "flexiblas_set_num_threads",
                                          "MKL_Set_Num_Threads", "bli_thread_set_num_threads"};
    for (size_t i = 0; i < sizeof setters / sizeof *setters; i++) {
        void (*set_threads)(long) = EXTENSION(void, setters[i], long);
        if (set_threads)
            set_threads(1);
    }
    /* OpenBLAS has already started a thread for each core, and they spin while they wait. */
    int (*end_threads)(void) = EXTENSION(int, "blas_thread_shutdown_", void);
    if (end_threads)
        end_threads();
}

/* OpenBLAS picks its kernel by the CPU's model number, and a slow one for a model that it does not
 * know. It reads the variable only when it starts, so it is made to start again. */
static void use_widest_kernel(void)
{
    const char *isa = coevo_isa_name(coevo_isa_count() - 1);
    const char *kernel = strcmp(isa, "avx512") == 0 ? "SkylakeX"
                         : strcmp(isa, "avx2") == 0 ? "Haswell"
                                                    : NULL;
    void (*forget)(void) = EXTENSION(void, "gotoblas_dynamic_quit", void);
    void (*choose)(void) = EXTENSION(void, "gotoblas_dynamic_init", void);
    if (!kernel || !forget || !choose || getenv("OPENBLAS_CORETYPE"))
        return;
    setenv("OPENBLAS_CORETYPE", kernel, 1);
    forget();
    choose();
    unsetenv("OPENBLAS_CORETYPE");
}

/* Runs before main, so that no program can forget it and no other thread reads the environment. */
static __attribute__((constructor)) void configure_at_start(void)
{
    use_one_thread();
    use_widest_kernel();
}

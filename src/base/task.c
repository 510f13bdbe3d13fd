#include "coevo/task.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Unused scratch is poisoned, so that AddressSanitizer sees overruns inside a chunk. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define RED_ZONE ALIGNMENT
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define RED_ZONE 0
#endif

enum { ALIGNMENT = 64, FIRST_CHUNK = 64 * 1024 };

/* Stands just before each allocation, and links it into the task's ring. */
typedef struct block {
    struct block *previous, *next;
    void *storage;
} block;

typedef struct coevo_chunk {
    struct coevo_chunk *next;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
} chunk;

typedef struct deferred {
    struct deferred *earlier;
    void (*release)(void *resource);
    _Alignas(ALIGNMENT) char resource[];
} deferred;

struct coevo_task {
    block blocks;
    deferred *deferred;
    coevo_mark top;
    const coevo_stop *stop;
    coevo_status status;
    coevo_error *error;
    jmp_buf exit;
};

void coevo_task_fail(coevo_task *task, coevo_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    coevo_error_vset(task->error, format, arguments);
    va_end(arguments);
    task->status = status;
    longjmp(task->exit, 1);
}

void coevo_task_poll(coevo_task *task)
{
    if (task->stop && task->stop->requested(task->stop->context))
        coevo_task_fail(task, COEVO_STOPPED, "stopped");
}

static _Noreturn void run_out_of_memory(coevo_task *task, double bytes)
{
    coevo_task_fail(task, COEVO_FAILED, "out of memory: could not get %.0f MB more", bytes / 1e6);
}

/* Leaves room for the callers to add headers and to double the result. */
static size_t bytes_of(coevo_task *task, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 8)
        run_out_of_memory(task, (double)count * (double)size);
    return bytes;
}

/* Aligns by hand because only calloc hands out zeroed pages without touching them. */
static void *allocate(coevo_task *task, size_t bytes, bool zeroed)
{
    size_t padded = sizeof(block) + ALIGNMENT + bytes;
    char *storage = zeroed ? calloc(1, padded) : malloc(padded);
    if (!storage)
        run_out_of_memory(task, (double)bytes);
    char *start = storage + sizeof(block);
    start += -(uintptr_t)start % ALIGNMENT;
    ASAN_POISON_MEMORY_REGION(start + bytes, (size_t)(storage + padded - start) - bytes);

    block *header = (block *)start - 1;
    *header = (block){&task->blocks, task->blocks.next, storage};
    header->previous->next = header->next->previous = header;
    return start;
}

static void discard(void *start)
{
    block *header = (block *)start - 1;
    header->previous->next = header->next;
    header->next->previous = header->previous;
    free(header->storage);
}

void *coevo_task_allocate(coevo_task *task, size_t count, size_t size)
{
    return allocate(task, bytes_of(task, count, size), true);
}

void *coevo_task_defer(coevo_task *task, size_t size, void (*release)(void *resource))
{
    deferred *entry = allocate(task, sizeof *entry + size, true);
    *entry = (deferred){task->deferred, release};
    task->deferred = entry;
    return entry->resource;
}

void *coevo_task_grow(coevo_task *task, void *elements, size_t count, size_t *capacity,
                      size_t wanted, size_t size)
{
    size_t room = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    if (room * size < ALIGNMENT)
        room = room > ALIGNMENT / size ? room : ALIGNMENT / size;
    void *moved = allocate(task, bytes_of(task, room, size), false);
    if (elements) {
        memcpy(moved, elements, count * size);
        discard(elements);
    }
    *capacity = room;
    return moved;
}

/* The chunk after the current one, replaced by a larger one if `bytes` would not fit. */
static chunk *next_chunk(coevo_task *task, size_t bytes)
{
    chunk *current = task->top.chunk;
    while (current->next && current->next->size < bytes) {
        chunk *small = current->next;
        current->next = small->next;
        discard(small);
    }
    if (!current->next) {
        size_t size = current->size + bytes + FIRST_CHUNK;
        current->next = allocate(task, sizeof(chunk) + size, false);
        *current->next = (chunk){.size = size};
        ASAN_POISON_MEMORY_REGION(current->next->bytes, size);
    }
    return current->next;
}

void *coevo_scratch_take(coevo_task *task, size_t count, size_t size)
{
    size_t bytes = bytes_of(task, count, size);
    size_t padded = (bytes + RED_ZONE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded > task->top.chunk->size - task->top.used)
        task->top = (coevo_mark){next_chunk(task, padded), 0};
    void *start = task->top.chunk->bytes + task->top.used;
    task->top.used += padded;
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    return start;
}

void *coevo_scratch_take_zeroed(coevo_task *task, size_t count, size_t size)
{
    return memset(coevo_scratch_take(task, count, size), 0, count * size);
}

coevo_mark coevo_scratch_mark(const coevo_task *task)
{
    return task->top;
}

void coevo_scratch_release(coevo_task *task, coevo_mark mark)
{
#ifdef __SANITIZE_ADDRESS__
    for (coevo_mark at = mark;; at = (coevo_mark){at.chunk->next, 0}) {
        bool last = at.chunk == task->top.chunk;
        size_t end = last ? task->top.used : at.chunk->size;
        ASAN_POISON_MEMORY_REGION(at.chunk->bytes + at.used, end - at.used);
        if (last)
            break;
    }
#endif
    task->top = mark;
}

/* Apart from its caller, so that the task is not a local that longjmp may leave indeterminate. */
static __attribute__((noinline)) void attempt(coevo_task *task, void (*body)(coevo_task *, void *),
                                              void *argument)
{
    if (setjmp(task->exit) == 0)
        body(task, argument);
}

coevo_status coevo_task_run(void (*body)(coevo_task *task, void *argument), void *argument,
                            const coevo_stop *stop, coevo_error *error)
{
    chunk empty = {0};
    coevo_task task = {.top.chunk = &empty, .stop = stop, .error = error};
    task.blocks.previous = task.blocks.next = &task.blocks;
    attempt(&task, body, argument);
    for (deferred *at = task.deferred; at; at = at->earlier)
        at->release(at->resource);
    for (block *at = task.blocks.next, *next; at != &task.blocks; at = next) {
        next = at->next;
        free(at->storage);
    }
    return task.status;
}

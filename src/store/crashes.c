#include "coevo/crashes.h"

#include "coevo/disk.h"
#include "coevo/format.h"
#include "layout.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char PREFIX[] = "crashed its process: ";

typedef struct {
    int64_t run, signal;
} crash;

void coevo_crashes_add(const char *record, int64_t run, int signal)
{
    int descriptor = open(record, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return;
    if (write(descriptor, &(crash){run, signal}, sizeof(crash)) > 0)
        fsync(descriptor);
    close(descriptor);
}

bool coevo_crashes_include(const coevo_row *row)
{
    return row->status == COEVO_RUN_FAILED && strncmp(row->cause, PREFIX, strlen(PREFIX)) == 0;
}

static void close_record(void *descriptor)
{
    close(*(int *)descriptor);
}

bool coevo_crashes_apply(coevo_task *task, const char *path, coevo_ledger *ledger)
{
    int descriptor =
        open(coevo_disk_beside(task, path, COEVO_CRASHES_SUFFIX), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    *(int *)coevo_task_defer(task, sizeof descriptor, close_record) = descriptor;

    bool any = false;
    for (crash next; read(descriptor, &next, sizeof next) == sizeof next;) {
        uint32_t at = coevo_ledger_find(ledger, next.run);
        if (at != COEVO_NO_ROW && ledger->rows[at].status == COEVO_RUN_PENDING) {
            ledger->rows[at].status = COEVO_RUN_FAILED;
            ledger->rows[at].cause =
                coevo_format(task, "%s%s", PREFIX, strsignal((int)next.signal));
            any = true;
        }
    }
    return any;
}

void coevo_crashes_forget(coevo_task *task, const char *path)
{
    unlink(coevo_disk_beside(task, path, COEVO_CRASHES_SUFFIX));
}

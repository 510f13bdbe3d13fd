#include "coevo/disk.h"

#include "coevo/format.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

double coevo_disk_free(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    struct statvfs disk;
    for (char *place = copy; statvfs(place, &disk) != 0; place = dirname(place))
        if (errno != ENOENT || strcmp(place, ".") == 0)
            return INFINITY;
    return disk.f_blocks > 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

char *coevo_disk_beside(coevo_task *task, const char *path, const char *suffix)
{
    char real[PATH_MAX];
    return coevo_format(task, "%s%s", realpath(path, real) ? real : path, suffix);
}

const char *coevo_disk_folder_of(coevo_task *task, const char *path)
{
    return dirname(coevo_format(task, "%s", path));
}

void coevo_disk_make_folder(coevo_task *task, const char *folder)
{
    const char *parent = coevo_disk_folder_of(task, folder);
    if (access(parent, F_OK) != 0 && errno == ENOENT && strcmp(parent, folder) != 0)
        coevo_disk_make_folder(task, parent);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot create the folder %s: %s", folder,
                        strerror(errno));
}

void coevo_disk_sync(coevo_task *task, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    /* Some file systems cannot sync a folder, and answer EINVAL. */
    bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (!synced)
        coevo_task_fail(task, COEVO_FAILED, "cannot write %s: %s", path, strerror(cause));
}

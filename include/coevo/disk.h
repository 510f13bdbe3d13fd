/* The file system around a results file. */
#ifndef COEVO_DISK_H
#define COEVO_DISK_H

#include "coevo/task.h"

/* The bytes that this user may still write beside `path`, which need not exist. Infinite if the
 * file system does not say. */
double coevo_disk_free(const char *path);

/* Creates a folder and any that are missing above it, or fails the task with COEVO_BAD_INPUT. */
void coevo_disk_make_folder(coevo_task *task, const char *folder);

/* The folder that holds `path`. */
const char *coevo_disk_folder_of(coevo_task *task, const char *path);

/* The name of a file's companion: its path, past any symbolic link, and then `suffix`. */
char *coevo_disk_beside(coevo_task *task, const char *path, const char *suffix);

/* Makes a file's data, or a folder's entries, survive a power cut. */
void coevo_disk_sync(coevo_task *task, const char *path);

#endif

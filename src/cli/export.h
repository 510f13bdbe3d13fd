/* Writes a run's tables into a folder as NAME.csv, and its final network as network.graphml. */
#ifndef COEVO_EXPORT_H
#define COEVO_EXPORT_H

#include "coevo/model.h"

/* Creates the folder and the files, and returns the sink that fills them. */
coevo_sink coevo_export_open(coevo_task *task, const coevo_model *model, const char *folder,
                             bool only_network);

/* Finishes the files, and fails the task if anything could not be written. */
void coevo_export_close(coevo_task *task, const coevo_sink *sink);

#endif

/* The whole command line, for any set of models. A program is:
 *
 *     int main(int argc, char **argv)
 *     {
 *         return coevo_main(argc, argv, (const coevo_model *[]){&my_model, NULL});
 *     }
 */
#ifndef COEVO_CLI_H
#define COEVO_CLI_H

#include "coevo/model.h"

/* `models` ends with NULL, and its first is the default. Returns the exit status. */
int coevo_main(int argc, char **argv, const coevo_model *const *models);

#endif

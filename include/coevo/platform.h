/* The platform model: users post, read, react and follow, while a recommender learns from them and
 * fills part of their feeds. docs/platform.md gives every rule. */
#ifndef COEVO_PLATFORM_H
#define COEVO_PLATFORM_H

#include "coevo/model.h"

extern const coevo_model coevo_platform_model;

#endif

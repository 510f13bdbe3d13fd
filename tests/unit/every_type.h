/* Two models that only declare parameters, for trying the sweep loader. */
#ifndef EVERY_TYPE_H
#define EVERY_TYPE_H

#include "coevo/model.h"

enum { N_USERS, STEPS, TAU, RATE, NOISY, RULE, NETWORK, EVERY_TYPE_COUNT };

/* "every_type", with the parameters above, then "bare", with the first alone and no network. */
extern const coevo_model *const every_type_models[];

#endif

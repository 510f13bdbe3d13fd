#include "user_model.h"

#include "coevo/clock.h"

#include <string.h>

const void *coevo_fit_user_model(const coevo_study *study, const coevo_author_pairs *examples,
                                 const coevo_infosphere *infosphere, uint32_t stream)
{
    double start = coevo_clock_seconds();
    const void *fitted = study->user_model->fit(study, examples, infosphere, stream);
    study->run->train_seconds += coevo_clock_seconds() - start;
    return fitted;
}

coevo_author_pairs coevo_select_examples(coevo_task *task, const coevo_author_pairs *examples,
                                         const bool *keep)
{
    coevo_edge *pairs = COEVO_SCRATCH(task, coevo_edge, examples->count);
    coevo_author_pairs kept = {.at = pairs};
    kept.features = coevo_scratch_take(task, examples->count, sizeof *kept.features);
    for (size_t i = 0; i < examples->count; i++)
        if (keep[i % (examples->count / 2)]) {
            pairs[kept.count] = examples->at[i];
            memcpy(kept.features[kept.count++], examples->features[i], sizeof *kept.features);
        }
    return kept;
}

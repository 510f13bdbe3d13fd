#include "verdict.h"

#include <math.h>

static double z_of_gain(const coevo_audit *audit, int hypothesis, int rival)
{
    const coevo_evidence *one = &audit->evidence[hypothesis], *other = &audit->evidence[rival];
    const coevo_edge *pairs = audit->examples.at;
    size_t half = audit->examples.count / 2;
    double gain = other->loss - one->loss, of_chooser = 0, squares = 0, choosers = 0;
    for (size_t i = 0; i < half; i++) {
        of_chooser += other->losses[i] - one->losses[i] - gain;
        of_chooser += other->losses[half + i] - one->losses[half + i] - gain;
        if (i + 1 == half || pairs[i + 1].from != pairs[i].from) {
            squares += of_chooser * of_chooser;
            of_chooser = 0;
            choosers++;
        }
    }
    double variance = choosers / (choosers - 1) * squares / pow(2 * (double)half, 2);
    variance += one->training_variance + other->training_variance;
    return gain == 0 ? 0 : gain / sqrt(variance);
}

static int best_recommender(const coevo_audit *audit, int except)
{
    int best = -1;
    for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++)
        if (hypothesis != except &&
            (best < 0 || audit->evidence[hypothesis].loss < audit->evidence[best].loss))
            best = hypothesis;
    return best;
}

coevo_judgement coevo_judge(const coevo_audit *audit)
{
    coevo_judgement judgement = {0};
    for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++) {
        coevo_controlled_effect controlled = audit->evidence[hypothesis].controlled;
        judgement.z[hypothesis] = z_of_gain(audit, hypothesis, NO_RECOMMENDER);
        judgement.z_controlled[hypothesis] = controlled.weight / controlled.error;
    }
    int best = best_recommender(audit, NO_RECOMMENDER);
    judgement.z_runner_up = z_of_gain(audit, best, best_recommender(audit, best));
    bool stands_out =
        judgement.z_runner_up >= Z_OVER_RUNNER_UP && judgement.z_controlled[best] >= Z_CONTROLLED;
    if (judgement.z[best] >= Z_OVER_NONE)
        judgement.verdict = stands_out ? best : CANNOT_TELL;
    return judgement;
}

#include "summary.h"

/* clang-format off */
#define VERDICT(id, name) \
    [VERDICT_GROUP + (id)] = {"verdict_" name, "1 if the verdict names " name ", else 0"},
#define LOSS(id, name) \
    [LOSS_GROUP + (id)] = {"loss_" name, "Held-out cross-entropy under the hypothesis " name},
#define GAIN(id, name) \
    [GAIN_GROUP + (id) - 1] = {"gain_" name, "loss_none minus loss_" name},
#define Z(id, name) \
    [Z_GROUP + (id) - 1] = {"z_" name, "gain_" name " over its standard error"},
#define EFFECT(id, name) \
    [EFFECT_GROUP + (id) - 1] = {"effect_" name, \
        "Log-odds that one exposure by " name " adds, beyond what its ranking predicts"},
#define Z_OF_EFFECT(id, name) \
    [Z_CONTROLLED_GROUP + (id) - 1] = {"z_controlled_" name, \
        "effect_" name " over its standard error: the rank control"},

const coevo_output coevo_recognition_quantities[] = {
    [VERDICT_GROUP + NO_RECOMMENDER] = {"verdict_none",
        "1 if the verdict is `none`, as no recommender clearly explains the pairs better, else 0"},
    SUSPECTS(VERDICT)
    [VERDICT_GROUP + CANNOT_TELL] = {"verdict_cannot_tell",
        "1 if the best recommender beats none, but not the runner-up or the rank control, else 0"},
    LOSS(NO_RECOMMENDER, "none")
    SUSPECTS(LOSS) SUSPECTS(GAIN) SUSPECTS(Z) SUSPECTS(EFFECT) SUSPECTS(Z_OF_EFFECT)
    [Z_RUNNER_UP] = {"z_runner_up",
        "The best recommender's gain over the second best, over its standard error"},
    [USED_PAIRS] = {"pairs", "Co-author pairs audited, each beside a pair that did not co-author"},
    [REAL_PAIRS] = {"real_pairs", "The corpus's co-author pairs within the population"},
    [POPULATION] = {"population", "Authors with a history who publish in pairs_year"},
    [PAIRS_YEAR] = {"pairs_year", "The year of the pairs: the one after the history"},
    [CROWDED_PAPERS] = {"crowded_papers", "Papers up to pairs_year with more than max_authors"},
    [PLANTED_EFFECT] = {"planted_effect",
        "Log-odds that one exposure added in making synthetic pairs; NaN for real pairs"},
    [PARTNER_DISPERSION] = {"partner_dispersion",
        "Negative-binomial dispersion of the number of partners; NaN for real pairs"},
};
/* clang-format on */

void coevo_summarise_audit(const coevo_study *study, const coevo_future *future,
                           const coevo_synthesis *synthesis, const coevo_audit *audit)
{
    double *summary = study->run->summary;
    coevo_judgement judgement = coevo_judge(audit);
    for (int verdict = 0; verdict < VERDICTS; verdict++)
        summary[VERDICT_GROUP + verdict] = verdict == judgement.verdict;
    double loss_of_none = summary[LOSS_GROUP] = audit->evidence[NO_RECOMMENDER].loss;
    for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++) {
        const coevo_evidence *evidence = &audit->evidence[hypothesis];
        summary[LOSS_GROUP + hypothesis] = evidence->loss;
        summary[GAIN_GROUP + hypothesis - 1] = loss_of_none - evidence->loss;
        summary[Z_GROUP + hypothesis - 1] = judgement.z[hypothesis];
        summary[EFFECT_GROUP + hypothesis - 1] = evidence->controlled.weight;
        summary[Z_CONTROLLED_GROUP + hypothesis - 1] = judgement.z_controlled[hypothesis];
    }
    summary[Z_RUNNER_UP] = judgement.z_runner_up;
    summary[USED_PAIRS] = (double)audit->examples.count / 2;
    summary[REAL_PAIRS] = coevo_graph_edge_count(&future->coauthors) / 2.0;
    summary[POPULATION] = future->population.count;
    summary[PAIRS_YEAR] = study->history.year + 1;
    summary[CROWDED_PAPERS] = study->history.crowded_count + future->crowded_count;
    if (synthesis) {
        summary[PLANTED_EFFECT] = synthesis->planted_effect;
        summary[PARTNER_DISPERSION] = synthesis->dispersion;
    }
}

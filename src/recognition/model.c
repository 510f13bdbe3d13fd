#include "coevo/recognition.h"

#include "details.h"
#include "summary.h"

#include "coevo/clock.h"

#include <math.h>

enum { FEWEST_REAL_PAIRS = 100 };

static const char *truth_name(int truth)
{
    return truth == REAL_TRUTH ? "real" : coevo_paper_recommender_name(truth - 1);
}

static const char *user_model_name(int user_model)
{
    return (const char *[]){"linear", "gnn", NULL}[user_model];
}

#define ROW(type, name, ...) \
    COEVO_PARAMETER(offsetof(coevo_recognition_settings, name), type, name, __VA_ARGS__)
static const coevo_parameter parameters[] = {RECOGNITION_PARAMETERS(ROW)};

/* ---- The corpus at its year ---- */

static int choose_year(coevo_task *task, const coevo_corpus *corpus, int wanted)
{
    int first = corpus->paper_year[0], last = corpus->paper_year[corpus->paper_count - 1];
    if (first == last)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "all papers are of %d, but it takes a history and the year after it", last);
    if (wanted != 0 && (wanted < first || wanted >= last))
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "year is %d, but the corpus runs from %d to %d, and the pairs come from "
                        "the year after: choose %d to %d",
                        wanted, first, last, first, last - 1);
    return wanted ? wanted : last - 1;
}

static void check_pairs(coevo_task *task, int year, const coevo_future *future)
{
    double people = future->population.count;
    int pairs = coevo_graph_edge_count(&future->coauthors) / 2;
    if (pairs < FEWEST_REAL_PAIRS)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "too few pairs to decide: %d pairs of authors with a paper up to %d wrote "
                        "together in %d, and it takes %d; choose another year or a larger corpus",
                        pairs, year, year + 1, FEWEST_REAL_PAIRS);
    if (pairs > people * (people - 1) / 4)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "too few pairs to compare with: most of the %.0f authors with a paper up "
                        "to %d who published in %d did so together",
                        people, year, year + 1);
}

static void cut_corpus(coevo_task *task, const coevo_recognition_settings *settings,
                       coevo_history *history, coevo_future *future)
{
    coevo_corpus corpus = settings->corpus
                              ? coevo_corpus_read(task, settings->corpus)
                              : coevo_corpus_generate(task, settings->generated_papers);
    int year = choose_year(task, &corpus, settings->year);
    *history = coevo_history_until(task, &corpus, year, settings->max_authors);
    *future = coevo_future_after(task, &corpus, history, settings->max_authors);
    check_pairs(task, year, future);
}

typedef struct {
    const coevo_recognition_settings *settings;
    double nodes, papers, population;
} survey;

static void measure_cut(coevo_task *task, void *argument)
{
    survey *sizes = argument;
    coevo_history history;
    coevo_future future;
    cut_corpus(task, sizes->settings, &history, &future);
    sizes->nodes = (double)history.author_count + history.paper_count;
    sizes->papers = history.paper_count;
    sizes->population = future.population.count;
}

static coevo_status check(const void *settings, coevo_error *error)
{
    return coevo_task_run(measure_cut, &(survey){.settings = settings}, NULL, error);
}

static bool truth_is_a_twin(const coevo_recognition_settings *settings)
{
    return settings->truth - 1 == LIGHTGCN && !settings->known_lists;
}

/* Fitted to corpora of 4,000 to 210,000 papers. A gnn stops after about 110 epochs. */
static coevo_estimate estimate(const void *argument)
{
    const coevo_recognition_settings *settings = argument;
    survey sizes = {.settings = settings};
    coevo_task_run(measure_cut, &sizes, NULL, &(coevo_error){0});
    double lightgcn = 1.3e-5 * sizes.nodes + 2e-9 * sizes.population * sizes.papers;
    double seconds = (truth_is_a_twin(settings) ? 2 : 1) * lightgcn + 8e-5 * sizes.population;
    if (settings->user_model == GNN_USER_MODEL)
        seconds += HYPOTHESES * FOLDS * MOST_TRAININGS * fmin(settings->gnn_epochs, 110) *
                   (1.5e-6 * sizes.population + 3e-7 * sizes.papers);
    return (coevo_estimate){.seconds = seconds, .bytes = 1e7 + 2500 * sizes.nodes};
}

/* ---- A run ---- */

static coevo_infosphere recommend(const coevo_study *study, int recommender, uint32_t twin)
{
    coevo_list_options options = {study->settings->list_size, study->run->seed, twin};
    double start = coevo_clock_seconds();
    coevo_infosphere infosphere = coevo_infosphere_recommended(
        study->task, &study->history, study->population, recommender, options);
    if (recommender == LIGHTGCN)
        study->run->train_seconds += coevo_clock_seconds() - start;
    return infosphere;
}

static coevo_infosphere infosphere_of_truth(const coevo_study *study)
{
    int recommender = study->settings->truth - 1;
    bool is_twin = truth_is_a_twin(study->settings);
    if (recommender < HYPOTHESES && !is_twin)
        return study->hypotheses[recommender];
    return recommend(study, recommender, is_twin);
}

static void simulate(coevo_run *run)
{
    const coevo_recognition_settings *settings = run->settings;
    coevo_future future;
    coevo_study study = {run, run->task, settings, .population = &future.population};
    study.user_model =
        settings->user_model == GNN_USER_MODEL ? &coevo_gnn_user_model : &coevo_linear_user_model;
    cut_corpus(run->task, settings, &study.history, &future);
    study.describer = coevo_describer_start(run->task, &study.history);
    for (int hypothesis = 0; hypothesis < HYPOTHESES; hypothesis++)
        study.hypotheses[hypothesis] = recommend(&study, hypothesis, 0);
    coevo_emit_lists(&study);

    bool is_real = settings->truth == REAL_TRUTH;
    coevo_synthesis synthesis;
    if (!is_real) {
        coevo_infosphere truth = infosphere_of_truth(&study);
        synthesis = coevo_synthesise_pairs(&study, &future, &truth);
    }
    coevo_audit audit = coevo_audit_pairs(&study, is_real ? &future.coauthors : &synthesis.picks);
    coevo_emit_examples(&study, &audit);
    coevo_summarise_audit(&study, &future, is_real ? NULL : &synthesis, &audit);
}

const coevo_model coevo_recognition_model = {
    .name = "recognition",
    .description = "Recognises a hidden recommender from who writes papers with whom",
    .version = 1,
    .parameters = parameters,
    .parameter_count = COEVO_COUNT(parameters),
    .settings_size = sizeof(coevo_recognition_settings),
    .quantities = coevo_recognition_quantities,
    .quantity_count = QUANTITIES,
    .tables = coevo_recognition_tables,
    .table_count = DETAIL_TABLES,
    .check = check,
    .estimate = estimate,
    .simulate = simulate,
};

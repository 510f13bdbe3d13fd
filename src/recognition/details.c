#include "details.h"

/* clang-format off */
#define WHOLE(name) {name, COEVO_CELL_INTEGER}
#define REAL(name) {name, COEVO_CELL_REAL}
#define AUTHOR_COLUMNS(prefix) \
    REAL(prefix "papers"), REAL(prefix "coauthors"), REAL(prefix "citations"), \
    REAL(prefix "idle_years")
#define RECOMMENDER_COLUMNS(id, name) \
    REAL("loss_" name), WHOLE("exposure_" name), WHOLE("rank_" name), WHOLE("reverse_rank_" name),

static const coevo_column list_columns[] = {
    {"hypothesis", COEVO_CELL_TEXT}, WHOLE("author"), WHOLE("rank"), WHOLE("paper")};

static const coevo_column author_columns[] = {
    WHOLE("author"), WHOLE("partners"), REAL("expected_partners"), AUTHOR_COLUMNS("")};

static const coevo_column example_columns[] = {
    WHOLE("chooser"), WHOLE("other"), WHOLE("together"), WHOLE("fold"),
    REAL("any_joint_paper"), REAL("joint_papers"),
    REAL("any_common_coauthor"), REAL("common_coauthors"),
    REAL("topic_cosine"), REAL("any_citation"),
    AUTHOR_COLUMNS("lesser_"), AUTHOR_COLUMNS("greater_"),
    REAL("loss_none"), SUSPECTS(RECOMMENDER_COLUMNS)};
/* clang-format on */

static const coevo_table lists = {"lists", list_columns, COEVO_COUNT(list_columns)};
static const coevo_table authors = {"authors", author_columns, COEVO_COUNT(author_columns)};
static const coevo_table examples = {"examples", example_columns, COEVO_COUNT(example_columns)};

const coevo_table *const coevo_recognition_tables[] = {&lists, &authors, &examples};

void coevo_emit_lists(const coevo_study *study)
{
    if (!coevo_run_wants(study->run, &lists))
        return;
    for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++)
        for (int32_t place = 0; place < study->population->count; place++)
            for (int rank = 0; rank < study->settings->list_size; rank++) {
                int32_t paper = study->hypotheses[hypothesis].ranking[place][rank];
                coevo_cell row[] = {{.text = coevo_paper_recommender_name(hypothesis)},
                                    {study->population->authors[place]},
                                    {rank + 1},
                                    {paper}};
                if (paper >= 0)
                    coevo_run_emit(study->run, &lists, row);
            }
}

void coevo_emit_partner_counts(const coevo_study *study, const double *real, const double *expected)
{
    if (!coevo_run_wants(study->run, &authors))
        return;
    for (int32_t place = 0; place < study->population->count; place++) {
        int32_t author = study->population->authors[place];
        coevo_cell row[COEVO_COUNT(author_columns)], *cell = row;
        cell++->integer = author;
        cell++->integer = (int64_t)real[place];
        cell++->real = expected[place];
        for (int feature = 0; feature < AUTHOR_FEATURES; feature++)
            cell++->real = study->describer.authors[author][feature];
        coevo_run_emit(study->run, &authors, row);
    }
}

void coevo_emit_examples(const coevo_study *study, const coevo_audit *audit)
{
    if (!coevo_run_wants(study->run, &examples))
        return;
    const coevo_edge *pairs = audit->examples.at;
    size_t count = audit->examples.count;
    coevo_pair_ranks *ranks[HYPOTHESES];
    for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++)
        ranks[hypothesis] =
            coevo_best_ranks(study->task, &study->hypotheses[hypothesis], pairs, count);
    for (size_t i = 0; i < count; i++) {
        coevo_cell row[COEVO_COUNT(example_columns)], *cell = row;
        cell++->integer = pairs[i].from;
        cell++->integer = pairs[i].to;
        cell++->integer = i < count / 2;
        cell++->integer = audit->folds[i < count / 2 ? i : i - count / 2];
        for (int feature = 0; feature < PAIR_FEATURES; feature++)
            cell++->real = audit->examples.features[i][feature];
        cell++->real = audit->evidence[NO_RECOMMENDER].losses[i];
        for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++) {
            cell++->real = audit->evidence[hypothesis].losses[i];
            cell++->integer = coevo_exposure(&study->hypotheses[hypothesis], pairs[i]);
            cell++->integer = ranks[hypothesis][i].forward;
            cell++->integer = ranks[hypothesis][i].backward;
        }
        coevo_run_emit(study->run, &examples, row);
    }
}

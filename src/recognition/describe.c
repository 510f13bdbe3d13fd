#include "describe.h"

#include <math.h>

/* Between one author and each other. */
typedef struct coevo_closeness {
    int32_t joint_papers, common_coauthors, citations;
} closeness;

void coevo_standardise(float *values, int32_t rows, int stride, const coevo_graph *counted)
{
    double count = 0, mean = 0, squares = 0;
    for (int32_t row = 0; row < rows; row++)
        if (!counted || coevo_graph_degree(counted, row) > 0) {
            double value = values[(size_t)row * stride], step = value - mean;
            mean += step / ++count;
            squares += step * (value - mean);
        }
    double scale = squares > 0 ? sqrt(count / squares) : 0;
    for (int32_t row = 0; row < rows; row++)
        values[(size_t)row * stride] = (float)((values[(size_t)row * stride] - mean) * scale);
}

static void describe_author(const coevo_history *history, int32_t author, float *features)
{
    int32_t citations = 0, last_year = history->year;
    COEVO_FOR_EACH_NEIGHBOUR (paper, &history->writes, author) {
        citations += coevo_graph_degree(&history->cited_by, *paper);
        last_year = history->paper_year[*paper];
    }
    features[OWN_PAPERS] = log1pf(coevo_graph_degree(&history->writes, author));
    features[OWN_COAUTHORS] = log1pf(coevo_graph_degree(&history->coauthors, author));
    features[OWN_CITATIONS] = log1pf(citations);
    features[IDLE_YEARS] = history->year - last_year;
}

static float interest_norm(const coevo_history *history, int32_t author)
{
    double squares = 0;
    for (int32_t i = history->interests.offsets[author]; i < history->interests.offsets[author + 1];
         i++)
        squares += (double)history->interest_uses[i] * history->interest_uses[i];
    return (float)sqrt(squares);
}

coevo_describer coevo_describer_start(coevo_task *task, const coevo_history *history)
{
    int32_t count = history->author_count;
    coevo_describer describer = {.history = history};
    describer.authors = coevo_scratch_take(task, count, sizeof *describer.authors);
    describer.interest_norms = COEVO_SCRATCH(task, float, count);
    describer.closeness = COEVO_SCRATCH_ZEROED(task, closeness, count);
    describer.topic_uses = COEVO_SCRATCH_ZEROED(task, int32_t, history->topic_count);
    for (int32_t author = 0; author < count; author++) {
        describe_author(history, author, describer.authors[author]);
        describer.interest_norms[author] = interest_norm(history, author);
    }
    for (int feature = 0; feature < AUTHOR_FEATURES; feature++)
        coevo_standardise((float *)describer.authors + feature, count, AUTHOR_FEATURES,
                          &history->writes);
    return describer;
}

static void spread_citations(const coevo_describer *describer, const coevo_graph *citations,
                             int32_t paper, int sign)
{
    COEVO_FOR_EACH_NEIGHBOUR (linked, citations, paper)
        COEVO_FOR_EACH_NEIGHBOUR (other, &describer->history->written_by, *linked)
            describer->closeness[*other].citations += sign;
}

/* Adds the author's view of everyone to the working space, or with sign -1 takes it away. */
static void spread(const coevo_describer *describer, int32_t author, int sign)
{
    const coevo_history *history = describer->history;
    COEVO_FOR_EACH_NEIGHBOUR (paper, &history->writes, author) {
        COEVO_FOR_EACH_NEIGHBOUR (other, &history->written_by, *paper)
            describer->closeness[*other].joint_papers += sign;
        COEVO_FOR_EACH_NEIGHBOUR (topic, &history->about, *paper)
            describer->topic_uses[*topic] += sign;
        spread_citations(describer, &history->cites, *paper, sign);
        spread_citations(describer, &history->cited_by, *paper, sign);
    }
    COEVO_FOR_EACH_NEIGHBOUR (coauthor, &history->coauthors, author)
        COEVO_FOR_EACH_NEIGHBOUR (other, &history->coauthors, *coauthor)
            describer->closeness[*other].common_coauthors += sign;
}

static float topic_cosine(const coevo_describer *describer, coevo_edge pair)
{
    const coevo_graph *interests = &describer->history->interests;
    int64_t product = 0;
    for (int32_t i = interests->offsets[pair.to]; i < interests->offsets[pair.to + 1]; i++)
        product += (int64_t)describer->history->interest_uses[i] *
                   describer->topic_uses[interests->targets[i]];
    const float *norms = describer->interest_norms;
    return product ? (float)product / (norms[pair.from] * norms[pair.to]) : 0;
}

/* The working space holds the view of `pair.from`. */
static void describe_pair(const coevo_describer *describer, coevo_edge pair, float *features)
{
    closeness between = describer->closeness[pair.to];
    features[ANY_JOINT_PAPER] = between.joint_papers > 0;
    features[JOINT_PAPERS] = between.joint_papers ? log1pf(between.joint_papers) : 0;
    features[ANY_COMMON_COAUTHOR] = between.common_coauthors > 0;
    features[COMMON_COAUTHORS] = between.common_coauthors ? log1pf(between.common_coauthors) : 0;
    features[TOPIC_COSINE] = topic_cosine(describer, pair);
    features[ANY_CITATION] = between.citations > 0;
    for (int feature = 0; feature < AUTHOR_FEATURES; feature++) {
        float one = describer->authors[pair.from][feature];
        float other = describer->authors[pair.to][feature];
        features[LESSER_FEATURES + feature] = one < other ? one : other;
        features[GREATER_FEATURES + feature] = one > other ? one : other;
    }
}

coevo_author_pairs coevo_describe_pairs(coevo_task *task, const coevo_describer *describer,
                                        const coevo_edge *pairs, size_t count)
{
    coevo_author_pairs described = {count, pairs, NULL};
    described.features = coevo_scratch_take(task, count, sizeof *described.features);
    for (size_t i = 0; i < count;) {
        coevo_task_poll(task);
        int32_t author = pairs[i].from;
        spread(describer, author, 1);
        for (; i < count && pairs[i].from == author; i++)
            describe_pair(describer, pairs[i], described.features[i]);
        spread(describer, author, -1);
    }
    return described;
}

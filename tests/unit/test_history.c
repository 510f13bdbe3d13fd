/* Nothing leaks from the future into the recognition model's features and hypotheses. */
#include "harness.h"

#include "recognition/describe.h"
#include "recognition/infosphere.h"

#include "coevo/random.h"

enum { YEAR = 2008, MAX_AUTHORS = 50, PAIRS = 3000, NEWCOMERS = 40 };

typedef struct {
    coevo_history history;
    coevo_future future;
} cut;

static cut *cut_at_year(coevo_task *task, const coevo_corpus *corpus)
{
    cut *parts = COEVO_NEW(task, cut, 1);
    parts->history = coevo_history_until(task, corpus, YEAR, MAX_AUTHORS);
    parts->future = coevo_future_after(task, corpus, &parts->history, MAX_AUTHORS);
    return parts;
}

/* Keeps the links of the first `known` papers, and makes up more for the later ones. */
static coevo_links relink(coevo_task *task, coevo_links links, bool paper_is_first, int32_t known,
                          int32_t paper_count, int32_t other_count)
{
    COEVO_ARRAY(coevo_edge) changed = {0};
    coevo_random random = coevo_random_at(1, 0, 0, 0, 0);
    for (size_t i = 0; i < links.count; i++)
        if ((paper_is_first ? links.at[i].from : links.at[i].to) < known)
            COEVO_PUSH(task, changed, links.at[i]);
    for (int32_t paper = known; paper < paper_count; paper++)
        for (int i = 0; i < 4; i++) {
            int32_t other = (int32_t)coevo_random_below(&random, other_count);
            COEVO_PUSH(task, changed,
                       paper_is_first ? (coevo_edge){paper, other} : (coevo_edge){other, paper});
        }
    return (coevo_links){changed.at, changed.count};
}

/* Other papers, years, authors, topics and citations; and old papers now cite new ones. */
static coevo_corpus with_another_future(coevo_task *task, const coevo_corpus *corpus)
{
    int32_t known = coevo_corpus_papers_until(corpus, YEAR), papers = corpus->paper_count + 77;
    int32_t *years = COEVO_NEW(task, int32_t, papers);
    for (int32_t paper = 0; paper < papers; paper++)
        years[paper] = paper < known ? corpus->paper_year[paper] : YEAR + 1 + (paper - known) / 150;
    coevo_corpus other = {.paper_count = papers,
                          .author_count = corpus->author_count + NEWCOMERS,
                          .topic_count = corpus->topic_count + NEWCOMERS,
                          .paper_year = years};
    other.writes = relink(task, corpus->writes, false, known, papers, other.author_count);
    other.about = relink(task, corpus->about, true, known, papers, other.topic_count);
    other.cites = relink(task, corpus->cites, false, known, papers, known);
    other.cites = relink(task, other.cites, true, known, papers, papers);
    return other;
}

TASK_TEST(features_ignore_the_future)
{
    coevo_corpus corpus = coevo_corpus_generate(task, 600);
    coevo_corpus changed = with_another_future(task, &corpus);
    cut *one = cut_at_year(task, &corpus), *other = cut_at_year(task, &changed);
    int32_t authors = one->history.author_count;
    ck_assert_int_eq(other->history.author_count, authors);
    coevo_edge *pairs = COEVO_NEW(task, coevo_edge, PAIRS);
    coevo_random random = coevo_random_at(2, 0, 0, 0, 0);
    for (int i = 0; i < PAIRS; i++)
        pairs[i] = (coevo_edge){i % authors, (int32_t)coevo_random_below(&random, authors)};
    coevo_describer first = coevo_describer_start(task, &one->history);
    coevo_describer second = coevo_describer_start(task, &other->history);
    ck_assert_mem_eq(first.authors, second.authors, authors * sizeof *first.authors);
    ck_assert_mem_eq(coevo_describe_pairs(task, &first, pairs, PAIRS).features,
                     coevo_describe_pairs(task, &second, pairs, PAIRS).features,
                     sizeof(float[PAIRS][PAIR_FEATURES]));
}

/* The future decides who is in the audience, so compare those who are in both. */
TASK_TEST(rankings_ignore_the_future)
{
    coevo_corpus corpus = coevo_corpus_generate(task, 600);
    coevo_corpus changed = with_another_future(task, &corpus);
    cut *cuts[] = {cut_at_year(task, &corpus), cut_at_year(task, &changed)};
    coevo_infosphere lists[2];
    for (int i = 0; i < 2; i++)
        lists[i] =
            coevo_infosphere_recommended(task, &cuts[i]->history, &cuts[i]->future.population, _i,
                                         (coevo_list_options){.list_size = 10});
    int in_both = 0, in_one = 0;
    for (int32_t author = 0; author < cuts[0]->history.author_count; author++) {
        int32_t first = lists[0].audience->place[author], second = lists[1].audience->place[author];
        in_one += (first < 0) != (second < 0);
        if (first < 0 || second < 0)
            continue;
        in_both += lists[0].ranking[first][0] >= 0;
        ck_assert_mem_eq(lists[0].ranking[first], lists[1].ranking[second], sizeof *lists->ranking);
    }
    ck_assert_int_gt(in_both, 20);
    ck_assert_int_gt(in_one, 20);
}

/* Author 0 wrote paper 0, which cites 1 (by author 1), which cites 2 (by author 2). Author 0 also
 * wrote paper 3, with author 3. Next year author 0 writes paper 4 with one of them. */
TASK_TEST(hindsight_shows_a_shortest_path_of_at_most_three_edges)
{
    const coevo_edge writes[] = {{0, 0}, {1, 1}, {2, 2}, {0, 3}, {3, 3}, {0, 4}, {_i, 4}};
    const coevo_edge cites[] = {{0, 1}, {1, 2}};
    const int32_t years[] = {YEAR, YEAR, YEAR, YEAR, YEAR + 1};
    coevo_corpus corpus = {5, 4, 0, years, {writes, 7}, {cites, 2}, {NULL, 0}};
    cut *parts = cut_at_year(task, &corpus);
    coevo_infosphere hindsight =
        coevo_infosphere_in_hindsight(task, &parts->history, &parts->future, 0, 0);
    unsigned shown = 0;
    COEVO_FOR_EACH_NEIGHBOUR (paper, &hindsight.shown, 0)
        shown |= 1U << *paper;
    ck_assert_uint_eq(shown, ((unsigned[]){[1] = 1 << 0 | 1 << 1, [2] = 0, [3] = 1 << 3})[_i]);
    ck_assert_int_eq(coevo_exposure(&hindsight, (coevo_edge){0, _i}), _i == 2 ? 0 : 2);
}

TASK_TEST(the_outside_truths_list_the_newest_papers)
{
    const coevo_edge writes[] = {{0, 0}, {1, 0}, {1, 1}, {1, 2}, {2, 3}, {0, 4}};
    const coevo_edge about[] = {{0, 0}, {1, 0}, {2, 1}, {3, 0}};
    const int32_t years[] = {YEAR - 2, YEAR - 1, YEAR, YEAR, YEAR + 1};
    coevo_corpus corpus = {5, 3, 2, years, {writes, 6}, {NULL, 0}, {about, 4}};
    cut *parts = cut_at_year(task, &corpus);
    coevo_infosphere lists = coevo_infosphere_recommended(
        task, &parts->history, &parts->future.population, _i, (coevo_list_options){.list_size = 6});
    const int32_t expected[][6] = {
        [RECENT_TOPIC] = {3, -1, -1, -1, -1, 1}, [COAUTHOR_FEED] = {2, 1, -1, -1, -1, -1}};
    ck_assert_mem_eq(lists.ranking[0], expected[_i], sizeof *expected);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, features_ignore_the_future);
    tcase_add_loop_test(tests, rankings_ignore_the_future, TOP_PAPER, RECOMMENDERS);
    tcase_add_loop_test(tests, hindsight_shows_a_shortest_path_of_at_most_three_edges, 1, 4);
    tcase_add_loop_test(tests, the_outside_truths_list_the_newest_papers, HYPOTHESES, RECOMMENDERS);
}

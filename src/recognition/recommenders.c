#include "infosphere.h"

#include "coevo/lightgcn.h"
#include "coevo/topk.h"

#include <string.h>

enum { FAVOURITE_TOPICS = 5, ROUNDS = RANKING_DEPTH / FAVOURITE_TOPICS };

typedef struct {
    coevo_task *task;
    const coevo_history *history;
    const coevo_population *audience;
    coevo_list_options options;
    int32_t (*ranking)[RANKING_DEPTH]; /* starts as all gaps */
} request;

/* A paper of no merit is never listed. */
typedef int32_t paper_merit(const coevo_history *history, int32_t paper);

static int32_t citations_of(const coevo_history *history, int32_t paper)
{
    return coevo_graph_degree(&history->cited_by, paper);
}

static int32_t year_of(const coevo_history *history, int32_t paper)
{
    return history->paper_year[paper];
}

static void offer(const request *job, coevo_shortlist best, paper_merit *merit, int32_t paper)
{
    if (merit(job->history, paper) > 0)
        coevo_shortlist_offer(best, (float)merit(job->history, paper), paper);
}

static void rank_top_papers(const request *job)
{
    coevo_shortlist best = coevo_shortlist_start(job->task, RANKING_DEPTH);
    for (int32_t paper = 0; paper < job->history->paper_count; paper++)
        offer(job, best, citations_of, paper);
    for (int32_t place = 0; place < job->audience->count; place++)
        coevo_shortlist_read(best, RANKING_DEPTH, job->ranking[place]);
}

static void rank_within_topics(const request *job, paper_merit *merit)
{
    const coevo_history *history = job->history;
    int32_t(*leaders)[ROUNDS] =
        coevo_scratch_take(job->task, history->topic_count, sizeof *leaders);
    coevo_shortlist best = coevo_shortlist_start(job->task, ROUNDS);
    for (int32_t topic = 0; topic < history->topic_count; topic++) {
        coevo_shortlist_clear(best, COEVO_NO_KEY);
        COEVO_FOR_EACH_NEIGHBOUR (paper, &history->covers, topic)
            offer(job, best, merit, *paper);
        coevo_shortlist_read(best, ROUNDS, leaders[topic]);
    }
    for (int32_t place = 0; place < job->audience->count; place++) {
        coevo_shortlist_clear(best, COEVO_NO_KEY);
        COEVO_FOR_EACH_NEIGHBOUR (topic, &history->interests, job->audience->authors[place]) {
            int32_t uses = history->interest_uses[topic - history->interests.targets];
            coevo_shortlist_offer(best, (float)uses, *topic);
        }
        int32_t topics[FAVOURITE_TOPICS];
        int found = coevo_shortlist_read(best, FAVOURITE_TOPICS, topics);
        for (int round = 0; round < ROUNDS; round++)
            for (int i = 0; i < found; i++)
                job->ranking[place][round * FAVOURITE_TOPICS + i] = leaders[topics[i]][round];
    }
}

static void rank_top_papers_by_topic(const request *job)
{
    rank_within_topics(job, citations_of);
}

static void rank_recent_papers_by_topic(const request *job)
{
    rank_within_topics(job, year_of);
}

static void rank_coauthors_papers(const request *job)
{
    const coevo_history *history = job->history;
    coevo_shortlist best = coevo_shortlist_start(job->task, RANKING_DEPTH);
    int32_t *last_met = COEVO_SCRATCH_ZEROED(job->task, int32_t, history->paper_count);
    for (int32_t place = 0; place < job->audience->count; place++) {
        int32_t author = job->audience->authors[place];
        coevo_task_poll(job->task);
        coevo_shortlist_clear(best, COEVO_NO_KEY);
        COEVO_FOR_EACH_NEIGHBOUR (paper, &history->writes, author)
            last_met[*paper] = author + 1;
        COEVO_FOR_EACH_NEIGHBOUR (coauthor, &history->coauthors, author)
            COEVO_FOR_EACH_NEIGHBOUR (paper, &history->writes, *coauthor) {
                if (last_met[*paper] != author + 1)
                    offer(job, best, year_of, *paper);
                last_met[*paper] = author + 1;
            }
        coevo_shortlist_read(best, RANKING_DEPTH, job->ranking[place]);
    }
}

static const int32_t *own_papers(const void *writes, int32_t author, size_t *count)
{
    const coevo_graph *graph = writes;
    *count = coevo_graph_degree(graph, author);
    return graph->targets + graph->offsets[author];
}

static void rank_by_lightgcn(const request *job)
{
    enum { WIDTH = 64, UPDATES = 100, BATCH = 8192, LEAST_EPOCHS = 16 };
    const coevo_history *history = job->history;
    /* An update visits the whole graph anyway, so a large graph gets larger batches, not more. */
    int edges = coevo_graph_edge_count(&history->writes);
    int batch = (int)fmax(fmin(edges, BATCH), (double)edges * LEAST_EPOCHS / UPDATES);
    coevo_lightgcn_options options = {.width = WIDTH, .layers = 2, .learning_rate = 0.02};
    const float *authors =
        coevo_lightgcn_fit(job->task, &options, &history->writes, history->paper_count, UPDATES,
                           batch, job->options.seed, job->options.twin);
    coevo_search search = {.width = WIDTH,
                           .queries = authors,
                           .query_ids = job->audience->authors,
                           .query_count = job->audience->count,
                           .items = authors + (size_t)history->author_count * WIDTH,
                           .item_count = history->paper_count,
                           .excluded = own_papers,
                           .context = &history->writes};
    coevo_top_k(job->task, &search, RANKING_DEPTH, (int32_t *)job->ranking);
}

static void (*const rankers[RECOMMENDERS])(const request *job) = {
    [TOP_PAPER] = rank_top_papers,           [TOP_PAPER_TOPIC] = rank_top_papers_by_topic,
    [LIGHTGCN] = rank_by_lightgcn,           [RECENT_TOPIC] = rank_recent_papers_by_topic,
    [COAUTHOR_FEED] = rank_coauthors_papers,
};

#define NAME(id, name) name,

const char *coevo_paper_recommender_name(int recommender)
{
    return (const char *[]){"none", SUSPECTS(NAME) OUTSIDERS(NAME) NULL}[recommender];
}

coevo_infosphere coevo_infosphere_recommended(coevo_task *task, const coevo_history *history,
                                              const coevo_population *audience,
                                              coevo_paper_recommender recommender,
                                              coevo_list_options options)
{
    request job = {task, history, audience, options, NULL};
    job.ranking = coevo_scratch_take(task, audience->count, sizeof *job.ranking);
    memset(job.ranking, -1, audience->count * sizeof *job.ranking);
    coevo_mark mark = coevo_scratch_mark(task);
    if (recommender != NO_RECOMMENDER)
        rankers[recommender](&job);
    coevo_scratch_release(task, mark);

    coevo_edge *shown =
        COEVO_SCRATCH(task, coevo_edge, (size_t)audience->count * options.list_size);
    size_t count = 0;
    for (int32_t place = 0; place < audience->count; place++)
        for (int rank = 0; rank < options.list_size; rank++)
            if (job.ranking[place][rank] >= 0)
                shown[count++] = (coevo_edge){audience->authors[place], job.ranking[place][rank]};
    coevo_infosphere infosphere =
        coevo_infosphere_of(task, history, audience, (coevo_links){shown, count});
    infosphere.ranking = job.ranking;
    return infosphere;
}

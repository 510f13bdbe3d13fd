#include "history.h"

typedef struct {
    int32_t first, end;
} span;

static bool within(span range, int32_t number)
{
    return number >= range.first && number < range.end;
}

/* The links whose ends lie in the spans. Nodes keep their numbers. */
static coevo_graph cut(coevo_task *task, coevo_links links, span from, span to)
{
    coevo_edge *kept = COEVO_SCRATCH(task, coevo_edge, links.count);
    size_t count = 0;
    for (size_t i = 0; i < links.count; i++)
        if (within(from, links.at[i].from) && within(to, links.at[i].to))
            kept[count++] = links.at[i];
    return coevo_graph_from_edges(task, from.end, to.end, kept, count);
}

/* The authorships of these papers, but for the crowded ones, which it counts. */
static coevo_links uncrowded_writes(coevo_task *task, const coevo_corpus *corpus, span papers,
                                    int max_authors, int32_t *crowded_count)
{
    coevo_graph writes = cut(task, corpus->writes, (span){0, corpus->author_count}, papers);
    coevo_graph teams = coevo_graph_reverse(task, &writes, papers.end);
    coevo_edge *kept = COEVO_SCRATCH(task, coevo_edge, coevo_graph_edge_count(&teams));
    size_t count = 0;
    for (int32_t paper = papers.first; paper < papers.end; paper++) {
        if (coevo_graph_degree(&teams, paper) > max_authors) {
            ++*crowded_count;
            continue;
        }
        COEVO_FOR_EACH_NEIGHBOUR (author, &teams, paper)
            kept[count++] = (coevo_edge){*author, paper};
    }
    return (coevo_links){kept, count};
}

/* Visits each distinct end once, and records it if there is somewhere to. */
static size_t walk_two_steps(const coevo_graph *first, const coevo_graph *second, bool loops,
                             int32_t *last_visitor, coevo_edge *ends)
{
    size_t count = 0;
    for (int32_t node = 0; node < first->node_count; node++)
        COEVO_FOR_EACH_NEIGHBOUR (middle, first, node)
            COEVO_FOR_EACH_NEIGHBOUR (end, second, *middle) {
                if (last_visitor[*end] == node + 1 || (!loops && *end == node))
                    continue;
                last_visitor[*end] = node + 1;
                if (ends)
                    ends[count] = (coevo_edge){node, *end};
                count++;
            }
    return count;
}

coevo_graph coevo_two_steps(coevo_task *task, const coevo_graph *first, const coevo_graph *second,
                            int32_t target_count, bool loops)
{
    coevo_task_poll(task);
    int32_t *visitors = COEVO_SCRATCH_ZEROED(task, int32_t, 2 * (size_t)target_count);
    size_t count = walk_two_steps(first, second, loops, visitors, NULL);
    coevo_edge *ends = COEVO_SCRATCH(task, coevo_edge, count);
    walk_two_steps(first, second, loops, visitors + target_count, ends);
    return coevo_graph_from_edges(task, first->node_count, target_count, ends, count);
}

static void count_known(const coevo_corpus *corpus, coevo_history *history)
{
    for (size_t i = 0; i < corpus->writes.count; i++) {
        coevo_edge link = corpus->writes.at[i];
        if (link.to < history->paper_count && link.from >= history->author_count)
            history->author_count = link.from + 1;
    }
    for (size_t i = 0; i < corpus->about.count; i++) {
        coevo_edge link = corpus->about.at[i];
        if (link.from < history->paper_count && link.to >= history->topic_count)
            history->topic_count = link.to + 1;
    }
}

static void add_interests(coevo_task *task, coevo_history *history)
{
    history->interests =
        coevo_two_steps(task, &history->writes, &history->about, history->topic_count, true);
    int32_t *uses = COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(&history->interests));
    int32_t *tally = COEVO_SCRATCH_ZEROED(task, int32_t, history->topic_count);
    history->interest_uses = uses;
    for (int32_t author = 0; author < history->author_count; author++) {
        COEVO_FOR_EACH_NEIGHBOUR (paper, &history->writes, author)
            COEVO_FOR_EACH_NEIGHBOUR (topic, &history->about, *paper)
                tally[*topic]++;
        COEVO_FOR_EACH_NEIGHBOUR (topic, &history->interests, author) {
            *uses++ = tally[*topic];
            tally[*topic] = 0;
        }
    }
}

coevo_history coevo_history_until(coevo_task *task, const coevo_corpus *corpus, int year,
                                  int max_authors)
{
    coevo_history history = {.year = year,
                             .paper_count = coevo_corpus_papers_until(corpus, year),
                             .paper_year = corpus->paper_year};
    count_known(corpus, &history);
    span papers = {0, history.paper_count};
    coevo_links writes =
        uncrowded_writes(task, corpus, papers, max_authors, &history.crowded_count);
    history.writes = cut(task, writes, (span){0, history.author_count}, papers);
    history.cites = cut(task, corpus->cites, papers, papers);
    history.about = cut(task, corpus->about, papers, (span){0, history.topic_count});
    history.written_by = coevo_graph_reverse(task, &history.writes, history.paper_count);
    history.cited_by = coevo_graph_reverse(task, &history.cites, history.paper_count);
    history.covers = coevo_graph_reverse(task, &history.about, history.topic_count);
    history.coauthors =
        coevo_two_steps(task, &history.writes, &history.written_by, history.author_count, false);
    add_interests(task, &history);
    return history;
}

/* The new authorships of those who have a past paper. */
static coevo_graph returning_writes(coevo_task *task, const coevo_history *history,
                                    coevo_links writes, span papers)
{
    coevo_edge *kept = COEVO_SCRATCH(task, coevo_edge, writes.count);
    size_t count = 0;
    for (size_t i = 0; i < writes.count; i++)
        if (writes.at[i].from < history->author_count &&
            coevo_graph_degree(&history->writes, writes.at[i].from) > 0)
            kept[count++] = writes.at[i];
    return coevo_graph_from_edges(task, history->author_count, papers.end, kept, count);
}

static coevo_population those_who_write(coevo_task *task, const coevo_graph *writes)
{
    coevo_population population = {.authors = COEVO_SCRATCH(task, int32_t, writes->node_count),
                                   .place = COEVO_SCRATCH(task, int32_t, writes->node_count)};
    for (int32_t author = 0; author < writes->node_count; author++) {
        bool active = coevo_graph_degree(writes, author) > 0;
        population.place[author] = active ? population.count : -1;
        if (active)
            population.authors[population.count++] = author;
    }
    return population;
}

coevo_future coevo_future_after(coevo_task *task, const coevo_corpus *corpus,
                                const coevo_history *history, int max_authors)
{
    coevo_future future = {0};
    span papers = {history->paper_count, coevo_corpus_papers_until(corpus, history->year + 1)};
    coevo_links all = uncrowded_writes(task, corpus, papers, max_authors, &future.crowded_count);
    coevo_graph writes = returning_writes(task, history, all, papers);
    coevo_graph teams = coevo_graph_reverse(task, &writes, papers.end);
    coevo_graph cites = cut(task, corpus->cites, papers, (span){0, history->paper_count});
    coevo_graph about = cut(task, corpus->about, papers, (span){0, history->topic_count});
    future.population = those_who_write(task, &writes);
    future.coauthors = coevo_two_steps(task, &writes, &teams, history->author_count, false);
    future.cited = coevo_two_steps(task, &writes, &cites, history->paper_count, true);
    future.topics = coevo_two_steps(task, &writes, &about, history->topic_count, true);
    return future;
}

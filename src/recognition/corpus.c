#include "corpus.h"

#define REFUSE(task, input, format, ...)                                                       \
    coevo_task_fail(task, COEVO_BAD_INPUT,                                                     \
                    "%s: " format "; make the file with `coevo import papers`", (input)->path, \
                    __VA_ARGS__)

static const coevo_array *find_array(coevo_task *task, const coevo_input *input, const char *name,
                                     size_t columns)
{
    const coevo_array *array = coevo_input_find(input, name);
    if (!array)
        REFUSE(task, input, "the dataset `%s` is missing", name);
    if (array->rows > 0 && (!array->integers || array->columns != columns))
        REFUSE(task, input, "`%s` must have %zu column(s) of whole numbers", name, columns);
    if (array->rows > INT32_MAX / 8)
        REFUSE(task, input, "`%s` has more than %d rows", name, INT32_MAX / 8);
    return array;
}

static coevo_links find_links(coevo_task *task, const coevo_input *input, const char *name)
{
    const coevo_array *array = find_array(task, input, name, 2);
    return (coevo_links){(const coevo_edge *)array->integers, array->rows};
}

static void check_paper(coevo_task *task, const coevo_input *input, const char *name, int32_t paper,
                        int32_t paper_count)
{
    if (paper < 0 || paper >= paper_count)
        REFUSE(task, input, "`%s` names paper %d, but there are %d", name, paper, paper_count);
}

/* Counts the authors or topics of a dataset that links them with papers. */
static int32_t count_newcomers(coevo_task *task, const coevo_input *input, const char *name,
                               coevo_links links, bool paper_is_first, const coevo_corpus *corpus)
{
    coevo_mark mark = coevo_scratch_mark(task);
    int32_t *first_year = COEVO_SCRATCH(task, int32_t, links.count), count = 0;
    for (size_t i = 0; i < links.count; i++)
        first_year[i] = INT32_MAX;
    bool ordered = true;
    for (size_t i = 0; i < links.count && ordered; i++) {
        int32_t paper = paper_is_first ? links.at[i].from : links.at[i].to;
        int32_t other = paper_is_first ? links.at[i].to : links.at[i].from;
        check_paper(task, input, name, paper, corpus->paper_count);
        ordered = other >= 0 && (size_t)other < links.count;
        if (ordered && corpus->paper_year[paper] < first_year[other])
            first_year[other] = corpus->paper_year[paper];
        if (ordered && other >= count)
            count = other + 1;
    }
    for (int32_t other = 1; other < count && ordered; other++)
        ordered = first_year[other - 1] <= first_year[other];
    if (!ordered)
        REFUSE(task, input, "the %s of `%s` are not numbered from 0 by first appearance",
               paper_is_first ? "topics" : "authors", name);
    coevo_scratch_release(task, mark);
    return count;
}

coevo_corpus coevo_corpus_read(coevo_task *task, const coevo_input *input)
{
    const coevo_array *years = find_array(task, input, "paper_year", 1);
    coevo_corpus corpus = {.paper_count = (int32_t)years->rows, .paper_year = years->integers};
    corpus.writes = find_links(task, input, "writes");
    corpus.cites = find_links(task, input, "cites");
    corpus.about = find_links(task, input, "about");
    if (corpus.paper_count == 0 || corpus.writes.count == 0)
        REFUSE(task, input, "there are no %s", corpus.paper_count ? "authors" : "papers");
    for (int32_t paper = 0; paper < corpus.paper_count; paper++) {
        int32_t year = corpus.paper_year[paper];
        if (year < 1 || year > 9999)
            REFUSE(task, input, "the year of paper %d is %d", paper, year);
        if (paper > 0 && year < corpus.paper_year[paper - 1])
            REFUSE(task, input, "papers are not numbered by year, as paper %d shows", paper);
    }
    for (size_t i = 0; i < corpus.cites.count; i++) {
        check_paper(task, input, "cites", corpus.cites.at[i].from, corpus.paper_count);
        check_paper(task, input, "cites", corpus.cites.at[i].to, corpus.paper_count);
    }
    corpus.author_count = count_newcomers(task, input, "writes", corpus.writes, false, &corpus);
    corpus.topic_count = count_newcomers(task, input, "about", corpus.about, true, &corpus);
    return corpus;
}

int32_t coevo_corpus_papers_until(const coevo_corpus *corpus, int year)
{
    int32_t count = 0;
    while (count < corpus->paper_count && corpus->paper_year[count] <= year)
        count++;
    return count;
}

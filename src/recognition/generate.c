/* Each paper has a home topic. Its authors are newcomers, acquaintances of those already on it, or
 * authors of the topic's papers, so the prolific get more so. It cites the topic's papers, half the
 * time by copying a citation, so the cited get more so. An author's acquaintances are past
 * co-authors, and the first authors of papers that the author has cited. */
#include "corpus.h"

#include "settings.h"

enum { FIRST_YEAR = 2001, YEARS = 12, LARGEST_TEAM = 6, MOST_CITATIONS = 8, PAPERS_A_TOPIC = 250 };

typedef COEVO_ARRAY(int32_t) numbers;

/* Lists keep repeats, so a uniform draw from one favours what is frequent. */
typedef struct {
    numbers papers, authors, cited;
} field_topic;

typedef struct {
    int size;
    int32_t authors[LARGEST_TEAM];
} team;

typedef struct {
    coevo_task *task;
    coevo_random random;
    int32_t *first_author;              /* by paper */
    COEVO_ARRAY(numbers) acquaintances; /* by author */
    COEVO_ARRAY(coevo_edge) writes, cites, about;
} field;

static bool happens(field *world, double chance)
{
    return coevo_random_uniform(&world->random) < chance;
}

static int32_t any_of(field *world, const numbers *list)
{
    return list->at[coevo_random_below(&world->random, list->count)];
}

static int32_t recruit(field *world, const field_topic *topic, const team *writers)
{
    if (topic->authors.count == 0 || happens(world, 0.35)) {
        COEVO_PUSH(world->task, world->acquaintances, (numbers){0});
        return (int32_t)world->acquaintances.count - 1;
    }
    if (writers->size > 0 && happens(world, 0.8)) {
        int32_t member = writers->authors[coevo_random_below(&world->random, writers->size)];
        if (world->acquaintances.at[member].count > 0)
            return any_of(world, &world->acquaintances.at[member]);
    }
    return any_of(world, &topic->authors);
}

static team form_team(field *world, const field_topic *topic)
{
    team writers = {0};
    for (uint32_t tries = 2 + coevo_random_below(&world->random, LARGEST_TEAM - 1); tries--;) {
        int32_t author = recruit(world, topic, &writers);
        int place = 0;
        while (place < writers.size && writers.authors[place] != author)
            place++;
        if (place == writers.size)
            writers.authors[writers.size++] = author;
    }
    return writers;
}

static void introduce(field *world, const team *writers, int32_t author)
{
    for (int i = 0; i < writers->size; i++)
        if (writers->authors[i] != author)
            COEVO_PUSH(world->task, world->acquaintances.at[writers->authors[i]], author);
}

static void publish(field *world, int32_t paper, const team *writers, field_topic *topic)
{
    world->first_author[paper] = writers->authors[0];
    for (int i = 0; i < writers->size; i++) {
        COEVO_PUSH(world->task, world->writes, (coevo_edge){writers->authors[i], paper});
        COEVO_PUSH(world->task, topic->authors, writers->authors[i]);
        introduce(world, writers, writers->authors[i]);
    }
    uint32_t citations = coevo_random_below(&world->random, MOST_CITATIONS + 1);
    while (citations-- && topic->papers.count > 0) {
        bool copied = topic->cited.count > 0 && happens(world, 0.5);
        int32_t cited = any_of(world, copied ? &topic->cited : &topic->papers);
        COEVO_PUSH(world->task, world->cites, (coevo_edge){paper, cited});
        COEVO_PUSH(world->task, topic->cited, cited);
        introduce(world, writers, world->first_author[cited]);
    }
    COEVO_PUSH(world->task, topic->papers, paper);
}

coevo_corpus coevo_corpus_generate(coevo_task *task, int32_t paper_count)
{
    field world = {.task = task,
                   .random = coevo_random_at(0, FOR_CORPUS, 0, 0, 0),
                   .first_author = COEVO_NEW(task, int32_t, paper_count)};
    int32_t topic_count = 4 + paper_count / PAPERS_A_TOPIC;
    field_topic *topics = COEVO_NEW(task, field_topic, topic_count);
    int32_t *years = COEVO_NEW(task, int32_t, paper_count);
    for (int32_t paper = 0; paper < paper_count; paper++) {
        coevo_task_poll(task);
        years[paper] = FIRST_YEAR + (int32_t)((int64_t)paper * YEARS / paper_count);
        /* The first papers open the topics in order, which numbers them by first appearance. */
        bool opens = paper < topic_count;
        int32_t home = opens ? paper : (int32_t)coevo_random_below(&world.random, topic_count);
        int32_t side = !opens && happens(&world, 0.3) ? (home + 1) % topic_count : home;
        COEVO_PUSH(task, world.about, (coevo_edge){paper, home});
        if (side != home)
            COEVO_PUSH(task, world.about, (coevo_edge){paper, side});
        team writers = form_team(&world, &topics[side]);
        publish(&world, paper, &writers, &topics[home]);
    }
    return (coevo_corpus){
        .paper_count = paper_count,
        .author_count = (int32_t)world.acquaintances.count,
        .topic_count = topic_count,
        .paper_year = years,
        .writes = {world.writes.at, world.writes.count},
        .cites = {world.cites.at, world.cites.count},
        .about = {world.about.at, world.about.count},
    };
}

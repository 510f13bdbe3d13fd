#include "gnn_problem.h"

#include <string.h>

static coevo_graph read_links(coevo_task *task, fixture *file, int32_t nodes, int32_t targets)
{
    const coevo_edge *edges = fixture_next(file);
    return coevo_graph_from_edges(task, nodes, targets, edges, file->count / 2);
}

static coevo_gnn_batch read_batch(coevo_task *task, fixture *file)
{
    coevo_edge *places = fixture_next(file);
    coevo_gnn_batch batch = coevo_gnn_batch_start(task, file->count / 2);
    batch.places = places;
    float(*extras)[GNN_EXTRAS] = fixture_next(file);
    for (int32_t pair = 0; pair < batch.count; pair++)
        memcpy(coevo_gnn_extras(&batch, pair), extras[pair], sizeof *extras);
    return batch;
}

coevo_gnn_trainer *gnn_problem_read(coevo_task *task, fixture *file)
{
    const int32_t *counts = fixture_next(file), authors = counts[0], papers = counts[1];
    coevo_population population = {0};
    coevo_gnn_world world = {.topic_count = counts[2], .population = &population};
    world.authors = fixture_next(file);
    world.papers = fixture_next(file);
    world.topics = fixture_next(file);
    world.writes = read_links(task, file, authors, papers);
    world.shown = read_links(task, file, authors, papers);
    world.cites = read_links(task, file, papers, papers);
    world.about = read_links(task, file, papers, world.topic_count);
    population.authors = fixture_next(file);
    population.count = file->count;
    coevo_gnn_batch training = read_batch(task, file);
    coevo_gnn_batch validation = read_batch(task, file);
    coevo_gnn_trainer *trainer =
        coevo_gnn_trainer_start(task, &world, training, validation, &(coevo_random){0});
    memcpy(&trainer->weights, fixture_next(file), sizeof trainer->weights);
    return trainer;
}

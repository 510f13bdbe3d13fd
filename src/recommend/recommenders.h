/* The rows of the table in recommenders.c. */
#ifndef COEVO_RECOMMENDERS_H
#define COEVO_RECOMMENDERS_H

#include "coevo/recommend.h"

extern const coevo_recommender coevo_gat_recommender, coevo_similarity_recommender,
    coevo_random_recommender;

#endif

/* Recognising a hidden recommender from behaviour alone, after Guidotti et al. (arXiv 2504.11000).
 *
 * A run takes who wrote, cited and worked on what up to some year, and the next year's co-author
 * pairs: the real ones, or synthetic ones made under a known recommender. It fits a model of those
 * pairs under each hypothesis about what authors were shown, and names the recommender that
 * explains them, if one clearly does. docs/recognition.md gives the method and its error rates. */
#ifndef COEVO_RECOGNITION_H
#define COEVO_RECOGNITION_H

#include "coevo/model.h"

extern const coevo_model coevo_recognition_model;

#endif

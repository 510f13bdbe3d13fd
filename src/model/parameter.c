#include "coevo/parameter.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

coevo_status coevo_model_find(const coevo_model *const *models, const char *name,
                              const coevo_model **model, coevo_error *error)
{
    coevo_spelling spelling = {.typed = name};
    while ((*model = *models++))
        if (coevo_spelling_offer(&spelling, (*model)->name))
            return COEVO_OK;
    return coevo_spelling_refuse(&spelling, "model", error);
}

coevo_status coevo_parameter_find(const coevo_model *model, const char *name, size_t *index,
                                  coevo_error *error)
{
    /* A sweep may ask millions of times, so spelling is weighed only for a name that is wrong. */
    for (*index = 0; *index < model->parameter_count; ++*index)
        if (name[0] == model->parameters[*index].name[0] &&
            strcmp(name, model->parameters[*index].name) == 0)
            return COEVO_OK;
    coevo_spelling spelling = {.typed = name};
    for (size_t i = 0; i < model->parameter_count; i++)
        coevo_spelling_offer(&spelling, model->parameters[i].name);
    return coevo_spelling_refuse(&spelling, "parameter", error);
}

const char *coevo_type_name(coevo_type type)
{
    static const char *const names[] = {[COEVO_INTEGER] = "integer",
                                        [COEVO_REAL] = "real",
                                        [COEVO_BOOLEAN] = "boolean",
                                        [COEVO_CHOICE] = "choice",
                                        [COEVO_FILE] = "file"};
    return names[type];
}

/* Takes YAML 1.1's spellings too, which PyYAML and R write. */
static bool parse_boolean(const char *text, double *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COEVO_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0) {
            *value = (double)(i % 2);
            return true;
        }
    return false;
}

static coevo_status parse_choice(const coevo_parameter *parameter, const char *text, double *value,
                                 coevo_error *error)
{
    coevo_spelling spelling = {.typed = text};
    for (int i = 0; parameter->choice(i); i++)
        if (strcmp(text, parameter->choice(i)) == 0) {
            *value = i;
            return COEVO_OK;
        }
    for (int i = 0; parameter->choice(i); i++)
        coevo_spelling_offer(&spelling, parameter->choice(i));
    return COEVO_FAIL(error, COEVO_BAD_INPUT, "%s must be %s, not '%.80s'; did you mean '%s'?",
                      parameter->name, coevo_parameter_range(parameter).text, text,
                      spelling.nearest);
}

/* 010 is eight in YAML 1.1, or the end of 1,010 in a list; 10.000 users are ten thousand in half
 * the world. */
static bool is_ambiguous(const char *text, bool whole)
{
    const char *point = strchr(text, '.');
    if (text[0] == '0')
        return text[1] >= '0' && text[1] <= '9';
    return whole && point && strlen(point) == 4 && strspn(point + 1, "0123456789") == 3;
}

coevo_status coevo_parameter_parse(const coevo_parameter *parameter, const char *text,
                                   double *value, coevo_error *error)
{
    if (parameter->type == COEVO_CHOICE)
        return parse_choice(parameter, text, value, error);
    if (parameter->type == COEVO_BOOLEAN) {
        if (parse_boolean(text, value))
            return COEVO_OK;
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "%s must be true or false, not '%.80s'",
                          parameter->name, text);
    }
    bool whole = parameter->type == COEVO_INTEGER;
    if (is_ambiguous(text, whole))
        return COEVO_FAIL(error, COEVO_BAD_INPUT,
                          "%s: '%.80s' is ambiguous; write a number with no leading zeros and no "
                          "marks between thousands",
                          parameter->name, text);
    if (!coevo_number_parse(text, value) || (whole && *value != floor(*value)))
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "%s must be a %snumber, not '%.80s'%s",
                          parameter->name, whole ? "whole " : "", text,
                          strchr(text, ',') ? "; a number has no commas, and a list needs [ ]"
                                            : "");
    if (*value < parameter->least || *value > parameter->greatest)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "%s must be in the range %s, not %s",
                          parameter->name, coevo_parameter_range(parameter).text, text);
    return COEVO_OK;
}

coevo_word coevo_parameter_format(const coevo_parameter *parameter, double value)
{
    coevo_word word = {""};
    if (parameter->type == COEVO_CHOICE)
        snprintf(word.text, sizeof word.text, "%s", parameter->choice((int)value));
    else if (parameter->type == COEVO_BOOLEAN)
        snprintf(word.text, sizeof word.text, "%s", value != 0 ? "true" : "false");
    else if (parameter->type != COEVO_FILE)
        word = coevo_number_format(value);
    return word;
}

coevo_word coevo_parameter_range(const coevo_parameter *parameter)
{
    coevo_word word = {"true or false"};
    if (parameter->type == COEVO_FILE) {
        snprintf(word.text, sizeof word.text, "an imported %s file", parameter->file_kind);
    } else if (parameter->type == COEVO_CHOICE) {
        size_t used = 0;
        for (int i = 0; parameter->choice(i) && used < sizeof word.text; i++) {
            const char *joint = parameter->choice(i + 1) ? ", " : " or ";
            used += snprintf(word.text + used, sizeof word.text - used, "%s%s", i ? joint : "",
                             parameter->choice(i));
        }
    } else if (parameter->type != COEVO_BOOLEAN) {
        snprintf(word.text, sizeof word.text, "%.15g to %.15g", parameter->least,
                 parameter->greatest);
    }
    return word;
}

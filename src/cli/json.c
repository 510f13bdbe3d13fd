#include "json.h"

#include "coevo/text.h"

#include <math.h>
#include <stdio.h>

static void print_quoted(const char *text)
{
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        printf(*at < ' ' ? "\\u%04x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    putchar('"');
}

static void start_value(coevo_json *json, const char *key)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->after_value ? "," : "", 2 * json->depth, "");
    if (key) {
        print_quoted(key);
        printf(": ");
    }
    json->after_value = true;
}

static void open_brackets(coevo_json *json, const char *key, const char pair[2])
{
    start_value(json, key);
    putchar(pair[0]);
    json->closers[json->depth++] = pair[1];
    json->after_value = false;
}

void coevo_json_object(coevo_json *json, const char *key)
{
    open_brackets(json, key, "{}");
}

void coevo_json_array(coevo_json *json, const char *key)
{
    open_brackets(json, key, "[]");
}

void coevo_json_end(coevo_json *json)
{
    json->depth--;
    if (json->after_value)
        printf("\n%*s", 2 * json->depth, "");
    printf("%c%s", json->closers[json->depth], json->depth == 0 ? "\n" : "");
    json->after_value = true;
}

void coevo_json_string(coevo_json *json, const char *key, const char *text)
{
    start_value(json, key);
    if (text)
        print_quoted(text);
    else
        printf("null");
}

void coevo_json_number(coevo_json *json, const char *key, double number)
{
    start_value(json, key);
    printf("%s", isfinite(number) ? coevo_number_format(number).text : "null");
}

void coevo_json_boolean(coevo_json *json, const char *key, bool value)
{
    start_value(json, key);
    printf("%s", value ? "true" : "false");
}

void coevo_json_default(coevo_json *json, const coevo_parameter *parameter)
{
    if (parameter->type == COEVO_BOOLEAN)
        coevo_json_boolean(json, "default", parameter->preset != 0);
    else if (parameter->type == COEVO_CHOICE)
        coevo_json_string(json, "default", parameter->choice((int)parameter->preset));
    else
        coevo_json_number(json, "default", parameter->type == COEVO_FILE ? NAN : parameter->preset);
}

void coevo_json_bounds(coevo_json *json, const coevo_parameter *parameter, const char *choices_key)
{
    if (parameter->type == COEVO_CHOICE) {
        coevo_json_array(json, choices_key);
        for (int i = 0; parameter->choice(i); i++)
            coevo_json_string(json, NULL, parameter->choice(i));
        coevo_json_end(json);
    } else if (parameter->type == COEVO_INTEGER || parameter->type == COEVO_REAL) {
        if (isfinite(parameter->least))
            coevo_json_number(json, "minimum", parameter->least);
        if (isfinite(parameter->greatest))
            coevo_json_number(json, "maximum", parameter->greatest);
    }
}

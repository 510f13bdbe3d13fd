/* libyaml's own loader accepts cycles and alias bombs and takes quadratic time in the depth, so the
 * tree is built from its events, where each limit is met as soon as it is passed. */
#include "document.h"

#include "set.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    coevo_node node;
    size_t weight; /* its nodes with aliases expanded; 0 until it is complete */
} anchored;

typedef struct {
    const coevo_source *source;
    coevo_task *task;
    coevo_yaml *yaml;
    const char *text;
    size_t weight;
    COEVO_ARRAY(coevo_node) open; /* the items so far of each unfinished list and mapping */
    coevo_set keys, anchor_names;
    COEVO_ARRAY(anchored) anchors;
    char *pool;
    size_t pool_left;
} reader;

void coevo_place_prefix(const char *name, coevo_place place, coevo_error *error)
{
    if (place.line == 0)
        coevo_error_set(error, "%s: %s", name, error->message);
    else
        coevo_error_set(error, "%s:%u:%u: %s", name, place.line, place.column, error->message);
}

void coevo_refuse(const coevo_source *source, coevo_place place, const char *format, ...)
{
    coevo_error error;
    va_list arguments;
    va_start(arguments, format);
    coevo_error_vset(&error, format, arguments);
    va_end(arguments);
    coevo_place_prefix(source->name, place, &error);
    coevo_task_fail(source->task, COEVO_BAD_INPUT, "%s", error.message);
}

/* Nodes are too small and too many to be allocated one by one. */
static void *keep(reader *in, const void *bytes, size_t size)
{
    size_t padded = (size + 7) / 8 * 8;
    if (padded >= in->pool_left) {
        in->pool_left = padded + 65536;
        in->pool = COEVO_NEW(in->task, char, in->pool_left);
    }
    void *kept = size ? memcpy(in->pool, bytes, size) : in->pool;
    in->pool += padded, in->pool_left -= padded;
    return kept;
}

static coevo_place place_of_mark(yaml_mark_t mark)
{
    return (coevo_place){mark.line + 1, mark.column + 1};
}

static coevo_place place_of_byte(const char *text, size_t offset)
{
    coevo_place place = {1, 1};
    for (size_t i = 0; i < offset; i++)
        if (text[i] == '\n')
            place = (coevo_place){place.line + 1, 1};
        else
            place.column += (text[i] & 0xC0) != 0x80;
    return place;
}

/* libyaml's marks count characters, not bytes. */
static char character_at(const char *text, yaml_mark_t mark)
{
    for (size_t passed = 0; *text; text++)
        if ((*text & 0xC0) != 0x80 && passed++ == mark.index)
            break;
    return *text;
}

static _Noreturn void refuse_syntax(const reader *in)
{
    const yaml_parser_t *parser = &in->yaml->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        coevo_task_fail(in->task, COEVO_FAILED, "out of memory");
    if (parser->error == YAML_READER_ERROR)
        coevo_refuse(in->source, place_of_byte(in->text, parser->problem_offset),
                     "%s; save the file as plain UTF-8 text", parser->problem);
    coevo_place place = place_of_mark(parser->problem_mark);
    char culprit = character_at(in->text, parser->problem_mark);
    if (culprit == '\t')
        coevo_refuse(in->source, place, "YAML allows no tab here; indent with spaces");
    if (culprit == '`')
        coevo_refuse(in->source, place, "YAML allows no backtick here; remove any ``` fence");
    const char *colon = strstr(in->text, ":\u00A0");
    if (colon && place_of_byte(in->text, colon - in->text).line <= place.line)
        coevo_refuse(in->source, place_of_byte(in->text, colon + 1 - in->text),
                     "this is a no-break space, where YAML needs a plain one");
    if (!parser->context)
        coevo_refuse(in->source, place, "not valid YAML: %s", parser->problem);
    coevo_refuse(in->source, place, "not valid YAML: %s, %s that starts on line %zu",
                 parser->problem, parser->context, parser->context_mark.line + 1);
}

static yaml_event_type_t advance(reader *in)
{
    yaml_event_delete(&in->yaml->event);
    if (!yaml_parser_parse(&in->yaml->parser, &in->yaml->event))
        refuse_syntax(in);
    return in->yaml->event.type;
}

static void weigh(reader *in, size_t nodes, coevo_place place)
{
    in->weight += nodes;
    if (in->weight > COEVO_SWEEP_MAX_NODES)
        coevo_refuse(in->source, place,
                     "past the limit of %d keys and values, counting what aliases repeat",
                     COEVO_SWEEP_MAX_NODES);
}

/* An anchor's slot, which is added if the name is new. */
static size_t find_anchor(reader *in, const yaml_char_t *name)
{
    size_t size = strlen((const char *)name);
    size_t index = coevo_set_add(in->task, &in->anchor_names, keep(in, name, size), size);
    if (index == in->anchors.count)
        COEVO_PUSH(in->task, in->anchors, (anchored){0});
    return index;
}

static coevo_node read_alias(reader *in, coevo_place place)
{
    const yaml_char_t *name = in->yaml->event.data.alias.anchor;
    size_t index = find_anchor(in, name);
    anchored target = in->anchors.at[index];
    if (target.weight == 0)
        coevo_refuse(in->source, place, "the alias *%s needs a complete &%s before it", name, name);
    weigh(in, target.weight, place);
    target.node.place = place;
    return target.node;
}

coevo_node coevo_node_plain(const char *text)
{
    bool nothing = !*text || !strcmp(text, "~") || !strcasecmp(text, "null");
    return (coevo_node){.kind = nothing ? COEVO_NOTHING : COEVO_SCALAR, .text = text};
}

static coevo_node read_scalar(reader *in, coevo_place place)
{
    const yaml_event_t *event = &in->yaml->event;
    coevo_node node =
        coevo_node_plain(keep(in, event->data.scalar.value, event->data.scalar.length + 1));
    if (strlen(node.text) != event->data.scalar.length)
        coevo_refuse(in->source, place, "text may not hold a zero byte");
    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        node.kind = COEVO_SCALAR;
    /* Long text counts for more, or aliases could have it read a million times. */
    weigh(in, event->data.scalar.length / 64, place);
    return node;
}

static size_t add_key(reader *in, const coevo_node *key)
{
    return coevo_set_add(in->task, &in->keys, key->text, strlen(key->text));
}

/* Appends the pairs whose keys the open mapping lacks. */
static void merge(reader *in, const coevo_node *other)
{
    if (other->kind != COEVO_MAPPING)
        coevo_refuse(in->source, other->place, "<< takes a mapping, or a list of mappings");
    COEVO_FOR_EACH_KEY (key, other) {
        size_t known = in->keys.members.count;
        if (add_key(in, key) == known) {
            COEVO_PUSH(in->task, in->open, key[0]);
            COEVO_PUSH(in->task, in->open, key[1]);
        }
    }
}

/* Checks the keys of the open items from `first` on, and replaces "<<" by what it brings. */
static void close_mapping(reader *in, size_t first)
{
    coevo_node *pairs = in->open.at, *merger = NULL, *end = pairs + in->open.count;
    coevo_set_clear(&in->keys);
    for (size_t i = first; i < in->open.count; i += 2) {
        if (pairs[i].kind != COEVO_SCALAR)
            coevo_refuse(in->source, pairs[i].place, "a key must be a name");
        size_t earlier = first + 2 * add_key(in, &pairs[i]);
        if (earlier != i)
            coevo_refuse(in->source, pairs[i].place, "'%.80s' is given twice, first on line %u",
                         pairs[i].text, pairs[earlier].place.line);
        if (strcmp(pairs[i].text, "<<") == 0)
            merger = &pairs[i];
    }
    if (!merger)
        return;
    coevo_node others = merger[1];
    memmove(merger, merger + 2, (end - merger - 2) * sizeof *merger);
    in->open.count -= 2;
    if (others.kind != COEVO_LIST)
        merge(in, &others);
    else
        for (size_t i = 0; i < others.count; i++)
            merge(in, &others.items[i]);
}

static coevo_node read_node(reader *in, int depth);

static coevo_node read_collection(reader *in, bool mapping, int depth, coevo_place place)
{
    if (depth == COEVO_SWEEP_MAX_DEPTH)
        coevo_refuse(in->source, place, "nested past the limit of %d levels",
                     COEVO_SWEEP_MAX_DEPTH);
    size_t first = in->open.count;
    while (advance(in) != (mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
        coevo_node item = read_node(in, depth + 1);
        COEVO_PUSH(in->task, in->open, item);
    }
    if (mapping)
        close_mapping(in, first);
    size_t count = in->open.count - first;
    in->open.count = first;
    return (coevo_node){.kind = mapping ? COEVO_MAPPING : COEVO_LIST,
                        .count = mapping ? count / 2 : count,
                        .items = keep(in, in->open.at + first, count * sizeof(coevo_node))};
}

/* Reads the node that starts with the current event. */
static coevo_node read_node(reader *in, int depth)
{
    const yaml_event_t *event = &in->yaml->event;
    coevo_place place = place_of_mark(event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(in, place);

    bool scalar = event->type == YAML_SCALAR_EVENT;
    bool mapping = event->type == YAML_MAPPING_START_EVENT;
    const yaml_char_t *name = scalar    ? event->data.scalar.anchor
                              : mapping ? event->data.mapping_start.anchor
                                        : event->data.sequence_start.anchor;
    size_t anchor = name ? find_anchor(in, name) : SIZE_MAX, before = in->weight;
    weigh(in, 1, place);
    coevo_node node = scalar ? read_scalar(in, place) : read_collection(in, mapping, depth, place);
    node.place = place;
    if (anchor != SIZE_MAX)
        in->anchors.at[anchor] = (anchored){node, in->weight - before};
    return node;
}

coevo_node coevo_document_read(const coevo_source *source, coevo_yaml *yaml, const char *text,
                               size_t size)
{
    /* libyaml compares each of these with all before it, and a sweep has no use for them. */
    for (const char *at = text; (at = strstr(at, "%TAG")); at++)
        if (at == text || !strchr(" #", at[-1]))
            coevo_refuse(source, place_of_byte(text, at - text), "%%TAG is not supported");

    reader in = {.source = source, .task = source->task, .yaml = yaml, .text = text};
    COEVO_RESERVE(in.task, in.open, 1);
    if (!yaml_parser_initialize(&yaml->parser))
        refuse_syntax(&in);
    yaml_parser_set_input_string(&yaml->parser, (const unsigned char *)text, size);
    yaml_parser_set_encoding(&yaml->parser, YAML_UTF8_ENCODING);
    advance(&in);

    coevo_node root = coevo_node_plain("");
    while (advance(&in) == YAML_DOCUMENT_START_EVENT) {
        advance(&in);
        coevo_node node = read_node(&in, 0);
        if (node.kind != COEVO_NOTHING && root.kind != COEVO_NOTHING)
            coevo_refuse(source, node.place,
                         "a second document starts here, and a file holds one sweep; remove the "
                         "`---`, or put both under `experiments`");
        if (node.kind != COEVO_NOTHING)
            root = node;
        advance(&in);
    }
    return root;
}

void coevo_yaml_free(coevo_yaml *yaml)
{
    yaml_event_delete(&yaml->event);
    yaml_parser_delete(&yaml->parser);
}

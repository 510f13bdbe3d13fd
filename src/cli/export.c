#include "export.h"

#include "coevo/disk.h"
#include "coevo/format.h"
#include "coevo/text.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>

typedef struct {
    FILE *stream;
    const char *path;
} output;

typedef struct {
    const coevo_model *model;
    size_t table_count;      /* the model's, or 0 if only the network is wanted */
    output **tables, *graph; /* `graph` is NULL for a model without a network */
} exporter;

static void release(void *resource)
{
    const output *file = resource;
    if (file->stream)
        fclose(file->stream);
}

static output *open_output(coevo_task *task, const char *folder, const char *name,
                           const char *extension)
{
    output *file = coevo_task_defer(task, sizeof *file, release);
    file->path = coevo_format(task, "%s/%s%s", folder, name, extension);
    file->stream = fopen(file->path, "we");
    if (!file->stream)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot write %s: %s", file->path, strerror(errno));
    __fsetlocking(file->stream, FSETLOCKING_BYCALLER);
    return file;
}

static void close_output(coevo_task *task, output *file)
{
    bool failed = ferror(file->stream);
    failed |= fclose(file->stream) != 0;
    file->stream = NULL;
    if (failed)
        coevo_task_fail(task, COEVO_FAILED, "cannot write %s: %s", file->path, strerror(errno));
}

/* A single-precision number gets the digits that it has, which are far faster to find. */
static void put_number(FILE *stream, coevo_cell_type type, coevo_cell cell)
{
    if (type == COEVO_CELL_INTEGER)
        fprintf(stream, "%" PRId64, cell.integer);
    else if (cell.real == (float)cell.real)
        fprintf(stream, "%.*g", FLT_DECIMAL_DIG, cell.real);
    else if (!isnan(cell.real))
        fputs(coevo_number_format(cell.real).text, stream);
}

static void put_csv_text(FILE *stream, const char *text)
{
    if (!strpbrk(text, "\",\r\n")) {
        fputs(text, stream);
        return;
    }
    putc('"', stream);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', stream);
        putc(*text, stream);
    }
    putc('"', stream);
}

static void put_xml_text(FILE *stream, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            fprintf(stream, "&#%d;", *text);
        else
            putc(*text, stream);
}

/* With `row` NULL, the header. */
static void put_csv_row(FILE *stream, const coevo_table *table, const coevo_cell *row)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (!row || table->columns[i].type == COEVO_CELL_TEXT)
            put_csv_text(stream, row ? row[i].text : table->columns[i].name);
        else
            put_number(stream, table->columns[i].type, row[i]);
        putc(i + 1 < table->column_count ? ',' : '\n', stream);
    }
}

/* A node's first column, and an edge's first two, are the graph's structure and not attributes. */
static void put_keys(FILE *stream, const coevo_table *table, const char *element, size_t first)
{
    static const char *const types[] = {
        [COEVO_CELL_INTEGER] = "long", [COEVO_CELL_REAL] = "double", [COEVO_CELL_TEXT] = "string"};
    for (size_t i = first; i < table->column_count; i++) {
        fprintf(stream, "<key id=\"%c%zu\" for=\"%s\" attr.name=\"", *element, i, element);
        put_xml_text(stream, table->columns[i].name);
        fprintf(stream, "\" attr.type=\"%s\"/>\n", types[table->columns[i].type]);
    }
}

static void put_data(FILE *stream, const coevo_table *table, const char *element, size_t first,
                     const coevo_cell *row)
{
    for (size_t i = first; i < table->column_count; i++) {
        coevo_cell_type type = table->columns[i].type;
        if (type == COEVO_CELL_REAL && !isfinite(row[i].real))
            continue;
        fprintf(stream, "<data key=\"%c%zu\">", *element, i);
        if (type == COEVO_CELL_TEXT)
            put_xml_text(stream, row[i].text);
        else
            put_number(stream, type, row[i]);
        fputs("</data>", stream);
    }
    fprintf(stream, "</%s>\n", element);
}

static bool wants(void *context, const coevo_table *table)
{
    const exporter *it = context;
    return it->table_count > 0 || table == it->model->nodes || table == it->model->edges;
}

static void take_row(void *context, const coevo_table *table, const coevo_cell *row)
{
    const exporter *it = context;
    for (size_t i = 0; i < it->table_count; i++)
        if (table == it->model->tables[i])
            put_csv_row(it->tables[i]->stream, table, row);
    if (it->graph && table == it->model->nodes) {
        fprintf(it->graph->stream, "<node id=\"%" PRId64 "\">", row[0].integer);
        put_data(it->graph->stream, table, "node", 1, row);
    } else if (it->graph && table == it->model->edges) {
        fprintf(it->graph->stream, "<edge source=\"%" PRId64 "\" target=\"%" PRId64 "\">",
                row[0].integer, row[1].integer);
        put_data(it->graph->stream, table, "edge", 2, row);
    }
}

coevo_sink coevo_export_open(coevo_task *task, const coevo_model *model, const char *folder,
                             bool only_network)
{
    coevo_disk_make_folder(task, folder);
    exporter *it = COEVO_NEW(task, exporter, 1);
    *it = (exporter){.model = model, .table_count = only_network ? 0 : model->table_count};
    it->tables = COEVO_NEW(task, output *, it->table_count);
    for (size_t i = 0; i < it->table_count; i++) {
        it->tables[i] = open_output(task, folder, model->tables[i]->name, ".csv");
        put_csv_row(it->tables[i]->stream, model->tables[i], NULL);
    }
    if (model->nodes && model->edges) {
        it->graph = open_output(task, folder, "network", ".graphml");
        FILE *stream = it->graph->stream;
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
              stream);
        put_keys(stream, model->nodes, "node", 1);
        put_keys(stream, model->edges, "edge", 2);
        fputs("<graph edgedefault=\"directed\">\n", stream);
    }
    return (coevo_sink){wants, take_row, it};
}

void coevo_export_close(coevo_task *task, const coevo_sink *sink)
{
    const exporter *it = sink->context;
    for (size_t i = 0; i < it->table_count; i++)
        close_output(task, it->tables[i]);
    if (it->graph) {
        fputs("</graph>\n</graphml>\n", it->graph->stream);
        close_output(task, it->graph);
    }
}

/* The top level of a sweep file, and what the command line changes in it. */
#include "loader.h"

#include "coevo/parameter.h"

#include <iconv.h>
#include <string.h>

enum { KEY_MODEL = COEVO_EXPERIMENT_KEY_COUNT, KEY_EXPERIMENTS, KEY_SAVE, KEY_COUNT };
static const char *const top_keys[] = {COEVO_EXPERIMENT_KEYS, "model", "experiments", "save", NULL};

typedef struct {
    coevo_loader loader;
    coevo_yaml yaml;
    const char *bytes;
    size_t size;
    const coevo_model *const *models;
    coevo_overrides overrides;
    double *base;     /* [parameter]: the defaults, under the top-level `base`, under --set */
    coevo_axis seeds; /* for an experiment that has none of its own */
} loading;

/* libyaml reads UTF-16 too, but the results file keeps the text as UTF-8. */
static size_t decode(loading *job)
{
    coevo_loader *loader = &job->loader;
    char *in = (char *)job->bytes;
    size_t size = job->size, room = 2 * size;
    if (size < 2 || (memcmp(in, "\xFF\xFE", 2) != 0 && memcmp(in, "\xFE\xFF", 2) != 0)) {
        size_t mark = size >= 3 && memcmp(in, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        loader->sweep->text = coevo_loader_copy(loader, in + mark, size - mark);
        return size - mark;
    }
    char *out = loader->sweep->text = coevo_loader_allocate(loader, room + 1, 1);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool converted = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (!converted)
        coevo_refuse(&loader->source, (coevo_place){0},
                     "cannot read it as UTF-16; save it as UTF-8");
    return out - loader->sweep->text;
}

/* Comes before the other keys are looked at, since it decides what they may be. */
static void read_model(loading *job, const coevo_node *root)
{
    coevo_loader *loader = &job->loader;
    coevo_expect(loader, root, COEVO_MAPPING, "a sweep file");
    loader->model = job->models[0];
    COEVO_FOR_EACH_KEY (key, root) {
        if (strcmp(key->text, top_keys[KEY_MODEL]) != 0)
            continue;
        coevo_error error;
        coevo_expect(loader, key + 1, COEVO_SCALAR, "`model`");
        if (coevo_model_find(job->models, key[1].text, &loader->model, &error) != COEVO_OK)
            coevo_refuse(&loader->source, key[1].place, "%s", error.message);
    }
    loader->sweep->model = loader->model;
    job->base = COEVO_NEW(loader->task, double, loader->model->parameter_count);
    loader->overridden = COEVO_NEW(loader->task, bool, loader->model->parameter_count);
    for (size_t i = 0; i < loader->model->parameter_count; i++)
        job->base[i] = loader->model->parameters[i].preset;
}

const coevo_parameter coevo_sweep_seeds = {
    .name = "seeds",
    .description = "How many seeds, from 0; or a list or a range of them",
    .type = COEVO_INTEGER,
    .greatest = UINT32_MAX};

static coevo_axis read_seeds(coevo_loader *loader, const coevo_node *node)
{
    if (node->kind == COEVO_LIST || node->kind == COEVO_MAPPING)
        return coevo_read_levels(loader, &coevo_sweep_seeds, node);
    coevo_axis axis = {.count = coevo_read_integer(loader, "seeds", 1, COEVO_SWEEP_MAX_RUNS, node)};
    axis.values = COEVO_SCRATCH(loader->task, double, axis.count);
    for (size_t i = 0; i < axis.count; i++)
        axis.values[i] = (double)i;
    return axis;
}

static void read_overrides(loading *job)
{
    coevo_loader *loader = &job->loader;
    loader->source.name = "--set";
    for (size_t i = 0; i < job->overrides.setting_count; i++) {
        const char *setting = job->overrides.settings[i];
        size_t length = strcspn(setting, "=");
        if (!setting[length])
            coevo_refuse(&loader->source, (coevo_place){0}, "write KEY=VALUE, not '%.80s'",
                         setting);
        coevo_node key =
            coevo_node_plain(memcpy(COEVO_NEW(loader->task, char, length + 1), setting, length));
        coevo_node value = coevo_node_plain(setting + length + 1);
        size_t index = coevo_read_parameter(loader, &key);
        job->base[index] = coevo_read_value(loader, &loader->model->parameters[index], &value);
        loader->overridden[index] = true;
    }
    loader->source.name = "--seeds";
    coevo_node seeds = coevo_node_plain(job->overrides.seeds ? job->overrides.seeds : "1");
    job->seeds = read_seeds(loader, &seeds);
    loader->source.name = loader->sweep->path;
}

static const char *saved_name(int index)
{
    return index == 0 ? "network" : NULL;
}

const coevo_parameter coevo_sweep_save = {.name = "save",
                                          .description = "What else to store of each run",
                                          .type = COEVO_CHOICE,
                                          .choice = saved_name};

static void read_save(coevo_loader *loader, const coevo_node *node)
{
    if (node->kind != COEVO_SCALAR && node->count == 0)
        return;
    coevo_read_levels(loader, &coevo_sweep_save, node);
    if (!loader->model->edges)
        coevo_refuse(&loader->source, node->place, "the model '%s' has no network to save",
                     loader->model->name);
    loader->sweep->save_network = true;
}

static void add_experiment(loading *job, const coevo_node *name, const coevo_node *const *keys)
{
    coevo_loader *loader = &job->loader;
    coevo_mark mark = coevo_scratch_mark(loader->task);
    coevo_experiment *experiment = &loader->sweep->experiments[loader->sweep->experiment_count++];
    experiment->name = coevo_loader_copy(loader, name->text, strlen(name->text));

    coevo_axis seeds = job->seeds;
    if (keys[COEVO_KEY_SEEDS] && !job->overrides.seeds)
        seeds = read_seeds(loader, keys[COEVO_KEY_SEEDS]);
    experiment->seeds = coevo_loader_allocate(loader, seeds.count, sizeof(uint32_t));
    for (size_t i = 0; i < seeds.count; i++)
        experiment->seeds[experiment->seed_count++] = (uint32_t)seeds.values[i];

    experiment->fixed =
        coevo_loader_allocate(loader, loader->model->parameter_count, sizeof(double));
    memcpy(experiment->fixed, job->base, loader->model->parameter_count * sizeof(double));
    if (keys[COEVO_KEY_BASE])
        coevo_read_settings(loader, keys[COEVO_KEY_BASE], "`base`", experiment->fixed);

    coevo_expand(loader, keys, name->place, experiment);
    loader->sweep->run_count += experiment->configuration_count * experiment->seed_count;
    coevo_scratch_release(loader->task, mark);
}

static void check_name(coevo_loader *loader, const coevo_node *name)
{
    size_t length = 0;
    while ((unsigned char)name->text[length] >= ' ')
        length++;
    if (length == 0 || length > COEVO_SWEEP_MAX_NAME || name->text[length])
        coevo_refuse(&loader->source, name->place,
                     "an experiment's name must be one line of 1 to %d bytes",
                     COEVO_SWEEP_MAX_NAME);
}

static void read_experiments(loading *job, const coevo_node *const *top)
{
    coevo_loader *loader = &job->loader;
    const coevo_node *all = top[KEY_EXPERIMENTS];
    for (int key = COEVO_KEY_POINTS; key < COEVO_EXPERIMENT_KEY_COUNT; key++)
        if (top[key])
            coevo_refuse(&loader->source, top[key][-1].place,
                         "`%s` cannot stand beside `experiments`; move it into an experiment",
                         top_keys[key]);
    coevo_expect(loader, all, COEVO_MAPPING, "`experiments`");
    if (all->count == 0 || all->count > COEVO_SWEEP_MAX_EXPERIMENTS)
        coevo_refuse(&loader->source, all->place, "`experiments` must have 1 to %d entries, not %u",
                     COEVO_SWEEP_MAX_EXPERIMENTS, all->count);
    if (top[COEVO_KEY_SEEDS] && !job->overrides.seeds)
        job->seeds = read_seeds(loader, top[COEVO_KEY_SEEDS]);
    if (top[COEVO_KEY_BASE])
        coevo_read_settings(loader, top[COEVO_KEY_BASE], "`base`", job->base);

    loader->sweep->experiments =
        coevo_loader_allocate(loader, all->count, sizeof(coevo_experiment));
    COEVO_FOR_EACH_KEY (name, all) {
        check_name(loader, name);
        /* What is left when the keys below a name are not indented. */
        if (name[1].kind == COEVO_NOTHING)
            coevo_refuse(&loader->source, name->place,
                         "experiment '%s' is empty; indent its keys, or write {} for the defaults",
                         name->text);
        const coevo_node *keys[COEVO_EXPERIMENT_KEY_COUNT];
        coevo_read_keys(loader, name + 1, "an experiment",
                        (const char *[]){COEVO_EXPERIMENT_KEYS, NULL}, keys);
        add_experiment(job, name, keys);
    }
}

static void load(coevo_task *task, void *argument)
{
    loading *job = argument;
    coevo_loader *loader = &job->loader;
    coevo_sweep *sweep = loader->sweep;
    const char *path = loader->source.name, *name;
    size_t name_length = coevo_sweep_name(path, &name);
    loader->task = loader->source.task = task;
    sweep->path = coevo_loader_copy(loader, path, strlen(path));
    sweep->name = coevo_loader_copy(loader, name, name_length);
    if (job->size > COEVO_SWEEP_MAX_BYTES)
        coevo_refuse(&loader->source, (coevo_place){0}, "past the limit of %d MiB for a sweep file",
                     COEVO_SWEEP_MAX_BYTES >> 20);

    size_t size = decode(job);
    coevo_node root = coevo_document_read(&loader->source, &job->yaml, sweep->text, size);
    read_model(job, &root);
    const coevo_node *top[KEY_COUNT];
    coevo_read_keys(loader, &root, "a sweep file", top_keys, top);
    read_overrides(job);
    loader->folder = memcpy(COEVO_NEW(task, char, name - path + 1), path, name - path);

    if (top[KEY_SAVE])
        read_save(loader, top[KEY_SAVE]);
    if (top[KEY_EXPERIMENTS]) {
        read_experiments(job, top);
    } else {
        sweep->experiments = coevo_loader_allocate(loader, 1, sizeof(coevo_experiment));
        add_experiment(job, &(coevo_node){.text = "main"}, top);
    }
    coevo_list_inputs(loader);
}

coevo_status coevo_sweep_parse(coevo_sweep *sweep, const char *path, const char *bytes, size_t size,
                               const coevo_model *const *models, const coevo_overrides *overrides,
                               coevo_error *error)
{
    *sweep = (coevo_sweep){0};
    loading job = {.loader = {.source.name = path, .sweep = sweep, .folder = ""},
                   .bytes = bytes,
                   .size = size,
                   .models = models,
                   .overrides = overrides ? *overrides : (coevo_overrides){0}};
    coevo_status status = coevo_task_run(load, &job, NULL, error);
    coevo_yaml_free(&job.yaml);
    if (status != COEVO_OK)
        coevo_sweep_free(sweep);
    return status;
}

/* weft train: fit a branch model to dumps, or judge one by them. */
#include "cli/cli.h"
#include "formats/branch_model.h"
#include "support/file.h"
#include "train/forest.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    StringVec dumps;
    const char *output, *model;
    bool evaluates, lists_features;
    unsigned folds;
    FitSettings fit;
} Request;

static unsigned number_from(const char *name, const char *text, unsigned least, unsigned most) {
    unsigned number;
    if (!string_to_number(text, most, &number) || number < least)
        cli_fail("invalid value '%s' for %s: expected %u to %u", text, name, least, most);
    return number;
}

static Request parse_request(Arena *arena, StringVec words) {
    Request request = {.folds = 4, .fit = {.trees = 160, .depth = 10}};
    for (unsigned i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value;
        if ((value = cli_value(words, &i, "-o") ?: cli_value(words, &i, "--output")))
            request.output = value;
        else if ((value = cli_value(words, &i, "--model")))
            request.model = value;
        else if ((value = cli_value(words, &i, "--folds")))
            request.folds = number_from("--folds", value, 0, 1000);
        else if ((value = cli_value(words, &i, "--trees")))
            request.fit.trees = number_from("--trees", value, 1, 2000);
        else if ((value = cli_value(words, &i, "--depth")))
            request.fit.depth = number_from("--depth", value, 1, 16);
        else if (string_equals(word, "--evaluate"))
            request.evaluates = true;
        else if (string_equals(word, "--features"))
            request.lists_features = true;
        else if (word[0] == '-')
            cli_fail("unknown flag '%s'; see `weft train --help`", word);
        else
            vec_push(arena, &request.dumps, word);
    }
    request.evaluates |= request.model != NULL;
    return request;
}

/* Before minutes are spent on fitting. */
static void check_output(Arena *arena, const Request *request) {
    const char *path = request->output, *slash = strrchr(path, '/');
    const char *folder = slash ? arena_strndup(arena, path, (size_t)(slash - path) + 1) : ".";
    struct stat output;
    bool exists = stat(path, &output) == 0;
    if (exists && S_ISDIR(output.st_mode))
        cli_fail("cannot write '%s': %s", path, strerror(EISDIR));
    if (!exists && access(folder, W_OK) != 0)
        cli_fail("cannot write '%s': %s", path, strerror(errno));
    vec_each (name, request->dumps)
        if (is_same_file(name, path))
            cli_fail("'%s' is both a dump and the output", path);
}

static void evaluate(Arena *arena, const char *path, const Examples *all, float *chances) {
    Model *model;
    cli_check(model_open(arena, path, &model));
    cli_check(model_predict(model, all->features, chances));
    model_close(model);
    print_miss_rates(arena, all, chances);
}

/* Rows of one program resemble each other, so whole programs are left out; failing that, files. */
static void validate(Arena *arena, const Request *request, const Examples *all, float *chances) {
    bool by_program = all->programs.count > 1;
    unsigned groups = by_program ? all->programs.count : all->module_count;
    unsigned folds = groups < request->folds ? groups : request->folds;
    bool *is_held_out = NEW_ARRAY(arena, bool, all->examples.count);
    for (unsigned fold = 0; fold < folds; fold++) {
        vec_each (example, all->examples)
            is_held_out[example_index] =
                (by_program ? example.program : example.module) % folds == fold;
        FitSettings settings = request->fit;
        settings.label = arena_format(arena, "validating, part %u of %u", fold + 1, folds);
        cli_check(forest_fit(arena, all, settings, is_held_out, chances, NULL));
    }
    printf("Each %s is predicted by a model that has not seen it.\n",
           by_program ? "program" : "source file of the one program");
    print_miss_rates(arena, all, chances);
}

static void fit(Arena *arena, Request *request, const Examples *all, float *chances) {
    bool validates = request->folds > 1 && (all->programs.count > 1 || all->module_count > 1);
    if (validates)
        validate(arena, request, all, chances);

    Forest forest = {0};
    request->fit.label = "fitting";
    cli_check(forest_fit(arena, all, request->fit, NULL, chances, &forest));
    if (!validates) {
        puts("Not validated: these are the very branches that the model has learned.");
        print_miss_rates(arena, all, chances);
    }
    Text bytes = forest_as_onnx(arena, forest);
    if (!file_replace(request->output, bytes.bytes, bytes.length))
        cli_fail("cannot write '%s': %s", request->output, strerror(errno));
    printf("Wrote %s: %u trees, %u nodes, %zu bytes, from %u rows.\n", request->output,
           request->fit.trees, forest.count, bytes.length, all->examples.count);
}

static int train(Arena *arena, StringVec words) {
    Request request = parse_request(arena, words);
    if (request.lists_features) {
        Text table = text_new(arena);
        features_append_table(&table);
        return fputs(text_string(&table), stdout) < 0;
    }
    if (request.dumps.count == 0)
        cli_fail("no dump is named; see `weft train --help`");
    if (request.evaluates == (request.output != NULL))
        cli_fail("give either -o MODEL to fit a model, or --evaluate to judge one");
    if (request.output)
        check_output(arena, &request);

    Examples all = {0};
    cli_check(examples_read(arena, request.dumps, &all));
    float *chances = NEW_ARRAY(arena, float, all.examples.count);
    if (request.evaluates)
        evaluate(arena, request.model, &all, chances);
    else
        fit(arena, &request, &all, chances);
    return 0;
}

const Command train_command = {
    .name = "train",
    .summary = "fit a model for -fprofile-ml-use to dumps of branch features, or judge one",
    .usage =
        "usage: weft train DUMP... -o MODEL.onnx [--folds=N] [--trees=N] [--depth=N]\n"
        "       weft train DUMP... --evaluate [--model=MODEL.onnx]\n"
        "       weft train --features\n"
        "\n"
        "  -o MODEL      fit a model and write it there\n"
        "  --folds=N     validate first, leaving out each of N parts in turn (4; 0 skips this)\n"
        "  --trees=N     the number of trees (160)\n"
        "  --depth=N     their greatest depth (10)\n"
        "  --evaluate    only print the miss rates of the built-in model, or that of --model\n"
        "  --features    list the features\n"
        "\n"
        "To train on your own code:\n"
        "  1. weftcc -O2 -fprofile-generate app.c -o app\n"
        "  2. ./app; llvm-profdata-22 merge *.profraw -o app.profdata\n"
        "  3. INTEL_MLPGO_USE=app.profdata MLPGO_OUTPUT=app.csv weftcc -O2 app.c -o app\n"
        "  4. weft train app.csv -o app.onnx\n"
        "Then build with -fprofile-ml-use and INTEL_MLPGO_MODEL_PATH=app.onnx.\n",
    .run = train,
};

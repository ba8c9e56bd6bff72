#include "train/forest.h"

#include "formats/json.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>
#include <xgboost/c_api.h>

/* An example weighs as its count to this power. Counts span ten orders of magnitude, and taken as
 * they are a few hot branches would be all that is learned. */
#define COUNT_EXPONENT 0.4

/* All of a program's examples weigh the same together. Over few programs they weigh more each, so
 * that the limits on a leaf's weight, which keep a corpus from being learned by heart, still let
 * one program be learned. */
#define TOTAL_WEIGHT 60000.0

/* Chosen by validation on the corpus. One thread, since their number would change the model. */
static const char *const parameters[][2] = {
    {"objective", "reg:logistic"},
    {"base_score", "0.5"},
    {"tree_method", "hist"},
    {"max_bin", "32"},
    {"eta", "0.07"},
    {"min_child_weight", "80"},
    {"lambda", "50"},
    {"subsample", "0.7"},
    {"colsample_bynode", "0.08"},
    {"nthread", "1"},
    {"seed", "1"},
    {"verbosity", "0"},
};

typedef struct {
    FeaturesVec rows; /* each example, then its mirror image */
    VEC(float) labels, weights;
} Table;

static double *example_weights(Arena *arena, const Examples *all) {
    double *weights = NEW_ARRAY(arena, double, all->examples.count);
    double *sums = NEW_ARRAY(arena, double, all->programs.count);
    vec_each (example, all->examples) {
        double ways = fmax(2, all->features.items[example_index].cases);
        weights[example_index] = pow(example.count, COUNT_EXPONENT) * 2 / ways;
        sums[example.program] += weights[example_index];
    }
    vec_each (example, all->examples)
        weights[example_index] *= TOTAL_WEIGHT / all->programs.count / sums[example.program];
    return weights;
}

static Table table_of(Arena *arena, const Examples *all, const bool *is_held_out, bool wanted) {
    unsigned most = 2 * all->examples.count;
    Table table = {.rows = {NEW_ARRAY(arena, Features, most), 0, most}};
    const double *weights = example_weights(arena, all);
    vec_each (example, all->examples) {
        if (is_held_out && is_held_out[example_index] != wanted)
            continue;
        Features features = all->features.items[example_index];
        for (unsigned view = 0; view < 2; view++) {
            vec_push(arena, &table.rows, view ? features_mirrored(features) : features);
            vec_push(arena, &table.labels, view ? 1 - example.measured : example.measured);
            vec_push(arena, &table.weights, weights[example_index]);
        }
    }
    return table;
}

static bool make_matrix(Table table, DMatrixHandle *matrix) {
    return XGDMatrixCreateFromMat(feature_values(table.rows.items), table.rows.count, FEATURE_COUNT,
                                  NAN, matrix) == 0 &&
           XGDMatrixSetFloatInfo(*matrix, "label", table.labels.items, table.labels.count) == 0 &&
           XGDMatrixSetFloatInfo(*matrix, "weight", table.weights.items, table.weights.count) == 0;
}

static void show_progress(FitSettings settings, unsigned done) {
    bool is_last = done == settings.trees;
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%s: tree %u of %u%s", settings.label, done, settings.trees,
                is_last ? "\n" : "");
    else if (is_last || done % 50 == 0)
        fprintf(stderr, "%s: tree %u of %u\n", settings.label, done, settings.trees);
}

static bool boost(Arena *arena, BoosterHandle booster, DMatrixHandle matrix, FitSettings settings) {
    for (unsigned i = 0; i < COUNT_OF(parameters); i++)
        if (XGBoosterSetParam(booster, parameters[i][0], parameters[i][1]) != 0)
            return false;
    if (XGBoosterSetParam(booster, "max_depth", arena_format(arena, "%u", settings.depth)) != 0)
        return false;
    for (unsigned tree = 0; tree < settings.trees; tree++) {
        if (XGBoosterUpdateOneIter(booster, (int)tree, matrix) != 0)
            return false;
        show_progress(settings, tree + 1);
    }
    return true;
}

static bool predict_held_out(Arena *arena, BoosterHandle booster, const Examples *all,
                             const bool *is_held_out, float *chances) {
    enum { AS_LOG_ODDS = 1 };
    DMatrixHandle matrix = NULL;
    bst_ulong count;
    const float *odds;
    bool is_done = make_matrix(table_of(arena, all, is_held_out, true), &matrix) &&
                   XGBoosterPredict(booster, matrix, AS_LOG_ODDS, 0, 0, &count, &odds) == 0;
    for (unsigned i = 0; is_done && i < all->examples.count; i++) {
        if (!is_held_out || is_held_out[i]) {
            chances[i] = 1 / (1 + expf((odds[1] - odds[0]) / 2));
            odds += 2;
        }
    }
    if (matrix)
        XGDMatrixFree(matrix);
    return is_done;
}

static double number_at(const json_t *tree, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(tree, key), index));
}

static bool copy_trees(Arena *arena, BoosterHandle booster, Forest *forest) {
    bst_ulong length;
    const char *text;
    if (XGBoosterSaveModelToBuffer(booster, "{\"format\": \"json\"}", &length, &text) != 0)
        return false;
    json_t *root = json_loadb(text, length, 0, NULL), *trees = NULL, *tree;
    json_unpack(root, "{s{s{s{so}}}}", "learner", "gradient_booster", "model", "trees", &trees);
    size_t number;
    json_array_foreach(trees, number, tree) {
        for (size_t id = 0; id < json_array_size(json_object_get(tree, "left_children")); id++) {
            TreeNode node = {number, id, .value = number_at(tree, "split_conditions", id)};
            node.is_leaf = number_at(tree, "left_children", id) < 0;
            if (!node.is_leaf) {
                node.feature = number_at(tree, "split_indices", id);
                node.below = number_at(tree, "left_children", id);
                node.above = number_at(tree, "right_children", id);
            }
            vec_push(arena, forest, node);
        }
    }
    json_decref(root);
    return forest->count > 0;
}

const char *forest_fit(Arena *arena, const Examples *all, FitSettings settings,
                       const bool *is_held_out, float *chances, Forest *forest) {
    Arena *scratch = arena_new();
    DMatrixHandle matrix = NULL;
    BoosterHandle booster = NULL;
    bool is_done = make_matrix(table_of(scratch, all, is_held_out, false), &matrix) &&
                   XGBoosterCreate(&matrix, 1, &booster) == 0 &&
                   boost(scratch, booster, matrix, settings) &&
                   predict_held_out(scratch, booster, all, is_held_out, chances) &&
                   (!forest || copy_trees(arena, booster, forest));
    const char *problem = is_done ? NULL : arena_format(arena, "XGBoost: %s", XGBGetLastError());
    if (booster)
        XGBoosterFree(booster);
    if (matrix)
        XGDMatrixFree(matrix);
    arena_free(scratch);
    return problem;
}

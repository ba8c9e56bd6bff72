/* Boosted decision trees: fitted by XGBoost, and written as an ONNX model.
 *
 * Which side of a branch is called `taken` is an accident of the IR. So every example is also
 * learned with its sides swapped, and a prediction is the mean of both views. */
#pragma once

#include "train/examples.h"

typedef struct {
    unsigned tree, id; /* the id counts within the tree, whose root is 0 */
    bool is_leaf;
    unsigned feature, below, above;
    float value; /* a threshold, or a leaf's share of the log-odds */
} TreeNode;
typedef VEC(TreeNode) Forest;

typedef struct {
    unsigned trees, depth;
    const char *label; /* for the line that shows progress */
} FitSettings;

/* Fits the examples that `is_held_out` does not mark, and predicts those that it does. With a null
 * `is_held_out`, it fits and predicts all. The forest may be null. Returns null or what went wrong.
 */
const char *forest_fit(Arena *arena, const Examples *all, FitSettings settings,
                       const bool *is_held_out, float *chances, Forest *forest);

Text forest_as_onnx(Arena *arena, Forest forest);

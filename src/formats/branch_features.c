#include "formats/branch_features.h"

#define COLUMN(field, name) [offsetof(Features, field) / sizeof(float)] = (name),

const char *feature_name(unsigned index) {
    static const char *const names[FEATURE_COUNT] = {
#define BRANCH(name, meaning) COLUMN(name, #name)
#define OPERAND(name, meaning) COLUMN(left.name, "left_" #name) COLUMN(right.name, "right_" #name)
#define SIDE(name, meaning) COLUMN(taken.name, "taken_" #name) COLUMN(other.name, "other_" #name)
#include "formats/branch_features.def"
    };
    return names[index];
}

void features_append_table(Text *out) {
    text_append(out, "| Column | Meaning |\n|---|---|\n");
#define BRANCH(name, meaning) text_append(out, "| `" #name "` | " meaning " |\n");
#define OPERAND(name, meaning) text_append(out, "| `left_`, `right_" #name "` | " meaning " |\n");
#define SIDE(name, meaning) text_append(out, "| `taken_`, `other_" #name "` | " meaning " |\n");
#include "formats/branch_features.def"
}

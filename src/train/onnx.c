/* Write a forest as an ONNX graph:
 *
 *     views       = Concat(features, Gather(features, mirrored_columns))
 *     own, mirror = Split(TreeEnsembleRegressor(views))
 *     probability = Sigmoid(own - mirror)
 *
 * The leaves are halved, which makes that difference the mean of the two views. */
#include "formats/branch_model.h"
#include "train/forest.h"

#include <onnx.pb-c.h>
#include <string.h>

/* A message in the arena, with protobuf's defaults. */
#define MESSAGE(arena, Type, name)                                                                 \
    ({                                                                                             \
        Onnx__##Type *message_ = NEW(arena, Onnx__##Type);                                         \
        onnx__##name##__init(message_);                                                            \
        message_;                                                                                  \
    })

/* Appends to a repeated field, which never grows past `most` items. */
#define APPEND(arena, message, field, most, item)                                                  \
    do {                                                                                           \
        if (!(message)->field)                                                                     \
            (message)->field = arena_alloc(arena, most, sizeof *(message)->field);                 \
        (message)->field[(message)->n_##field++] = (item);                                         \
    } while (0)

enum { FEW = 16 };
#define ATTRIBUTE_OF(kind) ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##kind

static Onnx__NodeProto *add_node(Arena *arena, Onnx__GraphProto *graph, char *operation,
                                 const char *inputs, const char *outputs) {
    Onnx__NodeProto *node = MESSAGE(arena, NodeProto, node_proto);
    node->op_type = operation;
    StringVec from = string_split(arena, inputs, ','), to = string_split(arena, outputs, ',');
    node->input = (char **)from.items;
    node->n_input = from.count;
    node->output = (char **)to.items;
    node->n_output = to.count;
    APPEND(arena, graph, node, FEW, node);
    return node;
}

static Onnx__AttributeProto *add_attribute(Arena *arena, Onnx__NodeProto *node, char *name,
                                           Onnx__AttributeProto__AttributeType type) {
    Onnx__AttributeProto *attribute = MESSAGE(arena, AttributeProto, attribute_proto);
    attribute->name = name;
    attribute->has_type = true;
    attribute->type = type;
    APPEND(arena, node, attribute, FEW, attribute);
    return attribute;
}

static void add_integer(Arena *arena, Onnx__NodeProto *node, char *name, int64_t value) {
    Onnx__AttributeProto *attribute = add_attribute(arena, node, name, ATTRIBUTE_OF(INT));
    attribute->has_i = true;
    attribute->i = value;
}

static void add_trees(Arena *arena, Onnx__NodeProto *node, Forest forest) {
    enum { TREES, IDS, FEATURES, BELOW, ABOVE, LEAF_TREES, LEAF_IDS, LEAF_TARGETS, LIST_COUNT };
    static char *const names[] = {"nodes_treeids",     "nodes_nodeids",      "nodes_featureids",
                                  "nodes_truenodeids", "nodes_falsenodeids", "target_treeids",
                                  "target_nodeids",    "target_ids"};
    Onnx__AttributeProto *lists[LIST_COUNT];
    for (unsigned i = 0; i < LIST_COUNT; i++)
        lists[i] = add_attribute(arena, node, names[i], ATTRIBUTE_OF(INTS));
    Onnx__AttributeProto *modes = add_attribute(arena, node, "nodes_modes", ATTRIBUTE_OF(STRINGS));
    Onnx__AttributeProto *limits = add_attribute(arena, node, "nodes_values", ATTRIBUTE_OF(FLOATS));
    Onnx__AttributeProto *leaves =
        add_attribute(arena, node, "target_weights", ATTRIBUTE_OF(FLOATS));
    add_integer(arena, node, "n_targets", 1);
    node->domain = "ai.onnx.ml";

    vec_each (at, forest) {
        const int64_t numbers[] = {at.tree,  at.id,   at.feature, at.below,
                                   at.above, at.tree, at.id,      0};
        for (unsigned i = 0; i < (at.is_leaf ? LIST_COUNT : LEAF_TREES); i++)
            APPEND(arena, lists[i], ints, forest.count, numbers[i]);
        char *mode = at.is_leaf ? "LEAF" : "BRANCH_LT";
        APPEND(arena, modes, strings, forest.count,
               ((ProtobufCBinaryData){strlen(mode), (uint8_t *)mode}));
        APPEND(arena, limits, floats, forest.count, at.is_leaf ? 0 : at.value);
        if (at.is_leaf)
            APPEND(arena, leaves, floats, forest.count, at.value / 2);
    }
}

static Onnx__ValueInfoProto *rows_of_floats(Arena *arena, char *name, int64_t columns) {
    Onnx__TensorShapeProto *shape = MESSAGE(arena, TensorShapeProto, tensor_shape_proto);
    for (unsigned i = 0; i < 2; i++)
        APPEND(arena, shape, dim, FEW,
               MESSAGE(arena, TensorShapeProto__Dimension, tensor_shape_proto__dimension));
    shape->dim[0]->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
    shape->dim[0]->dim_param = "rows";
    shape->dim[1]->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
    shape->dim[1]->dim_value = columns;

    Onnx__TypeProto__Tensor *tensor = MESSAGE(arena, TypeProto__Tensor, type_proto__tensor);
    tensor->has_elem_type = true;
    tensor->elem_type = ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT;
    tensor->shape = shape;
    Onnx__ValueInfoProto *value = MESSAGE(arena, ValueInfoProto, value_info_proto);
    value->name = name;
    value->type = MESSAGE(arena, TypeProto, type_proto);
    value->type->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    value->type->tensor_type = tensor;
    return value;
}

static Onnx__TensorProto *mirrored_columns(Arena *arena) {
    Features columns;
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        feature_values(&columns)[i] = i;
    columns = features_mirrored(columns);

    Onnx__TensorProto *tensor = MESSAGE(arena, TensorProto, tensor_proto);
    tensor->name = "mirrored_columns";
    tensor->has_data_type = true;
    tensor->data_type = ONNX__TENSOR_PROTO__DATA_TYPE__INT64;
    APPEND(arena, tensor, dims, FEW, FEATURE_COUNT);
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        APPEND(arena, tensor, int64_data, FEATURE_COUNT, feature_values(&columns)[i]);
    return tensor;
}

static Onnx__GraphProto *graph_of(Arena *arena, Forest forest) {
    Onnx__GraphProto *graph = MESSAGE(arena, GraphProto, graph_proto);
    graph->name = "branch_probability";
    APPEND(arena, graph, input, FEW, rows_of_floats(arena, "features", FEATURE_COUNT));
    APPEND(arena, graph, output, FEW, rows_of_floats(arena, "probability", 1));
    APPEND(arena, graph, initializer, FEW, mirrored_columns(arena));
    add_integer(arena, add_node(arena, graph, "Gather", "features,mirrored_columns", "mirrored"),
                "axis", 1);
    add_integer(arena, add_node(arena, graph, "Concat", "features,mirrored", "views"), "axis", 0);
    add_trees(arena, add_node(arena, graph, "TreeEnsembleRegressor", "views", "scores"), forest);
    add_node(arena, graph, "Split", "scores", "own,mirror");
    add_node(arena, graph, "Sub", "own,mirror", "log_odds");
    add_node(arena, graph, "Sigmoid", "log_odds", "probability");
    return graph;
}

static void import_operators(Arena *arena, Onnx__ModelProto *model, char *domain, int version) {
    Onnx__OperatorSetIdProto *set = MESSAGE(arena, OperatorSetIdProto, operator_set_id_proto);
    set->domain = domain;
    set->has_version = true;
    set->version = version;
    APPEND(arena, model, opset_import, FEW, set);
}

Text forest_as_onnx(Arena *arena, Forest forest) {
    Onnx__ModelProto *model = MESSAGE(arena, ModelProto, model_proto);
    model->has_ir_version = true;
    model->ir_version = 7;
    model->producer_name = "weft train";
    model->graph = graph_of(arena, forest);
    import_operators(arena, model, "", 13);
    import_operators(arena, model, "ai.onnx.ml", 1);

    Onnx__StringStringEntryProto *version =
        MESSAGE(arena, StringStringEntryProto, string_string_entry_proto);
    version->key = MODEL_VERSION_KEY;
    version->value = arena_format(arena, "%d", FEATURE_VERSION);
    APPEND(arena, model, metadata_props, FEW, version);

    size_t size = onnx__model_proto__get_packed_size(model);
    Text bytes = {arena, arena_alloc(arena, size + 1, 1), size, size + 1};
    onnx__model_proto__pack(model, (uint8_t *)bytes.bytes);
    return bytes;
}

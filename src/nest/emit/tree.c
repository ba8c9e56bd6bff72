/* From the table of a schedule to isl's tree, and from that to its loops. Each statement of those
 * is named after a piece. A kernel is one instance for each iteration of the levels around it. */
#include "nest/emit/emit.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/map.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/space.h>
#include <isl/union_set.h>

typedef struct {
    Model *model;
    Schedule schedule;
    isl_set **domains; /* by piece */
} Tree;

/* The coordinates that a piece's instances have in its first `depth` levels. */
static isl_set *image_of(Model *model, const Piece *piece, unsigned depth) {
    isl_map *map = isl_map_from_domain(isl_set_copy(piece->instances));
    for (unsigned i = 0; i < depth; i++)
        map = isl_map_flat_range_product(
            map, isl_map_from_aff(coordinate_in(model, frame_of(piece), piece->levels[i])));
    return isl_set_coalesce(isl_map_range(map));
}

static isl_union_set *domain_of(const Tree *tree, Span span) {
    isl_union_set *domain = isl_union_set_empty(isl_space_copy(tree->model->polyhedra->space));
    for (unsigned i = span.begin; i < span.end; i++)
        domain = isl_union_set_add_set(domain, isl_set_copy(tree->domains[i]));
    return domain;
}

static isl_multi_union_pw_aff *coordinates_of(const Tree *tree, Span span, unsigned depth) {
    isl_union_pw_aff *all = isl_union_pw_aff_empty(isl_space_copy(tree->model->polyhedra->space));
    for (unsigned i = span.begin; i < span.end; i++) {
        const Piece *piece = &tree->schedule.items[i];
        isl_set *domain = tree->domains[i];
        isl_aff *coordinate =
            piece->kernel
                ? isl_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(domain)),
                                        isl_dim_set, depth)
                : isl_aff_set_tuple_id(
                      coordinate_in(tree->model, frame_of(piece), piece->levels[depth]), isl_dim_in,
                      isl_set_get_tuple_id(domain));
        all = isl_union_pw_aff_add_pw_aff(all, isl_pw_aff_from_aff(coordinate));
    }
    return isl_multi_union_pw_aff_from_union_pw_aff(all);
}

/* The iterations in which the loop inside makes all its trips for every piece. */
static isl_union_set *full_iterations(const Tree *tree, Span span, unsigned depth) {
    isl_set *full = NULL;
    each_piece (piece, tree->schedule, span) {
        isl_set *image = image_of(tree->model, piece, depth + 2);
        int ends[] = {0, (int)piece->levels[depth + 1].size - 1};
        for (unsigned i = 0; i < COUNT_OF(ends); i++) {
            isl_set *with_end =
                isl_set_fix_si(isl_set_copy(image), isl_dim_set, depth + 1, ends[i]);
            with_end = isl_set_project_out(with_end, isl_dim_set, depth + 1, 1);
            full = i == 0 && piece == tree->schedule.items + span.begin
                       ? with_end
                       : isl_set_intersect(full, with_end);
        }
        isl_set_free(image);
    }
    isl_map *map =
        isl_map_move_dims(isl_map_from_range(full), isl_dim_in, 0, isl_dim_out, 0, depth);
    return isl_union_set_from_set(isl_set_set_tuple_name(isl_map_wrap(map), "isolate"));
}

/* Innermost loops are cut up until they have no tests inside. The others are not, to save code. */
static isl_schedule_node *shape_loop(const Tree *tree, isl_schedule_node *band, Span span,
                                     unsigned depth) {
    bool is_innermost = is_innermost_band(tree->schedule, span, depth);
    if (is_innermost && tree->schedule.items[span.begin].depth > depth + 1) {
        band =
            isl_schedule_node_band_set_ast_build_options(band, full_iterations(tree, span, depth));
        return isl_schedule_node_band_member_set_ast_loop_type(band, 0, isl_ast_loop_atomic);
    }
    return isl_schedule_node_band_member_set_ast_loop_type(
        band, 0, is_innermost ? isl_ast_loop_separate : isl_ast_loop_atomic);
}

static isl_schedule_node *add_sequence(const Tree *tree, isl_schedule_node *node, Span span,
                                       unsigned depth);

static isl_schedule_node *add_loop(const Tree *tree, isl_schedule_node *node, Span span,
                                   unsigned depth) {
    if (tree->schedule.items[span.begin].depth == depth)
        return node;
    node = isl_schedule_node_insert_partial_schedule(node, coordinates_of(tree, span, depth));
    node = isl_schedule_node_child(shape_loop(tree, node, span, depth), 0);
    return isl_schedule_node_parent(add_sequence(tree, node, span, depth + 1));
}

/* Both return the node that has taken the place of the leaf `node`. */
static isl_schedule_node *add_sequence(const Tree *tree, isl_schedule_node *node, Span span,
                                       unsigned depth) {
    VEC(Span) parts = {0};
    for (Span part = {0, span.begin}; part.end < span.end;) {
        part = span_from(tree->schedule, part.end, depth);
        vec_push(tree->model->arena, &parts, part);
    }
    if (parts.count == 1)
        return add_loop(tree, node, span, depth);
    isl_union_set_list *filters =
        isl_union_set_list_alloc(tree->model->polyhedra->context, (int)parts.count);
    vec_each (part, parts)
        filters = isl_union_set_list_add(filters, domain_of(tree, part));
    node = isl_schedule_node_insert_sequence(node, filters);
    vec_each (part, parts) {
        node = isl_schedule_node_child(isl_schedule_node_child(node, (int)part_index), 0);
        node = isl_schedule_node_ancestor(add_loop(tree, node, part, depth), 2);
    }
    return node;
}

/* The name of a loop's counter gives its level. */
static isl_id_list *name_counters(Model *model) {
    isl_ctx *context = model->polyhedra->context;
    isl_id_list *names = isl_id_list_alloc(context, MAX_LEVELS);
    for (unsigned depth = 0; depth < MAX_LEVELS; depth++)
        names = isl_id_list_add(
            names, isl_id_alloc(context, arena_format(model->arena, "c%u", depth), NULL));
    return names;
}

isl_ast_node *generate_loops(Model *model, Schedule schedule) {
    Polyhedra *polyhedra = model->polyhedra;
    Tree tree = {model, schedule, NEW_ARRAY(model->arena, isl_set *, schedule.count)};
    for (unsigned i = 0; i < schedule.count; i++) {
        Piece *piece = &schedule.items[i];
        isl_set *domain =
            piece->kernel ? image_of(model, piece, piece->depth) : isl_set_copy(piece->instances);
        isl_id *name =
            isl_id_alloc(polyhedra->context, arena_format(model->arena, "S%u", i), piece);
        tree.domains[i] = keep_set(model, isl_set_set_tuple_id(domain, name));
    }
    isl_schedule_node *root = isl_schedule_node_from_domain(domain_of(&tree, whole_of(schedule)));
    root = add_sequence(&tree, isl_schedule_node_child(root, 0), whole_of(schedule), 0);
    isl_ast_build *build = isl_ast_build_from_context(isl_set_copy(polyhedra->assumed));
    build = isl_ast_build_set_iterators(build, name_counters(model));
    isl_ast_node *loops =
        isl_ast_build_node_from_schedule(build, isl_schedule_node_get_schedule(root));
    isl_ast_build_free(build);
    isl_schedule_node_free(root);
    return is_over_budget(model) ? isl_ast_node_free(loops) : loops;
}

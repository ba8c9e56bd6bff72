/* Match each annotation on memory with the cells that it describes, and tell each load and store
 * what has been stated about its value. */
#include "precision/import/import.h"
#include "precision/places/places.h"
#include "precision/program/layout.h"
#include "report/warn.h"

typedef struct {
    Program *program;
    Mark *mark;
    Routine *routine; /* that has the annotation; null for a global or a field */
} Matcher;

static bool runs_within(const Node *node, const Routine *routine) {
    while (node && node->block->routine != routine)
        node = caller_of(node);
    return node;
}

/* A pointer's annotation says nothing about what its target holds before and after the call. */
static Routine *scope_of(const Matcher *matcher, const Object *object) {
    bool is_its_own = object->allocation && runs_within(object->allocation, matcher->routine);
    return is_its_own ? NULL : matcher->routine;
}

static void match(Matcher *matcher, const Pattern *pattern, Place place, LLVMTypeRef type);

static void match_cell(Matcher *matcher, const Pattern *pattern, Cell *cell) {
    Claim claim = {matcher->mark, &pattern->scalar, scope_of(matcher, cell->object)};
    vec_each (other, cell->claims)
        if (other.scalar == claim.scalar && other.scope == claim.scope)
            return;
    vec_push(matcher->program->arena, &cell->claims, claim);
    if (is_pointer_type(cell->type)) {
        vec_each (target, cell->targets)
            match(matcher, pattern, target, NULL);
    } else {
        vec_push(matcher->program->arena, &matcher->mark->cells, cell);
    }
}

static bool is_bytes(LLVMTypeRef type) {
    type = is_array_type(type) ? LLVMGetElementType(type) : type;
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 8;
}

/* Clang spells some padding as bytes, which cannot be told from a member by type alone. */
static bool count_fits(LLVMTypeRef type, unsigned members) {
    unsigned padding = 0;
    for (unsigned i = 0; i < element_count(type); i++)
        padding += is_bytes(LLVMStructGetTypeAtIndex(type, i));
    return members <= element_count(type) && members + padding >= element_count(type);
}

/* Neighbouring bit-fields share one member. */
static bool may_have_bit_fields(LLVMTypeRef type) {
    for (unsigned i = 0; i < element_count(type); i++) {
        LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
        if (LLVMGetTypeKind(member) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(member) < 32)
            return true;
    }
    return false;
}

static LLVMTypeRef element_type(LLVMTypeRef type) {
    return is_array_type(type) ? element_type(LLVMGetElementType(type)) : type;
}

static void match_members(Matcher *matcher, const Pattern *pattern, Place place, LLVMTypeRef type) {
    unsigned spare = element_count(type) - pattern->members.count, field = 0;
    vec_each (member, pattern->members) {
        while (spare > 0 && member->kind != PATTERN_VOID &&
               is_bytes(LLVMStructGetTypeAtIndex(type, field))) {
            spare--;
            field++;
        }
        Place inner = {place.object, place.offset + element_offset(matcher->program, type, field)};
        match(matcher, member, inner, element_type(LLVMStructGetTypeAtIndex(type, field++)));
    }
}

static void reject_members(Matcher *matcher, const Pattern *pattern, LLVMTypeRef type) {
    Program *program = matcher->program;
    Mark *mark = matcher->mark;
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (is_struct && pattern->members.count > element_count(type) && may_have_bit_fields(type)) {
        if (!mark->is_diagnosed)
            warn_at(program->module, mark->place, WARNING_PRECISION,
                    "this annotation is ignored: it has more members than the struct has fields "
                    "that are not bit-fields");
        mark->is_diagnosed = true;
        return;
    }
    const char *message = "this describes a struct, but the object is not one";
    if (is_struct)
        message = arena_format(program->arena, "%u members are described, but the struct has %u",
                               pattern->members.count, element_count(type));
    fail_in_annotation(program, mark, pattern->position, message);
}

static void match_struct(Matcher *matcher, const Pattern *pattern, Place place, LLVMTypeRef type) {
    TypeVec types = {0};
    if (type)
        vec_push(matcher->program->arena, &types, type);
    else
        types = types_at(matcher->program, place.object, place.offset);
    vec_each (candidate, types) {
        if (LLVMGetTypeKind(candidate) == LLVMStructTypeKind &&
            count_fits(candidate, pattern->members.count)) {
            match_members(matcher, pattern, place, candidate);
            return;
        }
    }
    int64_t within;
    Cell *cell = cell_at(matcher->program, place.object, place.offset, &within);
    if (cell && types.count > 0 && is_pointer_type(types.items[0]))
        match_cell(matcher, pattern, cell);
    /* Behind a pointer, the type is only known from the way that the memory is used. */
    else if (type ||
             (types.count > 1 && (!place.object->escape || place.object->kind == OBJECT_OUTSIDE)))
        reject_members(matcher, pattern, types.items[0]);
}

/* `type` is the declared type at the place, where that is known. */
static void match(Matcher *matcher, const Pattern *pattern, Place place, LLVMTypeRef type) {
    if (!place.object->type || pattern->kind == PATTERN_VOID)
        return;
    if (pattern->kind == PATTERN_STRUCT) {
        if (place.offset != ANY_OFFSET)
            match_struct(matcher, pattern, place, type);
        return;
    }
    int64_t end = place.offset + (type ? size_of(matcher->program, type) : 1);
    bool is_whole_struct = type && LLVMGetTypeKind(type) == LLVMStructTypeKind;
    vec_each (cell, place.object->cells) {
        bool is_inside = cell->offset >= place.offset && cell->offset < end;
        if (is_whole_struct ? is_inside && is_real_type(cell->type)
                            : is_inside || (place.offset == ANY_OFFSET && is_real_type(cell->type)))
            match_cell(matcher, pattern, cell);
    }
}

static void match_claim_node(Program *program, const Node *node) {
    Mark *mark = node->mark;
    Matcher matcher = {program, mark, mark->is_on_field ? NULL : node->block->routine};
    const Node *pointer = operand(node, 0);
    bool is_declared =
        pointer->op == OP_ALLOCATE && LLVMIsAAllocaInst(pointer->ir) && mark->is_on_slot;
    vec_each (place, pointer->places)
        match(&matcher, mark->annotation.pattern, place, is_declared ? place.object->type : NULL);
}

static void check_type(Program *program, Mark *mark, const Pattern *pattern) {
    const Scalar *scalar = &pattern->scalar;
    vec_each (member, pattern->members)
        check_type(program, mark, member);
    if (!is_fixed(scalar->type) || !scalar->has_range ||
        format_holds(scalar->type, stated_range(scalar)))
        return;
    vec_each (other, program->marks)
        if (other->is_diagnosed && other->place.line == mark->place.line &&
            string_equals(other->text, mark->text))
            return;
    mark->is_diagnosed = true;
    warn_at(program->module, mark->place, WARNING_PRECISION,
            "%s is too small for range(%g, %g), so it gets fewer fraction bits",
            format_name(program->arena, scalar->type), scalar->lo, scalar->hi);
}

static void merge_buffers(Program *program) {
    vec_each (mark, program->marks) {
        vec_each (first, program->marks) {
            const char *name = mark->annotation.buffer, *other = first->annotation.buffer;
            if (!name || first == mark)
                break;
            if (!other || !string_equals(name, other) || first->cells.count == 0)
                continue;
            vec_each (cell, mark->cells)
                if (cell->type == first->cells.items[0]->type && !cell->escape &&
                    !first->cells.items[0]->escape)
                    merge_storage(program, cell, first->cells.items[0]);
        }
    }
}

/* A final range is believed over the others, since they may be widened. */
static Claim claim_on(const Cell *cell, const Node *access, Scalar *merged) {
    Claim best = {0};
    vec_each (claim, cell->claims) {
        const Scalar *scalar = claim.scalar;
        if ((claim.scope && !runs_within(access, claim.scope)) || !scalar->has_range)
            continue;
        if (!best.scalar || scalar->is_final > merged->is_final) {
            *merged = *scalar;
            best = claim;
        } else if (scalar->is_final == merged->is_final) {
            merged->lo = lesser(merged->lo, scalar->lo);
            merged->hi = greater(merged->hi, scalar->hi);
            merged->least = lesser(merged->least, scalar->least);
        }
    }
    vec_each (claim, cell->claims)
        merged->error = greater(merged->error, claim.scalar->error);
    return best;
}

static void state_access(Node *access) {
    Scalar all = {
        .has_range = true, .is_final = true, .lo = INFINITY, .hi = -INFINITY, .least = INFINITY};
    vec_each (cell, access->cells) {
        Scalar one = {0};
        Claim claim = cell->type == access->type ? claim_on(cell, access, &one) : (Claim){0};
        access->mark = access->mark ?: claim.mark;
        all.has_range &= one.has_range;
        all.is_final &= one.is_final;
        all.is_measured |= one.is_measured;
        all.least = lesser(all.least, one.least);
        all.lo = lesser(all.lo, one.lo);
        all.hi = greater(all.hi, one.hi);
        all.error = greater(all.error, one.error);
    }
    if (access->cells.count > 0 && access->bits > 0)
        access->stated = all;
}

/* A struct that is assigned whole is held to its `final` ranges as if each field were stored. */
static void state_copy(Program *program, Node *copy) {
    enum { MAX_STATED_COPY = 1024 };
    const Node *to = operand(copy, 0), *length = operand(copy, 2);
    if (to->places.count != 1 || to->places.items[0].offset == ANY_OFFSET ||
        length->op != OP_CONSTANT || length->number > MAX_STATED_COPY || copy->is_unordered ||
        copy->is_helper)
        return;
    Place place = to->places.items[0];
    for (int64_t at = 0, within; place.object->type && at < (int64_t)length->number; at++) {
        Cell *cell = cell_at(program, place.object, place.offset + at, &within);
        Scalar stated = {0};
        if (cell && within == 0 && is_real_type(cell->type))
            claim_on(cell, copy, &stated);
        if (stated.is_final)
            vec_push(program->arena, &copy->final_fields,
                     (CopiedField){.distance = at, .cell = cell, .stated = stated});
    }
}

/* If all terms have one sign, a thread's part of a sum is no more than the difference of two values
 * of that sum. prepare/totals.c takes this back where they have not. */
static void inherit_range(Program *program, const Node *store) {
    const Scalar *total = &store->stated;
    if (!total->is_final || store->factor)
        return;
    Scalar *part = NEW(program->arena, Scalar);
    double width = greater(total->hi - total->lo, magnitude(stated_range(total)));
    *part = (Scalar){.has_range = true, .is_final = true, .lo = -width, .hi = width};
    vec_each (cell, store->share->cells)
        if (cell->object->is_reduced && cell->claims.count == 0)
            vec_push(program->arena, &cell->claims, (Claim){store->mark, part, NULL});
}

void apply_claims(Program *program) {
    vec_each (mark, program->marks) {
        Object *object = map_get(&program->object_of_global, mark->owner);
        Matcher matcher = {program, mark, NULL};
        if (object && object->global)
            match(&matcher, mark->annotation.pattern, (Place){object, 0}, object->type);
        check_type(program, mark, mark->annotation.pattern);
    }
    vec_each (node, program->nodes) {
        const Pattern *pattern = node->mark ? node->mark->annotation.pattern : NULL;
        if (node->op == OP_CLAIM) {
            match_claim_node(program, node);
        } else if (node->op == OP_PIN && pattern->kind == PATTERN_STRUCT) {
            /* A small struct may be returned as an integer. */
            if (node->is_real)
                reject_members(&(Matcher){program, node->mark, NULL}, pattern, node->type);
        } else if (node->op == OP_PIN) {
            node->stated = pattern->scalar;
            vec_push(program->arena, &node->mark->pins, node);
        }
    }
    merge_buffers(program);

    vec_each (node, program->nodes) {
        if (node->share) {
            state_access(node);
            inherit_range(program, node);
        }
    }
    vec_each (node, program->nodes) {
        if (is_access(node))
            state_access(node);
        else if (node->op == OP_COPY_MEMORY)
            state_copy(program, node);
    }
}

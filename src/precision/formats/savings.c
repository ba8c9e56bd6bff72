#include "precision/formats/savings.h"

#include "precision/program/flow.h"
#include "precision/program/layout.h"

static void add_saving(Program *program, SavingVec *savings, Saving saving) {
    vec_push(program->arena, savings, NEW(program->arena, Saving));
    *vec_last(*savings) = saving;
}

static bool can_be_short(const Storage *storage, const bool *is_free) {
    bool can = is_fixed(storage->format) && storage->format.width > SHORT_BITS &&
               !storage->is_contended && is_free[storage->contents->id];
    vec_each (cell, storage->cells)
        vec_each (claim, cell->claims)
            can &= !is_fixed(claim.scalar->type);
    return can;
}

static Storage *storage_of_factor(const Node *product, unsigned index) {
    const Node *source = stripped_of_copies(operand(product, index));
    return source->op == OP_LOAD ? storage_of(source) : NULL;
}

static bool is_fixed_product(const Node *node) {
    return node->op == OP_MULTIPLY && is_fixed(node->format) && !node->is_tied;
}

/* Its worth is the bytes that it frees. */
static Saving packing_of(Program *program, Family *family, const bool *is_free) {
    enum { USUAL_HEAP_BLOCK = 1024 };
    Saving saving = {.packed = family};
    vec_each (object, family->objects) {
        double size = object_size(program, object);
        saving.worth += (size < INFINITY ? size : USUAL_HEAP_BLOCK) / 2;
        vec_each (cell, object->cells) {
            if (!can_be_short(cell->storage, is_free))
                return (Saving){0};
            vec_push(program->arena, &saving.storages, cell->storage);
        }
    }
    return saving;
}

void find_short_memory(Program *program, const bool *is_free, SavingVec *savings) {
    Map is_offered = {0};
    FamilyVec families = find_families(program);
    vec_each (family, families) {
        Saving saving = family->can_pack ? packing_of(program, family, is_free) : (Saving){0};
        vec_each (storage, saving.storages)
            map_put(program->arena, &is_offered, storage, storage);
        if (saving.packed)
            add_saving(program, savings, saving);
    }
    /* Memory that keeps its size may still make a product cheaper. */
    vec_each (node, program->nodes) {
        for (unsigned i = 0; is_fixed_product(node) && i < 2; i++) {
            Storage *storage = storage_of_factor(node, i);
            if (!storage || map_get(&is_offered, storage) || !can_be_short(storage, is_free))
                continue;
            map_put(program->arena, &is_offered, storage, storage);
            Saving saving = {0};
            vec_push(program->arena, &saving.storages, storage);
            add_saving(program, savings, saving);
        }
    }
}

/* Cutting a word short takes a shift, which is repaid only if it is made less often than the
 * product. */
static bool is_short_at_no_cost(const Node *product, unsigned index) {
    const Node *source = stripped_of_copies(operand(product, index));
    return source->op == OP_CONSTANT || is_short_access(source) ||
           2 * frequency_of(source) <= frequency_of(product);
}

void find_short_products(Program *program, const bool *is_free, SavingVec *savings) {
    vec_each (node, program->nodes) {
        /* A quotient by a constant must stay exact. */
        if (!is_fixed_product(node) || !is_free[node->id] || node->is_quotient ||
            (node->uses[0].format.width <= SHORT_BITS && node->uses[1].format.width <= SHORT_BITS))
            continue;
        if (lacks_long_multiply(program->module) ||
            (is_short_at_no_cost(node, 0) && is_short_at_no_cost(node, 1)))
            add_saving(program, savings, (Saving){.product = node, .worth = frequency_of(node)});
    }
}

/* A product that has the format of its sum is one multiply-add. */
void find_needless_shifts(Program *program, const bool *is_free, SavingVec *savings) {
    enum { MAX_DROPPED_BITS = 8 };
    vec_each (node, program->nodes) {
        const Node *sum = node->users.count == 1 ? node->users.items[0] : NULL;
        if (!is_fixed_product(node) || !is_free[node->id] || !sum || !is_sum(sum) ||
            !is_fixed(sum->format))
            continue;
        const Storage *a = storage_of_factor(node, 0), *b = storage_of_factor(node, 1);
        int excess =
            node->uses[0].format.fraction + node->uses[1].format.fraction - sum->format.fraction;
        if (a && b && a->is_short && b->is_short && excess > 0 && excess <= MAX_DROPPED_BITS)
            add_saving(program, savings,
                       (Saving){.product = node,
                                .dropped_bits = {(excess + 1) / 2, excess / 2},
                                .worth = frequency_of(node)});
    }
}

void apply_saving(const Program *program, const Saving *saving) {
    vec_each (storage, saving->storages)
        storage->is_short = true;
    for (unsigned i = 0; saving->packed && i < saving->packed->objects.count; i++) {
        Object *object = saving->packed->objects.items[i];
        object->packing = 8 * (unsigned)size_of(program, object->cells.items[0]->type) / SHORT_BITS;
    }
    if (saving->product)
        saving->product->is_short = true;
    for (unsigned i = 0; i < 2 && saving->dropped_bits[i] > 0; i++) {
        Storage *storage = storage_of_factor(saving->product, i);
        if (storage->dropped_bits < saving->dropped_bits[i])
            storage->dropped_bits = saving->dropped_bits[i];
    }
}

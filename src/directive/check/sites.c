#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/scev.h"
#include "directive/check/check.h"
#include "directive/check/runtime/shadow.h"
#include "formats/loop_properties.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

enum { EXCUSE_SERIAL = 1, FIRST_PROVEN_EXCUSE, MAX_GRAIN = 8 };

typedef struct {
    CheckedCode *checked;
    Map ranks;     /* an access group of the source order, to its place there from 1 */
    Map unchecked; /* the iteration's own variables, and a counter that is in memory */
    LLVMMetadataRef serial;
} Finder;

unsigned allocation_factors(LLVMValueRef inst) {
    if (!LLVMIsACallInst(inst) && !LLVMIsAInvokeInst(inst))
        return 0;
    const char *name = ir_name(LLVMGetCalledValue(inst));
    return is_one_of(name, "malloc _Znwm* _Znam*") ? 1 : string_equals(name, "calloc") ? 2 : 0;
}

static void survey(Finder *finder, LLVMValueRef inst) {
    CheckedCode *checked = finder->checked;
    bool starts_life = ir_calls(inst, "llvm.lifetime.start");
    if (starts_life && !LLVMIsAAllocaInst(LLVMGetOperand(inst, 0)))
        return;
    if (starts_life || LLVMIsAAllocaInst(inst) || allocation_factors(inst) > 0) {
        vec_push(checked->arena, &checked->renewals, inst);
        LLVMValueRef object = starts_life ? LLVMGetOperand(inst, 0) : inst;
        map_put(checked->arena, &finder->unchecked, object, object);
    }
}

/* The loop's test reads the counter, unless it is the whole body. */
static void find_counter(Finder *finder) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_header(finder->checked->loop));
    LLVMValueRef test = LLVMIsABranchInst(branch) && LLVMIsConditional(branch)
                            ? LLVMIsAICmpInst(LLVMGetCondition(branch))
                            : NULL;
    LLVMValueRef load = test ? LLVMIsALoadInst(LLVMGetOperand(test, 0)) : NULL;
    LLVMValueRef address = load ? LLVMGetOperand(load, 0) : NULL;
    if (LLVMIsAAllocaInst(address) || LLVMIsAGlobalVariable(address))
        map_put(finder->checked->arena, &finder->unchecked, address, address);
}

/* An instruction has one group, or a list of them. What has no rank is Weft's own addition. */
static void read_groups(const Finder *finder, Site *site) {
    static const char kind[] = "llvm.access.group";
    LLVMMetadataRef groups = md_attached(site->inst, md_kind(ir_context(site->inst), kind));
    for (unsigned i = 0; groups && i < (md_count(groups) ?: 1); i++) {
        LLVMMetadataRef group = md_operand(groups, i) ?: groups;
        const unsigned *rank = map_get(&finder->ranks, group);
        site->rank = rank ? *rank : site->rank;
        site->excuse = group == finder->serial ? EXCUSE_SERIAL : site->excuse;
    }
}

static void add_site(Finder *finder, LLVMValueRef inst, unsigned operand, LLVMValueRef size,
                     bool is_write) {
    CheckedCode *checked = finder->checked;
    Site site = {inst, LLVMGetOperand(inst, operand), size, is_write,
                 .position = checked->sites.count};
    read_groups(finder, &site);
    LLVMValueRef object = underlying_object(site.address);
    bool is_checked = checked->loop ? site.rank > 0 : !LLVMIsAAllocaInst(object);
    if (is_checked && !map_get(&finder->unchecked, object) &&
        !(LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object)) &&
        LLVMGetPointerAddressSpace(LLVMTypeOf(site.address)) == 0)
        vec_push(checked->arena, &checked->sites, site);
}

static void add_call(Finder *finder, LLVMValueRef inst) {
    if ((!LLVMIsACallInst(inst) && !LLVMIsAInvokeInst(inst)) || LLVMIsAIntrinsicInst(inst) ||
        LLVMIsAInlineAsm(LLVMGetCalledValue(inst)) || allocation_factors(inst) > 0)
        return;
    Site site = {inst, .is_write = true, .position = finder->checked->sites.count};
    read_groups(finder, &site);
    if (site.rank > 0)
        vec_push(finder->checked->arena, &finder->checked->sites, site);
}

static void add_sites(Finder *finder, LLVMValueRef inst) {
    bool is_store = LLVMIsAStoreInst(inst);
    if (LLVMIsAMemIntrinsic(inst)) {
        if (LLVMIsAMemCpyInst(inst) || LLVMIsAMemMoveInst(inst))
            add_site(finder, inst, 1, LLVMGetOperand(inst, 2), false);
        add_site(finder, inst, 0, LLVMGetOperand(inst, 2), true);
    } else if ((is_store || LLVMIsALoadInst(inst)) && !LLVMGetVolatile(inst) &&
               LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic) {
        LLVMTargetDataRef layout =
            LLVMGetModuleDataLayout(LLVMGetGlobalParent(finder->checked->function));
        LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(inst, 0) : inst);
        if (LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind)
            add_site(finder, inst, is_store,
                     LLVMConstInt(LLVMInt64TypeInContext(ir_context(inst)),
                                  LLVMStoreSizeOfType(layout, type), false),
                     is_store);
    }
}

/* Pointers and bounds have not been hoisted yet, so what is loaded from a fixed place counts as
 * fixed. */
static bool is_fixed(const CheckedCode *checked, LLVMValueRef value, unsigned depth) {
    enum { MAX_DEPTH = 8 };
    if (!is_in(checked->loop, value))
        return true;
    if (depth == MAX_DEPTH || !(LLVMIsALoadInst(value) || ir_can_speculate(value)) ||
        LLVMIsAPHINode(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_fixed(checked, LLVMGetOperand(value, i), depth + 1))
            return false;
    return true;
}

static bool is_scaling(Scev *scev) {
    return scev_kind(scev) == SCEV_MUL && scev_operand_count(scev) == 2 &&
           scev_kind(scev_operand(scev, 0)) == SCEV_CONSTANT;
}

/* Whether it changes by a constant from one iteration to the next, or not at all. */
static bool has_constant_step(const CheckedCode *checked, Scev *scev, bool must_be_fixed,
                              unsigned *budget) {
    if (scev_value(scev))
        return is_fixed(checked, scev_value(scev), 0);
    ScevKind kind = scev_kind(scev);
    if (kind == SCEV_RECURRENCE && ir_loop_contains(checked->loop, ir_loop_header(scev_loop(scev))))
        return !must_be_fixed && scev_loop(scev) == checked->loop &&
               scev_kind(scev_operand(scev, 1)) == SCEV_CONSTANT;
    must_be_fixed |= kind == SCEV_OTHER || (kind == SCEV_MUL && !is_scaling(scev));
    for (unsigned i = 0; i < scev_operand_count(scev); i++)
        if (!spend(budget) ||
            !has_constant_step(checked, scev_operand(scev, i), must_be_fixed, budget))
            return false;
    return true;
}

typedef struct {
    const void *symbol; /* an expression, or the checked loop for its counter */
    uint64_t factor;
} Term;
typedef VEC(Term) TermVec;

static void add_term(Arena *arena, TermVec *terms, Term term) {
    for (Term *known = terms->items; known && known < terms->items + terms->count; known++) {
        if (known->symbol == term.symbol) {
            known->factor += term.factor;
            return;
        }
    }
    vec_push(arena, terms, term);
}

/* Adds all but the constant part of an expression with a constant step. This early, LLVM cannot
 * tell that subscripts do not wrap, and so would not see through their extensions. */
static void add_terms(const CheckedCode *checked, TermVec *terms, Scev *scev, uint64_t factor) {
    ScevKind kind = scev_kind(scev);
    if (kind == SCEV_ADD || kind == SCEV_SIGN_EXTEND || kind == SCEV_ZERO_EXTEND) {
        for (unsigned i = 0; i < scev_operand_count(scev); i++)
            add_terms(checked, terms, scev_operand(scev, i), factor);
    } else if (is_scaling(scev)) {
        add_terms(checked, terms, scev_operand(scev, 1),
                  factor * scev_constant(scev_operand(scev, 0)));
    } else if (kind == SCEV_RECURRENCE && scev_loop(scev) == checked->loop) {
        add_terms(checked, terms, scev_operand(scev, 0), factor);
        add_term(checked->arena, terms,
                 (Term){checked->loop, factor * scev_constant(scev_operand(scev, 1))});
    } else if (kind != SCEV_CONSTANT) {
        add_term(checked->arena, terms, (Term){scev, factor});
    }
}

static bool differ_by_constant(const CheckedCode *checked, Scev *a, Scev *b) {
    TermVec difference = {0};
    add_terms(checked, &difference, a, 1);
    add_terms(checked, &difference, b, -1);
    vec_each (term, difference)
        if (term.factor != 0)
            return false;
    return true;
}

/* `ivdep` leaves proven dependences in force: those between accesses a constant distance apart. */
static void excuse_proven(CheckedCode *checked) {
    Evolution *evolution = evolution_of(checked->analyses, checked->function);
    VEC(Scev *) families = {0};
    for (Site *site = checked->sites.items; site < checked->sites.items + checked->sites.count;
         site++) {
        Scev *address = site->address ? scev_of(evolution, site->address) : NULL;
        if (!address || site->excuse ||
            !has_constant_step(checked, address, false, &(unsigned){EXPRESSION_BUDGET}))
            continue;
        unsigned family = 0;
        while (family < families.count &&
               !differ_by_constant(checked, address, families.items[family]))
            family++;
        if (family == families.count)
            vec_push(checked->arena, &families, address);
        site->excuse = FIRST_PROVEN_EXCUSE + family;
    }
}

static int compare_sites(const void *a, const void *b) {
    const Site *first = a, *second = b;
    return (int)first->rank - (int)second->rank ?: (int)first->position - (int)second->position;
}

/* The outermost loop around the site that is within the checked one, or null. */
static IrLoop *inner_nest_of(const CheckedCode *checked, Site site) {
    IrLoop *nest = NULL;
    for (IrLoop *loop = ir_loop_of_block(checked->analyses, LLVMGetInstructionParent(site.inst));
         loop != checked->loop; loop = ir_loop_parent(loop))
        nest = loop;
    return nest;
}

/* As in `a[i] += x`. Whatever is out of order with the read is then so with the write. */
static bool is_written_next(const CheckedCode *checked, unsigned index) {
    enum { MAX_READS_BETWEEN = 16 };
    const Site *read = &checked->sites.items[index], *next = read + 1;
    const Site *end = checked->sites.items + checked->sites.count;
    while (next < end && !next->is_write && next <= read + MAX_READS_BETWEEN)
        next++;
    return next < end && next->is_write && next->address == read->address &&
           next->size == read->size && next->excuse == read->excuse &&
           LLVMGetInstructionParent(next->inst) == LLVMGetInstructionParent(read->inst);
}

/* A read can be too early only for a write that follows it in the body, and too late only for one
 * that precedes it. Within an inner loop each follows the other. */
static void assign_duties(CheckedCode *checked) {
    unsigned first_write = -1U, last_write = 0;
    Map nests_that_write = {0};
    bool notes_reads = false;
    vec_each (site, checked->sites) {
        if (!site.is_write)
            continue;
        first_write = first_write < site_index ? first_write : site_index;
        last_write = site_index;
        notes_reads |= !site.address;
        IrLoop *nest = inner_nest_of(checked, site);
        if (nest)
            map_put(checked->arena, &nests_that_write, nest, nest);
    }
    vec_each (site, checked->sites) {
        IrLoop *nest = inner_nest_of(checked, site);
        bool is_amid_writes = nest && map_get(&nests_that_write, nest);
        unsigned *duties = &checked->sites.items[site_index].duties;
        /* Outside inner loops there is time to look all the same, for a clearer message. */
        bool is_covered = site.is_write || is_written_next(checked, site_index);
        if (!site.is_write && (is_amid_writes ? !is_covered : site_index < last_write))
            *duties |= WEFT_SEES_WRITES;
        if (!is_covered && (is_amid_writes || site_index > first_write))
            *duties |= WEFT_NOTES_READ;
        notes_reads |= *duties & WEFT_NOTES_READ;
    }
    vec_each (site, checked->sites)
        if (site.is_write && site.address)
            checked->sites.items[site_index].duties =
                WEFT_NOTES_WRITE | (notes_reads ? WEFT_SEES_READS : 0);
}

static unsigned grain_of(const CheckedCode *checked) {
    uint64_t bits = MAX_GRAIN;
    vec_each (site, checked->sites) {
        if (!(site.duties & (WEFT_NOTES_READ | WEFT_NOTES_WRITE)))
            continue;
        bits |= LLVMIsAConstantInt(site.size) ? LLVMConstIntGetZExtValue(site.size) : 1;
        bits |= LLVMIsAMemIntrinsic(site.inst) ? 0 : LLVMGetAlignment(site.inst);
    }
    return (unsigned)(bits & -bits);
}

void find_loop_sites(CheckedCode *checked) {
    LLVMMetadataRef id = ir_loop_id(checked->loop), order = loop_id_property(id, LOOP_SOURCE_ORDER);
    Finder finder = {checked, .serial = md_operand(loop_id_property(id, LOOP_SERIAL_ACCESSES), 1)};
    for (unsigned i = 1; i < md_count(order); i++) {
        unsigned *rank = NEW(checked->arena, unsigned);
        *rank = i;
        map_put(checked->arena, &finder.ranks, md_operand(order, i), rank);
    }
    VEC(LLVMValueRef) insts = {0};
    each_ir_block (block, checked->function)
        if (ir_loop_contains(checked->loop, block))
            each_ir_inst (inst, block)
                vec_push(checked->arena, &insts, inst);

    find_counter(&finder);
    vec_each (inst, insts)
        survey(&finder, inst);
    vec_each (inst, insts) {
        add_sites(&finder, inst);
        add_call(&finder, inst);
    }
    if (checked->sites.count > 0)
        qsort(checked->sites.items, checked->sites.count, sizeof(Site), compare_sites);
    if (!loop_id_property(id, LOOP_SAFELEN))
        excuse_proven(checked);
    assign_duties(checked);
    checked->grain = grain_of(checked);
}

static bool may_escape(LLVMValueRef variable) {
    each_ir_use (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) && !ir_calls(user, "llvm.lifetime.") &&
            !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable))
            return true;
    }
    return false;
}

void find_callee_sites(CheckedCode *checked) {
    Finder finder = {.checked = checked};
    each_ir_block (block, checked->function) {
        each_ir_inst (inst, block) {
            add_sites(&finder, inst);
            if (LLVMIsAAllocaInst(inst) ? may_escape(inst) : allocation_factors(inst) > 0)
                vec_push(checked->arena, &checked->renewals, inst);
        }
    }
}

#include "search/search.h"

#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "search/ctype_calls.h"
#include "search/replay.h"

#include <limits.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

enum { MAX_BLOCKS = 48, MAX_INSTRUCTIONS = 300, MAX_STORES = 4 };
enum { CALL_WORK = 10 };
enum { MAX_SPACING = 16 };
enum { NEIGHBOURHOOD = 16 }; /* elements: loads that are further apart have a stream each */

typedef struct {
    Tracer tracer;
    Analyses *analyses;
    LLVMTargetDataRef layout;
    Search *search;
    ValueVec loads;
} Finder;

static bool is_fixed(const Finder *f, LLVMValueRef pointer) {
    return scev_is_available_before(f->tracer.evolution, scev_of(f->tracer.evolution, pointer),
                                    f->search->loop);
}

/* The blocks and their instructions */

static bool are_predecessors_listed(const IrLoop *loop, LLVMBasicBlockRef block,
                                    const Map *listed) {
    each_ir_use (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef branch = LLVMGetUser(use);
        if (is_in(loop, branch) && !map_get(listed, LLVMGetInstructionParent(branch)))
            return false;
    }
    return true;
}

/* False if they form a cycle that is no loop. */
static bool order_blocks(Arena *arena, Search *search) {
    Map listed = {0};
    vec_push(arena, &search->blocks, ir_loop_header(search->loop));
    map_put(arena, &listed, ir_loop_header(search->loop), search);
    vec_each (block, search->blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
            if (!ir_loop_contains(search->loop, next) || map_get(&listed, next) ||
                !are_predecessors_listed(search->loop, next, &listed))
                continue;
            map_put(arena, &listed, next, search);
            vec_push(arena, &search->blocks, next);
        }
    }
    return search->blocks.count == ir_loop_block_count(search->loop);
}

static bool is_plain_access(LLVMValueRef access) {
    return is_simple_access(access) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(pointer_of(access))) == 0;
}

static unsigned work_of(LLVMValueRef inst) {
    if (LLVMIsASwitchInst(inst))
        return LLVMGetNumSuccessors(inst);
    if (LLVMIsAPHINode(inst) || LLVMIsAGetElementPtrInst(inst) || LLVMIsACastInst(inst) ||
        LLVMIsABranchInst(inst))
        return 0;
    return ctype_bit(inst) ? 1 + CALL_WORK : 1;
}

static bool take_instruction(Finder *f, LLVMValueRef inst) {
    Search *search = f->search;
    search->work += work_of(inst);
    if (LLVMIsALoadInst(inst)) {
        vec_push(f->tracer.arena, &f->loads, inst);
        return is_plain_access(inst);
    }
    if (LLVMIsAStoreInst(inst)) {
        vec_push(f->tracer.arena, &search->stores, inst);
        return is_plain_access(inst) && search->stores.count <= MAX_STORES &&
               runs_in_every_iteration(f->analyses, f->search->loop, inst) &&
               is_fixed(f, pointer_of(inst));
    }
    return LLVMIsAPHINode(inst) || LLVMIsABranchInst(inst) || LLVMIsASwitchInst(inst) ||
           ir_calls(inst, "llvm.assume") || finds_ctype_table(inst) || ctype_bit(inst) ||
           (ir_can_speculate(inst) && !ir_reads_memory(inst));
}

static bool take_instructions(Finder *f) {
    unsigned budget = MAX_INSTRUCTIONS;
    vec_each (block, f->search->blocks)
        each_ir_inst (inst, block)
            if (!spend(&budget) || !take_instruction(f, inst))
                return false;
    return f->search->work <= MAX_INSTRUCTIONS;
}

/* The exits */

static bool is_bool(LLVMValueRef value, bool which) {
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == which;
}

/* Settles the tests of counters in a condition that is `stays` while the loop goes on. Returns
 * whether that is all of it. */
static bool settle(Finder *f, LLVMValueRef condition, bool stays, unsigned *budget) {
    Search *search = f->search;
    LLVMValueRef known = map_get(&search->settled, condition);
    if (known || !is_in(search->loop, condition) || !spend(budget))
        return is_bool(known ?: condition, stays);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (opcode == LLVMICmp) {
        if (!limit_to_outcome(&f->tracer, condition, stays, &search->counts))
            return false;
        map_put(f->tracer.arena, &search->settled, condition,
                LLVMConstInt(LLVMTypeOf(condition), stays, false));
        return true;
    }
    bool is_select = opcode == LLVMSelect && is_bool(LLVMGetOperand(condition, 1 + stays), !stays);
    if (!is_select && opcode != (stays ? LLVMAnd : LLVMOr))
        return false;
    bool first = settle(f, LLVMGetOperand(condition, 0), stays, budget);
    return settle(f, LLVMGetOperand(condition, is_select ? 2 - stays : 1), stays, budget) && first;
}

static void find_exits(Finder *f) {
    Search *search = f->search;
    vec_each (block, search->blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        bool leaves = false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            leaves |= !ir_loop_contains(search->loop, LLVMGetSuccessor(terminator, i));
        bool first_stays = ir_loop_contains(search->loop, LLVMGetSuccessor(terminator, 0));
        if (leaves &&
            (LLVMIsASwitchInst(terminator) ||
             !settle(f, LLVMGetCondition(terminator), first_stays, &(unsigned){EXPRESSION_BUDGET})))
            vec_push(f->tracer.arena, &search->exits, block);
    }
}

/* The streams */

static unsigned exits_ahead_of(const Search *search, LLVMValueRef inst) {
    unsigned count = 0;
    vec_each (block, search->blocks) {
        if (block == LLVMGetInstructionParent(inst))
            break;
        count += count < search->exits.count && block == search->exits.items[count];
    }
    return count;
}

/* Returns whether `start` is a neighbour in the stream. If it is ahead, the stream moves up. */
static bool join_stream(Finder *f, Element *element, Scev *start, int64_t stride) {
    Evolution *evolution = f->tracer.evolution;
    Search *search = f->search;
    Stream *stream = &search->streams.items[element->stream];
    Scev *gap = scev_subtract(evolution, scev_as_integer(evolution, start),
                              scev_as_integer(evolution, stream->start));
    if (stream->stride != stride || scev_kind(gap) != SCEV_CONSTANT ||
        scev_constant(gap) <= -NEIGHBOURHOOD * llabs(stride) ||
        scev_constant(gap) >= NEIGHBOURHOOD * llabs(stride) || scev_constant(gap) % stride != 0)
        return false;
    int64_t ahead = scev_constant(gap) / stride;
    if (ahead < 0)
        element->behind = (unsigned)-ahead;
    if (ahead <= 0)
        return true;
    stream->start = start;
    vec_each (other, search->elements)
        if (other.stream == element->stream)
            search->elements.items[other_index].behind += (unsigned)ahead;
    return true;
}

static bool add_element(Finder *f, LLVMValueRef load, Progression address) {
    Search *search = f->search;
    LLVMTypeRef type = LLVMTypeOf(load);
    int64_t bytes = bytes_moved(load), spacing = llabs(address.step) / bytes;
    bool is_number = type_is_integer(type) || type_is_float(type) || type_is_pointer(type);
    if (!is_number || bytes > 8 || bytes & (bytes - 1) ||
        LLVMSizeOfTypeInBits(f->layout, type) != 8 * (uint64_t)bytes || address.step % bytes != 0 ||
        spacing > MAX_SPACING || (search->spacing && spacing != search->spacing))
        return false;
    search->spacing = search->pitch = (unsigned)spacing;
    Element element = {load, .exits_ahead = exits_ahead_of(search, load),
                       .is_certain = runs_in_every_iteration(f->analyses, f->search->loop, load)};
    while (element.stream < search->streams.count &&
           !join_stream(f, &element, address.start, address.step / spacing))
        element.stream++;
    if (element.stream == search->streams.count)
        vec_push(f->tracer.arena, &search->streams,
                 (Stream){address.start, .stride = address.step / spacing});
    vec_push(f->tracer.arena, &search->elements, element);
    return search->streams.count <= MAX_SEARCHED;
}

static bool take_load(Finder *f, LLVMValueRef load) {
    Search *search = f->search;
    ScevVec limits = {0};
    Progression address =
        progression_of_address(&f->tracer, pointer_of(load), (unsigned)bytes_moved(load), &limits);
    if (address.start && address.step != 0) {
        vec_each (limit, limits)
            vec_push(f->tracer.arena, &search->limits, limit);
        return add_element(f, load, address);
    }
    vec_each (store, search->stores)
        if (may_clobber(f->analyses, store, load, TRUST_TYPES))
            return false;
    return !is_fixed(f, pointer_of(load)) ||
           runs_in_every_iteration(f->analyses, f->search->loop, load) || ir_can_speculate(load);
}

/* Vectors skip the stores, so they stop short of an element that one would have changed. */
static void keep_clear_of_stores(Finder *f) {
    Evolution *evolution = f->tracer.evolution;
    Search *search = f->search;
    vec_each (store, search->stores) {
        vec_each (stream, search->streams) {
            bool may_meet = false;
            vec_each (element, search->elements)
                may_meet |= element.stream == stream_index &&
                            may_clobber(f->analyses, store, element.load, TRUST_TYPES);
            if (!may_meet)
                continue;
            int64_t back = stream.stride > 0 ? -stream.stride * stream.trail : 0;
            Scev *start = scev_as_integer(evolution, stream.start);
            Progression lowest = {
                scev_add(evolution, start, scev_int(evolution, scev_type(start), back)),
                stream.stride * search->spacing};
            vec_push(f->tracer.arena, &search->limits,
                     iterations_apart(
                         &f->tracer, lowest, (stream.trail + 1) * (unsigned)llabs(stream.stride),
                         scev_of(evolution, pointer_of(store)), (unsigned)bytes_moved(store)));
        }
    }
}

/* A load that is some way behind reads a block's first element only so many iterations later, and
 * one that follows an exit only if its own iteration gets there. */
static void find_probes(Search *search, unsigned index) {
    Stream *stream = &search->streams.items[index];
    unsigned fewest = UINT_MAX;
    vec_each (element, search->elements) {
        unsigned probes =
            (element.behind + search->spacing - 1) / search->spacing + (element.exits_ahead > 0);
        if (element.stream == index && element.is_certain && probes < fewest)
            fewest = probes;
    }
    stream->is_guarded = fewest == UINT_MAX;
    stream->probes = stream->is_guarded ? 0 : fewest;
}

static void put_first(Search *search, unsigned index) {
    Stream first = search->streams.items[index];
    search->streams.items[index] = search->streams.items[0];
    search->streams.items[0] = first;
    vec_each (element, search->elements)
        if (element.stream == index || element.stream == 0)
            search->elements.items[element_index].stream = index - element.stream;
}

static void describe_streams(Search *search) {
    unsigned leader = 0;
    for (unsigned i = 0; i < search->streams.count; i++) {
        find_probes(search, i);
        const Stream *streams = search->streams.items;
        if (streams[i].trail > streams[leader].trail || streams[leader].is_guarded)
            leader = i;
    }
    put_first(search, leader);
}

/* The values that pass between iterations */

static void sort_phis(Finder *f) {
    Search *search = f->search;
    Arena *arena = f->tracer.arena;
    ValueVec others = {0};
    each_ir_phi (phi, ir_loop_header(search->loop)) {
        Scev *scev = scev_of(f->tracer.evolution, phi);
        Induction induction = induction_of(scev, search->loop);
        if (induction.constant_step && progression_of(&f->tracer, scev, &(ScevVec){0}).start)
            map_put(arena, &search->counters, phi,
                    LLVMConstInt(scev_type(induction.step), induction.constant_step, true));
        else
            vec_push(arena, &others, phi);
    }
    vec_each (phi, others) {
        ValueVec *kind = take_echo(search, phi) ? &search->echoes : &search->state;
        vec_push(arena, kind, phi);
    }
    search->changing_state = search->state.count;
}

Search *find_search(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop) {
    if (ir_loop_child_count(loop) > 0 || !ir_loop_latch(loop) ||
        ir_loop_block_count(loop) > MAX_BLOCKS)
        return NULL;
    Search *search = NEW(arena, Search);
    search->loop = loop;
    LLVMModuleRef module = LLVMGetGlobalParent(ir_loop_function(loop));
    Finder f = {
        {arena, evolution, loop}, analyses, LLVMGetModuleDataLayout(module), .search = search};
    if (!order_blocks(arena, search) || !take_instructions(&f))
        return NULL;
    find_exits(&f);
    vec_each (load, f.loads)
        if (!take_load(&f, load))
            return NULL;
    if (search->exits.count == 0 || search->streams.count == 0)
        return NULL;
    vec_each (element, search->elements)
        if (element.behind > search->streams.items[element.stream].trail)
            search->streams.items[element.stream].trail = element.behind;
    sort_phis(&f);
    vec_each (store, search->stores)
        if (!can_replay_store(search, store))
            return NULL;
    describe_streams(search);
    keep_clear_of_stores(&f);
    return search;
}

bool reroll_search(Evolution *evolution, Search *search, unsigned copies, unsigned exits) {
    unsigned pitch = search->spacing / copies, later = search->spacing - pitch;
    vec_each (stream, search->streams)
        if (stream.trail < later || stream.trail >= search->spacing)
            return false;
    vec_each (element, search->elements)
        if (!element.is_certain ||
            element.exits_ahead > (copies - 1 - element.behind / pitch) * exits)
            return false;
    vec_each (stream, search->streams) {
        Scev *back = scev_int(evolution, scev_type(scev_as_integer(evolution, stream.start)),
                              -stream.stride * later);
        search->streams.items[stream_index] = (Stream){
            scev_add(evolution, stream.start, back), stream.stride, .trail = stream.trail - later};
    }
    search->pitch = pitch;
    return true;
}

/* Carry masks in the width of their data, on targets with no mask registers.
 *
 * LLVM lowers a <8 x i1> that crosses a block boundary to packed 16-bit lanes, and unpacks it again
 * at each use. So after its optimizer has had the clean form, every such mask is rewritten as all
 * ones or zeros in wide lanes, and each use tests the sign, which blends and mask moves do for
 * free.
 *
 *     m = and a, b                       wm = and wa, wb
 *     y = select m, p, q          =>     y = select (icmp slt wm, 0), p, q
 *     n = add k, (zext m)                n = add k, (sub 0, wm)
 */
#include "vectorize/late/late.h"

#include "bridge/ir.h"
#include "bridge/rewrite.h"
#include "bridge/target.h"
#include "depend/predicates.h"
#include "support/map.h"
#include "support/vec.h"
#include "target/function_options.h"
#include "target/tested_targets.h"

#include <llvm-c/Target.h>

typedef VEC(LLVMValueRef) MaskVec;

typedef struct {
    Arena *arena;
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    unsigned register_bits;
    Map seen, wide; /* wide: a mask to its wide form */
} Widener;

static bool is_mask(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMGetElementType(type) == LLVMInt1TypeInContext(LLVMGetTypeContext(type));
}

/* Whether it makes a mask out of masks. */
static bool is_logic(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !is_mask(value))
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
           opcode == LLVMPHI || opcode == LLVMFreeze;
}

static void visit(Widener *widener, MaskVec *web, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !is_mask(value) || map_get(&widener->seen, value))
        return;
    map_put(widener->arena, &widener->seen, value, value);
    vec_push(widener->arena, web, value);
}

/* The masks that logic connects to `mask`. Empty if they all stay within one block. */
static MaskVec find_web(Widener *widener, LLVMValueRef mask) {
    MaskVec web = {0};
    bool crosses_blocks = false;
    visit(widener, &web, mask);
    vec_each (member, web) {
        for (int i = 0; is_logic(member) && i < LLVMGetNumOperands(member); i++)
            visit(widener, &web, LLVMGetOperand(member, i));
        each_ir_use (use, member) {
            LLVMValueRef user = LLVMGetUser(use);
            crosses_blocks |= LLVMIsAPHINode(user) ||
                              LLVMGetInstructionParent(user) != LLVMGetInstructionParent(member);
            if (is_logic(user))
                visit(widener, &web, user);
        }
    }
    return crosses_blocks ? web : (MaskVec){0};
}

static unsigned element_bits(const Widener *widener, LLVMValueRef vector) {
    uint64_t bits = LLVMSizeOfTypeInBits(widener->layout, LLVMGetElementType(LLVMTypeOf(vector)));
    return bits < 64 ? (unsigned)bits : 64;
}

/* To one harmless address, for an access that goes lane by lane. That is the rare way. */
static bool diverts_idle_lanes(LLVMValueRef select) {
    return LLVMGetTypeKind(LLVMGetElementType(LLVMTypeOf(select))) == LLVMPointerTypeKind &&
           (LLVMIsAShuffleVectorInst(LLVMGetOperand(select, 1)) ||
            LLVMIsAShuffleVectorInst(LLVMGetOperand(select, 2)));
}

/* The width that most of the web's compares and blends have. */
static LLVMTypeRef wide_type(const Widener *widener, MaskVec web) {
    LLVMTypeRef type = LLVMTypeOf(web.items[0]);
    unsigned lanes = LLVMGetVectorSize(type), votes[65] = {0}, best = 8;
    vec_each (member, web) {
        if (LLVMIsACmpInst(member))
            votes[element_bits(widener, LLVMGetOperand(member, 0))]++;
        each_ir_use (use, member) {
            LLVMValueRef user = LLVMGetUser(use);
            if ((LLVMIsASelectInst(user) && !diverts_idle_lanes(user)) ||
                ir_calls(user, "llvm.masked.load"))
                votes[element_bits(widener, user)] += 2;
            if (ir_calls(user, "llvm.masked.store"))
                votes[element_bits(widener, LLVMGetOperand(user, 0))] += 2;
        }
    }
    for (unsigned bits = 16; bits <= 64; bits *= 2)
        if (votes[bits] > votes[best] ||
            (votes[best] == 0 && bits * lanes <= widener->register_bits))
            best = bits;
    return LLVMVectorType(LLVMIntTypeInContext(LLVMGetTypeContext(type), best), lanes);
}

static LLVMValueRef test_signs(Widener *widener, LLVMValueRef wide) {
    return LLVMBuildICmp(widener->builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), "");
}

static LLVMValueRef widen(Widener *widener, LLVMValueRef mask, LLVMTypeRef type);

/* A select of masks is a logical and or or, if one side is a constant. Its other side may be
 * poison, which is why every mask that enters the web is frozen. */
static LLVMValueRef widen_select(Widener *widener, LLVMValueRef select, LLVMValueRef *in) {
    LLVMBuilderRef builder = widener->builder;
    if (!is_mask(LLVMGetOperand(select, 0)))
        return LLVMBuildSelect(builder, in[0], in[1], in[2], "");
    if (in[1] == LLVMConstAllOnes(LLVMTypeOf(in[0])))
        return LLVMBuildOr(builder, in[0], in[2], "");
    if (LLVMIsNull(in[2]))
        return LLVMBuildAnd(builder, in[0], in[1], "");
    if (LLVMIsNull(in[1]))
        return LLVMBuildAnd(builder, LLVMBuildNot(builder, in[0], ""), in[2], "");
    return LLVMBuildSelect(builder, test_signs(widener, in[0]), in[1], in[2], "");
}

static LLVMValueRef widen_logic(Widener *widener, LLVMValueRef mask, LLVMTypeRef type) {
    LLVMValueRef in[3] = {0};
    for (int i = 0; !LLVMIsAPHINode(mask) && i < LLVMGetNumOperands(mask); i++) {
        LLVMValueRef operand = LLVMGetOperand(mask, i);
        in[i] = is_mask(operand) ? widen(widener, operand, type) : operand;
    }
    LLVMPositionBuilderBefore(widener->builder, mask);
    switch (LLVMGetInstructionOpcode(mask)) {
    case LLVMPHI:
        return LLVMBuildPhi(widener->builder, type, "");
    case LLVMFreeze:
        return in[0];
    case LLVMSelect:
        return widen_select(widener, mask, in);
    default:
        return LLVMBuildBinOp(widener->builder, LLVMGetInstructionOpcode(mask), in[0], in[1], "");
    }
}

static LLVMValueRef widen(Widener *widener, LLVMValueRef mask, LLVMTypeRef type) {
    if (!LLVMIsAInstruction(mask))
        return LLVMIsUndef(mask) ? LLVMConstNull(type)
                                 : LLVMBuildSExt(widener->builder, mask, type, "");
    LLVMValueRef wide = map_get(&widener->wide, mask);
    if (wide)
        return wide;
    if (is_logic(mask)) {
        wide = widen_logic(widener, mask, type);
    } else {
        LLVMPositionBuilderBefore(widener->builder, LLVMGetNextInstruction(mask));
        wide =
            LLVMBuildSExt(widener->builder, LLVMBuildFreeze(widener->builder, mask, ""), type, "");
    }
    map_put(widener->arena, &widener->wide, mask, wide);
    return wide;
}

/* There is a blend by the signs of bytes, but none by those of 16-bit lanes. */
static LLVMValueRef blend_bytes(Widener *widener, LLVMValueRef select, LLVMValueRef wide) {
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(select);
    LLVMTypeRef bytes = LLVMVectorType(LLVMInt8TypeInContext(LLVMGetTypeContext(type)),
                                       2 * LLVMGetVectorSize(type));
    LLVMValueRef blend =
        LLVMBuildSelect(builder, test_signs(widener, LLVMBuildBitCast(builder, wide, bytes, "")),
                        LLVMBuildBitCast(builder, LLVMGetOperand(select, 1), bytes, ""),
                        LLVMBuildBitCast(builder, LLVMGetOperand(select, 2), bytes, ""), "");
    return LLVMBuildBitCast(builder, blend, type, "");
}

static LLVMValueRef half_of(Widener *widener, LLVMValueRef vector, bool is_upper) {
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector)) / 2;
    LLVMValueRef *indices = NEW_ARRAY(widener->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] =
            LLVMConstInt(LLVMInt32TypeInContext(ir_context(vector)), i + is_upper * count, false);
    return LLVMBuildShuffleVector(widener->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(indices, count), "");
}

/* To test whether any lane is on, a mask in several registers is merged rather than packed. */
static LLVMValueRef merged_bits(Widener *widener, LLVMValueRef bits, LLVMValueRef wide) {
    LLVMValueRef test = ir_only_user(bits), merged = wide;
    if (!test || !LLVMIsAICmpInst(test) || !is_equality(LLVMGetICmpPredicate(test)) ||
        LLVMGetTypeKind(LLVMTypeOf(bits)) != LLVMIntegerTypeKind ||
        !LLVMIsNull(LLVMGetOperand(test, 1)))
        return NULL;
    while (LLVMSizeOfTypeInBits(widener->layout, LLVMTypeOf(merged)) > widener->register_bits &&
           LLVMGetVectorSize(LLVMTypeOf(merged)) % 2 == 0)
        merged = LLVMBuildOr(widener->builder, half_of(widener, merged, false),
                             half_of(widener, merged, true), "");
    if (merged == wide)
        return NULL;
    LLVMTypeRef fewer =
        LLVMIntTypeInContext(ir_context(bits), LLVMGetVectorSize(LLVMTypeOf(merged)));
    return LLVMBuildZExt(widener->builder,
                         LLVMBuildBitCast(widener->builder, test_signs(widener, merged), fewer, ""),
                         LLVMTypeOf(bits), "");
}

/* A use that wants the mask's bits rather than the sign of each lane, or null. */
static LLVMValueRef rewrite_arithmetic_use(Widener *widener, LLVMValueRef user, LLVMValueRef wide) {
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(user);
    if (LLVMIsASExtInst(user) || LLVMIsAZExtInst(user)) {
        LLVMValueRef ones = LLVMBuildIntCast2(builder, wide, type, true, "");
        return LLVMIsASExtInst(user) ? ones : LLVMBuildNeg(builder, ones, "");
    }
    if (LLVMIsABitCastInst(user))
        return merged_bits(widener, user, wide);
    bool blends_shorts =
        LLVMIsASelectInst(user) && type == LLVMTypeOf(wide) && element_bits(widener, wide) == 16;
    return blends_shorts ? blend_bytes(widener, user, wide) : NULL;
}

static void rewrite_uses(Widener *widener, LLVMValueRef mask, MaskVec users) {
    LLVMValueRef wide = map_get(&widener->wide, mask);
    vec_each (user, users) {
        LLVMPositionBuilderBefore(widener->builder, user);
        LLVMValueRef replacement = rewrite_arithmetic_use(widener, user, wide);
        if (replacement)
            LLVMReplaceAllUsesWith(user, replacement);
        for (int i = 0; !replacement && i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == mask)
                LLVMSetOperand(user, i, test_signs(widener, wide));
    }
}

static bool can_widen(MaskVec web) {
    vec_each (member, web) {
        if (LLVMIsATerminatorInst(member))
            return false;
        for (int i = 0; is_logic(member) && i < LLVMGetNumOperands(member); i++) {
            LLVMValueRef operand = LLVMGetOperand(member, i);
            if (is_mask(operand) && (LLVMIsAArgument(operand) || LLVMIsAConstantExpr(operand)))
                return false;
        }
    }
    return web.count > 0;
}

static void widen_web(Widener *widener, MaskVec web) {
    LLVMTypeRef type = wide_type(widener, web);
    MaskVec *users = NEW_ARRAY(widener->arena, MaskVec, web.count);
    vec_each (member, web) {
        each_ir_use (use, member) {
            LLVMValueRef user = LLVMGetUser(use);
            bool is_direct = !is_logic(member) &&
                             LLVMGetInstructionParent(user) == LLVMGetInstructionParent(member);
            if (!is_logic(user) && !is_direct)
                vec_push(widener->arena, &users[member_index], user);
        }
    }
    vec_each (member, web)
        widen(widener, member, type);
    vec_each (member, web) {
        for (unsigned i = 0; LLVMIsAPHINode(member) && i < LLVMCountIncoming(member); i++) {
            LLVMValueRef value = widen(widener, LLVMGetIncomingValue(member, i), type);
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(member, i);
            ir_add_incoming(map_get(&widener->wide, member), value, from);
        }
        rewrite_uses(widener, member, users[member_index]);
    }
}

/* LLVM would turn load, blend and store into a masked store, which can be ten times slower. */
static void keep_blended_store(TargetInfo *target, LLVMValueRef store) {
    LLVMValueRef blend = LLVMIsASelectInst(LLVMGetOperand(store, 0));
    for (unsigned i = 1; blend && is_mask(LLVMGetOperand(blend, 0)) && i <= 2; i++) {
        LLVMValueRef old = LLVMIsALoadInst(LLVMGetOperand(blend, i));
        if (old && LLVMGetOperand(old, 0) == LLVMGetOperand(store, 1) &&
            !target_has_register_for(target, LLVMTypeOf(LLVMGetOperand(blend, 0))))
            LLVMSetVolatile(store, true);
    }
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) ||
        skips_pass(function, "widen-masks") ||
        objection_to_target(function, target_of(analyses, function)))
        return false;
    ir_remove_unreachable_blocks(analyses, function);
    TargetInfo *target = target_of(analyses, function);
    Widener widener = {
        .arena = arena_new(),
        .builder = LLVMCreateBuilderInContext(LLVMGetValueContext(function)),
        .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
        .register_bits = target_vector_bits(target),
    };
    VEC(MaskVec) webs = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (is_mask(inst) && !target_has_register_for(target, LLVMTypeOf(inst)))
                vec_push(widener.arena, &webs, find_web(&widener, inst));
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsAStoreInst(inst))
                keep_blended_store(target, inst);
    vec_each (web, webs)
        if (can_widen(web))
            widen_web(&widener, web);

    LLVMDisposeBuilder(widener.builder);
    arena_free(widener.arena);
    ir_erase_dead_code(analyses, function);
    return true;
}

const IrPass pass_widen_masks = {.name = "weft-widen-masks", .run_on_function = run};

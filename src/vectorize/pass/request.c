#include "vectorize/pass/request.h"

#include "bridge/metadata.h"
#include "depend/heat.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "report/locations.h"

#include <llvm-c/Core.h>
#include <math.h>

static unsigned count_in(LLVMMetadataRef id, const char *name) {
    int64_t number = loop_id_number(id, name, 0);
    return number < 0 ? 0 : number > INT32_MAX ? INT32_MAX : (unsigned)number;
}

Request read_request(IrLoop *loop) {
    LLVMMetadataRef id = ir_loop_id(loop);
    int64_t enabled = loop_id_number(id, LOOP_VECTORIZE_ENABLE, -1);
    Request request = {
        .safe_lanes = count_in(id, LOOP_SAFELEN),
        .ignores_unproven = loop_id_property(id, LOOP_IVDEP),
        .is_optional = loop_id_property(id, LOOP_OPTIONAL),
        .may_reorder = loop_id_property(id, LOOP_REORDER),
        .width = count_in(id, LOOP_VECTORIZE_WIDTH),
        .interleave = count_in(id, LOOP_INTERLEAVE_COUNT),
        .typical_trips = count_in(id, LOOP_TYPICAL_TRIPS),
        .reduction_operators = count_in(id, LOOP_REDUCTION_OPERATORS),
        .source_order = loop_id_property(id, LOOP_SOURCE_ORDER),
        .call_orders = loop_id_property(id, LOOP_CALL_ORDERS),
        .serial_group = md_operand(loop_id_property(id, LOOP_SERIAL_ACCESSES), 1),
        .repeated_group = md_operand(loop_id_property(id, LOOP_REPEATED_ACCESSES), 1),
        .nontemporal_group = md_operand(loop_id_property(id, LOOP_NONTEMPORAL), 1),
    };

    if (request.typical_trips == 0) {
        request.typical_trips = (unsigned)fmin(round(measured_trips(loop)), INT32_MAX);
        request.has_mean_trips = request.typical_trips > 0;
    }

    LLVMMetadataRef directive = loop_id_property(id, LOOP_DIRECTIVE);
    request.directive = md_text(md_operand(directive, 1));
    request.place = (SourcePlace){md_text(md_operand(directive, 2)),
                                  (unsigned)md_integer(md_operand(directive, 3), 0),
                                  (unsigned)md_integer(md_operand(directive, 4), 0)};
    /* Clang copies safelen into LLVM's width, which is then no wish of the user's. */
    request.width = count_in(id, LOOP_SIMDLEN) ?: directive ? 0 : request.width;
    request.is_variant = loop_id_property(id, LOOP_LANES_OF_VARIANT);
    if (!request.place.file) {
        LLVMValueRef function = ir_loop_function(loop);
        request.place = source_place(LLVMGetGlobalParent(function), ir_loop_location(loop));
    }

    /* Flang, and clang without Weft's front end, spell `omp simd` as these two together. */
    if (!directive && !is_vouched(&request) && enabled == 1 &&
        loop_id_property(id, LOOP_PARALLEL_ACCESSES)) {
        request.safe_lanes = SAFELEN_UNBOUNDED;
        request.may_reorder = true;
    }
    /* Once LLVM keeps it in a register, what must be updated in order looks like a reduction. */
    if (request.serial_group) {
        request.may_reorder = false;
        request.reduction_operators = 0;
    }
    request.is_demanded = is_vouched(&request) || enabled == 1 || request.width > 1 ||
                          loop_id_property(id, LOOP_ALWAYS);
    request.wants_warning =
        !request.is_variant && !request.is_optional &&
        (is_vouched(&request) || enabled == 1 || loop_id_property(id, LOOP_INSIST));
    request.is_forbidden =
        enabled == 0 || request.width == 1 || request.safe_lanes == 1 ||
        loop_id_number(id, LOOP_IS_VECTORIZED, 0) ||
        (!request.is_demanded && loop_id_property(id, "llvm.loop.disable_nonforced"));
    request.options = options_of(ir_loop_function(loop));
    request.options.exact_math |= loop_id_property(id, LOOP_EXACT_MATH) != NULL;
    request.options.warning_flags =
        md_text(md_operand(loop_id_property(id, LOOP_WARNINGS), 1)) ?: options()->warning_flags;
    return request;
}

#include "report/locations.h"

#include "bridge/metadata.h"

#include <llvm-c/DebugInfo.h>

LLVMMetadataRef location_new(LLVMMetadataRef scope, unsigned line, unsigned column,
                             LLVMMetadataRef call_site) {
    return LLVMDIBuilderCreateDebugLocation(md_context(scope), line, column, scope, call_site);
}

unsigned location_line(LLVMMetadataRef location) {
    return location ? LLVMDILocationGetLine(location) : 0;
}

unsigned location_column(LLVMMetadataRef location) {
    return location ? LLVMDILocationGetColumn(location) : 0;
}

LLVMMetadataRef location_file(LLVMMetadataRef location) {
    return location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
}

LLVMMetadataRef location_call_site(LLVMMetadataRef location) {
    return location ? LLVMDILocationGetInlinedAt(location) : NULL;
}

bool same_source_place(LLVMMetadataRef a, LLVMMetadataRef b) {
    return a && b && location_line(a) == location_line(b) &&
           location_column(a) == location_column(b) && location_file(a) == location_file(b);
}

bool same_inlined_place(LLVMMetadataRef a, LLVMMetadataRef b) {
    while (same_source_place(a, b)) {
        a = location_call_site(a);
        b = location_call_site(b);
        if (a == b)
            return true;
    }
    return false;
}

LLVMMetadataRef location_inlined_at(LLVMMetadataRef location, LLVMMetadataRef call) {
    if (!location || !call)
        return location;
    LLVMMetadataRef above = location_inlined_at(location_call_site(location), call) ?: call;
    return location_new(LLVMDILocationGetScope(location), location_line(location),
                        location_column(location), above);
}

LLVMMetadataRef location_in_loop_id(LLVMMetadataRef id) {
    for (unsigned i = 1; i < md_count(id); i++)
        if (md_is_location(md_operand(id, i)))
            return md_operand(id, i);
    return NULL;
}

LLVMMetadataRef location_of(LLVMValueRef value) {
    LLVMMetadataRef location = LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
    return location_line(location) ? location : NULL;
}

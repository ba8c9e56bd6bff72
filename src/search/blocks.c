#include "search/blocks.h"

enum { MAX_PROBES = 3 };

/* A probe is run for an iteration whose state is not at hand. */
static bool does_state_steer(Arena *arena, const Search *search) {
    ValueVec tainted = {0};
    Map seen = {0};
    vec_each (phi, search->state)
        vec_push(arena, &tainted, phi);
    vec_each (value, tainted) {
        if (LLVMIsATerminatorInst(value) || LLVMIsALoadInst(value) ||
            ir_calls(value, "llvm.assume"))
            return true;
        each_ir_use (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (is_in(search->loop, user) && !is_header_phi(search->loop, user) &&
                !map_get(&seen, user))
                vec_push(arena, &tainted, user);
            map_put(arena, &seen, user, user);
        }
    }
    return false;
}

/* The first lane that gets to such a load is sure to be run only if the lanes before it, which do
 * not get there, have no later exit to take. */
static bool guards_all_later_exits(Analyses *analyses, const Search *search, Element element) {
    for (unsigned i = element.exits_ahead; i < search->exits.count; i++)
        if (!ir_dominates(analyses, LLVMGetInstructionParent(element.load), search->exits.items[i]))
            return false;
    return true;
}

bool can_read_in_blocks(Arena *arena, Analyses *analyses, const Search *search) {
    if (search->streams.items[0].is_guarded || (search->spacing > 1 && search->changing_state > 0))
        return false;
    vec_each (stream, search->streams)
        if ((stream_index > 0 && stream.trail > 0) || stream.probes > MAX_PROBES ||
            (stream.probes > 0 && does_state_steer(arena, search)))
            return false;
    vec_each (element, search->elements)
        if (search->streams.items[element.stream].is_guarded &&
            !guards_all_later_exits(analyses, search, element))
            return false;
    return true;
}

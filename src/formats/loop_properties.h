/* The properties in a loop's llvm.loop node through which directives reach the vectorizer. They are
 * stored in bitcode, so a name never changes its meaning: a new meaning gets a new name. */
#pragma once

#include <stdint.h>

/* i32 n. Any n consecutive iterations may run as the lanes of one vector. Lexically forward
 * dependences are allowed, and must still hold. */
#define LOOP_SAFELEN "llvm.loop.vectorize.safelen"
#define SAFELEN_UNBOUNDED INT32_MAX

/* !"omp simd", !"file", i32 line, i32 column: the directive's name and place, for messages. Its
 * presence also says that a front end has spoken, so parallel_accesses alone vouches for nothing.
 */
#define LOOP_DIRECTIVE "weft.loop.directive"

/* No operand. Dependences that are only assumed may be dropped; proven ones hold. */
#define LOOP_ROWS "weft.loop.rows" /* on the loop that `collapse` gets around its rows */
#define LOOP_IVDEP "weft.loop.ivdep"

/* No operand. Vectorize if that is legal, whatever it costs. */
#define LOOP_ALWAYS "weft.loop.always"

/* No operand. The safelen is a promise and no request, as under `omp loop`: the cost model decides,
 * math stays exact, and there is no warning. */
#define LOOP_OPTIONAL "weft.loop.optional"

/* No operand. Warn if the loop stays scalar, as `#pragma vector assert` asks. */
#define LOOP_INSIST "weft.loop.insist"

/* i32 n. The number of lanes that the user asked for. Where LOOP_DIRECTIVE is present, LLVM's own
 * width is no such request: clang also writes the safelen there. */
#define LOOP_SIMDLEN "weft.loop.simdlen"

/* No operand. The loop over the lanes of a `declare simd` variant, which Weft itself has made. */
#define LOOP_LANES_OF_VARIANT "weft.loop.lanes_of_variant"

/* No operand. Compiled with -fveclib=none: math functions stay those of the scalar library. */
#define LOOP_EXACT_MATH "weft.loop.exact_math"

/* !"-Wno-weft,". The file's flags for Weft's warnings, each followed by a comma. */
#define LOOP_WARNINGS "weft.loop.warnings"

/* No operand. A reduction clause allows floating-point sums and products to be reordered. */
#define LOOP_REORDER "weft.loop.reorder"

/* i32, a set of these bits: the operators that the reduction clauses name. */
#define LOOP_REDUCTION_OPERATORS "weft.loop.reduction_operators"
typedef enum {
    REDUCES_FROM_ZERO = 1 << 0, /* + - | ^ */
    REDUCES_BY_BITWISE_AND = 1 << 1,
    REDUCES_BY_PRODUCT = 1 << 2,
    REDUCES_BY_AND = 1 << 3,
    REDUCES_BY_OR = 1 << 4,
    REDUCES_BY_MIN = 1 << 5,
    REDUCES_BY_MAX = 1 << 6,
    REDUCES_OTHERWISE = 1 << 7, /* a declared operator, a scan, or a variable that is no number */
} ReductionOperator;

/* i32 n. A hint of the usual trip count. */
#define LOOP_TYPICAL_TRIPS "weft.loop.typical_trips"

/* Access groups, one for each access or call in the body, in source order. Inlining hands a call's
 * groups to the callee's accesses, and an access merged from two is left with neither group. */
#define LOOP_SOURCE_ORDER "weft.loop.source_order"

/* The same for what the body calls, since LLVM reorders a function before it inlines it. One tuple
 * for the body's calls, and one for each function, callers first. A tuple starts with the group of
 * its function's repeated accesses; a call's group is wrapped in a tuple of its own. */
#define LOOP_CALL_ORDERS "weft.loop.call_orders"

/* One access group. The directive does not vouch for these accesses among themselves: they run
 * iteration by iteration, as in an `ordered simd` region or on the array of an array reduction. */
#define LOOP_SERIAL_ACCESSES "weft.loop.serial_accesses"

/* One access group: those in inner loops, except any on the way out of one, as before a `break`. */
#define LOOP_REPEATED_ACCESSES "weft.loop.repeated_accesses"

/* One access group. Its stores bypass the cache. */
#define LOOP_NONTEMPORAL "weft.loop.nontemporal"

/* No operand. The loop is not to be fused with a neighbour. */
#define LOOP_NO_FUSION "weft.loop.no_fusion"

/* No operand. Distribute the loop over its statements where that is legal, whatever it costs. */
#define LOOP_DISTRIBUTE "weft.loop.distribute"

/* i32 n. Tile the loop for the cache, n iterations to a block. 0 leaves n open; 1 forbids tiles. */
#define LOOP_BLOCK "weft.loop.block"

/* No operand. The nest stage has made this loop, or has put a new nest beside it. */
#define LOOP_REORDERED "weft.nest.reordered"

/* No operand. An outermost loop of the source's nest, which runs when the new one's guard fails. */
#define LOOP_FALLBACK "weft.nest.fallback"

/* No operand. The nest has a copy for when all its loops are tiny. */
#define LOOP_HAS_TINY_COPY "weft.nest.has_tiny_copy"

/* No operand. A copy that runs when segments would be short, and that is left to LLVM. */
#define LOOP_REST "weft.loop.rest"

/* No operand. The loop over the rounds of a split loop, which are long. */
#define LOOP_ROUNDS "weft.split.rounds"

/* i32, a SplitKind (vectorize/ordered/split.h). The back of a loop that was split in that way. */
#define LOOP_BACK "weft.loop.back"

/* The front of a split loop. With 0, the columns of its queue have room to spare. With 1, it has at
 * most 64 iterations, and sets a bit for each hit. */
#define LOOP_QUEUE "weft.loop.queue"

/* No operand. Weft has inlined its calls, or set its error exits apart, in order to vectorize it.
 * LLVM's vectorizer would not have taken it, and does not get it now. */
#define LOOP_OPENED "weft.loop.opened"

/* No operand. The copy without error exits, which has been found to gain. */
#define LOOP_ROUND "weft.loop.round"

/* LLVM's own. */
#define LOOP_VECTORIZE_ENABLE "llvm.loop.vectorize.enable"
#define LOOP_VECTORIZE_WIDTH "llvm.loop.vectorize.width"
#define LOOP_INTERLEAVE_COUNT "llvm.loop.interleave.count"
#define LOOP_IS_VECTORIZED "llvm.loop.isvectorized"
#define LOOP_NO_RUNTIME_UNROLLING "llvm.loop.unroll.runtime.disable"
#define LOOP_PARALLEL_ACCESSES "llvm.loop.parallel_accesses"

/* Storage needs no property. An alloca belongs to one iteration when its llvm.lifetime.start is
 * inside the loop, and is shared by all iterations otherwise. */

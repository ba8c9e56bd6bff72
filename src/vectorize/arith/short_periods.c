/* Count an index that goes round a few elements in lanes as narrow as those.
 *
 *     x = load i8 key[and i64 i, 3]     =>     x = load i8 key[and i8 (trunc i), 3]
 *
 * It is then ready to steer a permutation. */
#include "vectorize/analysis/periods.h"
#include "vectorize/arith/peepholes.h"

Inst *narrow_periodic_index(Builder *b, Inst *load, const InstVec *users) {
    (void)users;
    Inst *index = load->access.kind == ACCESS_INDEXED ? operand(load, 1) : NULL;
    unsigned period = index && !load->access.group ? period_of_index(index) : 0;
    unsigned bits = type_bits(b->plan, load->type);
    if (period == 0 || bits < 8 || bits >= type_bits(b->plan, index->type))
        return NULL;
    Inst *counter = build_truncated(b, operand(index, 0), int_type(b->plan, bits));
    load->operands.items[1] = build_binary_int(b, OP_AND, counter, period - 1);
    return load;
}

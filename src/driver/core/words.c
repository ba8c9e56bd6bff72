/* Lists of words, as commands are. */
#include "driver/core/driver.h"

void add_words(Arena *arena, StringVec *words, const char *const *more) {
    for (; *more; more++)
        vec_push(arena, words, *more);
}

StringVec words_from(StringVec words, unsigned first) {
    unsigned count = words.count - first;
    return (StringVec){count > 0 ? words.items + first : NULL, count, count};
}

static inline void apply(void (*action)(int), int value) {
    action(value);
}

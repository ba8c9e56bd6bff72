/* Sequencing: a long read's quality string, as capped Phred scores. */
#include "kernels.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

struct Read {
    std::string quality_text;
    std::vector<uint8_t> scores;
    int offset = 33, cap = 60;

    void decode();
};

[[gnu::noinline]] void Read::decode() {
    for (size_t i = 0; i < quality_text.size(); i++)
        scores[i] = std::min(quality_text[i] - offset, cap);
}

void decode_qualities(const char *text, size_t size, int reads, uint8_t *out) {
    Read read{{text, size}, std::vector<uint8_t>(size)};
    while (reads--)
        read.decode();
    std::memcpy(out, read.scores.data(), size);
}

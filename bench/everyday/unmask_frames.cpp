/* Networking: remove the mask from a WebSocket frame. */
#include "kernels.h"

#include <array>
#include <cstring>
#include <vector>

struct Frame {
    std::array<uint8_t, 4> key;
    std::vector<uint8_t> payload;

    void unmask();
};

[[gnu::noinline]] void Frame::unmask() {
    for (size_t i = 0; i < payload.size(); i++)
        payload[i] ^= key[i % 4];
}

void unmask_frames(const uint8_t *payload, size_t size, int frames, uint8_t *out) {
    Frame frame{{0x37, 0xfa, 0x21, 0x3d}, {payload, payload + size}};
    while (frames--)
        frame.unmask();
    std::memcpy(out, frame.payload.data(), size);
}

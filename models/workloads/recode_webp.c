/* libwebp: encode and decode a picture, with and without loss. NOLINTFILE */
#include <src/webp/decode.h>
#include <src/webp/encode.h>
#include <stdio.h>

int main(void) {
    static uint8_t pixels[480][640 * 3];
    uint8_t *packed;
    fread(pixels, 1, sizeof pixels, stdin);
    size_t size = WebPEncodeRGB(*pixels, 640, 480, sizeof *pixels, 80, &packed);
    WebPDecodeRGB(packed, size, NULL, NULL);
    size = WebPEncodeLosslessRGB(*pixels, 320, 240, sizeof *pixels, &packed);
    return !WebPDecodeRGB(packed, size, NULL, NULL);
}

/* stb: resize images, and take them through PNG and JPEG. NOLINTFILE */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"

int main(int count, char **paths) {
    static unsigned char small[500 * 400 * 3];
    for (int i = 1; i < count; i++) {
        int width, height, channels;
        unsigned char *image = stbi_load(paths[i], &width, &height, &channels, 3);
        if (!image)
            return 1;
        stbir_resize_uint8(image, width, height, 0, small, 500, 400, 0, 3);
        stbi_write_png("out.png", 500, 400, 3, small, 0);
        stbi_write_jpg("out.jpg", width, height, 3, image, 85);
        free(stbi_load("out.png", &width, &height, &channels, 0));
        free(stbi_load("out.jpg", &width, &height, &channels, 0));
        free(image);
    }
}

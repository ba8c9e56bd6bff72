/* Document scanning: lighten a grey page. */
#include "kernels.h"

void brighten_image(struct image *image, int amount) {
    for (int i = 0; i < image->width * image->height; i++) {
        int value = image->pixels[i] + amount;
        image->pixels[i] = value > 255 ? 255 : value;
    }
}

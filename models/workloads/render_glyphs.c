/* FreeType: hint and render the Latin letters at many sizes. NOLINTFILE */
#include <freetype/freetype.h>

int main(int count, char **paths) {
    FT_Library library;
    FT_Face face;
    if (FT_Init_FreeType(&library) || FT_New_Face(library, paths[1], 0, &face))
        return 1;
    for (int size = 8; size < 48; size++) {
        FT_Set_Pixel_Sizes(face, 0, size);
        for (int letter = ' '; letter < 256; letter++)
            FT_Load_Char(face, letter, FT_LOAD_RENDER);
    }
}

// meshoptimizer: reorder, simplify and pack a hilly terrain. NOLINTFILE
#include <cmath>
#include <meshoptimizer.h>

constexpr unsigned side = 120, vertexCount = side * side, stride = 3 * sizeof(float);
static float vertices[vertexCount][3];
static unsigned indices[vertexCount * 6], result[vertexCount * 8];
static unsigned char packed[1 << 21];

int main() {
    unsigned count = 0;
    for (unsigned i = 0; i < vertexCount; i++) {
        float x = vertices[i][0] = i % side, y = vertices[i][1] = i / side;
        vertices[i][2] = 6 * std::sin(x / 7) * std::cos(y / 5 + x / 30);
        const unsigned corners[] = {0, 1, side, 1, side + 1, side};
        if (x + 1 < side && y + 1 < side)
            for (unsigned corner : corners)
                indices[count++] = i + corner;
    }
    meshopt_generateVertexRemap(result, indices, count, vertices, vertexCount, stride);
    meshopt_optimizeVertexCache(indices, indices, count, vertexCount);
    meshopt_optimizeOverdraw(indices, indices, count, *vertices, vertexCount, stride, 1.05f);
    meshopt_optimizeVertexFetch(vertices, indices, count, vertices, vertexCount, stride);
    meshopt_analyzeOverdraw(indices, count, *vertices, vertexCount, stride);
    meshopt_stripify(result, indices, count, vertexCount, 0);
    meshopt_simplify(result, indices, count, *vertices, vertexCount, stride, count / 5, 0.01f, 0,
                     nullptr);
    size_t size = meshopt_encodeIndexBuffer(packed, sizeof packed, indices, count);
    meshopt_decodeIndexBuffer(result, count, 4, packed, size);
    size = meshopt_encodeVertexBuffer(packed, sizeof packed, vertices, vertexCount, stride);
    return meshopt_decodeVertexBuffer(vertices, vertexCount, stride, packed, size);
}

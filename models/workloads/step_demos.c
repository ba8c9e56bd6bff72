/* Chipmunk: its own benchmark scenes, without a window. NOLINTFILE */
#include "chipmunk/chipmunk.h"

#include "ChipmunkDemo.h"

extern ChipmunkDemo bench_list[];
extern int bench_count;

void ChipmunkDemoFreeSpaceChildren(cpSpace *space) {}

int main(void) {
    for (ChipmunkDemo *demo = bench_list; demo < bench_list + bench_count; demo++) {
        cpSpace *space = demo->initFunc();
        for (int step = 0; step < 60; step++)
            demo->updateFunc(space, demo->timestep);
        demo->destroyFunc(space);
    }
}

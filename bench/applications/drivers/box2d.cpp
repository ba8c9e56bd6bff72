// A pyramid of boxes that settles and stays awake, as in Box2D's testbed.
// NOLINTFILE: its headers come with the package.
#include <cstdio>

#include "box2d/box2d.h"

constexpr int rows = 20, steps = 1200;

int main() {
    b2World world(b2Vec2(0, -10));
    world.SetAllowSleeping(false);
    b2BodyDef body;
    b2EdgeShape ground;
    ground.SetTwoSided(b2Vec2(-40, 0), b2Vec2(40, 0));
    world.CreateBody(&body)->CreateFixture(&ground, 0);

    b2PolygonShape box;
    box.SetAsBox(0.5f, 0.5f);
    body.type = b2_dynamicBody;
    for (int row = 0; row < rows; row++)
        for (int place = 0; place < rows - row; place++) {
            body.position.Set(0.5625f * row + 1.125f * place, 0.55f + 1.05f * row);
            world.CreateBody(&body)->CreateFixture(&box, 5);
        }

    for (int step = 0; step < steps; step++)
        world.Step(1.0f / 60, 8, 3);
    for (const b2Body *each = world.GetBodyList(); each; each = each->GetNext())
        std::printf("%.9g %.9g\n", each->GetPosition().x, each->GetPosition().y);
}

// Box2D: boxes and balls fall on the ground and on a hanging chain. NOLINTFILE
#include <box2d/box2d.h>

static b2Body *addBody(b2World &world, const b2Shape &shape, float x, float y, b2BodyType type) {
    b2BodyDef body;
    body.type = type;
    body.position.Set(x, y);
    b2Body *result = world.CreateBody(&body);
    result->CreateFixture(&shape, 1);
    return result;
}

int main() {
    b2World world({0, -10});
    b2PolygonShape floor, box;
    floor.SetAsBox(60, 1);
    box.SetAsBox(0.5f, 0.4f);
    b2CircleShape ball;
    ball.m_radius = 0.45f;

    b2Body *link = addBody(world, floor, 0, -1, b2_staticBody);
    for (int i = 0; i < 12; i++) {
        b2Body *next = addBody(world, box, i + 0.5f, 4, b2_dynamicBody);
        b2RevoluteJointDef joint;
        joint.Initialize(link, next, b2Vec2(i, 4));
        world.CreateJoint(&joint);
        link = next;
    }
    for (int i = 0; i < 200; i++)
        addBody(world, i % 3 ? static_cast<b2Shape &>(box) : ball, i % 13 * 1.1f - 7, 6 + i * 0.1f,
                b2_dynamicBody);
    for (int step = 0; step < 400; step++)
        world.Step(1 / 60.0f, 8, 3);
}

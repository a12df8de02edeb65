"""Bodies that would now push, be crushed or be swept. yard-v1.rec is of it, so it must not change."""

import pyengine as pe


class Walker(pe.Component):
    body: pe.Body = pe.sibling()
    hits: int = 0

    def update(self, dt: float) -> None:
        self.body.vx, self.body.vy = 100 - self.transform.x, 60 - self.transform.y

    @pe.on(pe.Hit)
    @pe.on(pe.Touch)
    def count(self, message: object) -> None:
        self.hits += 1


def setup(world: pe.World) -> None:
    for index in range(20):
        collider = pe.Collider(10, 10, solid=index > 1, shape="box" if index % 3 else "circle")
        world.spawn(pe.Transform(index * 9, index % 4 * 40), collider, pe.Body(max_slope=0), Walker())

    world.spawn(pe.Transform(0, 300), pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16)}, [[1] * 30]))
    world.spawn(pe.Transform(50, 250), pe.Collider(60, 20, solid=True), pe.Body(vy=30))
    world.spawn(pe.Transform(52, 290), pe.Collider(10, 16), pe.Body(gravity=900), pe.Health(9))
    world.spawn(pe.Transform(150, 200), pe.Collider(20, 20, solid=True), pe.Health(9))
    world.spawn(pe.Transform(150, 200), pe.Collider(2, 2), pe.Body(vx=60), pe.Damage(single_use=True))

    world.spawn(pe.Transform(200, 280), pe.RigidBody(14, 14, friction=0, vx=30))
    world.spawn(pe.Transform(400, 100), pe.Collider(2, 200, solid=True))
    world.spawn(pe.Transform(300, 100), pe.RigidBody(4, 4, vx=4000, gravity=0))


if __name__ == "__main__":
    pe.run(setup)

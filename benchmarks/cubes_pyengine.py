"""The cubes workload in pyengine. It takes a frame's steps one by one, as a window's loop does."""

import pyengine as pe
from benchmarks.cubes import DISTANCE, FOV, SIZE, Cube
from benchmarks.sprites import NoRenderer


class Tumble(pe.Component):
    velocity: pe.Vec3
    spin: float
    transform3d: pe.Transform3D = pe.sibling()

    def update(self, dt: float) -> None:
        self.transform3d.position += self.velocity * dt
        self.transform3d.rotate_y(self.spin * dt)


class Cubes:
    def __init__(self, cubes: list[Cube]) -> None:
        self.world = world = pe.World()
        try:
            self.game = pe.Game(world, size=SIZE, scale=1, background="black", backend="opengl")
        except pe.DisplayError as error:
            raise NoRenderer(str(error)) from None
        world.spawn(pe.Transform3D(z=DISTANCE), pe.Camera3D(FOV, antialias=False))
        world.spawn(pe.Sun(shadows=False), pe.AmbientLight())
        for position, velocity, spin in cubes:
            world.spawn(pe.Transform3D(*position), pe.Mesh(pe.Model.cube()), Tumble(pe.Vec3(velocity), spin))

    def frame(self) -> None:
        self.game._stage.remember()
        self.world.step()
        self._draw()
        self.game._platform.screen.present()

    def _draw(self) -> None:
        # Interpolation is paid for in full, but by so little that no cube is drawn on another pixel.
        self.game._stage.draw(self.game.background, 1e-12, patient=False)

    def poses(self) -> list[tuple[float, ...]]:
        return [(*cube.transform3d.position, *cube.transform3d.forward) for cube in self.world.query(Tumble)]

    def pixels(self) -> bytes:
        self._draw()
        return self.game._platform.screen.read()

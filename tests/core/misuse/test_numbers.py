"""NaN, infinite, huge and tiny numbers in every field that collision and drawing read."""

import contextlib
import math
import os
import random
import sys
from pathlib import Path

import pytest

import pyengine as pe
from pyengine._core.ecs.validation import validate

GAMES = 400 if "PYENGINE_EVERY_MOMENT" in os.environ else 12
ART = Path(pe.__file__).parent / "tools/template/assets"
SIZES = (
    math.inf,
    sys.float_info.max,
    1e300,
    1e154,
    1e39,
    1e19,
    2.0**53,
    2.0**31,
    1e6,
    1e-7,
    1e-160,
    5e-324,
    0.0,
)
FLOATS = (math.nan, math.nan, *SIZES, *(-size for size in SIZES))
INTS = (-(2**63), -(2**31) - 1, -1, 0, 7, 2**31, 2**32, 2**63 - 1)
REFUSALS = (pe.EngineError, ValueError, OverflowError)

MAP = """<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8">
<tile id="0"><image source="{0}"/></tile></tileset>
<imagelayer id="1" name="sky" repeatx="1" repeaty="1"><image source="{0}"/></imagelayer>
<layer id="2" name="floor" width="2" height="2"><data encoding="csv">1,0,1,1</data></layer>
<objectgroup id="3" name="things"><object id="1" gid="1" x="4" y="9" width="8" height="8"/></objectgroup>
</map>"""


class Vandal:
    def __init__(self, seed):
        self.dice, self.world = random.Random(seed), pe.World(seed, assets=ART)
        self.done = self.refused = 0

    def number(self):
        return self.dice.choice(FLOATS) if self.dice.random() < 0.4 else self.dice.uniform(-20, 20)

    def numbers(self, count):
        return [self.number() for _ in range(count)]

    def attempt(self, action, *arguments, **options):
        try:
            action(*arguments, **options)
            self.done += 1
        except REFUSALS:
            self.refused += 1

    @contextlib.contextmanager
    def spoiling(self, count):
        """Some fields are spoiled inside the block, and most are mended after it."""
        components = [component for entity in self.world for component in entity.components]
        fields = [
            (component, field.name, value)
            for component in components
            for field in component.__layout__.fields
            if field.name[0] != "_"
            and type(value := getattr(component, field.name, None)) in (float, int, bool)
        ]
        fields = self.dice.sample(fields, count)
        for component, name, value in fields:
            choices = {float: FLOATS, int: INTS, bool: (not value,)}[type(value)]
            self.attempt(setattr, component, name, self.dice.choice(choices))
        yield
        for component, name, value in fields:
            if self.dice.random() < 0.8:
                self.attempt(setattr, component, name, value)

    def adopt(self):
        child, parent = self.dice.sample(list(self.world), 2)
        self.attempt(setattr, child, "parent", parent)


def test_collision_takes_or_refuses_any_number():
    for seed in range(GAMES):
        vandal = Vandal(seed)
        world, dice, space = vandal.world, vandal.dice, vandal.world.space
        cells = {1: pe.CellShape(0, 0, 8, 8), 2: pe.CellShape(0, 0, 8, 8, shape="rising")}
        grid = world.add(pe.GridCollider(8, 8, cells, rows=[[0, 0, 2], [1, 2, 1], [1, 1, 1]]))
        for index in range(14):
            shape = ("box", "circle", "rising", "falling")[index % 4]
            collider = pe.Collider(6, 6, solid=index % 3 == 0, one_way=index == 7, shape=shape)
            body = [pe.Body(dice.uniform(-99, 99), 0, gravity=900)] * (index % 5 > 0)
            world.spawn(pe.Transform(dice.uniform(0, 24), dice.uniform(-16, 16)), collider, *body)
        for _ in range(seed % 4):
            vandal.adopt()
        for _ in range(25):
            with vandal.spoiling(6):
                vandal.attempt(world.step, 2)
                vandal.attempt(space.pairs)
                vandal.attempt(space.at_point, *vandal.numbers(2))
                vandal.attempt(space.in_area, *sorted(vandal.numbers(4)))
                vandal.attempt(space.in_radius, *vandal.numbers(3))
                vandal.attempt(space.nearest, *vandal.numbers(2), within=abs(vandal.number()))
                vandal.attempt(space.raycast, *vandal.numbers(4))
                vandal.attempt(
                    space.shapecast, dice.choice(list(world.query(pe.Collider))), *vandal.numbers(4)
                )
                vandal.attempt(grid.cell_at, *vandal.numbers(2))
                space._validate()
                vandal.attempt(grid.cells_under, dice.choice(list(world)))
                vandal.attempt(grid.__setitem__, (dice.choice(INTS), dice.choice(INTS)), 1)
        validate(world)
        assert vandal.done > vandal.refused > 0


class Scribble(pe.Drawing):
    vandal: Vandal = pe.transient(default=None)

    def draw(self, canvas):
        vandal, number = self.vandal, self.vandal.number
        points = [vandal.numbers(2) for _ in range(4)]
        vandal.attempt(canvas.rectangle, *vandal.numbers(4), outline=number())
        vandal.attempt(canvas.ellipse, *vandal.numbers(4), outline=number())
        vandal.attempt(canvas.line, points, width=number())
        vandal.attempt(canvas.polygon, points, outline=number())
        vandal.attempt(canvas.image, "gem.png", *vandal.numbers(2), rotation=number(), scale_x=number())
        vandal.attempt(canvas.text, "hi", *vandal.numbers(2), wrap=number())


def test_drawing_takes_or_refuses_any_number(tmp_path):
    (tmp_path / "level.tmx").write_text(MAP.format(ART / "gem.png"))
    for seed in range(GAMES):
        vandal = Vandal(seed)
        world, triangle, scribble = vandal.world, [(0, 0), (9, 2), (3, 8)], Scribble()
        scribble.vandal = vandal
        world.load_map(tmp_path / "level.tmx")
        for component in (
            *(pe.Sprite("gem.png"), pe.Backdrop("gem.png"), pe.Text("hi"), pe.Label("ho"), pe.Camera()),
            *(
                pe.Shape(9, 9),
                pe.Shape(9, 9, kind="ellipse", outline=2),
                pe.Line(triangle),
                pe.Polygon(triangle),
            ),
            *(pe.Particles(rate=60, burst=5), pe.Particles(burst=5, image="gem.png"), scribble),
        ):
            world.add(component)
        for _ in range(seed % 4):
            vandal.adopt()
        with pe.Game(world, size=(32, 24), headless=True) as game:
            for _ in range(15):
                with vandal.spoiling(12):
                    vandal.attempt(game.frame)
        validate(world)
        assert vandal.done > vandal.refused > 0


@pytest.mark.parametrize("number", [math.nan, -math.inf, sys.float_info.max, -0.0, 5e-324])
def test_any_number_comes_back_from_a_snapshot_and_a_save(world, number, tmp_path):
    parent = world.spawn(pe.Transform(*[number] * 5))
    child = world.spawn(pe.Transform(*[number] * 5), parent=parent)
    before, snapshot = (repr(child.world_transform), world.digest()), world.snapshot()
    parent.destroy()
    world.step()
    world.restore(snapshot)
    assert (repr(child.world_transform), world.digest()) == before

"""What is on the range. Rigid bodies rest on an ordinary grid of tiles, and on each other."""

import pyengine as pe

SIZE = WIDTH, HEIGHT = 480, 270
TILE = 15
CRATE = 16
INK, ROCK = "#fff4e6", "#3d3558"

# # rock   / and v slopes
MAP = """
###.............................
###.....................#####...
###.............................
###.............................
###v.............#####..........
####v...........................
#####v........................./
######v......................./#
################################
""".split()  # noqa: SIM905
MAP_TOP = HEIGHT - len(MAP) * TILE
OUTLINES = {
    "#": ("box", [(0, 0), (TILE, 0), (TILE, TILE), (0, TILE)]),
    "/": ("rising", [(TILE, 0), (TILE, TILE), (0, TILE)]),
    "v": ("falling", [(0, 0), (TILE, TILE), (0, TILE)]),
}


class Crate(pe.Component):
    """Flashes when it is struck hard."""

    shape: pe.Shape = pe.sibling()
    glow: float = 0.0

    @pe.on(pe.Hit)
    def flash(self, hit: pe.Hit) -> None:
        self.glow = max(self.glow, min(hit.speed / 300, 1.0))

    def update(self, dt: float) -> None:
        self.glow = max(self.glow - 3 * dt, 0.0)
        self.shape.color = (200 + int(55 * self.glow), 130 + int(110 * self.glow), 60 + int(160 * self.glow))


@pe.prefab
def crate(x: float, y: float) -> list[pe.Component]:
    return [
        pe.Transform(x, y),
        pe.RigidBody(CRATE, CRATE, friction=0.6),
        pe.Shape(CRATE, CRATE, "#c8823c"),
        Crate(),
        pe.DestroyOutsideCamera(margin=200),
    ]


@pe.prefab
def slats() -> pe.Component:
    """A crate's child."""
    edge = CRATE / 2 - 1
    corners = [(-edge, -edge), (edge, -edge), (edge, edge), (-edge, edge), (-edge, -edge), (edge, edge)]
    return pe.Line(corners, "#6b3d1f", width=2, layer=1)


@pe.prefab
def shot(x: float, y: float, vx: float, vy: float) -> list[pe.Component]:
    return [
        pe.Transform(x, y),
        pe.RigidBody(12, 12, shape="circle", mass=5, elasticity=0.3, vx=vx, vy=vy),
        pe.Shape(12, 12, "#7ff0ff", kind="ellipse"),
        pe.Lifetime(4),
    ]


def build(world: pe.World) -> None:
    """Spawn the ground and the crates."""
    sky = pe.Shape(WIDTH, HEIGHT, "#1a1028", layer=-1)
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT / 2), sky)
    cells = {ord(key): pe.CellShape(0, 0, TILE, TILE, shape=shape) for key, (shape, _) in OUTLINES.items()}
    world.spawn(pe.Transform(0, MAP_TOP), pe.GridCollider(TILE, TILE, cells, map(str.encode, MAP)))
    for row, letters in enumerate(MAP):
        for column, letter in enumerate(letters):
            if letter in OUTLINES:
                corner = pe.Transform(column * TILE, MAP_TOP + row * TILE)
                world.spawn(corner, pe.Polygon(OUTLINES[letter][1], ROCK))
    _stack(world, 19.5 * TILE, MAP_TOP + 4 * TILE, (3, 2, 2, 1))
    _stack(world, 26.5 * TILE, MAP_TOP + TILE, (4, 3, 2, 1))


def _stack(world: pe.World, x: float, floor: float, counts: tuple[int, ...]) -> None:
    for level, count in enumerate(counts):
        for place in range(count):
            centre = x + (place - (count - 1) / 2) * (CRATE + 1), floor - (level + 0.5) * CRATE
            world.spawn(slats()).parent = world.spawn(crate(*centre))

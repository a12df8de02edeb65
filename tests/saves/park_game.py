"""A small game that uses every stock component, and every kind of value that a save can hold.

The save park/version-1.sav names what is here, so rename and remove nothing.
"""

import collections
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyengine as pe

FOLDER = Path(__file__).parent / "park"


class Weather(Enum):
    SUN = 1
    RAIN = 2


@dataclass(frozen=True)
class Ticket:
    price: float


class Bench(NamedTuple):
    x: int
    painted: bool


class Warden(pe.Component):
    visitors: int = 0
    open: bool = True
    weather: Weather = Weather.SUN
    favorite: pe.Entity | None = None
    events: list = field(default_factory=list)
    things: dict = field(default_factory=dict)

    def admit(self, count):
        self.visitors += count
        self.world.spawn(duck(self.world.random.uniform(0, 9)), pe.Lifetime(0.4))

    @pe.on(Ticket)
    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    @pe.on(pe.Landed)
    @pe.on(pe.AnimationEnded)
    @pe.on(pe.Hurt)
    def note(self, message):
        self.events.append((self.world.tick, type(message).__name__))


class Rounds(pe.Manager[Warden]):
    def __init__(self):
        self.walked = 0

    def update(self, dt):
        self.walked += 1


class Flag(pe.Drawing):
    def draw(self, canvas):
        canvas.rectangle(0, 0, 3, 2, "red")


@pe.prefab
def duck(speed):
    return [pe.Shape(2, 2, "yellow"), pe.Body(vx=speed), pe.Dice()]


def build(world):
    """All but a rigid body, which does not restore exactly."""
    at, box = pe.Transform, partial(pe.Collider, 2, 2)
    for action in ("left", "right", "up", "down", "jump"):
        world.input.bind(action, "space" if action == "jump" else action)
    sheet = pe.Sheet("colors.png", 2, 2)
    world.preload(sheet)
    level = world.load_map("park.tmx", y=20)
    level.layer("ground").fill(8, 2, 40, 1, 2)
    level.layer("ground")[0, 2] = 0
    clips = {"wave": pe.Clip([0, 1, 3], fps=6, loop=False, messages={2: Ticket(0.5)})}
    hero = world.spawn(
        *(at(6, 10), box(), pe.Body(gravity=400), pe.Platformer(20), pe.Controls(), pe.Health(50)),
        *(pe.Sprite(sheet), pe.Animation(clips), warden := Warden()),
        name="hero",
    )
    world.spawn(at(9, 22), pe.Collider(6, 4), pe.Damage(1), name=Weather.RAIN)
    world.spawn(at(0, -3), pe.Particles(rate=30, burst=4), pe.Speaker("hum.wav"), parent=hero)
    world.spawn(pe.Camera(hero))[pe.Camera].shake(2, 1)
    world.spawn(pe.Backdrop("colors.png"))
    world.spawn(at(40, 0), pe.Body(), pe.TopDown(10), pe.Controls(), pe.Line([(0, 0), (4, 4)]))
    world.spawn(at(50, 0), pe.Body(), pe.Patrol(48, 52, 20), pe.Polygon([(0, 0), (4, 0), (0, 4)]))
    world.spawn(at(60, 10), box(), pe.Body(vy=30), pe.Bounce(), Flag())
    world.spawn(pe.KeyMovement(5), pe.MouseLook(), pe.Text("park"), pe.Lifetime(60))
    world.spawn(duck(500), pe.DestroyOutsideCamera())
    world.spawn(duck(1), pe.Streamed(), at(5000, 0), name="far duck")
    world.spawn(at(30, 10), pe.Label("open", background="navy"))
    world.spawn(at(30, 30), pe.Button("close"))
    sign = pe.RichText("[red]{n}[/] {icon} ducks", values={"n": 2, "icon": (sheet, 1)}, reveal=0, outline=1)
    world.tween(world.spawn(at(40, 50), sign)[pe.RichText], 1, reveal=9)
    world.every(0.25, partial(warden.admit, 2), entity=hero)
    world.tween(world.find("gate"), 1, ease="out_quad", y=0)
    world.post(Ticket(2.5), to=hero, delay=0.75)
    (gone := world.spawn(name="gone")).destroy()
    warden.favorite, warden.weather, warden.nickname = gone, Weather.RAIN, "Ash"
    warden.things = {
        Ticket(1.0): [Bench(3, True), {1, 2}, b"\0\xff", 10**30, float("inf"), Path("a/b")],
        "queue": collections.deque([hero], 3),
        "spare": pe.Health(7),
        "sprite": hero[pe.Sprite],
    }
    world.wait_for_resources()
    world.input.press_key("right")


def add_navigation(world):
    """Version 1 did not have these either."""
    pe.NavGrid.from_level(world.one(pe.Level), costs={2: 3}).fill(3, 0, 2, 1, 2)
    world.spawn(pe.Transform(1, 21), pe.NavAgent(12, target=world.find("hero")))
    world.spawn(pe.Transform(15, 21), pe.NavAgent(9, target=(1, 21)))


def add_widgets(world):
    """The stock components that version 1 did not have."""
    world.input.bind("wave", "v")
    window = world.spawn(pe.Panel(), pe.Column(), pe.Anchor("top_left", y=70), name="window")
    world.spawn(pe.RichText("[gold]{who}[/]'s park", values={"who": "A"}, reveal=4), parent=window)
    row, rows = (world.spawn(part, parent=window) for part in (pe.Row(), pe.Scroll(height=30)))
    world.spawn(pe.Checkbox("Open", checked=True), pe.Tooltip("To visitors"), parent=row)
    world.spawn(pe.KeyBinder("Wave", action="wave"), parent=row)
    world.spawn(pe.Slider("Fee", value=0.25), parent=rows)
    world.spawn(pe.TextField("Elm Park"), parent=rows)
    grid = world.spawn(pe.Grid(2), pe.DropTarget(), parent=rows)
    world.spawn(pe.Button("Close", on_activate=window.destroy), pe.Draggable(), parent=grid)
    for widget in (*world.query(pe.Checkbox), *world.query(pe.KeyBinder), grid.children[0][pe.Button]):
        widget.focusable = False  # or they would take the keys that the visitor holds
    world.one(pe.Slider).focusable = world.one(pe.TextField).focusable = False


def add_looks(world):
    minimap = pe.Image.from_pixels(4, 4)
    minimap.set_pixel(1, 2, "red")
    world.spawn(pe.Camera(image=minimap, smoothing=0.1, offset_x=3), pe.Body(vx=5), pe.Light(30, "gold"))
    materials = pe.Flash(), pe.Outline("red"), pe.PaletteSwap("colors.png"), pe.Dissolve()
    world.spawn(pe.Sprite(minimap), *materials, pe.Ambient(up_to_layer=3), pe.Blur(), pe.Bloom(), pe.CRT())
    world.tween(materials[3], 9, amount=1.0, color="blue")


def add_3d(world):
    at = pe.Transform3D
    world.spawn(at(z=6), pe.Camera3D(50), pe.FlyMovement(), pe.MouseLook3D(), pe.PointLight(9, "gold"))
    kite = world.spawn(at(x=1, yaw=30), pe.Mesh("kite.gltf", color="red"), pe.Animation3D(), name="kite")
    tail = pe.BoneAttachment("Kite"), pe.Billboard("colors.png"), pe.SphereTrigger(swept=True), pe.Pin3D()
    world.spawn(*tail, parent=kite, name="tail")
    world.spawn(pe.Mesh(pe.Model.cube(2), metallic=1), pe.BoxTrigger(2, 2, 2), name="hut")
    world.spawn(pe.Sun(shadows=False), pe.AmbientLight(), pe.Fog(), pe.Skybox("colors.png"))
    world.wait_for_resources()

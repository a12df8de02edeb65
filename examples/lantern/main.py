"""Lantern: keep your light until dawn, against thousands of moths.

WASD or the left stick walks, and the mouse or the right stick aims. Escape pauses, to save or load.
With --autoplay, a bot plays.
"""

import math
import random
import sys
from collections.abc import Callable
from enum import Enum
from functools import partial
from pathlib import Path

import pyengine as pe

WIDTH, HEIGHT = 480, 270
NIGHT = 150  # seconds
TILE, SIDE = 16, 96  # the garden has SIDE by SIDE tiles, around (0, 0)
KEEPER, MOTHS, SPARKS, EMBERS, HEDGES = 1, 2, 4, 8, 16  # collision layers; the first two are also the teams
WINGS = pe.Sheet("assets/moth.png", 7, 7)


class Gift(Enum):
    FAN = "Fan\n\nOne more spark\nin each volley"
    BELLOWS = "Bellows\n\nVolleys come\n20% sooner"
    HEAT = "White heat\n\nSparks burn\none more moth"
    DRAUGHT = "Draught\n\nEmbers come\nfrom further"
    OIL = "Oil\n\nTwo more hearts,\nand all healed"


class Moth(pe.Component):
    """Flutters around the hedges to the lantern, and hovers ever nearer. Thousands of these run natively."""

    sprite: pe.Sprite = pe.sibling()
    agent: pe.NavAgent = pe.sibling()
    age: float = 0.0

    def update(self, dt: float) -> None:
        place, agent = self.transform, self.agent
        self.age += dt
        self.sprite.frame = int(self.age * 9) % 2
        agent.stop_distance = max(agent.stop_distance - 5 * dt, 0.0)
        sway = math.sin(self.age * agent.speed / 20)
        if agent.vx != 0 or agent.vy != 0:
            heading = math.atan2(agent.vy, agent.vx)
            place.x -= math.sin(heading) * sway * 30 * dt
            place.y += math.cos(heading) * sway * 30 * dt
            place.rotation = math.degrees(heading + 0.5 * sway)

    @pe.on(pe.Died)
    def burn(self, message: pe.Died) -> None:
        ash = pe.Particles(burst=5, speed=50, drag=4, lifetime=0.4, size=1, color=self.sprite.tint, once=True)
        self.world.spawn(pe.Transform(self.transform.x, self.transform.y), ash)
        self.world.spawn(pe.Transform(self.transform.x, self.transform.y), ember())


class Ember(pe.Component):
    def update(self, dt: float) -> None:
        keeper = self.world.find("keeper")
        if keeper is None:
            return
        dx, dy = keeper.transform.x - self.transform.x, keeper.transform.y - self.transform.y
        distance = math.hypot(dx, dy)
        if 0 < distance < keeper[Keeper].reach:
            self.transform.x += dx / distance * 190 * dt
            self.transform.y += dy / distance * 190 * dt


class Spark(pe.Component):
    heat: int

    @pe.on(pe.Touch)
    def strike(self, touch: pe.Touch) -> None:
        touch.other[pe.Health].hurt(1)
        self.heat -= 1
        if self.heat == 0:
            self.entity.destroy()

    @pe.on(pe.Hit)
    def fizzle(self, hit: pe.Hit) -> None:
        self.entity.destroy()


class Lantern(pe.Component):
    """Throws volleys of sparks where the player aims."""

    aim: float = 0.0
    sparks: int = 2
    heat: int = 1
    period: float = 0.35
    wait: float = 0.0

    def update(self, dt: float) -> None:
        actions, place = self.world.input, self.transform
        dx, dy = actions.vector("aim_left", "aim_right", "aim_up", "aim_down")
        if dx or dy:
            self.aim = math.degrees(math.atan2(dy, dx))
        elif actions.mouse.motion != (0, 0):
            x, y = actions.mouse.world_position
            self.aim = math.degrees(math.atan2(y - place.y, x - place.x))
        self.wait -= dt
        if self.wait <= 0:
            self.wait = self.period
            self.world.audio.play("assets/spark.wav", volume=0.25, pitch_variation=0.1)
            for index in range(self.sparks):
                angle = self.aim + 9 * (index - (self.sparks - 1) / 2)
                self.world.spawn(spark(angle, self.heat), pe.Transform(place.x, place.y, angle))


class Beam(pe.Component):
    """Turns a cone of light to where its parent aims. The hedges are solid, so they cast shadows."""

    def update(self, dt: float) -> None:
        if (keeper := self.entity.parent) is not None:
            turn = (keeper[Lantern].aim - self.transform.rotation + 180) % 360 - 180
            self.transform.rotation += turn * min(14 * dt, 1)


class Keeper(pe.Component):
    """The player: gathers embers, and grows by them."""

    legs: pe.TopDown = pe.sibling()
    sprite: pe.Sprite = pe.sibling()
    health: pe.Health = pe.sibling()
    lantern: Lantern = pe.sibling()
    level: int = 1
    embers: int = 0
    reach: float = 70.0
    quiet_until: float = 0.0

    @property
    def needed(self) -> int:
        return 3 + 2 * self.level**2

    def update(self, dt: float) -> None:
        walking = bool(self.legs.move_x or self.legs.move_y)
        self.sprite.frame = int(self.world.time * 8) % 2 if walking else 0
        self.sprite.flip_x = abs(self.lantern.aim) > 90
        self.sprite.alpha = 0.5 if self.health.immunity > 0 else 1.0
        if self.embers >= self.needed:
            self.embers -= self.needed
            self.level += 1
            self.world.audio.play("assets/level.wav")
            self.world.scenes.push(partial(choose_gift, self), overlay=True)

    @pe.on(pe.Touch)
    def gather(self, touch: pe.Touch) -> None:
        if Ember in touch.other:
            touch.other.destroy()
            self.embers += 1
            if self.world.time >= self.quiet_until:  # a dozen chimes at once would add up to a din
                self.quiet_until = self.world.time + 0.05
                self.world.audio.play("assets/ember.wav", volume=0.15)

    @pe.on(pe.Hurt)
    def flinch(self, message: pe.Hurt) -> None:
        self.world.one(pe.Camera).shake()
        self.world.audio.play("assets/hurt.wav")

    def take(self, gift: Gift) -> None:
        match gift:
            case Gift.FAN:
                self.lantern.sparks += 1
            case Gift.BELLOWS:
                self.lantern.period *= 0.8
            case Gift.HEAT:
                self.lantern.heat += 1
            case Gift.DRAUGHT:
                self.reach += 30
            case Gift.OIL:
                self.health.maximum += 2
                self.health.heal(self.health.maximum)


@pe.prefab
def keeper() -> list[pe.Component]:
    sprite = pe.Sprite(pe.Sheet("assets/keeper.png", 13, 13), layer=3)
    collider = pe.Collider(7, 9, layer=KEEPER, mask=MOTHS | EMBERS | HEDGES)
    body = [collider, pe.Body(), pe.TopDown(75), pe.Controls()]
    return [sprite, *body, pe.Health(5, team=KEEPER, grace=1), Lantern(), Keeper(), pe.Light(140, "#ffb868")]


@pe.prefab
def moth(toughness: int, speed: float, hover: float, prey: pe.Entity) -> list[pe.Component]:
    return [
        pe.Sprite(WINGS, tint=("#9d8fd8", "#5fd0c5", "#f0709a")[toughness - 1], layer=2),
        pe.Collider(6, 6, layer=MOTHS, mask=KEEPER | SPARKS),
        pe.Health(toughness, team=MOTHS),
        pe.Damage(team=MOTHS, single_use=True),
        pe.NavAgent(speed, target=prey, stop_distance=hover, radius=6),
        Moth(),
    ]


@pe.prefab
def spark(angle: float, heat: int) -> list[pe.Component]:
    body = pe.Body(vx=260 * math.cos(math.radians(angle)), vy=260 * math.sin(math.radians(angle)))
    collider = pe.Collider(5, 5, layer=SPARKS, mask=MOTHS | HEDGES)
    looks = pe.Shape(7, 2, "#ffe9a0", layer=4), pe.Light(22, "#ffb868", intensity=0.7, shadows=False)
    return [*looks, collider, body, Spark(heat), pe.Lifetime(0.7)]


@pe.prefab
def ember() -> list[pe.Component]:
    collider = pe.Collider(6, 6, layer=EMBERS, mask=KEEPER)
    return [pe.Shape(2, 2, "#ff9d3b", layer=4), collider, Ember(), pe.Lifetime(20)]


def plant_garden(world: pe.World) -> None:
    """Hedges stop the keeper and the sparks. The navigation grid follows them, so the moths go around."""
    chance = random.Random(7)  # the same garden every night
    edge, cells = range(SIDE), set[tuple[int, int]]()
    for row in range(3, SIDE - 8, 9):
        for column in range(3, SIDE - 8, 9):  # one hedge to a plot, so that none closes another's gap
            x, y, length = column + chance.randrange(3), row + chance.randrange(3), chance.randint(3, 5)
            across, down = chance.choice([(length, 1), (1, length), (length, 3), (3, length)])
            cells |= {(x + i, y) for i in range(across)} | {(x, y + i) for i in range(down)}
    cells = {cell for cell in cells if math.dist(cell, (SIDE / 2, SIDE / 2)) > 4}
    cells |= {cell for i in edge for end in (0, SIDE - 1) for cell in ((i, end), (end, i))}
    rows = [[(column, row) in cells for column in edge] for row in edge]
    corner = -TILE * SIDE / 2
    hedges = pe.GridCollider(TILE, TILE, {1: pe.CellShape(0, 0, TILE, TILE)}, rows, layer=HEDGES)
    world.spawn(pe.Transform(corner, corner), hedges, pe.NavGrid(TILE, TILE, size=(SIDE, SIDE), solids=True))
    for column, row in sorted(cells):
        place = pe.Transform(corner + TILE * (column + 0.5), corner + TILE * (row + 0.5))
        world.spawn(place, pe.Sprite("assets/hedge.png", flip_x=chance.random() < 0.5, layer=1))


class Night(pe.Component):
    """Sends moths, ever faster, and ends the game."""

    due: float = 10.0

    def update(self, dt: float) -> None:
        world, chance = self.world, self.world.random
        if world.scenes.top is not world:  # a gift was offered in this very tick
            return
        player = world.find("keeper")
        if player is None or world.time >= NIGHT:
            world.scenes.push(partial(game_over, player is not None), overlay=True)
            return
        if world.input.pressed("pause"):
            world.scenes.push(partial(pause, world), overlay=True)
        lateness = world.time / NIGHT
        grid = world.one(pe.NavGrid)
        self.due += (5 + 260 * lateness**2) * dt
        while self.due >= 1:
            self.due -= 1
            side = chance.uniform(0, math.tau)
            x, y = player.transform.x + 290 * math.cos(side), player.transform.y + 290 * math.sin(side)
            toughness = 1 + int(2.9 * lateness * chance.random())
            speed, hover = chance.uniform(50, 90), chance.uniform(60, 240)
            if grid.is_open(x, y):
                world.spawn(moth(toughness, speed, hover, player), pe.Transform(x, y))


class Hud(pe.Drawing):
    def draw(self, canvas: pe.Canvas) -> None:
        left = max(0, math.ceil(NIGHT - self.world.time))
        canvas.rectangle(0, 0, WIDTH, 18, "#05060fc0", origin_x=0, origin_y=0)
        canvas.text(f"Dawn in {left // 60}:{left % 60:02}", WIDTH / 2, 10, "white")
        for player in self.world.query(Keeper):
            share = min(player.embers / player.needed, 1)
            canvas.rectangle(0, 1, WIDTH * share, 2, "#ff9d3b", origin_x=0)
            canvas.text("♥" * int(player.health.maximum), 6, 10, "#3a3350", align="left")
            canvas.text("♥" * int(player.health.points), 6, 10, "#f0506a", align="left")
            tally = f"{len(self.world.query(Moth)):,} moths   Level {player.level}"
            canvas.text(tally, WIDTH - 6, 10, "#9d8fd8", align="right")


class Bot(pe.Component):
    """Plays by the player's own actions: it shoots the nearest moth, and flees that or seeks an ember."""

    def update(self, dt: float) -> None:
        space, x, y = self.world.space, self.transform.x, self.transform.y
        threat, prize = space.nearest(x, y, mask=MOTHS), space.nearest(x, y, mask=EMBERS)
        if threat is not None:
            dx, dy = threat.transform.x - x, threat.transform.y - y
            self.push("aim_", dx, dy)
            if prize is None or math.hypot(dx, dy) < 30:
                self.push("", -dx, -dy)
            elif path := self.world.one(pe.NavGrid).path((x, y), prize.transform.position, radius=5):
                self.push("", *(path[min(1, len(path) - 1)] - (x, y)))

    def push(self, stick: str, dx: float, dy: float) -> None:
        length = math.hypot(dx, dy) or 1
        for way, amount in (("left", -dx), ("right", dx), ("up", -dy), ("down", dy)):
            self.world.input.press(stick + way, max(amount / length, 0))


def menu(world: pe.World, title: str, layout: pe.Row | pe.Column, *buttons: pe.Button) -> pe.Label:
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT / 2), pe.Shape(WIDTH, HEIGHT, "#05060f", alpha=0.6))
    choices = world.spawn(pe.Transform(WIDTH / 2, 150), layout)
    for button in buttons:
        world.spawn(button, parent=choices)
    return world.spawn(pe.Transform(WIDTH / 2, 80), pe.Label(title, "#ffe9a0", size=16))[pe.Label]


def pause(night: pe.World, world: pe.World) -> None:
    def attempt(text: str, action: Callable[[Path], object]) -> None:
        try:
            action(pe.user_folder("lantern") / "night.save")
        except pe.SaveError as error:
            title.text = f"{text} failed"
            print(error, file=sys.stderr)
        else:
            world.scenes.pop()

    resume = pe.Button("Resume", on_activate=world.scenes.pop)
    save = pe.Button("Save", on_activate=partial(attempt, "Save", night.save))
    load = pe.Button("Load", on_activate=partial(attempt, "Load", night.restore))
    title = menu(world, "Paused", pe.Column(gap=8, width=80), resume, save, load)


def choose_gift(player: Keeper, world: pe.World) -> None:
    def choose(gift: Gift) -> None:
        player.take(gift)
        world.scenes.pop()

    gifts = world.random.sample(list(Gift), 3)
    cards = [pe.Button(gift.value, message=gift, width=116, height=70) for gift in gifts]
    menu(world, f"Level {player.level}", pe.Row(gap=12), *cards)
    world.subscribe(Gift, choose)
    if Bot in player.entity:
        world.post(min(gifts, key=list(Gift).index), delay=0.5)


def game_over(won: bool, world: pe.World) -> None:
    again = pe.Button("Another night", on_activate=partial(world.scenes.clear, setup))
    menu(world, "The sun is up" if won else "The light is out", pe.Column(), again)


def setup(world: pe.World) -> None:
    for way in ("left", "right", "up", "down"):
        world.input.bind(f"aim_{way}", f"pad_right_stick_{way}")
    world.input.bind("pause", "escape", "pad_start")
    plant_garden(world)
    player = world.spawn(keeper())
    world.add(pe.Ambient("#444c88", up_to_layer=3))  # sparks and embers, on layer 4, glow by themselves
    world.spawn(pe.Light(250, "#ffd9a0", spread=50, softness=0.8), Beam(), parent=player)
    if "--autoplay" in sys.argv:
        player.add(Bot())
    world.add(pe.Camera(player, smoothing=0.1, size=(WIDTH, HEIGHT)))
    world.add(pe.Backdrop("assets/meadow.png", 1, 1))
    world.add(Hud(screen=True))
    world.add(Night())


if __name__ == "__main__":
    pe.run(setup, title="Lantern", size=(WIDTH, HEIGHT))

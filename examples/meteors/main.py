import pyengine as pe

WIDTH, HEIGHT = 320, 180
FRIENDS, FOES = 1, 2


class Star(pe.Component):
    speed: float

    def update(self, dt: float) -> None:
        self.transform.y = (self.transform.y + self.speed * dt) % HEIGHT


def add_stars(world: pe.World) -> None:
    for _ in range(300):
        nearness = world.random.random() ** 3
        place = pe.Transform(world.random.uniform(0, WIDTH), world.random.uniform(0, HEIGHT))
        world.spawn(place, Star(10 + 60 * nearness), pe.Shape(1, 1, alpha=0.2 + 0.7 * nearness, layer=-1))


class Pilot(pe.Component):
    reload: float = 0.0

    def update(self, dt: float) -> None:
        place = self.transform
        place.x = max(8, min(place.x, WIDTH - 8))
        place.y = max(8, min(place.y, HEIGHT - 8))
        self.reload -= dt
        if self.reload <= 0 and self.world.input.held("fire"):
            self.reload = 0.2
            self.world.spawn(shot(), pe.Transform(place.x, place.y - 10))


@pe.prefab
def ship() -> list[pe.Component]:
    health = pe.Health(3, team=FRIENDS, grace=1)
    return [pe.Sprite("ship.svg"), pe.Collider(10, 12), pe.KeyMovement(120), Pilot(), health]


@pe.prefab
def shot() -> list[pe.Component]:
    damage = pe.Damage(team=FRIENDS, single_use=True)
    return [pe.Shape(2, 6, "cyan"), pe.Collider(2, 6), pe.Body(vy=-260), damage, pe.DestroyOutsideCamera()]


class Scored:
    def __init__(self, points: int) -> None:
        self.points = points


class Bursts(pe.Component):
    points: int

    @pe.on(pe.Died)
    def burst(self, message: pe.Died) -> None:
        sparks = pe.Particles(burst=60, speed=90, drag=3, lifetime=0.7, color="orange", once=True)
        self.world.spawn(pe.Transform(self.transform.x, self.transform.y), sparks)
        self.world.post(Scored(self.points))


@pe.prefab
def meteor(size: int, speed: float) -> list[pe.Component]:
    corners = [(-0.5, -0.2), (-0.2, -0.5), (0.3, -0.45), (0.5, 0), (0.35, 0.4), (-0.1, 0.5), (-0.45, 0.3)]
    return [
        pe.Polygon([(x * size, y * size) for x, y in corners], "#9a7b66"),
        pe.Collider(size, size, shape="circle"),
        pe.Body(vy=speed),
        pe.Health(size // 8, team=FOES),
        pe.Damage(team=FOES),
        Bursts(points=size),
        pe.DestroyOutsideCamera(),
    ]


def drop_meteor(world: pe.World) -> None:
    size, speed = world.random.randint(8, 24), world.random.uniform(25, 55) + world.time
    place = pe.Transform(world.random.uniform(0, WIDTH), -12, rotation=world.random.uniform(0, 360))
    world.spawn(meteor(size, speed), place)


class Scoreboard(pe.Component):
    label: pe.Label = pe.sibling()
    score: int = 0

    def start(self) -> None:
        self.world.subscribe(Scored, self.count)

    def count(self, message: Scored) -> None:
        self.score += message.points

    def update(self, dt: float) -> None:
        player = self.world.find("ship")
        hearts = "♥" * int(player[pe.Health].points) if player else ""
        self.label.text = f"{self.score:05} {hearts}"


class LastLife(pe.Component):
    @pe.on(pe.Died)
    def lose(self, message: pe.Died) -> None:
        world = self.world
        world.after(1.0, lambda: world.scenes.push(game_over, overlay=True))


def game_over(world: pe.World) -> None:
    menu = world.spawn(pe.Column(gap=12), pe.Anchor("center"))
    world.spawn(pe.Label("GAME OVER", "gold", size=16), parent=menu)
    world.spawn(pe.Button("Play again", on_activate=lambda: world.scenes.clear(setup)), parent=menu)


def setup(world: pe.World) -> None:
    world.input.bind("fire", "space", "pad_a")
    add_stars(world)
    world.spawn(ship(), pe.Transform(160, 160), Bursts(points=0), LastLife())
    world.spawn(pe.Transform(6, 6), pe.Label("", align="left", valign="top"), Scoreboard())
    world.every(0.3, lambda: drop_meteor(world))


if __name__ == "__main__":
    pe.run(setup, title="Meteors", size=(WIDTH, HEIGHT), background="#0b1026")

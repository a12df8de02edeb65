"""Agents walk to points and after entities, alone and in crowds, and are saved like anything else."""

import math
from random import Random

import pytest
from mazes import dijkstra, eroded, free_cells, in_wall, noise, sketch

import pyengine as pe

ROOMS = sketch("""
    .....#.....
    .....#.....
    .....#.....
    .....#.....
    ...........
    .....#.....
""")


def level(rows, cell=16, **options):
    """A world with a grid, and the same walls for bodies."""
    world = pe.World(seed=1)
    walls = pe.GridCollider(cell, cell, {1: pe.CellShape(0, 0, cell, cell)}, rows)
    return world, world.spawn(pe.NavGrid(cell, cell, rows, **options), walls)[pe.NavGrid]


def walker(world, at, target, *others, **options):
    agent = pe.NavAgent(**{"speed": 120, "target": target} | options)
    world.spawn(pe.Transform(*at), agent, *others)
    return agent


def place(agent):
    return agent.transform.x, agent.transform.y


@pytest.mark.parametrize("body", [None, "box", "circle"])
@pytest.mark.parametrize(("radius", "span"), [(0, 1), (5, 1), (8, 1), (13, 2)])
def test_agents_reach_what_can_be_reached_by_a_short_way(body, radius, span):
    dice = Random(radius)
    rows = noise(dice, 28, 24, 0.3 / span**2)
    (world, _), room = level(rows), eroded(rows, span)
    goals, errands = dice.sample(free_cells(room), 3), []
    best = {goal: dijkstra(room, goal, (16, 16)) for goal in goals}
    for node in dice.sample(free_cells(room), 24):
        goal = dice.choice(goals)
        start, end = ([16 * at + 8 * span for at in each] for each in (node, goal))
        parts = [pe.Collider(2 * radius, 2 * radius, shape=body or "box", layer=2, mask=1)]
        agent = walker(world, start, end, *parts, *[pe.Body()] * bool(body), speed=dice.choice([150, 400]))
        errands.append([agent, start, end, best[goal].get(node), 0.0])
    for _ in range(450):
        before = [place(errand[0]) for errand in errands]
        world.step()
        for errand, was in zip(errands, before, strict=True):
            step = math.dist(was, place(errand[0]))
            errand[-1] += step
            assert step <= errand[0].speed / 60 + 1e-6
            assert not (step and in_wall(rows, place(errand[0]), 16, radius))
    for agent, start, end, shortest, walked in errands:
        assert (agent.arrived, agent.unreachable) == (shortest is not None, shortest is None)
        assert place(agent) == pytest.approx(end if agent.arrived else start)
        assert walked <= (shortest or 0) + 1e-6
    assert sum(errand[0].arrived for errand in errands) >= 5


def test_it_keeps_its_speed_and_says_once_that_it_has_arrived(world):
    heard = []

    class Listener(pe.Component):
        @pe.on(pe.Arrived)
        def note(self, message):
            heard.append(message)

    agent = walker(world, (0, 0), (30, 40), Listener(), speed=60)
    world.step(25)
    assert place(agent) == pytest.approx((15, 20)) and (agent.vx, agent.vy) == pytest.approx((36, 48))
    for _ in range(40):
        agent.target = (30, 40)
        world.step()
    assert place(agent) == (30, 40) and heard == [pe.Arrived(pe.Vec2(30, 40))] and agent.vx == 0
    agent.transform.x = 0
    world.step(5)
    assert place(agent) == (0, 40)
    agent.target = (30, 40)
    world.step(31)
    assert len(heard) == 2


def test_a_script_can_wait_for_its_arrival(world):
    agent = walker(world, (0, 0), None)

    async def errands():
        for agent.target in [(20, 0), (20, 20)]:
            await pe.receive(pe.Arrived)

    task = world.start_script(errands(), entity=agent.entity)
    world.step(25)
    assert task.finished and place(agent) == (20, 20)


def test_it_follows_an_entity_until_that_dies():
    world, _ = level(ROOMS)
    prey = world.spawn(pe.Transform(100, 8))
    agent = walker(world, (70, 8), prey, pe.Body(), pe.Collider(8, 8), stop_distance=40)
    world.step(2)
    assert not agent.arrived  # it is near enough, but behind a wall
    world.step(90)
    assert agent.arrived and agent.transform.x > 96
    prey.transform.position = 8, 8
    world.step(70)
    assert agent.arrived and math.dist(place(agent), (8, 8)) == pytest.approx(40)
    prey.transform.position = 170, 8
    world.step(5)
    prey.destroy()
    world.step()
    assert agent.target is None and agent.entity[pe.Body].velocity == (0, 0)


def test_it_waits_at_a_shut_door_and_goes_on_when_it_opens():
    world, grid = level(ROOMS)
    agent = walker(world, (8, 8), (170, 8))
    world.step(30)
    grid[5, 4] = 1
    world.step(60)
    assert agent.unreachable and agent.transform.x < 80
    grid[5, 0] = 0
    world.step(120)
    assert agent.arrived and not agent.unreachable


def test_it_goes_round_mud():
    rows = sketch("......... .2222222. .2222222. .2222222.")
    world, grid = level(rows, costs={2: 9})
    agent = walker(world, (8, 56), (136, 56))
    muddy = sum(world.step() or grid[grid.cell_at(place(agent))] == 2 for _ in range(120))
    assert agent.arrived and muddy <= 4  # it brushes the two corners; straight across would take 56 ticks


@pytest.mark.parametrize("start", [(88, 24), (-300, 20), (80, 900)])
def test_it_comes_out_of_a_wall_or_in_from_outside(start):
    world, _ = level(ROOMS)
    agent = walker(world, start, (170, 8), speed=600, radius=4)
    world.step(130)
    assert agent.arrived


def test_a_large_agent_waits_beside_a_target_that_hides_in_a_narrow_passage():
    world, _ = level(sketch("......#### .......... ......####"))
    agent = walker(world, (16, 16), world.spawn(pe.Transform(150, 24)), radius=12)
    world.step(60)
    assert agent.transform.x == 80 and agent.unreachable and not agent.arrived


@pytest.mark.parametrize("has_body", [False, True])
def test_it_walks_up_to_a_target_that_is_solid(has_body):
    world = pe.World()
    world.spawn(pe.NavGrid(16, 16, size=(20, 20), solids=True))
    castle = world.spawn(pe.Transform(200, 200), pe.Collider(50, 50, solid=True))
    agent = walker(world, (8, 190), castle, pe.Collider(6, 6), *[pe.Body()] * has_body)
    world.step(150)
    assert agent.arrived and agent.transform.x == pytest.approx(172 if has_body else 152)


def crowd(world, count, size, shape, target, **options):
    places = [(32 + (size + 2) * (i % 7), 32 + (size + 2) * (i // 7)) for i in range(count)]
    return [
        walker(world, at, target, pe.Body(), pe.Collider(size, size, True, shape=shape), **options)
        for at in places
    ]


@pytest.mark.parametrize(
    ("count", "size", "shape", "door"),
    [
        (120, 10, "circle", 2),
        (30, 14, "circle", 1),
        (30, 22, "circle", 2),
        (30, 10, "box", 1),
        (20, 14, "box", 1),
    ],
)
def test_a_crowd_of_solid_bodies_gets_through_a_door(count, size, shape, door):
    rows = [[0] * 16 + [int(not 9 <= y < 9 + door)] + [0] * 43 for y in range(20)]
    world, _ = level([[1] * 60, *rows, [1] * 60])
    agents = crowd(world, count, size, shape, (860, 120), stop_distance=60)
    world.step(1800)
    assert min(agent.transform.x for agent in agents) > 600


def test_nobody_backs_off_from_a_crowd_in_the_open():
    world, _ = level([[0] * 30] * 30)
    agents = crowd(world, 60, 10, "circle", world.spawn(pe.Transform(240, 240)))
    for _ in range(300):
        ways = [(240 - agent.transform.x, 240 - agent.transform.y) for agent in agents]
        world.step()
        assert all(agent.vx * x + agent.vy * y >= 0 for agent, (x, y) in zip(agents, ways, strict=True))
    steps = [math.dist(place(agent), (240 - x, 240 - y)) for agent, (x, y) in zip(agents, ways, strict=True)]
    assert sum(step < 0.25 for step in steps) > 30  # though most are held up, short of their 2 pixels a tick


def test_it_drives_a_rigid_body():
    world, _ = level(ROOMS)
    agent = walker(world, (8, 8), (168, 8), pe.RigidBody(8, 8, shape="circle", gravity=0), stop_distance=1)
    world.step(150)
    assert agent.arrived and math.dist(place(agent), (168, 8)) < 2


@pytest.mark.parametrize("way", ["target", "enabled", "remove"])
def test_its_body_stops_with_it_and_is_then_left_alone(way):
    world, body = pe.World(), pe.Body()
    agent = walker(world, (0, 0), (99, 0), body)
    world.step()
    assert body.vx == pytest.approx(120)
    if way == "remove":
        agent.entity.remove(pe.NavAgent)
    else:
        setattr(agent, way, None if way == "target" else False)
    world.step()
    assert body.vx == 0
    body.vy = 7
    world.step()
    assert body.vy == 7


def test_each_agent_uses_its_own_grid_or_the_one_that_it_is_in():
    world = pe.World()
    world.spawn(pe.Transform(-500, 0), pe.NavGrid(16, 16, size=(5, 5)))
    world.spawn(pe.NavGrid(16, 16, [[0, 1, 0]]))
    air = world.spawn(pe.NavGrid(16, 16, [[0, 0, 0]]))[pe.NavGrid]
    rat, bat = walker(world, (8, 8), (40, 8)), walker(world, (8, 8), (40, 8), grid=air)
    world.step(20)
    assert rat.unreachable and bat.arrived and (rat.grid, bat.grid) == (None, air)


def test_a_child_walks_in_the_world():
    world, _ = level(ROOMS)
    agent = pe.NavAgent(200, target=(170, 8))
    world.spawn(agent, parent=world.spawn(pe.Transform(8, 8, 30, 2, 2)))
    world.step(90)
    assert agent.arrived and agent.entity.world_transform.x == pytest.approx(170)


def test_a_subclass_has_its_own_defaults_and_fields():
    class Ogre(pe.NavAgent):
        speed = 30
        radius = 12
        rage: int = 0

    with pytest.raises(TypeError, match="redefines 'target'"):
        type("Homing", (pe.NavAgent,), {"target": (0, 0)})

    world, _ = level(ROOMS)
    ogres = world.spawn_many(2, pe.Transform(20, 20), Ogre(target=(150, 20), rage=3))
    world.step()
    assert [(ogre[Ogre].unreachable, ogre[Ogre].radius, ogre[Ogre].rage) for ogre in ogres] == [
        (True, 12, 3)
    ] * 2


class Builder(pe.Component):
    """Moves about, and puts up and takes down walls."""

    def update(self, dt):
        dice, grid = self.world.random, self.world.one(pe.NavGrid)
        self.transform.x = 400 + 300 * math.sin(self.world.time)
        if self.world.tick % 19 == 0:
            grid[dice.randrange(60), dice.randrange(50)] = dice.randrange(3)
            self.world.one(pe.GridCollider)[dice.randrange(60), dice.randrange(50)] = 1


@pytest.mark.parametrize("tick", [1, 37])
def test_the_future_is_the_same_after_a_restore_or_a_load(tmp_path, tick):
    def future(world):
        return [world.step(5) or world.digest() for _ in range(12)]

    dice = Random(tick)
    rows = noise(dice, 60, 50, 0.12, (0, 0, 0, 2))
    world, grid = level(rows, costs={2: 2.5}, solids=True)
    prey = world.spawn(pe.Transform(0, 400), Builder())
    for number, cell in enumerate(dice.sample(free_cells(rows), 60)):
        target = prey if number % 3 else grid.center_of(*dice.choice(free_cells(rows)))
        parts = [pe.Body(), pe.Collider(6, 6, solid=True)] * (number % 2)
        walker(world, grid.center_of(*cell), target, *parts, radius=dice.choice([None, 11]))
    world.step(tick)
    snapshot = world.snapshot()
    world.save(tmp_path / "chase.sav")
    expected = future(world)
    world.restore(snapshot)
    grid.path((8, 8), (700, 700), radius=30)  # questions change nothing
    assert future(world) == expected == future(pe.World.load(tmp_path / "chase.sav", compile=False))


def test_an_agent_walks_alike_whoever_shares_its_field():
    def trail(company):
        dice = Random(3)
        rows = noise(dice, 90, 90, 0.15)
        rows[1][1] = rows[88][88] = 0
        world, grid = level(rows)
        others = [walker(world, grid.center_of(*cell), None) for cell in dice.sample(free_cells(rows), 30)]
        for other in others[:company]:
            other.target = grid.center_of(88, 88)
        agent = walker(world, (24, 24), grid.center_of(88, 88), speed=900)
        return [world.step(4) or place(agent) for _ in range(45)]

    assert trail(0) == trail(1) == trail(30) and trail(0)[-1] == (1416, 1416)


def test_mistakes_are_named_and_the_other_agents_walk_on():
    world, _ = level(ROOMS)
    bad, good = walker(world, (8, 8), (60, 8)), walker(world, (8, 8), (60, 8))
    for name, value in [("target", "hero"), ("target", (0, math.inf)), ("target", pe.World().spawn())]:
        with pytest.raises(pe.EngineError, match=rf"NavAgent\.{name}"):
            setattr(bad, name, value)
    for options in [{"radius": -1}, {"speed": -1}, {"grid": 3}, {"target": pe.World().spawn()}]:
        with pytest.raises(pe.EngineError, match=rf"NavAgent\.{next(iter(options))}"):
            world.spawn(pe.NavAgent(**options))
    bad.speed = math.nan
    with pytest.raises(pe.EngineError, match=r"NavAgent\.speed on .* is nan"):
        world.step()
    assert place(bad) == (8, 8) and place(good) == (10, 8)


def test_extreme_numbers_do_no_harm():
    dice, (world, grid) = Random(1), level(ROOMS, solids=True)
    sizes = [0, 1e-300, 0.5, 30, 1e9, 1e150]
    for _ in range(300):
        start, goal = ([dice.choice(sizes) * dice.choice([-1, 1]) for _ in "xy"] for _ in "ab")
        speed, radius, near = dice.choices(sizes, k=3)
        target = dice.choice([goal, world.spawn(pe.Transform(*goal))])
        walker(world, start, target, speed=speed, radius=radius, stop_distance=near)
        grid.path(start, goal, radius=radius)
    world.step(9)
    assert all(math.isfinite(sum(place(agent))) for agent in world.query(pe.NavAgent))

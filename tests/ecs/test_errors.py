"""Mistakes get a message that names the class, the entity and the fix, and leave the world usable."""

import traceback
from dataclasses import dataclass

import pytest

import pyengine as pe


class Velocity(pe.Component):
    dy: float = 0.0


class Gravity(pe.Component):
    velocity: Velocity = pe.sibling()

    def update(self, dt):
        self.velocity.dy += 1


class Share(pe.Component):
    among: int = 1
    each: float = 0.0

    def update(self, dt):
        self.each += 6 / self.among


class Later(pe.Component, phase=pe.Phase.LATE):
    ticks: int = 0

    def update(self, dt):
        self.ticks += 1


def assert_says(caught, *words):
    text = "".join(traceback.format_exception_only(caught.value))
    assert [word for word in words if word not in text] == [], text


def assert_usable(world):
    entity = world.spawn(Velocity(), Gravity())
    world.step(2)
    assert entity[Velocity].dy == 2


def test_the_engines_errors_share_a_base():
    errors = [getattr(pe, name) for name in pe.__all__ if name.endswith("Error")]
    assert len(errors) >= 5 and all(issubclass(error, pe.EngineError) for error in errors)


def test_a_missing_sibling(world):
    with pytest.raises(pe.MissingComponentError) as caught:
        world.spawn(Gravity(), name="ball")
    assert_says(caught, "Gravity", "'ball'", "needs a Velocity", "add one to the same spawn() call")
    assert_usable(world)


def test_a_wrong_field_type(world):
    with pytest.raises(TypeError) as caught:
        world.spawn(Velocity(), name="ball")[Velocity].dy = "fast"
    assert_says(caught, "Velocity.dy", "'ball'", "not str", "float()")
    assert_usable(world)


def test_a_wrong_field_type_in_update(world):
    class Halve(pe.Component):
        hp: int = 3

        def update(self, dt):
            self.hp /= 2

    entity = world.spawn(Halve(), name="ball")
    with pytest.raises(TypeError) as caught:
        world.step()
    assert_says(caught, "Halve.hp", "'ball'", "not float", "int()")
    assert entity[Halve].hp == 3


@pytest.mark.parametrize(
    ("slip", "hook"), [("udpate", "update"), ("Update", "update"), ("strat", "start"), ("stopp", "stop")]
)
def test_a_misspelt_hook(slip, hook):
    with pytest.raises(pe.EngineError, match=f"Player defines '{slip}'; did you mean '{hook}'"):
        type("Player", (pe.Component,), {slip: lambda self, dt=0: None})


@pytest.mark.parametrize(
    "name", ["step", "shop", "stomp", "restart", "started", "state", "update_hud", "top"]
)
def test_an_ordinary_word_is_not_taken_for_a_misspelt_hook(name):
    assert getattr(type("Player", (pe.Component,), {name: lambda self: 1})(), name)() == 1


def test_a_misspelt_hook_of_a_manager():
    with pytest.raises(pe.EngineError, match="Falling defines 'eahc'; did you mean 'each'"):

        class Falling(pe.Manager[Velocity]):
            def eahc(self, velocity, dt):
                pass


def test_a_hook_that_could_not_run():
    async def coroutine(self, dt):
        pass

    def generator(self, dt):
        yield

    for update, fix in (
        (lambda self: None, r"update\(self, dt\)"),
        (coroutine, "plain"),
        (generator, "yield"),
    ):
        with pytest.raises(pe.EngineError, match=rf"Player\.update.*{fix}"):
            type("Player", (pe.Component,), {"update": update})


def test_a_handler_that_could_not_run():
    with pytest.raises(pe.EngineError, match=r"Player\.hit.*\(self, message\)"):
        type("Player", (pe.Component,), {"hit": pe.on(str)(lambda self: None)})
    with pytest.raises(pe.EngineError, match="message class"):
        pe.on("hit")


MISTAKES = {
    "field": (lambda world: Velocity(dyy=1), "Velocity", "'dyy'", "did you mean 'dy'"),
    "spawn": (lambda world: world.spawn(nmae="ball"), "'nmae'", "did you mean 'name'"),
    "spawn_many": (lambda world: world.spawn_many(2, ordre=()), "did you mean 'order'"),
    "query": (lambda world: world.query(Velocity, whitout=Gravity), "did you mean 'without'"),
    "post": (lambda world: world.post("hi", dealy=1), "did you mean 'delay'"),
    "World": (lambda world: pe.World(tickrate=30), "did you mean 'tick_rate'"),
    "class": (lambda world: type("Move", (pe.Component,), {}, afer=Gravity), "Move", "did you mean 'after'"),
    "phase": (lambda world: type("Move", (pe.Component,), {}, phase="late"), "Move", "pe.Phase"),
    "after": (lambda world: type("Move", (pe.Component,), {}, after="Gravity"), "Move", "class"),
    "transform": (lambda world: setattr(world.spawn().transform, "rotaton", 1), "did you mean 'rotation'"),
    "pos": (lambda world: setattr(world.spawn().transform, "pos", (1, 2)), "'x' and 'y'"),
    "angle": (lambda world: pe.Transform(angle=90), "did you mean 'rotation'"),
    "circle": (lambda world: pe.Shape(kind="circle"), "did you mean 'ellipse'"),
    "no annotation": (lambda world: type("Run", (pe.Component,), {"speed": 1.0})(speed=2), "speed: float"),
    "callback": (lambda world: world.add(pe.Button("Go", message=print)).activate(), "'Go'", "on_activate"),
    "key for action": (lambda world: world.input.held("space"), "bind('space', 'space')"),
    "tween": (lambda world: world.tween(world.spawn(), 1, fade=0), "'rotation', 'scale_x', 'scale_y', 'x'"),
    "class for instance": (lambda world: world.spawn(Velocity, name="ball"), "'ball'", "write Velocity()"),
    "list of components": (lambda world: world.spawn([Velocity()]), "unpack"),
    "name for component": (lambda world: world.spawn("ball"), "str", "name="),
    "instance for class": (lambda world: world.spawn()[Velocity()], "pass the class"),
    "name": (lambda world: world.spawn(name=3), "string or an enum member"),
    "order": (lambda world: world.spawn(order=Gravity), "tuple of classes"),
    "no classes": (lambda world: world.query(), "at least one"),
    "list of classes": (lambda world: world.query([Velocity, Gravity]), "unpack"),
    "tuple of classes": (lambda world: world.query((Velocity, Gravity)), "unpack"),
    "no count": (lambda world: world.spawn_many(Velocity()), "number of entities first"),
    "negative count": (lambda world: world.spawn_many(-1), "0 or more"),
    "huge count": (lambda world: world.spawn_many(10**12), "at most"),
    "seconds for ticks": (lambda world: world.step(1 / 60), "step()", "ticks"),
    "negative ticks": (lambda world: world.step(-1), "0 or more"),
    "name for id": (lambda world: world.entity("ball"), "find("),
    "tick_rate": (lambda world: pe.World(tick_rate=0), "tick_rate", "positive"),
    "delay": (lambda world: world.post("hi", delay="1"), "delay", "seconds"),
    "topic": (lambda world: world.subscribe("hit", print), "message class"),
    "listener": (lambda world: world.subscribe(str, None), "callable"),
}


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_a_wrong_call(world, mistake):
    call, *words = mistake
    with pytest.raises(pe.EngineError) as caught:
        call(world)
    assert_says(caught, *words)
    assert_usable(world)


def test_a_pair_for_a_number():
    with pytest.raises(TypeError, match=r"Transform\.x is one number, not a tuple; unpack"):
        pe.Transform((10, 20))


def test_a_stock_component_takes_any_attribute_but_warns_of_a_near_miss():
    body, sprite = pe.Body(), pe.Sprite()
    body.owner = "nobody"
    with pytest.warns(RuntimeWarning, match="Sprite.opacity is not a field.*'alpha'"):
        sprite.opacity = 0.5
    with pytest.warns(RuntimeWarning, match="did you mean 'gravity'"):
        body.gravty = 3
    assert (body.owner, sprite.opacity, sprite.alpha) == ("nobody", 0.5, 1)


def test_a_class_is_a_message_that_draws_a_warning(world):
    heard = []
    world.subscribe(type, heard.append)
    with pytest.warns(RuntimeWarning, match=r"write Quit\(\)"):
        world.post(pe.Quit)
    with pytest.warns(RuntimeWarning, match=r"write Quit\(\)"):
        world.spawn().send(pe.Quit)
    world.step()
    assert heard == [pe.Quit]


def test_an_ordering_cycle(world):
    class Knot(pe.Component, before=Gravity, after=Gravity):
        def update(self, dt):
            pass

    with pytest.raises(pe.OrderError) as caught:
        world.spawn(Knot(), name="rope")
    assert_says(caught, "Knot -> Gravity -> Knot", "'rope'", "drop one before= or after=")
    assert_usable(world)


def test_an_exception_in_update_keeps_its_traceback_and_gains_a_note(world):
    world.spawn(Share(0), name="cake")
    with pytest.raises(ZeroDivisionError) as caught:
        world.step()
    assert traceback.extract_tb(caught.tb)[-1].line == "self.each += 6 / self.among"
    assert_says(caught, "Share.update", "'cake'")


def test_an_exception_skips_the_rest_of_the_tick_but_posts_and_deaths_carry_over(world):
    shares = [world.spawn(Share(among))[Share] for among in (1, 0, 2)]
    later, victim, heard = world.spawn(Later())[Later], world.spawn(Velocity(4)), []
    world.subscribe(str, heard.append)
    world.subscribe(pe.Destroyed, lambda batch: heard.extend(dead[Velocity].dy for dead in batch.entities))
    world.post("now")
    world.post("soon", delay=2 / 60)
    victim.destroy()
    with pytest.raises(ZeroDivisionError):
        world.step(5)
    assert ([share.each for share in shares], later.ticks, world.tick, heard) == ([6, 0, 0], 0, 1, [])
    shares[1].among = 6
    world.step()
    assert ([share.each for share in shares], later.ticks, heard) == ([12, 1, 3], 1, ["now", "soon", 4])


@dataclass(frozen=True)
class Frozen(Exception):
    pass


@pytest.mark.parametrize("kind", [KeyError, StopIteration, KeyboardInterrupt, SystemExit, Frozen])
@pytest.mark.parametrize("method", ["start", "update", "hear", "stop", "each"])
def test_any_exception_reaches_the_caller_as_itself(world, kind, method):
    error = kind()

    def fail_in(name):
        if name == method:
            raise error

    class Faulty(pe.Component):
        def start(self):
            fail_in("start")

        def update(self, dt):
            fail_in("update")

        @pe.on(str)
        def hear(self, message):
            fail_in("hear")

        def stop(self):
            fail_in("stop")

    class Keeper(pe.Manager[Faulty]):
        def each(self, faulty, dt):
            fail_in("each")

    with pytest.raises(kind) as caught:
        entity = world.spawn(Faulty(), name="lemon")
        world.post("hello", to=entity)
        world.step()
        entity.destroy()
    assert caught.value is error
    assert_says(caught, f".{method}", "Faulty", "'lemon'")
    method = None
    assert_usable(world)


def test_subscribers_after_one_that_raised_hear_the_message_in_the_next_tick(world):
    before, after = [], []
    world.subscribe(int, before.append)
    world.subscribe(int, lambda n: 1 / n)
    world.subscribe(int, after.append)
    world.post(0)
    world.post(1)
    with pytest.raises(ZeroDivisionError):
        world.step()
    assert (before, after) == ([0], [])
    world.step()
    assert before == after == [0, 1]

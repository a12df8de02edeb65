"""Edits of a game's modules."""

import codecs

import pytest

import pyengine as pe

BALLS = """
import math

PACE = 1.0

class Ball(pe.Component):
    speed: float = 2.0
    hits: int = 0

    def update(self, dt):
        self.transform.x += math.fabs(self.speed) * PACE

def setup(world):
    world.spawn_many(20, Ball())
"""


def moved(session, ticks=1):
    """How far each ball goes."""
    before = [ball.transform.x for ball in session.world.query(session.module.Ball)]
    session.play(ticks)
    assert not session.problem
    after = [ball.transform.x for ball in session.world.query(session.module.Ball)]
    return {b - a for a, b in zip(before, after, strict=True)}


def runs_natively(session):
    before = session.world.explain(session.module.Ball)
    session.play()
    after = session.world.explain(session.module.Ball)
    return after.native_updates > before.native_updates and after.python_updates == before.python_updates


def test_an_edited_method_runs_natively_on_the_state_that_there_was(session):
    session.start(BALLS)
    digest = [entity.transform.x for entity in session.world]
    assert session.edit("* PACE", "* PACE + 5") == "Reloaded game.py\n"
    assert [entity.transform.x for entity in session.world] == digest
    assert moved(session) == {7.0}
    assert runs_natively(session)


def test_a_method_stays_native_through_many_edits_and_when_it_only_moves(session):
    session.start(BALLS)
    for step in range(12):
        session.edit("* PACE", "* PACE + 1")
        assert moved(session) == {3.0 + step}
    session.edit("import math", "import math\n\n# a comment\n")
    assert runs_natively(session)


def test_a_constant_reaches_what_is_derived_from_it_in_other_modules(session):
    main = BALLS.replace("PACE = 1.0", "from tuning import BASE as B\nPACE = B * 2\nscores = []")
    game = session.start(main, tuning="BASE = 0.5")
    game.scores.append(3)
    session.edit("0.5", "2.0", file="tuning.py")
    assert moved(session) == {8.0}
    assert runs_natively(session)
    assert game.scores == [3]


def test_a_star_import_follows_too(session):
    session.start(BALLS.replace("PACE = 1.0", "from tuning import *"), tuning="PACE = 1.0")
    session.edit("1.0", "3.0\nEXTRA = 1", file="tuning.py")
    assert moved(session) == {6.0}
    assert session.module.EXTRA == 1


def test_a_helper_changes_wherever_it_is_held(session):
    main = BALLS.replace("PACE = 1.0", "from tuning import pace\nFIRST = pace()").replace("PACE", "pace()")
    game = session.start(main, tuning="def pace(by=1.0):\n    return by")
    session.edit("by=1.0", "by=2.0", "return by", "return by + 1", file="tuning.py")
    assert moved(session) == {6.0}
    assert game.FIRST == 3.0


def test_the_variables_of_a_module_and_of_a_class_keep_their_values(session):
    game = session.start(
        """
        START = 1
        score = START
        class Tally(pe.Component):
            made = 0
            step = 1
            def update(self, dt):
                global score
                score += self.step
                Tally.made += 1
        def setup(world):
            world.add(Tally())
        """
    )
    session.edit("START = 1", "START = 50", "step = 1", "step = 10")
    session.play()
    assert (game.score, game.Tally.made) == (12, 2)


def test_a_table_is_filled_again_by_the_lines_that_filled_it(session):
    game = session.start("TABLE = [1]\nfor n in (2, 3):\n    TABLE.append(n)\n" + BALLS)
    session.edit("[1]", "[0]")
    assert game.TABLE == [0, 2, 3]


def test_fields_come_and_go_and_the_rest_keep_their_values(session):
    game = session.start(BALLS)
    ball, spare = next(iter(session.world.query(game.Ball))), game.Ball(speed=9)
    ball.speed = 3
    more = "".join(f"    extra{n}: float = {n}\n" for n in range(8))
    session.edit("    hits: int = 0\n", "", "    speed:", more + "    trail: list = []\n    speed:")
    session.edit("* PACE", "* PACE + self.extra7")
    assert (ball.speed, ball.extra3, ball.trail, spare.speed, spare.extra7) == (3, 3, [], 9, 7)
    assert ball.trail is not spare.trail
    assert not hasattr(ball, "hits")
    session.world.spawn(spare)
    session.world.spawn(game.Ball(extra7=0))
    assert moved(session) == {10.0, 9.0, 16.0, 2.0}
    assert runs_natively(session)
    ball.entity.destroy()
    session.play()
    assert (ball.extra7, ball.speed) == (7, 3)


def test_a_new_default_goes_to_those_that_had_the_old_one(session):
    game = session.start(BALLS)
    next(iter(session.world.query(game.Ball))).speed = 1
    session.edit("2.0", "4.0")
    assert moved(session) == {1.0, 4.0}


def test_a_field_that_changes_its_type_keeps_what_fits(session):
    game = session.start(BALLS)
    ball = next(iter(session.world.query(game.Ball)))
    ball.hits = 3
    for old, new, value in (("int", "float", 3.0), ("float", "object", 3.0), ("object", "int", 3)):
        session.edit(f"hits: {old}", f"hits: {new}")
        assert repr(ball.hits) == repr(value)


def test_subclasses_in_any_module_follow_their_base(session):
    game = session.start(
        """
        from things import Ball
        class Fast(Ball):
            speed = 5.0
            def update(self, dt):
                super().update(dt)
        def setup(world):
            world.spawn(Fast(hits=4))
        """,
        things=BALLS,
    )
    session.edit("    speed:", "    boost: float = 1\n    speed:", "* PACE", "+ self.boost", file="things.py")
    assert moved(session) == {6.0}
    assert session.world.one(game.Fast).hits == 4


def test_a_method_can_begin_to_use_super(session):
    session.start(
        BALLS.replace(
            "def setup", "class Fast(Ball):\n    def update(self, dt):\n        pass\ndef setup"
        ).replace("Ball())", "Fast())")
    )
    assert session.edit("pass", "super().update(dt)") == "Reloaded game.py\n"
    assert moved(session) == {2.0}


def test_handlers_and_updates_come_and_go(session):
    game = session.start(BALLS)
    ball = next(iter(session.world.query(game.Ball)))
    ball.send("hit")
    handler = "    @pe.on(str)\n    def count(self, message):\n        self.hits += 1\n"
    session.edit("    def update(", handler + "    def rest(")
    ball.send("hit")
    assert (ball.hits, moved(session)) == (1, {0.0})
    session.edit("    @pe.on(str)\n", "", "def rest(", "def update(")
    ball.send("hit")
    assert (ball.hits, moved(session)) == (1, {2.0})


ORDER = """
log = []
class A(pe.Component):
    def update(self, dt):
        log.append("a")
class B(pe.Component):
    def update(self, dt):
        log.append("b")
def setup(world):
    world.spawn(A(), B())
"""


def test_a_class_keeps_its_turn_unless_the_edit_moves_it(session):
    game = session.start(ORDER)
    session.edit("class A(pe.Component):", "class A(pe.Component):\n    n: int = 0")
    session.play()
    session.edit("B(pe.Component)", "B(pe.Component, before=A)")
    session.play()
    assert "".join(game.log) == "ababba"


FUEL = """
class Tank(pe.Component):
    fuel: float = 100.0

class Burn(pe.Manager[Tank]):
    def __init__(self):
        self.ticks = 0
    def update(self, dt):
        self.ticks += 1
    def each(self, tank, dt):
        tank.fuel -= 1

def setup(world):
    world.spawn(Tank())
"""


def test_a_manager_keeps_its_state_and_gains_what_its_constructor_now_sets(session):
    game = session.start(FUEL)
    said = session.edit(
        "ticks = 0",
        "ticks = 0\n        self.rate = 10",
        "-= 1",
        "-= self.rate",
        "    fuel:",
        "    cap: int = 1\n    fuel:",
    )
    session.play()
    assert said == "Reloaded game.py\n"
    assert (session.world.manager(game.Burn).ticks, session.world.one(game.Tank).fuel) == (2, 89)


def test_a_renamed_manager_does_not_run_twice(session):
    game = session.start(FUEL)
    session.edit("Burn", "Use")
    session.play()
    assert session.world.one(game.Tank).fuel == 98


def test_closures_and_lambdas_that_the_world_holds_change(session):
    game = session.start(
        """
        log = []
        def setup(world):
            def note():
                log.append(world.tick * 0 + 1)
            world.every(1 / 60, note)
            world.every(1 / 60, lambda: log.append("a"))
            world.every(1 / 60, lambda: log.append("b"))
        """
    )
    said = session.edit("+ 1", "+ 2", '"b"', '"c"')
    session.play()
    assert game.log == [1, "a", "b", 2, "a", "c"]
    assert "setup() has run already" in said


def test_message_classes_and_enums_stay_the_same_classes(session):
    game = session.start(
        """
        import enum
        from dataclasses import dataclass, field
        class Mood(enum.Enum):
            CALM = enum.auto()
            ANGRY = enum.auto()
        @dataclass
        class Ping:
            n: int
        heard = []
        def setup(world):
            world.subscribe(Ping, heard.append)
        """
    )
    angry, old = game.Mood.ANGRY, game.Ping(1)
    session.edit(
        "    ANGRY",
        "    WARY = enum.auto()\n    ANGRY",
        "n: int",
        "n: int\n    tags: list = field(default_factory=list)",
    )
    session.world.post(game.Ping(2, ["new"]))
    session.play()
    assert not session.problem
    assert (game.heard, old) == ([game.Ping(2, ["new"])], game.Ping(1, []))
    assert list(game.Mood) == [game.Mood.CALM, game.Mood(2), angry]
    assert isinstance(game.Mood.WARY, game.Mood)
    assert game.Mood["WARY"].value == 2


PREFABS = """
SIZE = 4
class Life(pe.Component):
    hp: int = 1
@pe.prefab
def crate(hp=3):
    return pe.Shape(SIZE, SIZE, "red"), Life(hp)
def setup(world):
    world.spawn(crate(), pe.Transform(4, 4), name="whole")
    world.spawn(crate(), name="hurt")[Life].hp = 1
"""


def test_a_prefab_passes_its_edit_on_to_what_the_game_has_not_changed(session):
    game = session.start(PREFABS)
    whole, hurt = session.world.find("whole"), session.world.find("hurt")
    session.edit("hp=3", "hp=5", '"red"', '"blue"', "Life(hp)", "Life(hp), pe.Collider(2, 2)")
    assert (whole[game.Life].hp, hurt[game.Life].hp, whole.transform.x) == (5, 1, 4)
    assert session.pixel(4, 4) == (0, 0, 255)
    assert pe.Collider in hurt
    session.edit("SIZE = 4", "SIZE = 6", ", pe.Collider(2, 2)", "")
    assert (whole[pe.Shape].width, pe.Collider in hurt) == (6, False)


def test_a_prefab_may_begin_and_cease_to_mention_a_supplied_transform_3d(session):
    session.start(PREFABS.replace("Life(hp)", "Life(hp), pe.FlyMovement()"))
    place = session.world.find("whole")[pe.Transform3D]
    session.edit("Life(hp)", "Life(hp), pe.Transform3D(z=3)")
    assert place.z == 3
    session.edit(", pe.Transform3D(z=3)", "")
    assert session.world.find("whole")[pe.Transform3D].z == 0


def test_an_edited_prefabs_entities_can_be_saved_and_loaded(session, tmp_path):
    game = session.start(PREFABS)
    session.world.save(tmp_path / "before.save")
    session.edit("hp=3", "hp=5")
    session.world.save(tmp_path / "after.save")
    for name, hp in (("before", 3), ("after", 5)):
        assert pe.World.load(tmp_path / f"{name}.save").find("whole")[game.Life].hp == hp


def test_a_prefab_that_spawns_is_not_tried_out(session):
    session.start(
        PREFABS.replace("crate(hp=3):", "crate(world, hp=3):\n    world.spawn()").replace(
            "crate()", "crate(world)"
        )
    )
    assert "only for new entities" in session.edit("hp=3", "hp=5")
    assert len(session.world) == 4


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def setup", "print('again')\ndef setup", "game.py, line 14 was edited, but does not run again"),
        (
            "    hits:",
            "    body: pe.Body = pe.sibling()\n    hits:",
            "Ball.body is a sibling that was not added",
        ),
        ("    hits:", "    owner: str\n    hits:", "Ball.owner needs a default"),
        ("Ball", "Bell", "Ball has left game.py"),
        (
            "    def update",
            "    def start(self):\n        print()\n    def update",
            "Ball.start() does not run",
        ),
    ],
)
def test_what_is_not_applied_is_said(session, old, new, words):
    session.start(BALLS)
    assert words in session.edit(old, new)
    session.play()
    assert not session.problem


def test_the_lines_that_make_the_game_never_run_again(session):
    game = session.start("WORLD = pe.World(1)\n" + BALLS + "if __name__ == '__main__':\n    pe.run(setup)\n")
    world = game.WORLD
    said = session.edit("World(1)", "World(2)", "run(setup)", "run(setup, title='new')")
    assert said.count("does not run again; restart") == 2
    assert game.WORLD is world


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("* PACE", "* * PACE", "SyntaxError"),
        ("* PACE", "* PACE\0", "SyntaxError"),
        ("* PACE", "* PAECE", "NameError"),
        ("PACE = 1.0", "PACE = 3.0\nOTHER = 1 / 0", "ZeroDivisionError"),
        ("hits: int = 0", "hits: int = 'none'", "must be an int"),
        ("def update", "def udpate", "did you mean 'update'"),
        ("hits: int = 0", "hits: 'Undefined' = pe.sibling()", "define or import that class"),
        ("Ball(pe.Component)", "Ball(pe.Body)", "Ball has other base classes now"),
        ("import math", "import math, missing_module", "No module named 'missing_module'"),
    ],
)
def test_a_mistake_holds_the_game_until_it_is_undone(session, old, new, words):
    session.start(BALLS)
    session.edit(old, new)
    session.play()
    tick = session.world.tick
    session.play(2)
    assert words in session.problem
    assert "pyengine/tools" not in session.problem
    assert session.world.tick == tick
    session.edit(new, old)
    assert moved(session) == {2.0}
    assert runs_natively(session)


def test_saving_another_file_does_not_resume_while_one_is_broken(session):
    session.start("import tuning\n" + BALLS, tuning="A = 1")
    session.edit("A = 1", "A = ", file="tuning.py")
    session.edit("* PACE", "* PACE + 1")
    assert "tuning.py" in session.problem
    session.edit("A = ", "A = 1", file="tuning.py")
    assert moved(session) == {3.0}


def test_an_editors_own_file_resumes_nothing(session):
    session.start(BALLS)
    session.edit("* PACE", "* PAECE")
    session.play()
    session.save(".game.py.swp", b"x")
    assert "NameError" in session.problem


def test_a_mistake_in_drawing_holds_the_game_too(session):
    session.start(
        """
        class Dot(pe.Drawing):
            def draw(self, canvas):
                pass
        def setup(world):
            world.add(Dot())
        """
    )
    session.edit("pass", "canvas.nothing()")
    session.play(2)
    assert "nothing" in session.problem
    session.edit("canvas.nothing()", "self.drawn = True")
    session.play()
    assert session.world.one(session.module.Dot).drawn


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: f"# coding: cp1252\n# caf\xe9\x0c\n{text.rstrip()}".encode("cp1252"),
    ],
    ids=["bom-crlf", "cp1252"],
)
def test_a_file_reads_as_python_reads_it(session, encode):
    session.start(BALLS)
    text = (session.folder / "game.py").read_text()
    assert session.save("game.py", b"") == ""  # an editor has truncated it, and is about to write
    assert session.save("game.py", encode(text.replace("* PACE", "* PACE + 1"))) == "Reloaded game.py\n"
    assert moved(session) == {3.0}
    assert runs_natively(session)


def test_a_snapshot_outlasts_a_new_method_but_not_new_fields(session):
    session.start(BALLS)
    world, snapshot = session.world, session.world.snapshot()
    session.edit("* PACE", "* PACE + 1")
    world.restore(snapshot)
    assert moved(session) == {3.0}
    session.edit("    hits:", "    more: int = 1\n    hits:")
    with pytest.raises(pe.EngineError, match="before a reload"):
        world.restore(snapshot)
    digest, snapshot = world.digest(), world.snapshot()
    session.play()
    world.restore(snapshot)
    assert world.digest() == digest

"""Edits of the kinds of class and member that Python has."""

import pytest

from pyengine.backends.sdl.pen import Pen

SETUP = "def setup(world):\n    pass\n"

# The source, an edit, and an expression with its value afterwards. `old` is made before the edit.
CASES = {
    "property": (
        "class A:\n    @property\n    def v(self):\n        return 1\nold = A()\n",
        ("return 1", "return 2\n    @v.setter\n    def v(self, value):\n        pass"),
        "(setattr(old, 'v', 0), old.v)",
        (None, 2),
    ),
    "class and static methods": (
        "class A:\n    @classmethod\n    def f(cls, n=1):\n        return n\nold = A\n",
        ("n=1):", "n=2):\n        return n + cls.g()\n    @staticmethod\n    def g():\n        n = 5"),
        "old.f()",
        7,
    ),
    "cached function": (
        "import functools\n@functools.cache\ndef f():\n    return 1\nold = f()\n",
        ("return 1", "return 2"),
        "f()",
        2,
    ),
    "cached property": (
        "import functools\nclass A:\n    n = 1\nold = A()\n",
        ("n = 1", "@functools.cached_property\n    def n(self):\n        return 2"),
        "old.n",
        2,
    ),
    "abstract": (
        "import abc\nclass A(abc.ABC):\n    @abc.abstractmethod\n    def f(self): ...\nold = A\n",
        ("    @abc.abstractmethod\n", ""),
        "old().f()",
        None,
    ),
    "frozen dataclass": (
        "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass A:\n    x: int\nold = A(1)\n",
        ("x: int", "x: int\n    y: int = 2"),
        "(old == A(1, 2), len({old, A(1)}))",
        (True, 1),
    ),
    "dataclass with slots": (
        "import dataclasses\n@dataclasses.dataclass(slots=True)\nclass A:\n    x: int = 1\nold = A\n",
        ("x: int = 1", "x: int = 2"),
        "(old is A, A().x, dataclasses.astuple(A(3)))",
        (True, 2, (3,)),
    ),
    "named tuple": (
        "import typing\nclass A(typing.NamedTuple):\n    x: int\nold = A(1)\n",
        ("x: int", "x: int\n    y: int = 2"),
        "A(1)",
        (1, 2),
    ),
    "flags": (
        "import enum\nclass A(enum.IntFlag):\n    X = 1\nold = A.X\n",
        ("X = 1", "X = 1\n    Y = 2"),
        "(old is A.X, list(old | A.Y) == [A.X, A.Y], type(A.Y) is A)",
        (True, True, True),
    ),
    "nested enum": (
        "import enum\nclass A(pe.Component):\n    class Mode(enum.Enum):\n        X = 1\n"
        "    m: Mode = Mode.X\nold = A.Mode.X\n",
        ("    m: Mode", "    n: int = 1\n    m: Mode"),
        "old is A.Mode.X is A().m",
        True,
    ),
    "edited nested enum": (
        "import enum\nclass A:\n    class Mode(enum.Enum):\n        X = 1\nold = A.Mode.X\n",
        ("X = 1", "X = 1\n        Y = 2"),
        "(old is A.Mode.X, A.Mode.Y.value)",
        (True, 2),
    ),
    "stock subclass": (
        "class A(pe.Shape):\n    color = 'red'\nold = A()\n",
        ("'red'", "'blue'\n    spin: float = 2"),
        "(old.color, old.spin)",
        ((0, 0, 255, 255), 2),
    ),
    "transient": (
        "class A(pe.Component):\n    n: int = 0\nold = A(3)\n",
        ("n: int = 0", "n: int = 0\n    cache: dict = pe.transient(default_factory=dict)"),
        "(old.n, old.cache)",
        (3, {}),
    ),
    "plain mixin": (
        "class M:\n    pass\nclass A(M, pe.Component):\n    n: int = 0\nold = A()\n",
        ("    pass\nclass", "    @pe.on(str)\n    def hear(self, text):\n        self.n += 1\nclass"),
        "(pe.World().spawn(old).send('hello'), old.n)",
        (None, 1),
    ),
    "sibling defined later": (
        "class A(pe.Component):\n    n: int = 0\nold = A()\n",
        ("n: int = 0", "b: 'B | None' = pe.sibling()\nclass B(pe.Component):\n    pass"),
        "pe.World().spawn(old, B())[B] is old.b",
        True,
    ),
    "conditional": (
        "import sys\nif sys.platform:\n    class A(pe.Component):\n        def f(self):\n"
        "            return 1\nold = A()\n",
        ("return 1", "return 2"),
        "(type(old) is A, old.f())",
        (True, 2),
    ),
}


@pytest.mark.parametrize(("source", "edit", "question", "answer"), CASES.values(), ids=CASES)
def test_what_exists_follows_the_edit(session, source, edit, question, answer):
    game = session.start(source + SETUP)
    session.edit(*edit)
    assert session.problem == ""
    assert eval(question, vars(game)) == answer


def test_a_running_script_carries_on_and_calls_the_new_code(session):
    game = session.start(
        """
        log = []
        def word():
            return "a"
        async def talk():
            while True:
                log.append(word())
                await pe.sleep(1 / 60)
        def setup(world):
            world.start_script(talk())
        """
    )
    session.edit('"a"', '"b"')
    session.play()
    assert game.log == ["a", "a", "b"]


def test_the_window_shows_the_traceback_until_it_is_mended(session, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_RENDER_VSYNC", "0")
    shown, text = [], Pen.text
    monkeypatch.setattr(Pen, "text", lambda pen, *given: (shown.append(given[2]), text(pen, *given)))
    session.start("RATE = 1\n" + SETUP, headless=False)
    Pen.of(session.game._platform.window).make_room()
    session.edit("RATE = 1", "RATE = 1 +")
    session.play()
    assert {"    RATE = 1 +", "SyntaxError: invalid syntax"} < set(shown)
    session.edit("1 +", "2")
    shown.clear()
    session.play()
    assert shown == ["Reloaded game.py"]


def test_vectors_follow_an_edited_default_or_constant_unless_they_were_changed(session):
    game = session.start(
        """
        WIND = pe.Vec2(1, 0)
        class Kite(pe.Component):
            pull: pe.Vec2 = pe.Vec2(0, 1)
            def update(self, dt):
                self.transform.position = WIND + self.pull
        def setup(world):
            world.spawn(Kite())
            world.spawn(Kite())
            world.spawn(Kite())[Kite].pull.y += 1e-9
        """
    )
    session.edit("Vec2(1, 0)", "Vec2(2, 0)", "Vec2(0, 1)", "Vec2(0, 5)")
    session.play()
    kites = list(session.world.query(game.Kite))
    assert [kite.transform.position for kite in kites] == [(2, 5), (2, 5), (2, 1)]
    assert kites[0].pull is not kites[1].pull

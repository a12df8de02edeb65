"""Saves outlive changes to the game."""

import sys
import types

import pytest

import pyengine as pe
from pyengine.ecs.constants import reassigned
from pyengine.ecs.prefabs import FACTORIES

PRELUDE = """from dataclasses import *
from enum import *
from functools import partial
from typing import *
import pyengine as pe
"""


@pytest.fixture
def evolve(tmp_path, monkeypatch, request):
    """Saves the `world` that one source builds, and loads it under a second, whose module is returned."""
    name, modules = request.node.originalname, []

    def retire():
        """As in a new process, where the old definitions do not exist."""
        while modules:
            for value in vars(modules.pop()).values():
                if getattr(value, "__module__", None) == name and callable(value):
                    FACTORIES.pop((name, value.__qualname__), None)
                    value.__qualname__ = "retired"

    def define(source):
        retire()
        monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
        modules.append(module)
        source = PRELUDE + source.replace("\n        ", "\n")
        if "pe.World()" not in source:
            module.world = pe.World()
        exec(source, vars(module))
        return module

    def run(old, new):
        define(old).world.save(tmp_path / "old.sav")
        module = define(new)
        module.world = pe.World.load(tmp_path / "old.sav")
        return module

    yield run
    retire()


HERO = """
        class Hero(pe.Component):
            hp: int = 0
            speed: float = 0.0
            title: str = ""
        world.spawn_many(2, Hero(7, 1.5, "sir"))[1][Hero].note = "undeclared"
"""


def test_fields_may_be_added_dropped_and_reordered(evolve):
    game = evolve(
        HERO,
        """
        class Hero(pe.Component):
            mana: float = 2.5
            speed: float = 0.0
            bag: list = field(default_factory=list)
            hp: int = 0
        """,
    )
    first, second = game.world.query(game.Hero)
    assert (second.hp, second.speed, second.mana, second.bag, second.note) == (7, 1.5, 2.5, [], "undeclared")
    assert first.bag is not second.bag
    assert not hasattr(second, "title")


def test_a_field_may_change_its_storage_or_become_a_property_or_transient(evolve):
    game = evolve(
        HERO,
        """
        class Hero(pe.Component):
            hp: float = 0.0
            speed: float | None = None
            title: str = pe.transient("none")
        """,
    )
    assert [repr((hero.hp, hero.speed, hero.title)) for hero in game.world.query(game.Hero)] == [
        "(7.0, 1.5, 'none')"
    ] * 2
    game = evolve(
        HERO,
        """
        class Hero(pe.Component):
            hearts: int = 0
            hp = property(None, lambda self, hp: setattr(self, "hearts", hp * 2))
        """,
    )
    assert [hero.hearts for hero in game.world.query(game.Hero)] == [14, 14]


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("class Hero(pe.Component): mana: bytes", r"no Hero\.mana.*default"),
        ("class Hero(pe.Component): health: int = 0", r'renamed=\{"hp": "health"\}.*removed="hp"'),
        ("class Hero(pe.Component): name: str | None = None", r'renamed=\{"title": "name"\}'),
        (
            "class Hero(pe.Component): title: list[str] = []",
            r"title holds a str.*list\[str\].*version=2, migrate",
        ),
        ("class Hero(pe.Component): title: Literal['dame'] = 'dame'", "title holds a str"),
        ("class Hero(pe.Component): hp: str = ''", "hp holds an int"),
        ("class Hero(pe.Component): bag: list", r"no Hero\.bag.*default"),
        ("class Hero(pe.Component): speed: int = 0", r"Hero\.speed no longer fits.*version=2, migrate"),
        ("class Hero(pe.Component): body: pe.Body = pe.sibling()", "Hero.*needs a Body"),
        ("class Knight(pe.Component): pass", r"needs \w+\.Hero.*formerly"),
        ("class Hero: pass", "Hero is no longer the same kind"),
        (
            "@pe.evolved(version=2, migrate=lambda fields, _: fields['mp'])\nclass Hero(pe.Component): pass",
            "migrating Hero from version 1 raised KeyError",
        ),
    ],
)
def test_a_change_that_needs_declaring_is_refused_with_the_fix(evolve, new, cause):
    with pytest.raises(pe.SaveError, match=rf"old\.sav.*{cause}"):
        evolve(HERO, new)


def test_classes_fields_members_methods_and_prefabs_may_be_renamed(evolve):
    game = evolve(
        """
        class Mood(Enum):
            CROSS = 1
        class Player(pe.Component):
            hp: int = 0
            mood: Mood = Mood.CROSS
            def heal(self): pass
        @pe.prefab
        def player(hp): return Player(hp)
        world.after(0, world.spawn(player(7))[Player].heal)
        """,
        """
        @pe.evolved(renamed={"CROSS": "ANGRY"})
        class Mood(Enum):
            CALM = 1
            ANGRY = 2
        @pe.evolved(formerly="Player", renamed={"hp": "life", "life": "health", "heal": "mend"})
        class Knave(pe.Component):
            health: int = 0
            mood: Mood = Mood.CALM
            def mend(self): self.health += 1
        @pe.evolved(formerly="player")
        @pe.prefab
        def knave(hp): return Knave(hp * 10)
        """,
    )
    game.world.step()
    knave = game.world.one(game.Knave)
    assert (knave.health, knave.mood) == (8, game.Mood.ANGRY)
    knave.entity.unload()
    knave.entity.load()
    assert game.world.one(game.Knave).health == 70


def test_a_migration_sees_the_old_fields_whole_and_serves_subclasses(evolve):
    game = evolve(
        """
        class Hero(pe.Component):
            coins: list
            hp: int = 3
        class Boss(Hero): pass
        world.spawn(Boss([1, 2, 4]))
        """,
        """
        def upgrade(fields, version):
            fields["gold"] = sum(fields["coins"]) * version
            fields["hp"] *= 10
        @pe.evolved(version=2, migrate=upgrade)
        class Hero(pe.Component):
            gold: int
            hp: int = 30
        class Boss(Hero): pass
        """,
    )
    boss = game.world.one(game.Boss)
    assert (boss.gold, boss.hp, hasattr(boss, "coins")) == (7, 30, False)


def test_a_save_from_a_newer_game_is_refused(evolve):
    with pytest.raises(pe.SaveError, match=r"newer version of the game.*Hero is version 3, not 1"):
        evolve(HERO.replace("class", "@pe.evolved(version=3)\n        class", 1), HERO)


def test_dataclasses_named_tuples_and_managers_evolve_too(evolve):
    game = evolve(
        """
        class Charm: pass
        @dataclass(frozen=True)
        class Item:
            name: str
            charm: Charm
        class Spot(NamedTuple):
            x: int
            y: int
        class Shelf(pe.Component):
            items: dict
        class Shop(pe.Manager[Shelf]):
            def __init__(self): self.sold = 0
        world.spawn(Shelf({Item("axe", Charm()): Spot(1, 2)}))
        world.manager(Shop).sold = 5
        """,
        """
        @dataclass(frozen=True, slots=True)
        class Item:
            price: int = 9
            name: str = ""
        @pe.evolved(removed="x")
        class Spot(NamedTuple):
            y: int
            z: int = 3
        class Shelf(pe.Component):
            items: dict
        class Shop(pe.Manager[Shelf]):
            def __init__(self): self.sold, self.stolen = 0, 1
        class Guard(pe.Manager[Shelf]):
            def added(self, shelf): self.watched = shelf
        """,
    )
    game.world.step()
    shelf, shop = game.world.one(game.Shelf), game.world.manager(game.Shop)
    assert shelf.items[game.Item(9, "axe")] == (2, 3)
    assert (shop.sold, shop.stolen, game.world.manager(game.Guard).watched) == (5, 1, shelf)


def test_a_field_may_be_declared_removed(evolve):
    game = evolve(HERO, "@pe.evolved(removed=['hp', 'speed'])\nclass Hero(pe.Component): mana: float = 4.0")
    assert [hero.mana for hero in game.world.query(game.Hero)] == [4.0, 4.0]


BAG = """
        class Hero(pe.Component):
            bag: {} = field(default_factory=list)
            friend: pe.Entity = None
        world.spawn(Hero({}))
"""


@pytest.mark.parametrize("annotation", ["list[str]", "'list[int | str]'", "Sequence[str]", "list[int]"])
def test_a_value_is_checked_only_against_an_annotation_that_has_changed(evolve, annotation):
    game = evolve(BAG.format("list[int]", "['rope']"), BAG.format(annotation, ""))
    assert game.world.one(game.Hero).bag == ["rope"]


@pytest.mark.parametrize(
    "annotation", ["list[tuple[str, int]]", "dict[str, int]", "set[str]", "list[int] | None"]
)
def test_items_that_no_longer_fit_are_refused(evolve, annotation):
    with pytest.raises(pe.SaveError, match=r"Hero\.bag holds a list"):
        evolve(BAG.format("list[str]", "['rope']"), BAG.format(annotation, ""))


def test_a_rename_reaches_tweens_calls_and_recipes(evolve):
    game = evolve(
        """
        class Lamp(pe.Component):
            glow: float = 0.0
            fuel: int = 9
            def burn(self, amount): pass
        @pe.prefab
        def lamp(oil): return Lamp(fuel=oil)
        made = world.spawn(lamp(oil=5))
        world.tween(made[Lamp], 1, glow=6)
        world.after(0.1, partial(setattr, made[Lamp], "fuel", 50))
        world.after(0.2, partial(made[Lamp].burn, amount=8))
        """,
        """
        @pe.evolved(renamed={"glow": "light", "fuel": "left"})
        class Lamp(pe.Component):
            light: float = 0.0
            left: int = 9
            @pe.evolved(renamed={"amount": "litres"})
            def burn(self, litres): self.left -= litres
        @pe.evolved(renamed={"oil": "wax"})
        @pe.prefab
        def lamp(wax): return Lamp(left=wax)
        """,
    )
    game.world.step(60)
    lamp = game.world.one(game.Lamp)
    assert (lamp.light, lamp.left, vars(lamp)) == (6, 42, {})
    lamp.entity.unload()
    lamp.entity.load()
    assert game.world.one(game.Lamp).left == 5


POWERS = """
        {}
        class Hero(pe.Component):
            powers: object = None
"""


@pytest.mark.parametrize("base", ["Flag", "IntFlag"])
def test_flags_are_saved_by_name(evolve, base):
    old = POWERS.format(f"Power = {base}('Power', 'SWIM FLY DIG')")
    old += "        world.spawn(Hero([Power.FLY | Power.DIG, Power(0), ~Power.FLY]))"
    declared = "pe.evolved(renamed={'FLY': 'GLIDE'}, removed='DIG')"
    game = evolve(old, POWERS.format(f"Power = {declared}({base}('Power', 'DASH GLIDE SWIM'))"))
    assert game.world.one(game.Hero).powers == [game.Power.GLIDE, game.Power(0), game.Power.SWIM]
    with pytest.raises(pe.SaveError, match=r"Power\.DIG, which is gone"):
        evolve(old, POWERS.format(f"Power = {base}('Power', 'SWIM FLY')"))


ARMORY = """
        @dataclass
        class Weapon:
            name: str
            damage: int
        class Hero(pe.Component):
            weapon: object = None
        {}
        world = pe.World()
"""


@pytest.mark.parametrize(
    ("old", "new", "held", "wanted"),
    [
        ("AXE = Weapon('axe', 5)", "AXE = Weapon('axe', 7)", "AXE", "AXE"),
        ("AXE = Weapon('axe', 5)", "HATCHET = Weapon('axe', 5)", "AXE", "HATCHET"),
        (
            "ALL = {'a': Weapon('axe', 5)}",
            "ALL = {'b': Weapon('bow', 1), 'a': Weapon('axe', 7)}",
            "ALL['a']",
            "ALL['a']",
        ),
        ("ALL = [Weapon('axe', 5)]", "ALL = [Weapon('bow', 1), Weapon('axe', 5)]", "ALL[0]", "ALL[1]"),
        ("ALL = [Weapon('axe', 5)]", "ALL = [Weapon('bow', 1), Weapon('axe', 7)]", "ALL[0]", "ALL[1]"),
        (
            "ALL = {1: Weapon('axe', 5)}; FIRST = ALL[1]",
            "ALL = {1: Weapon('axe', 7), 2: Weapon('bow', 1)}; FIRST = ALL[2]",
            "FIRST",
            "ALL[1]",
        ),
        ("AXE = Weapon('axe', 5)", "AXE = Weapon('great axe', 7)", "AXE", "AXE"),
    ],
)
def test_a_constant_follows_an_update(evolve, old, new, held, wanted):
    game = evolve(ARMORY.format(old) + f"        world.spawn(Hero({held}))", ARMORY.format(new))
    weapon = game.world.one(game.Hero).weapon
    assert weapon is eval(wanted, vars(game))
    assert f"Weapon('{weapon.name}', {weapon.damage})" in new


def test_a_constant_that_has_gone_loads_as_it_was(evolve):
    game = evolve(
        ARMORY.format("AXE = Weapon('axe', 5)") + "        world.spawn(Hero(AXE))", ARMORY.format("")
    )
    assert game.world.one(game.Hero).weapon == game.Weapon("axe", 5)


def test_a_global_that_play_has_changed_keeps_its_identity_and_its_saved_contents(evolve):
    source = ARMORY.format("AXE = Weapon('axe', 5)")
    game = evolve(source + "        AXE.damage = 9; world.spawn(Hero(AXE))", source)
    assert game.world.one(game.Hero).weapon is game.AXE
    assert game.AXE.damage == 9


def test_a_tuple_that_only_equalled_a_constant_keeps_its_value(evolve):
    game = evolve(
        ARMORY.format("START = (1, 2)") + "        world.spawn(Hero((1, 2)))", ARMORY.format("START = (5, 5)")
    )
    assert game.world.one(game.Hero).weapon == (1, 2)


def test_a_position_that_now_holds_another_constant_is_not_trusted(evolve):
    old = ARMORY.format("ALL = [Weapon('axe', 5)]") + "        world.spawn(Hero(ALL[0]))"
    game = evolve(old, ARMORY.format("ALL = [Weapon('bow', 1)]"))
    assert game.world.one(game.Hero).weapon == game.Weapon("axe", 5)


def test_a_variable_gets_its_saved_contents_and_keeps_what_an_update_added(evolve):
    old = ARMORY.format("axe = Weapon('named before the first world', 5)") + "        world.spawn(Hero(axe))"
    game = evolve(old, ARMORY.format("axe = Weapon('', 5); axe.edge = 2"))
    assert game.world.one(game.Hero).weapon is game.axe
    assert (game.axe.name, game.axe.edge) == ("named before the first world", 2)


@pytest.mark.parametrize("name", ["held", "HELD", "Rack.held"])
def test_a_global_that_play_assigns_is_assigned_by_a_load(evolve, name):
    source = ARMORY.format("class Rack: held = None\nheld = HELD = None")
    game = evolve(source + f"        {name} = Weapon('axe', 5); world.spawn(Hero({name}))", source)
    assert game.world.one(game.Hero).weapon is eval(name, vars(game)) is not None


def test_a_constant_may_hold_a_lambda(evolve):
    source = ARMORY.format("ALL = {'axe': Weapon('axe', lambda level: level * 2)}")
    game = evolve(source + "        world.spawn(Hero([ALL['axe'], ALL['axe'].damage]))", source)
    weapon, damage = game.world.one(game.Hero).weapon
    assert (weapon is game.ALL["axe"], damage(4)) == (True, 8)


def test_a_module_at_the_address_of_one_that_has_gone_is_new(tmp_path):
    for _ in range(5):
        module = sys.modules["reborn"] = types.ModuleType("reborn")
        module.__file__, module.held = str(tmp_path / "reborn.py"), None
        try:
            pe.World()
            module.held = [1]
            assert ("reborn", "held", [1]) in reassigned()
        finally:
            del sys.modules["reborn"], module

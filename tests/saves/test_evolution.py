"""Saves outlive changes to the game."""

import sys
import types

import pytest

import pyengine as pe
from pyengine.ecs.prefabs import FACTORIES

PRELUDE = "from dataclasses import *\nfrom enum import Enum\nfrom typing import *\nimport pyengine as pe\n"


@pytest.fixture
def evolve(tmp_path, monkeypatch, request):
    """Saves the `world` that one source builds, and loads it under a second, whose module is returned."""
    name, modules = request.node.originalname, []

    def retire():
        """As in a new process, where the old definitions do not exist."""
        while modules:
            for value in vars(modules.pop()).values():
                if getattr(value, "__module__", None) == name:
                    FACTORIES.pop((name, value.__qualname__), None)
                    value.__qualname__ = "retired"

    def define(source):
        retire()
        monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
        modules.append(module)
        module.world = pe.World()
        exec(PRELUDE + source.replace("\n        ", "\n"), vars(module))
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
        ("class Hero(pe.Component): mana: float", r"no Hero\.mana.*default"),
        ("class Hero(pe.Component): bag: list", r"no Hero\.bag.*default"),
        ("class Hero(pe.Component): speed: int = 0", r"Hero\.speed no longer fits.*migration"),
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

"""Fields, constructors and reserved names."""

import copy
import dataclasses
import math
import pickle
from dataclasses import KW_ONLY, field
from typing import Annotated, ClassVar, Generic, TypeVar

import numpy as np
import pytest

import pyengine as pe


class Stats(pe.Component):
    speed: float = 1.5
    hp: int = 10
    awake: bool = True
    title: str = "rat"
    items: list[str] = []


def values(stats):
    return stats.speed, stats.hp, stats.awake, stats.title, stats.items


@pytest.fixture(params=["loose", "attached", "removed", "destroyed"])
def stats(request):
    """A component at each stage of its life, since its numbers move into a pool and out again."""
    stats = Stats()
    if request.param != "loose":
        world = pe.World()
        entity = world.spawn(stats)
        if request.param == "removed":
            entity.remove(Stats)
        elif request.param == "destroyed":
            entity.destroy()
        world.step()
    return stats


def test_fields_take_their_defaults(stats):
    assert values(stats) == (1.5, 10, True, "rat", [])


def test_fields_are_given_by_position_or_keyword():
    assert values(Stats(2.0, 3, title="bat", awake=False)) == (2.0, 3, False, "bat", [])


def test_a_field_without_a_default_must_be_given():
    class Door(pe.Component):
        key: str
        width: float

    assert (Door("red", 2).key, Door(key="red", width=2).width) == ("red", 2.0)
    with pytest.raises(TypeError, match=r"Door.*'width'"):
        Door("red")


def test_extra_and_repeated_arguments_are_refused():
    with pytest.raises(TypeError, match=r"Stats.*at most 5"):
        Stats(1, 2, True, "a", [], 6)
    with pytest.raises(TypeError, match="'speed' twice"):
        Stats(1, speed=2)


def test_dataclass_field_options_work():
    serials = iter(range(1, 100))

    class Bag(pe.Component):
        hidden: int = field(default=4, init=False)
        named: float = field(default=1.0, kw_only=True)
        serial: int = field(default_factory=lambda: next(serials))
        things: dict = field(default_factory=dict)

    first, second, given = Bag(), Bag(named=2), Bag(50)
    assert [bag.serial for bag in (first, second, given, Bag())] == [1, 2, 50, 3]
    assert (first.hidden, first.named, second.named) == (4, 1.0, 2.0)
    assert first.things == {} and first.things is not second.things
    with pytest.raises(TypeError, match="hidden"):
        Bag(hidden=1)


def test_fields_after_kw_only_need_their_keyword():
    class Gun(pe.Component):
        rate: float = 1.0
        _: KW_ONLY
        ammo: int = 6

    assert Gun(2, ammo=3).ammo == 3
    with pytest.raises(TypeError):
        Gun(2, 3)


def test_mutable_defaults_are_copied_deeply():
    class Route(pe.Component):
        legs: list[list[int]] = [[1], [2]]

    Route().legs[0].append(9)
    Stats().items.append("cheese")
    assert (Route().legs, Stats().items) == ([[1], [2]], [])


def test_an_argument_is_not_copied():
    items = ["cheese"]
    assert Stats(items=items).items is items


def test_a_subclass_may_reassign_a_default_and_add_fields():
    class Boss(Stats):
        hp = 500
        items = ["crown"]
        rage: float = 0.5

    Boss().items.clear()
    assert values(Boss()) == (1.5, 500, True, "rat", ["crown"])
    assert (Boss(1, 2, True, "a", [], 0.75).rage, Stats().hp) == (0.75, 10)
    with pytest.raises(TypeError, match=r"Boss\.hp"):
        Boss(hp="many")


def test_two_component_bases_give_both_their_fields(world):
    class Lit(pe.Component):
        glow: float = 2.0

    class Firefly(Stats, Lit):
        pass

    entity = world.spawn(Firefly(hp=1, glow=3))
    assert entity[Lit] is entity[Stats]
    assert (entity[Lit].glow, entity[Stats].hp, entity[Stats].speed) == (3.0, 1, 1.5)


@pytest.mark.parametrize(
    ("name", "given", "kept"),
    [
        ("speed", 3, 3.0),
        ("speed", math.inf, math.inf),
        ("speed", -0.0, -0.0),
        ("speed", np.float32(0.5), 0.5),
        ("hp", 2**63 - 1, 2**63 - 1),
        ("hp", -(2**63), -(2**63)),
        ("hp", np.int32(7), 7),
        ("awake", False, False),
        ("awake", np.False_, False),
        ("title", 5, 5),
    ],
)
def test_a_value_reads_back_as_its_fields_type(stats, name, given, kept):
    setattr(stats, name, given)
    assert repr(getattr(stats, name)) == repr(kept)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("speed", "1.0", TypeError),
        ("speed", None, TypeError),
        ("speed", 1j, TypeError),
        ("speed", 10**400, OverflowError),
        ("hp", 1.0, TypeError),
        ("hp", 2**63, OverflowError),
        ("hp", -(2**63) - 1, OverflowError),
        ("awake", 1, TypeError),
        ("awake", "yes", TypeError),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_value_names_its_field_and_changes_nothing(stats, name, value, error):
    with pytest.raises(error, match=rf"Stats\.{name}"):
        setattr(stats, name, value)
    with pytest.raises(error, match=rf"Stats\.{name}"):
        Stats(**{name: value})
    assert values(stats) == values(Stats())


def test_a_wrong_default_is_refused_when_the_class_is_defined():
    with pytest.raises(TypeError, match=r"Broken\.lives"):

        class Broken(pe.Component):
            lives: int = 2.5


def test_a_numeric_field_cannot_be_deleted(stats):
    with pytest.raises(AttributeError, match=r"Stats\.hp"):
        del stats.hp
    assert stats.hp == 10


def test_other_annotations_are_ordinary_attributes():
    class Loose(pe.Component):
        limit: float | None = None
        huge: object = 2**100
        shared: ClassVar[int] = 3
        noted: Annotated[float, "metres"] = 1

    assert (Loose().limit, Loose(2).limit, Loose().huge, Loose.shared) == (None, 2, 2**100, 3)
    assert repr(Loose().noted) == "1.0"
    with pytest.raises(TypeError, match="shared"):
        Loose(shared=4)


def test_an_init_of_its_own_gets_defaults_without_calling_super(world):
    class Hero(Stats):
        level: int

        def __init__(self, bonus):
            self.hp += bonus
            self.items.append("sword")
            self.nickname = "Al"

    Hero(1)
    hero = world.spawn(Hero(5))[Hero]
    assert (*values(hero), hero.nickname, hero.level) == (1.5, 15, True, "rat", ["sword"], "Al", 0)


def test_an_init_of_its_own_may_call_super():
    class Hero(Stats):
        def __init__(self, level):
            super().__init__(hp=level * 10)

    assert values(Hero(3)) == (1.5, 30, True, "rat", [])


def test_post_init_runs_after_the_fields_are_set():
    class Health(pe.Component):
        most: int = 5
        now: int = field(default=0, init=False)

        def __post_init__(self):
            self.now = self.most

    assert Health(8).now == 8


def test_a_redundant_dataclass_decorator_does_no_harm(world):
    @dataclasses.dataclass
    class Armour(pe.Component):
        stats: Stats = pe.sibling()  # noqa: RUF009
        weight: float = 2.0
        marks: list[int] = field(default_factory=list)

    entity = world.spawn(Armour(3), Stats())
    assert (entity[Armour].weight, entity[Armour].marks, entity[Armour].stats) == (3.0, [], entity[Stats])


def test_a_property_may_take_over_an_inherited_field(world):
    class Capped(Stats):
        @property
        def hp(self):
            return self._hp

        @hp.setter
        def hp(self, value):
            self._hp = min(value, 20)

    assert world.spawn(Capped(hp=99))[Stats].hp == 20


def test_a_component_may_be_generic(world):
    T = TypeVar("T")

    class Box(pe.Component, Generic[T]):
        content: T
        weight: float = 1.0

    assert world.spawn(Box[str]("hat"))[Box].content == "hat"


def test_a_component_compares_by_identity():
    first, second = Stats(), Stats()
    assert first != second and len({first, second, first}) == 2


def test_repr_shows_the_fields():
    assert repr(Stats(hp=3)) == "Stats(speed=1.5, hp=3, awake=True, title='rat', items=[])"


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_has_the_values_and_is_free_to_attach(stats, clone):
    stats.hp, stats.note, stats.enabled = 3, "kept", False
    twin = pe.World().spawn(clone(stats))[Stats]
    stats.hp = 4
    assert (twin.hp, twin.note, twin.enabled) == (3, "kept", False)


@pytest.mark.parametrize("name", ["entity", "world", "transform", "enabled", "send"])
@pytest.mark.parametrize("form", ["field", "value", "method"])
def test_a_reserved_name_cannot_be_redefined(name, form):
    bodies = {"field": {"__annotations__": {name: int}}, "value": {name: 1}, "method": {name: lambda self: 1}}
    with pytest.raises(pe.EngineError, match=f"Clash.*'{name}'"):
        type("Clash", (pe.Component,), bodies[form])


@pytest.mark.parametrize("name", ["start", "update", "stop"])
def test_a_hook_cannot_be_a_field(name):
    with pytest.raises(pe.EngineError, match=f"Clash.*'{name}'"):
        type("Clash", (pe.Component,), {"__annotations__": {name: float}, name: 0.0})


@pytest.mark.parametrize("name", ["entity", "world", "transform"])
def test_a_reserved_name_cannot_be_assigned(stats, name):
    with pytest.raises(AttributeError, match=rf"Stats\.{name}"):
        setattr(stats, name, None)


@pytest.mark.parametrize("name", ["entity", "world", "transform"])
def test_what_comes_from_the_entity_is_missing_until_attached(name):
    with pytest.raises(AttributeError, match=r"start\(\)"):
        getattr(Stats(), name)


def test_component_and_manager_have_no_other_public_names():
    def public(cls):
        return {name for name in dir(cls) if not name.startswith("_")}

    assert public(pe.Component) == {
        "entity",
        "world",
        "transform",
        "enabled",
        "send",
        "start",
        "update",
        "stop",
    }
    assert public(pe.Manager) == {"world", "components", "added", "removed", "update", "each"}


def test_a_property_setter_run_by_the_constructor_keeps_what_it_stored():
    class Label(pe.Component):
        text: str = ""
        words: list = dataclasses.field(default_factory=list, init=False)

    class Split(Label):
        text = property(lambda self: " ".join(self.words), lambda self, text: self.words.extend(text.split()))

    assert Split("a b").words == ["a", "b"]


def test_an_object_field_with_no_value_yet_is_missing():
    class Late(pe.Component):
        handle: object = dataclasses.field(init=False)

    assert not hasattr(Late(), "handle")


def test_private_fields_are_left_out_of_the_repr():
    assert (
        repr(pe.Body(1, 2))
        == "Body(vx=1.0, vy=2.0, gravity=0.0, max_slope=50.0, mass=0.0, crushed=False, grounded=False)"
    )


def test_a_keyword_in_the_wrong_case_is_recognised():
    with pytest.raises(TypeError, match="did you mean 'x'"):
        pe.Transform(X=1)


def test_repr_leaves_out_private_fields_and_those_that_ask():
    class Vault(pe.Component):
        gold: int = 3
        code: str = field(default="1234", repr=False)
        _opened: bool = False

    assert repr(Vault()) == "Vault(gold=3)"

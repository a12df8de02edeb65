"""A game's own classes, drawn natively from their own fields."""

import pytest

import pyengine as pe

At = pe.Transform


@pe.draw_as(pe.Shape(height=1, color=(255, 0, 0), origin_x=0), width="health", visible="shown")
class Bar(pe.Component):
    health: float = 2.0
    shown: bool = True


def test_a_class_is_drawn_from_its_fields_and_the_templates_constants(world, look):
    bar = world.spawn(At(1, 0.5), Bar())[Bar]
    assert look(6, 1).rows == [".RR..."]
    bar.health = 4
    assert look().rows == [".RRRR."]
    bar.shown = False
    assert look().rows == ["......"]


def test_a_subclass_is_drawn_once_and_follows_its_own_update(world, look):
    @pe.draw_as(pe.Shape(height=1, color=(0, 0, 128), origin_x=0, blend="add"), width="health")
    class Growing(Bar):
        def update(self, dt):
            self.health += 1

    class Inheriting(Bar):
        pass

    world.spawn(At(0, 0.5), Growing())
    world.spawn(At(0, 1.5), Inheriting())
    frame = look(5, 2)
    assert [frame[x, 0] for x in (2, 3)] == [(0, 0, 128), (0, 0, 0)]
    assert [frame[x, 1] for x in (1, 2)] == [(255, 0, 0), (0, 0, 0)]


def test_a_class_may_be_a_sprite_and_may_be_defined_in_mid_game(world, look, png):
    look(2, 1)

    @pe.draw_as(pe.Sprite(pe.Sheet(png("flags.png", "RGBY"), 2, 1)), frame="team", flip_x="left")
    class Flag(pe.Component):
        team: int = 0
        left: bool = False

    flag = world.spawn(At(1, 0.5), Flag())[Flag]
    assert look().rows == ["RG"]
    flag.team, flag.left = 1, True
    assert look().rows == ["YB"]
    flag.team = 2
    with pytest.raises(pe.EngineError, match=r"Flag on .* shows frame 2, which .*flags\.png"):
        look()


def test_it_is_drawn_after_a_restore_and_a_load(world, look, tmp_path):
    bar = world.spawn(At(0, 0.5), Bar(3))[Bar]
    snapshot = world.snapshot()
    world.save(tmp_path / "bar.sav")
    for state in (snapshot, tmp_path / "bar.sav"):
        bar.health = 1
        assert look(4, 1).rows == ["R..."]
        world.restore(state)
        assert look().rows == ["RRR."]


@pytest.mark.parametrize(
    ("template", "fields", "message"),
    [
        (pe.Shape, {}, r"takes a pe\.Shape\(\.\.\.\)"),
        (pe.Shape(), {"widht": "health"}, "did you mean 'width'"),
        (pe.Shape(), {"color": "health"}, "cannot read 'color'"),
        (pe.Shape(), {"width": 3}, "set it on the template"),
        (pe.Shape(), {"width": "mana"}, r"Plain\.mana; write 'mana: float"),
        (pe.Shape(), {"layer": "health"}, "write 'health: int"),
    ],
)
def test_a_mistake_is_named_where_the_class_is_defined(template, fields, message):
    class Plain(pe.Component):
        health: float = 0.0

    with pytest.raises(pe.EngineError, match=message):
        pe.draw_as(template, **fields)(Plain)

import math
from pathlib import Path

import pytest
from main import Bot, Ember, Gift, Keeper, Lantern, Moth, Night, moth, setup

import pyengine as pe


def begin(calm: bool = False) -> pe.World:
    world = pe.World(seed=1)
    setup(world)
    world.wait_for_resources()
    world.one(Night).enabled = not calm
    return world


def click(world: pe.World, text: str) -> None:
    next(button for button in world.scenes.top.query(pe.Button) if button.text == text).activate()
    world.scenes.step()


def test_thousands_of_moths_close_in_natively() -> None:
    world = begin(calm=True)
    world.one(Lantern).enabled = False
    world.spawn_many(3000, moth(1, speed=60, hover=40, prey=world.one(Keeper).entity), pe.Transform(300, 0))
    world.wait_for_compiler()
    world.step(60)
    assert all(math.hypot(each.transform.x, each.transform.y) < 260 for each in world.query(Moth))
    assert (world.explain(Moth).native_updates, world.explain(Moth).python_updates) == (3000 * 60, 0)


def test_moths_go_around_a_hedge() -> None:
    world = begin(calm=True)
    world.one(Lantern).enabled = False
    hedges = world.one(pe.GridCollider)
    hedges.paste(*hedges.cell_at(40, -40), 1, [1] * 6)
    chaser = world.spawn(moth(1, speed=90, hover=0, prey=world.one(Keeper).entity), pe.Transform(60, 0))
    for _ in range(180):
        if chaser.alive:
            assert world.one(pe.NavGrid).is_open(chaser.transform.position)
        world.step()
    assert world.one(Keeper).health.points == 4


def test_a_moth_that_is_aimed_at_leaves_an_ember_to_gather() -> None:
    world = begin(calm=True)
    target = world.spawn(moth(1, speed=0, hover=0, prey=world.one(Keeper).entity), pe.Transform(0, -40))
    world.step(30)
    assert target.alive
    world.input.mouse.move_to(*world.one(pe.Camera).world_to_screen(0, -40))
    world.step(60)
    assert not target.alive and not world.query(Ember) and world.one(Keeper).embers == 1


def test_the_bot_earns_gifts() -> None:
    world = begin()
    player = world.one(Keeper)
    player.entity.add(Bot())
    world.scenes.step(1500)
    powers = player.lantern.sparks, player.lantern.heat, player.lantern.period, player.reach
    assert player.level >= 3 and powers != (2, 1, 0.35, 70)


def test_a_level_offers_three_gifts_while_the_night_waits() -> None:
    world = begin()
    player = world.one(Keeper)
    player.embers = player.needed
    world.input.press("pause")  # too late to open a second menu
    world.scenes.step(30)
    assert world.tick == 1 and len({card.text for card in world.scenes.top.query(pe.Button)}) == 3
    world.scenes.top.post(Gift.HEAT)
    world.scenes.step(2)
    assert world.tick == 2 and (player.level, player.lantern.heat) == (2, 2)


@pytest.mark.parametrize("title", ["The light is out", "The sun is up"])
def test_either_end_leads_to_another_night(title: str, monkeypatch: pytest.MonkeyPatch) -> None:
    world = begin()
    if title == "The sun is up":
        monkeypatch.setattr("main.NIGHT", 1)
    else:
        world.one(Keeper).health.hurt(5)
    world.scenes.step(62)
    assert title in [label.text for label in world.scenes.top.query(pe.Label)]
    click(world, "Another night")
    assert world not in world.scenes and world.scenes.top.one(Keeper).health.points == 5


def test_loading_returns_to_the_save(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(pe, "user_folder", lambda game: tmp_path)
    world, swarms = begin(), []
    for command in ("Save", "Load"):
        world.scenes.step(120)
        world.input.press("pause")
        world.input.release("pause")
        world.scenes.step()
        click(world, command)
        swarms.append([(each.transform.x, each.transform.y) for each in world.query(Moth)])
    assert swarms[0] == swarms[1] != [] and len(world.scenes) == 1

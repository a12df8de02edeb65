"""Every release must open the saves of every format version in park/. Never write them again.

Most hold `park_game.build` after 20 ticks; version-1-inexact.sav also has a rigid body and a script.
"""

import collections
import math
from pathlib import Path

import pytest
from park_game import FOLDER, Bench, Rounds, Ticket, Warden, Weather

import pyengine as pe


@pytest.fixture(params=[1, 2])
def park(request):
    return pe.World.load(FOLDER / f"version-{request.param}.sav", assets=FOLDER)


def test_a_games_own_values(park):
    hero, warden = park.find("hero"), park.one(Warden)
    assert (park.tick, len(park), park.manager(Rounds).walked) == (20, 19, 20)
    assert (warden.visitors, warden.open, warden.weather, warden.nickname) == (2, True, Weather.RAIN, "Ash")
    assert (warden.favorite.name, warden.favorite.alive) == ("gone", False)
    assert warden.things[Ticket(1.0)] == [Bench(3, True), {1, 2}, b"\0\xff", 10**30, math.inf, Path("a/b")]
    assert warden.things["queue"] == collections.deque([hero], 3)
    assert (warden.things["spare"].points, warden.things["sprite"]) == (7, hero[pe.Sprite])
    assert park.random.random() == 0.49543508709194095


def test_stock_components(park):
    hero, ground = park.find("hero"), park.one(pe.Level).layer("ground")
    assert (hero.transform.x, hero.transform.y, hero[pe.Health].points) == pytest.approx(
        (12.666667, 23.0, 49.0)
    )
    assert (hero[pe.Sprite].image.frame_count, hero[pe.Sprite].frame, hero[pe.Animation].clip) == (
        4,
        3,
        "wave",
    )
    assert (ground[0, 2], ground[3, 2], ground[47, 2]) == (0, 4, 2)
    assert park.find("gem")[pe.MapObject].properties == {"worth": 5, "friend": park.find("gate")}
    assert (park.one(pe.Camera).target, park.one(pe.Particles).entity.parent) == (hero, hero)
    assert (park.one(pe.Button).text, park.one(pe.Button).focused) == ("close", True)
    assert (park.input.held("right"), park.find("far duck").loaded) == (True, False)


def test_it_plays_on_and_saves_again(park, tmp_path):
    warden = park.one(Warden)
    with pe.Game(park, size=(96, 64), headless=True) as game:
        game.run(ticks=45)
    assert (warden.visitors, park.find("gate").transform.y, park.find("hero")[pe.Body].grounded) == (
        8,
        0,
        True,
    )
    assert warden.events == [
        (12, "Touch"),
        (12, "Hurt"),
        (14, "Landed"),
        (19, "Ticket"),
        (20, "Untouch"),
        (29, "AnimationEnded"),
        (44, "Ticket"),
    ]
    park.find("far duck").load()
    assert park.find("far duck")[pe.Body].vx == 1
    park.save(tmp_path / "again.sav")
    assert pe.World.load(tmp_path / "again.sav").digest() == park.digest()


def test_a_rigid_body_and_a_script():
    pytest.importorskip("pymunk")
    park = pe.World.load(FOLDER / "version-1-inexact.sav", assets=FOLDER)
    park.step(60)
    assert park.find("crate").transform.y == pytest.approx(22, abs=0.2)
    assert not park.one(Warden).things["script"].active


def test_info_and_data():
    assert pe.save_info(FOLDER / "version-1.sav") == {}
    assert pe.save_info(FOLDER / "version-2.sav") == {"place": "park", "weather": Weather.RAIN}
    assert pe.load_data(FOLDER / "version-2.dat") == {
        "best": [Ticket(1.0), Bench(3, True)],
        "seen": set(range(200)),
    }


def test_widgets_of_version_2():
    """It holds `park_game.add_widgets` after a tick, and then a click on the checkbox."""
    world = pe.World.load(FOLDER / "widgets-version-2.sav")
    box, button = world.one(pe.Checkbox), world.one(pe.Button)
    assert (box.checked, world.one(pe.Slider).value, world.one(pe.TextField).text) == (True, 0.25, "Elm Park")
    assert (world.one(pe.KeyBinder).shown, world.one(pe.RichText).plain) == ("V", "A's park")
    place, size = box.entity.world_transform, world.one(pe.Panel).box
    world.step()
    assert (box.checked, box.entity.world_transform, world.one(pe.Panel).box) == (False, place, size)
    button.activate()
    assert world.find("window") is None


def test_3d_of_version_2():
    """It holds `park_game.add_3d` after 30 ticks."""
    world = pe.World.load(FOLDER / "3d-version-2.sav", assets=FOLDER)
    kite, heard = world.find("kite"), []
    assert (kite[pe.Animation3D].clip, kite[pe.Animation3D].time) == ("Rise", pytest.approx(0.5))
    assert (kite[pe.Mesh].color, kite[pe.Transform3D].yaw) == ((255, 0, 0, 255), pytest.approx(30))
    assert world.raycast_3d((0, 0, 5), (0, 0, -1)).distance == 4

    class Listener(pe.Component):
        @pe.on(pe.Touch)
        @pe.on(pe.Untouch)
        def note(self, message):
            heard.append(message)

    world.find("hut").add(Listener())
    world.step(75)
    assert world.find("tail")[pe.Transform3D].y == pytest.approx(1.75)
    assert heard == [pe.Untouch(world.find("tail"))]

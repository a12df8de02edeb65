"""Edits of images and maps."""

import struct
import sys

import pytest

import pyengine as pe

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def bmp(*colors):
    """A row of squares of 4 x 4 pixels."""
    data = b"".join(bytes(color[::-1]) * 4 for color in colors) * 4
    sizes = 54 + len(data), 0, 54, 40, 4 * len(colors), 4, 1, 24, 0, len(data), 0, 0, 0, 0
    return b"BM" + struct.pack("<IIIIiiHHIIiiII", *sizes) + data


SPRITES = """
def setup(world):
    world.spawn(pe.Transform(2, 2), pe.Sprite("a.bmp"))
    world.spawn(pe.Transform(6, 6), pe.Sprite(pe.Sheet("a.bmp", 4)))
"""


def test_an_image_changes_in_sprites_and_sheets(session):
    (session.folder / "a.bmp").write_bytes(bmp(RED))
    session.start(SPRITES)
    assert session.save("a.bmp", bmp(BLUE)) == "Reloaded a.bmp\n"
    assert (session.pixel(2, 2), session.pixel(6, 6)) == (BLUE, BLUE)


def test_a_broken_image_holds_the_game_and_keeps_the_old_picture(session):
    (session.folder / "a.bmp").write_bytes(bmp(RED))
    session.start(SPRITES)
    session.save("a.bmp", b"not a picture")
    assert "a.bmp" in session.problem
    assert (session.pixel(2, 2), session.world.tick) == (RED, 1)
    session.save("a.bmp", bmp(GREEN))
    assert (session.pixel(2, 2), session.world.tick) == (GREEN, 2)


def test_an_image_that_was_missing_appears_when_it_is_saved(session):
    session.start(SPRITES.rsplit("    world", 1)[0])
    assert "a.bmp" in session.problem
    session.save("a.bmp", bmp(GREEN))
    assert (session.pixel(2, 2), session.problem) == (GREEN, "")


MAP = """<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="t" tilewidth="4" tileheight="4" tilecount="2" columns="2">
<image source="t.bmp" width="8" height="4"/></tileset>
<layer id="1" name="ground" width="2" height="2"><data encoding="csv">1,0,0,0</data></layer>
<objectgroup id="2" name="things">
<object id="1" name="hero" type="thing" x="1" y="1"/>
<object id="2" name="eaten" type="thing" x="2" y="2"/>
<object id="3" name="door" type="thing" x="3" y="3"/>
<object id="4" name="trap" type="thing" x="4" y="4"/>
</objectgroup></map>"""

LEVEL = """
@pe.prefab
def thing():
    return pe.Health(3)
def setup(world):
    world.load_map("m.tmx", [thing], solid=["ground"])
"""


def start_level(session):
    (session.folder / "t.bmp").write_bytes(bmp(RED, BLUE))
    (session.folder / "m.tmx").write_text(MAP)
    session.start(LEVEL)
    return session.world.one(pe.Level)


def test_edited_cells_are_drawn_and_collide_and_the_games_own_edits_stay(session):
    ground = start_level(session).layer("ground")
    ground[0, 1] = 2
    assert session.edit("1,0,0,0", "0,2,0,0", file="m.tmx") == "Reloaded m.tmx\n"
    assert list(ground.cells()) == [(1, 0, 2), (0, 1, 2)]
    assert [session.pixel(*at) for at in ((1, 1), (5, 1), (1, 5))] == [BLACK, BLUE, BLUE]
    assert [bool(session.world.space.at_point(*at)) for at in ((1, 1), (5, 1), (1, 5))] == [False, True, True]


def test_only_the_edited_objects_of_a_map_are_made_again(session):
    level, world = start_level(session), session.world
    hero = world.find("hero")
    hero.transform.x = 40
    world.find("eaten").destroy()
    for _ in range(2):
        session.edit("1,0,0", "1,0,0 ", file="m.tmx")
    session.edit('x="3"', 'x="7"', 'id="4" name="trap"', 'id="5" name="key"', file="m.tmx")
    session.play()
    assert [entity.name for entity in level.entities] == ["ground", "hero", "door", "key"]
    assert (level.object(1), hero.transform.x, world.find("door").transform.x) == (hero, 40, 7)
    assert pe.Health in world.find("key")
    level.destroy()
    assert len(world) == 0


def test_a_tilesets_image_changes_the_map(session):
    start_level(session)
    session.save("t.bmp", bmp(GREEN, BLUE))
    assert session.pixel(1, 1) == GREEN


def test_a_broken_map_holds_the_game_and_changes_nothing(session):
    level = start_level(session)
    entities = level.entities
    wrong = 'y="3"><properties><property name="size" value="1"/></properties></object>'
    for old, new in (("</map>", "</mop>"), ('y="3"/>', wrong)):
        session.edit(old, new, file="m.tmx")
        assert "m.tmx" in session.problem
        assert (level.entities, len(session.world)) == (entities, 6)
        session.edit(new, old, file="m.tmx")
        assert (level.entities, session.problem) == (entities, "")


def test_a_template_is_followed_whatever_its_suffix(session):
    template = '{"type": "template", "object": {"name": "lamp", "type": "thing"}}'
    (session.folder / "t.bmp").write_bytes(bmp(RED, BLUE))
    (session.folder / "lamp.json").write_text(template)
    (session.folder / "m.tmx").write_text(MAP.replace('name="trap" type="thing"', 'template="lamp.json"'))
    session.start(LEVEL)
    session.edit("lamp", "torch", file="lamp.json")
    assert session.world.one(pe.Level).object(4).name == "torch"


def test_saving_the_file_that_an_error_names_resumes_the_game(session):
    session.start("def setup(world): pass")
    session.world.after(0, (session.folder / "words.txt").read_text)
    session.play(2)
    session.save("log.txt", b"unrelated")
    assert "words.txt" in session.problem
    session.save("words.txt", b"here now")
    assert session.problem == ""


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_module_is_followed_when_a_save_replaces_its_link(session):
    (session.folder / "shared.txt").write_text("SPEED = 1")
    (session.folder / "tuning.py").symlink_to("shared.txt")
    game = session.start("import tuning\ndef setup(world): pass")
    session.save("tuning.py", b"SPEED = 2")
    assert game.tuning.SPEED == 2
    (session.folder / "tuning.py").unlink()
    session.save("tuning.py", b"SPEED = 3")
    assert game.tuning.SPEED == 3


def test_an_exported_sheet_follows_its_json_and_the_image_that_it_names(session):
    frame = '{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 10}'
    text = '{"frames": [%s], "meta": {"image": "a.bmp"}}'
    (session.folder / "a.bmp").write_bytes(bmp(RED))
    (session.folder / "hero.json").write_text(text % ",".join([frame] * 3))
    session.start('def setup(world):\n    world.spawn(pe.Sprite("hero.json"), pe.Animation("hero.json"))')
    session.save("a.bmp", bmp(BLUE))
    assert session.pixel(0, 0) == BLUE
    (session.folder / "b.bmp").write_bytes(bmp(GREEN))
    session.save("hero.json", (text % frame).replace("a.bmp", "b.bmp").encode())
    assert ([session.pixel(0, 0) for _ in range(3)], session.problem) == ([GREEN] * 3, "")

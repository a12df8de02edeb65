"""A save holds a map as its file and the game's edits, so it follows a patch to layers and tiles."""

import copy
import random
import shutil
from pathlib import Path

import pytest
from mapmaker import D, H, V, item, layer, letters, objects, properties, tag

import pyengine as pe
from pyengine.tools.reload.levels import reload_level

SOLID = properties(solid=True)
BOX = pe.CellShape(0, 0, 2, 2)


def tileset(name, first, count, *tiles, image=None):
    picture = tag("image", source=f"{image or name}.png", width=2 * count, height=2)
    return tag("tileset", picture, *tiles, firstgid=first, name=name, tilewidth=2, tileheight=2)


def sets(make, **counts):
    """Tilesets of one row, numbered in this order."""
    text, first = "", 1
    for name, count in counts.items():
        make.png(f"{name}.png", *[(name[0].upper().replace("W", "B") * 2) * count] * 2)
        text, first = text + tileset(name, first, count), first + count
    return text


def tiles(level, name="ground"):
    found = level.layer(name)
    return {(c, r): (found.tile(c, r).tileset, found.tile(c, r).id) for c, r, _ in found.cells()}


def blocked(world, columns, y=1, left=0):
    return [bool(world.space.at_point(left + 2 * column + 1, y)) for column in range(columns)]


def picture(world, file):
    with pe.Game(world, size=(12, 4), headless=True, background="black") as game:
        game.frame()
        game.screenshot(file)
    return letters(file)


def test_a_patched_wall_is_drawn_and_collides_in_both_directions(make, world, reopen, tmp_path):
    world.load_map(make.tmx(layer([1, 1, 0], inside=SOLID)))
    later = reopen(world, lambda: make.tmx(layer([1, 0, 2], inside=SOLID)))
    assert blocked(later, 3) == [True, False, True]
    assert picture(later, tmp_path / "shot.png")[0] == "RR..GG......"


def test_the_games_edits_outlast_a_patch_of_the_same_cells(make, world, reopen):
    ground = world.load_map(make.tmx(layer([1, 1, 0, 1], inside=SOLID))).layer("ground")
    ground[0, 0], ground[2, 0], ground[-40, 70] = 0, 3, 2
    later = reopen(world, lambda: make.tmx(layer([2, 0, 4, 2], inside=SOLID)))
    assert list(later.one(pe.Level).layer("ground").cells()) == [(2, 0, 3), (3, 0, 2), (-40, 70, 2)]
    assert blocked(later, 4) == [False, False, True, True]
    assert later.space.at_point(-79, 141)


@pytest.mark.parametrize("order", [{"water": 3, "rock": 2}, {"rock": 2, "water": 1}, {"grass": 5, "rock": 4}])
def test_an_edit_keeps_its_tile_and_flips_when_tilesets_are_renumbered(make, world, reopen, order):
    level = world.load_map(make.tmx(layer([2, 0], inside=SOLID), tilesets=sets(make, water=1, rock=2)))
    level.layer("ground")[1, 0] = 3 | H | V | D
    rock = 1 if next(iter(order)) == "rock" else 1 + next(iter(order.values()))
    later = reopen(world, lambda: make.tmx(layer([rock, 0], inside=SOLID), tilesets=sets(make, **order)))
    assert list(later.one(pe.Level).layer("ground").cells()) == [(0, 0, rock), (1, 0, rock + 1 | H | V | D)]
    assert blocked(later, 3) == [True, True, False]


@pytest.mark.parametrize("name", ["rock", "stone"])
@pytest.mark.parametrize("external", [False, True])
def test_a_tileset_is_known_when_it_is_renamed_or_made_external(make, world, reopen, name, external):
    world.load_map(make.tmx(layer([0]), tilesets=sets(make, water=1, rock=2))).layer("ground")[0, 0] = 3
    rock = tileset(name, 1, 2, image="rock")
    if external:
        make.file("r.tsx", rock)
        rock = tag("tileset", firstgid=1, source="r.tsx")
    later = reopen(world, lambda: make.tmx(layer([0]), tilesets=rock + tileset("water", 3, 1)))
    assert tiles(later.one(pe.Level)) == {(0, 0): (name, 1)}


def test_a_tile_keeps_its_picture_when_its_image_is_widened(make, world, reopen, tmp_path):
    def export(*rows):
        make.png("t.png", *rows)
        image = tag("image", source="t.png", width=len(rows[0]), height=4)
        return make.tmx(layer([0]), tilesets=tag("tileset", image, firstgid=1, name="t"))

    world.load_map(export("RRGG", "RRGG", "BBYY", "BBYY")).layer("ground")[0, 0] = 3
    later = reopen(world, lambda: export("RRGGMM", "RRGGMM", "BBYYMM", "BBYYMM"))
    assert picture(later, tmp_path / "shot.png")[0][:2] == "BB"


@pytest.mark.parametrize(
    ("after", "cause"),
    [({"rock": 1, "water": 4}, "that tile is gone"), ({"water": 4}, "that tileset is gone")],
)
def test_an_edit_whose_tile_is_gone_refuses_the_save(make, world, tmp_path, after, cause):
    world.load_map(make.tmx(layer([0, 0]), tilesets=sets(make, water=1, rock=2))).layer("ground")[1, 0] = 3
    world.save(tmp_path / "slot.sav")
    make.tmx(layer([0, 0]), tilesets=sets(make, **after))
    digest = world.digest()
    with pytest.raises(pe.SaveError, match=rf"level\.tmx.*\(1, 0\).*'ground'.*tile 1 .*'rock', but {cause}"):
        world.restore(tmp_path / "slot.sav")
    assert world.digest() == digest


def test_a_tile_that_only_the_file_used_may_go(make, world, reopen):
    world.load_map(make.tmx(layer([3]), objects(item(1, gid=3)), tilesets=sets(make, water=1, rock=2)))
    later = reopen(world, lambda: make.tmx(layer([1]), objects(item(1, gid=1)), tilesets=sets(make, water=1)))
    assert (tiles(later.one(pe.Level)), later.one(pe.TileSprite).gid) == ({(0, 0): ("water", 0)}, 1)


def test_a_tiles_new_shapes_and_properties_reach_edited_cells_too(make, world, reopen):
    world.load_map(make.tmx(layer([1, 0], inside=SOLID))).layer("ground")[1, 0] = 1
    half = tag("tile", properties(damage=2), objects(item(1, x=0, y=1, width=2, height=1)), id=0)
    later = reopen(world, lambda: make.tmx(layer([1, 0], inside=SOLID), tiles=half))
    assert (blocked(later, 2, y=0.5), blocked(later, 2, y=1.5)) == ([False] * 2, [True] * 2)
    assert later.one(pe.TileLayer).tile(1, 0).properties == {"damage": 2}


@pytest.mark.parametrize(("before", "after"), [("", SOLID), (SOLID, "")])
def test_a_layer_gains_or_loses_its_collision(make, world, reopen, before, after):
    world.load_map(make.tmx(layer([1, 0], inside=before))).layer("ground")[1, 0] = 2
    later = reopen(world, lambda: make.tmx(layer([1, 0], inside=after)))
    assert blocked(later, 2) == [bool(after)] * 2


def test_edits_to_the_grid_collider_are_kept(make, world, reopen):
    level = world.load_map(
        make.tmx(layer([2, 2, 0, 0, 3], inside=SOLID), tilesets=sets(make, water=1, rock=2))
    )
    grid = level.layer("ground").entity[pe.GridCollider]
    grid.define(5, pe.CellShape(0, 1, 2, 2))  # the patch gives this number to a tile
    grid.define(3, [])
    grid[0, 0], grid[2, 0], grid[3, 0], grid.layer = 0, 2, 5, 3
    after = layer([5, 5, 0, 0, 6, 5], inside=SOLID)
    later = reopen(world, lambda: make.tmx(after, tilesets=sets(make, water=4, rock=2)))
    assert blocked(later, 6, y=0.5) == [False, True, True, False, False, True]
    assert blocked(later, 6, y=1.5) == [False, True, True, True, False, True]
    assert later.one(pe.GridCollider).layer == 3


def test_the_games_cells_still_collide_in_a_layer_that_no_longer_does(make, world, reopen):
    world.load_map(make.tmx(layer([1, 0], inside=SOLID)))
    world.one(pe.GridCollider)[1, 0] = 1
    assert blocked(reopen(world, lambda: make.tmx(layer([1, 0]))), 2) == [False, True]


def test_a_grid_that_the_game_removed_or_added_stays_so(make, world, reopen):
    level = world.load_map(make.tmx(layer([1], inside=SOLID), layer([1], name="deco")))
    level.layer("ground").entity.remove(pe.GridCollider)
    level.layer("deco").entity.add(pe.GridCollider(2, 2, {1: BOX}, [[0, 0, 1]]))
    later = reopen(world, lambda: make.tmx(layer([1, 1], inside=SOLID), layer([2, 2], name="deco")))
    assert blocked(later, 3) == [False, False, True]


def test_layers_are_added_removed_and_reordered(make, world, reopen, tmp_path):
    level = world.load_map(
        make.tmx(layer([1, 1], name="a"), layer([2, 0], name="b"), layer([3] * 4, name="c"))
    )
    level.layer("b")[2, 0] = 2
    after = layer([2, 0], name="b"), layer([1, 1], name="a"), layer([0, 3], name="d", inside=SOLID)
    later = reopen(world, lambda: make.tmx(*after))
    assert [entity.name for entity in later.one(pe.Level).entities] == ["b", "a", "d"]
    assert (picture(later, tmp_path / "shot.png")[0], blocked(later, 2)) == ("RRBBGG......", [False, True])
    later.one(pe.Level).destroy()
    assert not list(later.query(pe.TileLayer))


@pytest.mark.parametrize(("ids", "cells"), [({"id": 7}, [3, 3]), ({}, [3, 0])])
def test_a_renamed_layer_keeps_its_edits_and_stays_solid(make, world, reopen, ids, cells):
    file = make.tmx(layer([2, 0], **ids), tilesets=sets(make, water=1, rock=1))
    world.load_map(file, solid=["ground"]).layer("ground")[2, 0] = 1
    after = layer([1], name="sky"), layer(cells, name="floor", **ids)
    later = reopen(world, lambda: make.tmx(*after, tilesets=sets(make, water=2, rock=1)))
    assert tiles(later.one(pe.Level), "floor")[2, 0] == ("water", 0)
    assert blocked(later, 3) == [True, bool(cells[1]), True]


def test_an_edited_layer_that_is_gone_refuses_the_save(make, world, reopen):
    world.load_map(make.tmx(layer([1]), layer([2], name="top"))).layer("top")[1, 0] = 3
    with pytest.raises(pe.SaveError, match="the layer 'top', which the game has edited, is gone"):
        reopen(world, lambda: make.tmx(layer([1])))


def test_a_layer_that_the_game_destroyed_stays_destroyed(make, world, reopen):
    world.load_map(make.tmx(layer([1]), layer([2], name="fog"))).layer("fog").entity.destroy()
    later = reopen(world, lambda: make.tmx(layer([2]), layer([3], name="fog")))
    assert [entity.name for entity in later.one(pe.Level).entities] == ["ground"]


def test_a_resized_or_infinite_map(make, world, reopen):
    world.load_map(make.tmx(layer([1, 1], inside=SOLID), height=1)).layer("ground")[1, 0] = 2
    later = reopen(world, lambda: make.tmx(layer([1] * 40, inside=SOLID), width=40, height=1))
    assert (later.one(pe.Level).bounds.right, all(blocked(later, 40))) == (80, True)
    chunk = tag("chunk", ",".join("3" * 16), x=-16, y=0, width=16, height=1)
    endless = tag("layer", SOLID, tag("data", chunk, encoding="csv"), name="ground")
    later = reopen(later, lambda: make.tmx(endless, infinite=1))
    assert blocked(later, 4, left=-2) == [True, False, True, False]


def test_a_new_cell_size_reaches_the_collider(make, world, reopen):
    world.load_map(make.tmx(layer([0, 1], inside=SOLID)))
    later = reopen(world, lambda: make.tmx(layer([0, 1], inside=SOLID), tilewidth=4))
    assert blocked(later, 3) == [False, False, True]


def test_properties_and_looks_follow_the_file_except_where_the_game_set_them(make, world, reopen):
    old, new = properties(a=1, b=1, c=1, d=1), properties(a=2, b=2, d=2, e=2)
    level = world.load_map(make.tmx(old, layer([1], inside=old)))
    for holder in (level, level.layer("ground")):
        holder.properties |= {"b": 9, "own": 9}
        del holder.properties["d"]
    level.layer("ground").alpha = 0.25
    after = layer([1], inside=new, opacity=0.5, tintcolor="#ff0000", offsetx=6, parallaxy=0.5)
    level = reopen(world, lambda: make.tmx(new, after)).one(pe.Level)
    ground = level.layer("ground")
    assert level.properties == ground.properties == {"a": 2, "b": 9, "own": 9, "e": 2}
    assert (ground.alpha, ground.tint, ground.transform.x, ground.parallax_y) == (
        0.25,
        (255, 0, 0, 255),
        6,
        0.5,
    )


def test_an_image_layer_keeps_its_image_when_layers_move(make, world, reopen, tmp_path):
    make.png("sky.png", "YY", "YY"), make.png("sea.png", "MM", "MM")
    sky, sea = (tag("imagelayer", tag("image", source=f"{n}.png"), name=n) for n in ("sky", "sea"))
    world.load_map(make.tmx(sky))
    world.spawn(pe.Transform(8, 0), copy.copy(world.one(pe.ImageLayer)))
    later = reopen(world, lambda: make.tmx(sea, sky.replace("name=", 'offsetx="4" name=')))
    assert picture(later, tmp_path / "shot.png")[0] == "MM..YY..YY.."


def test_each_of_several_maps_keeps_its_own_place_edits_and_options(make, world, reopen):
    file, other = make.tmx(layer([1, 0])), make.tmx(layer([1], inside=SOLID), name="other.tmx")
    world.load_map(file).layer("ground")[0, 0] = 3
    world.load_map(file, x=100, solid=["ground"])
    world.load_map(other, x=200).layer("ground")[1, 0] = 1
    later = reopen(world, lambda: make.tmx(layer([0, 2]), layer([1], name="top", offsetx=4)))
    first, second, _ = later.query(pe.Level)
    assert [list(each.layer("ground").cells()) for each in (first, second)] == [
        [(0, 0, 3), (1, 0, 2)],
        [(1, 0, 2)],
    ]
    assert [blocked(later, 2, left=x) for x in (0, 100, 200)] == [[False] * 2, [False, True], [True] * 2]
    assert second.layer("top").transform.x == 104


def test_copies_that_the_game_made_keep_their_tiles(make, world, reopen):
    world.load_map(make.tmx(layer([2]), objects(item(1, gid=2)), tilesets=sets(make, water=1, rock=1)))
    world.spawn(copy.copy(world.one(pe.TileLayer)), copy.copy(world.one(pe.TileSprite)), name="copy")
    copied = reopen(world, lambda: make.tmx(tilesets=sets(make, water=3, rock=1))).find("copy")
    assert (copied[pe.TileLayer][0, 0], copied[pe.TileSprite].gid) == (4, 4)


@pytest.mark.parametrize("seed", range(8))
def test_an_unchanged_map_gives_the_same_digest_and_future(make, world, reopen, seed):
    file = make.tmx(layer(*[[1, 0, 2] * 30] * 40, inside=SOLID), objects(item(1, gid=2)), width=90, height=40)
    world.load_map(file, x=seed)

    def play(world, dice):
        ground, grid = world.one(pe.TileLayer), world.one(pe.GridCollider)
        for _ in range(12):
            x, y = 32 * dice.randint(-1, 3), 32 * dice.randint(-1, 1)
            ground.fill(x, y, *dice.choice([(32, 32, 0), (3, 2, 4 | H), (40, 1, 1)]))
            grid.define(99, BOX)
            grid.paste(y, x, 32, [dice.choice([0, 99])] * 1024)

    play(world, random.Random(seed))
    if seed % 4 == 3:
        world.load_map(file).destroy()
    later, trial = reopen(world), pe.World(assets=world.assets)
    snapshot, digest = world.snapshot(), world.digest()
    for each in (world, later):
        assert each.digest() == digest
        each.step()
        play(each, random.Random(-1))
    trial.restore(snapshot)
    assert (later.digest(), trial.digest()) == (world.digest(), digest)


def test_a_level_that_a_snapshot_brings_back_is_still_saved_as_edits(make, world, reopen):
    world.load_map(make.tmx(layer([1, 1], inside=SOLID))).layer("ground")[0, 0] = 2
    snapshot, digest, trial = world.snapshot(), world.digest(), pe.World(assets=world.assets)
    world.one(pe.Level).destroy()
    world.step(2)
    trial.restore(snapshot)
    world.restore(snapshot)
    assert trial.digest() == reopen(world).digest() == digest
    for each in (world, trial):
        later = reopen(each, lambda: make.tmx(layer([1, 3], inside=SOLID)))
        assert list(later.one(pe.TileLayer).cells()) == [(0, 0, 2), (1, 0, 3)]


def test_hot_reload_keeps_edits_by_tileset_and_the_level_can_then_be_saved(make, world, reopen):
    level = world.load_map(make.tmx(layer([2, 0], id=1, inside=SOLID), tilesets=sets(make, water=1, rock=1)))
    level.layer("ground")[1, 0] = 2
    make.tmx(layer([3, 0, 1], id=1, name="floor", inside=SOLID), tilesets=sets(make, water=2, rock=1))
    reload_level(level)
    assert tiles(level, "floor") == {(0, 0): ("rock", 0), (1, 0): ("rock", 0), (2, 0): ("water", 0)}
    assert (blocked(world, 3), reopen(world).digest()) == ([True] * 3, world.digest())


def test_a_repainted_tileset_leaves_the_digest_as_it_was(make, world, reopen):
    world.load_map(make.tmx(layer([1, 2], inside=SOLID)))
    assert reopen(world, lambda: make.png("colors.png", "MMYYRRGG", "MMYYRRGG")).digest() == world.digest()


def test_a_save_of_an_unedited_large_map_is_small(make, world, tmp_path):
    dice = random.Random(1)
    rows = [dice.choices(range(5), k=300) for _ in range(300)]
    world.load_map(make.tmx(layer(*rows, inside=SOLID), width=300, height=300))
    world.save(tmp_path / "slot.sav")
    assert (tmp_path / "slot.sav").stat().st_size < 6000


def test_a_version_1_save_keeps_its_cells_and_then_follows_patches(tmp_path, reopen, monkeypatch):
    saves = Path(__file__).parents[1] / "saves"
    monkeypatch.syspath_prepend(saves)
    __import__("park_game")
    shutil.copytree(saves / "park", tmp_path, dirs_exist_ok=True)
    file = tmp_path / "park.tmx"
    park = pe.World.load(tmp_path / "version-1.sav", assets=tmp_path)
    cells, count = list(park.one(pe.Level).layer("ground").cells()), len(park)
    file.write_text(file.read_text().replace("</map>", layer([1], name="new") + "</map>"))
    park = pe.World.load(tmp_path / "version-1.sav", assets=tmp_path)
    assert (len(park), reopen(park).digest()) == (count, park.digest())
    later = reopen(park, lambda: file.write_text(file.read_text().replace('"new"', '"newer"')))
    assert (list(later.one(pe.Level).layer("ground").cells()), len(later)) == (cells, count + 1)

"""What a patch to a map's objects does to a saved game."""

import gc
import weakref

import pytest
from mapmaker import COLORS, H, item, layer, objects, properties, tag

import pyengine as pe

SOLID = properties(solid=True)
# Another tileset comes first, so each gid of "colors" is 4 more.
RENUMBERED = COLORS.replace('"colors"', '"first"').format("") + COLORS.replace('gid="1"', 'gid="5"').format(
    ""
)


class Purse(pe.Component):
    worth: int = 1
    gid: int = 0
    seen: list[int] = []

    def start(self):
        if self.worth < 0:
            raise ValueError("a debt")
        self.seen = [each[0, 0] for each in self.world.query(pe.TileLayer)]


@pe.prefab
def ducat(worth: int = 1, gid: int = 0):
    return Purse(worth, gid)


@pe.prefab
def skeleton_key():
    return Purse(50)


def coin(id, x=0, *inside, **values):
    return item(id, *inside, type="Ducat", x=x, y=0, **values)


def purses(world):
    return [(purse.entity[pe.MapObject].id, purse.transform.x, purse.worth) for purse in world.query(Purse)]


def test_a_prefabs_entity_stays_as_saved_and_a_new_object_is_spawned(make, world, reopen):
    level = world.load_map(make.tmx(objects(coin(1, 1), coin(2, 2), coin(3, 3))), [ducat], x=100)
    level.object(1).destroy()
    world.step()
    after = objects(coin(1, 11), coin(2, 12, properties(worth=5)), coin(4, 14, properties(worth=7)))
    later = reopen(world, lambda: make.tmx(after))
    assert purses(later) == [(2, 102, 1), (3, 103, 1), (4, 114, 7)]
    assert not later.one(pe.Level).object(1).alive
    later.one(pe.Level).destroy()
    assert purses(later) == []


def test_an_object_that_one_patch_removes_and_the_next_restores_is_not_spawned_again(make, world, reopen):
    both = objects(coin(1, 1), coin(2, 2))
    world.load_map(make.tmx(both), [ducat]).object(1).destroy()
    later = reopen(reopen(world, lambda: make.tmx(objects())), lambda: make.tmx(both))
    assert purses(later) == [(2, 2, 1)]


@pytest.mark.parametrize(("before", "after"), [((1, 2), (8, 9)), ((0, 0), (0, 0))])
def test_a_collected_coin_is_known_without_its_id(make, world, reopen, before, after):
    level = world.load_map(make.tmx(objects(coin(before[0], 1), coin(before[1], 2))), [ducat])
    level.entities[0].destroy()
    later = reopen(world, lambda: make.tmx(objects(coin(after[1], 2), coin(after[0], 1), name="moved")))
    assert purses(later) == [(after[1], 2, 1)]


def test_the_only_object_of_its_class_is_not_doubled_when_it_is_drawn_again(make, world, reopen):
    world.load_map(make.tmx(objects(coin(1, 1))), [ducat])
    assert purses(reopen(world, lambda: make.tmx(objects(coin(2, 5))))) == [(2, 1, 1)]


def test_a_new_class_gets_the_games_prefab_of_that_name(make, world, reopen):
    world.load_map(make.tmx(objects(item(1, x=3))), [ducat])
    later = reopen(world, lambda: make.tmx(objects(coin(1, 3), item(2, type="SkeletonKey"))))
    assert purses(later) == [(1, 3, 1), (2, 0, 50)]


def test_a_new_object_starts_when_every_map_is_whole(make, world, reopen):
    world.load_map(make.tmx(layer([1])), {"Ducat": ducat})
    world.load_map(make.tmx(layer([2]), name="other.tmx"))
    assert reopen(world, lambda: make.tmx(layer([3]), objects(coin(1)))).one(Purse).seen == [3, 2]


@pytest.mark.parametrize(("wrong", "cause"), [({"worth": -1}, "a debt"), ({"wroth": 1}, "'wroth'")])
def test_a_new_object_that_fails_refuses_the_save(make, world, tmp_path, wrong, cause):
    world.load_map(make.tmx(layer([1]), objects(item(2))), [ducat])
    world.save(tmp_path / "slot.sav")
    make.tmx(layer([2], name="new"), objects(coin(1, 0, properties(**wrong))))
    digest = world.digest()
    with pytest.raises(pe.SaveError, match=f"has changed.*{cause}"):
        world.restore(tmp_path / "slot.sav")
    assert world.digest() == digest


def test_a_deleted_prefab_matters_only_to_a_new_object(make, tmp_path):
    def export():
        world = pe.World(assets=tmp_path)
        world.load_map(make.tmx(layer([1])), {"Relic": pe.prefab(lambda: ())})
        world.save(tmp_path / "slot.sav")

    export()
    gc.collect()
    make.tmx(layer([2]))
    assert pe.World.load(tmp_path / "slot.sav").one(pe.TileLayer)[0, 0] == 2
    make.tmx(objects(item(1, type="Relic")))
    with pytest.raises(pe.SaveError, match=r"needs the prefab .* which the game has not defined"):
        pe.World.load(tmp_path / "slot.sav")


def test_tile_objects_keep_their_tiles_when_tilesets_are_renumbered(make, world, reopen):
    def things(first):
        return objects(item(1, gid=first), item(2, gid=first), coin(3, gid=first + 1 | H), coin(4, gid=first))

    level = world.load_map(make.tmx(things(1)), [ducat])
    level.object(2)[pe.TileSprite].gid = 3
    level.object(4).unload()
    level = reopen(world, lambda: make.tmx(things(5), tilesets=RENUMBERED)).one(pe.Level)
    level.object(4).load()
    assert [entity[pe.TileSprite].gid for entity in level.entities] == [5, 7, 6 | H, 5]
    assert [entity[pe.MapObject].gid for entity in level.entities] == [5, 5, 6 | H, 5]
    assert level.object(4)[Purse].gid == 5


def test_a_prefabs_tile_that_is_gone_is_replaced_as_in_the_file_or_refused(make, world, reopen):
    make.png("other.png", "RRGGBBYY", "RRGGBBYY")
    other = COLORS.replace("colors", "other").format("")
    world.load_map(make.tmx(objects(coin(1, gid=2))), [ducat])
    later = reopen(world, lambda: make.tmx(objects(coin(1, gid=3)), tilesets=other))
    assert later.one(pe.TileSprite).gid == 3
    with pytest.raises(pe.SaveError, match=r"object 1 .* tile 2 of the tileset 'other'"):
        reopen(later, make.tmx)


def test_solid_objects_are_moved_reshaped_added_and_removed(make, world, reopen):
    def wall(id, x, *inside, width=2):
        return item(id, *inside, x=x, y=0, width=width, height=2)

    level = world.load_map(make.tmx(objects(SOLID, wall(1, 0), wall(2, 10), wall(3, 20), wall(4, 30))))
    level.object(2)[pe.Collider].layer = 3
    level.object(2).add(pe.Health(4))
    level.object(4).destroy()
    steps = tag("polygon", points="0,0 4,0 4,4 2,4 2,2 0,2")
    after = objects(SOLID, wall(1, 4, width=4), wall(2, 10, steps), wall(4, 30), wall(5, 40))
    later = reopen(world, lambda: make.tmx(after))
    points = (1, 1), (7, 1), (13, 3), (11, 3), (21, 1), (31, 1), (41, 1)
    assert [bool(later.space.at_point(*at)) for at in points] == [
        False,
        True,
        True,
        False,
        False,
        False,
        True,
    ]
    second = later.one(pe.Level).object(2)
    assert (second[pe.GridCollider].layer, second[pe.Health].points) == (3, 4)


def test_markers_and_texts_follow_the_file_except_where_the_game_changed_them(make, world, reopen):
    def things(x, words, name):
        link = properties(to=("object", 2 if x == 1 else 4))
        labels = (item(id, tag("text", words), x=x) for id in (2, 3))
        return objects(item(1, link, name=name, x=x), *labels, item(4) if x != 1 else "")

    level = world.load_map(make.tmx(things(1, "teh end", "exit")))
    level.object(3)[pe.Text].text, level.object(3).transform.x = "mine", 50
    level = reopen(world, lambda: make.tmx(things(7, "the end", "way out"))).one(pe.Level)
    marker = level.object(1)
    assert (marker.name, marker.transform.x) == ("way out", 7)
    assert marker[pe.MapObject].properties == {"to": level.object(4)}
    texts = [(level.object(id)[pe.Text].text, level.object(id).transform.x) for id in (2, 3)]
    assert texts == [("the end", 7), ("mine", 50)]


def test_a_destroyed_level_frees_its_map_without_the_collector(make, world):
    level = world.load_map(make.tmx(layer([1]), objects(coin(1, gid=1))), [ducat])
    source = weakref.ref(level._source)
    gc.disable()
    try:
        level.destroy()
        del level
        world.step(2)
        assert source() is None
    finally:
        gc.enable()

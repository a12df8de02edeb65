"""Many sprites at once: the quick loop for upright ones, the sort, and batches that go to SDL in parts."""

import ctypes
import random

import pytest

import pyengine as pe
from pyengine._core.render.raster import rasterize
from pyengine._core.render.triangles import write_vertices
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.render_devices import GpuDevice

At = pe.Transform


def shade(number):
    return number % 256, number // 256, 200


def test_every_sprite_of_a_long_batch_is_drawn(world, look, png):
    image, places = png("dot.png", "W"), [(x, y) for y in range(50) for x in range(100)]
    for number, (x, y) in enumerate(places):
        world.spawn(At(x + 0.5, y + 0.5), pe.Sprite(image, tint=shade(number)))
    frame = look(100, 50)
    assert look.games[0].renderer.draw_calls == 1
    assert [frame[place] for place in places] == [shade(number) for number in range(len(places))]


@pytest.mark.parametrize("stretch", [1, 300], ids=["by turns", "in stretches"])
@pytest.mark.parametrize(
    "layers", [[0], [-1, 0, 7], [-16_000_000, 16_000_000, 16_000_001], [-(2**63), 3, 2**63 - 1]]
)
@pytest.mark.parametrize("offsets", [[None], [None, 0.0, -0.0, -3.0, 1e300], [n / 7 for n in range(-99, 99)]])
def test_what_is_on_top_goes_by_layer_then_y_then_age(world, look, png, stretch, layers, offsets):
    dice, image, tops = random.Random(1), png("dot.png", "W"), {}
    for number in range(1500):
        if number % stretch == 0:
            layer, is_shape = dice.choice(layers), dice.random() < 0.4
        x, offset, color = dice.randrange(400), dice.choice(offsets), shade(number)
        options = {
            "layer": layer,
            "y_sort": offset is not None,
            "sort_offset": 0.0 if offset is None else offset,
        }
        drawn = pe.Shape(1, 2, color, **options) if is_shape else pe.Sprite(image, tint=color, **options)
        world.spawn(At(x + 0.5, -0.0, scale_y=2), drawn)
        tops.setdefault(x, []).append((layer, offset is not None, offset or 0.0, number))
    frame = look(400, 1)
    assert {x: frame[x, 0] for x in tops} == {x: shade(max(stack)[-1]) for x, stack in tops.items()}


@pytest.mark.parametrize("both", [0, 10, 19])
def test_a_sprite_covers_the_shape_of_its_own_entity(world, look, png, both):
    image = png("red.png", "R")
    row = [world.spawn(At(x + 0.5, 0.5), pe.Sprite(image)) for x in range(20)]
    row[both].add(pe.Shape(1, 1, "blue"))
    assert look(20, 1).rows == ["R" * 20]


def test_a_sprite_that_an_old_entity_gains_stays_under_newer_ones(world, look, png):
    old = world.spawn(At(0.5, 0.5))
    world.spawn_many(20, At(0.5, 0.5), pe.Sprite(png("red.png", "R")))
    old.add(pe.Sprite(png("blue.png", "B")))
    assert look(1, 1).rows == ["R"]


def test_the_parts_of_a_representation_keep_their_order_across_classes(world, look, png):
    class Badge(pe.Representation):
        def start(self):
            self.show(pe.Sprite(png("red.png", "RR")))
            self.show(pe.Shape(1, 1, "blue"), x=0.5)

    world.represent("badge", Badge)
    world.spawn(At(1, 0.5), name="badge")
    assert look(2, 1).rows == ["RB"]


@pytest.mark.parametrize("quarter", [3_999, 4_000, 12_000, 20_000])
def test_a_sprite_far_longer_than_the_screen_is_not_squeezed(world, look, png, quarter):
    world.spawn(At(100 + quarter, 0.5, scale_x=quarter), pe.Sprite(png("a.png", "RGBY")))
    assert look(200, 1).rows == ["R" * 100 + "G" * 100]


class Wander(pe.Component):
    step: float
    spin: float
    growth: float

    def update(self, dt):
        self.transform.x += self.step
        self.transform.y -= self.step / 2
        self.transform.rotation += self.spin
        self.transform.scale_x += self.growth


def wanderers(folder, sheet, zoom, adopted):
    """Frames part way through ticks. A parent at the origin changes nothing but the way they are drawn."""
    world, dice, frames = pe.World(assets=folder), random.Random(2), []
    root, pick = world.spawn(At(0, 0), pe.Camera(zoom=zoom)), dice.choice
    for _ in range(300):
        place = At(dice.uniform(-60, 60), dice.uniform(-40, 40), pick([0, 0, -60]), pick([1, 1, 0.5, -2]))
        sprite = pe.Sprite(
            pe.Sheet(sheet, 3, 2),
            frame=pick([0, 1]),
            flip_x=pick([False, True]),
            flip_y=pick([False, True]),
            origin_x=pick([0.5, 0.5, 0, 9]),
            alpha=pick([1, 0.5]),
            blend=pick(["normal", "normal", "add", "multiply"]),
            y_sort=pick([False, True]),
        )
        wander = Wander(pick([0, 3.3, -7.1, 200]), pick([0, 0, 30]), pick([0, 0, 0.25]))
        world.spawn(place, sprite, wander, parent=root if adopted else None)
    with pe.Game(world, size=(64, 48), headless=True) as game:
        for _ in range(4):
            game._stage.remember()
            world.step()
            for lag in (0.9, 0.4, 0.0):
                game._stage.draw(game.background, lag, patient=True)
                frames.append(game._platform.screen.read())
    return frames


@pytest.mark.parametrize("zoom", [1, 0.7, 3])
def test_the_quick_loop_draws_what_the_general_one_does(tmp_path, png, zoom):
    sheet = png("sheet.png", "RGBYW ", "WYYRGB")
    quick, general = (wanderers(tmp_path, sheet, zoom, adopted) for adopted in (False, True))
    assert len(set(quick)) == len(quick)
    assert quick == general


class Flip(pe.Component):
    sprite: pe.Sprite = pe.sibling()

    def update(self, dt):
        self.sprite.flip_x = not self.sprite.flip_x


@pytest.mark.parametrize(
    ("field", "value", "row"),
    [
        ("frame", 1, "BWYB"),
        ("flip_x", True, "BGRB"),
        ("origin_x", 0, "BBRG"),
        ("tint", "red", "BR.B"),
        ("alpha", 0, "BBBB"),
        ("visible", False, "BBBB"),
        ("layer", -1, "BBBB"),
        ("blend", "add", "B??B"),
        ("blend", "multiply", "B..B"),
    ],
)
def test_a_change_to_a_sprite_that_has_been_drawn_shows(world, look, png, field, value, row):
    world.spawn(At(2, 0.5), pe.Shape(4, 1, "blue"))
    sprite = world.spawn(At(2, 0.5), pe.Sprite(pe.Sheet(png("sheet.png", "RGWY"), 2, 1)))[pe.Sprite]
    assert look(4, 1).rows == look().rows == ["BRGB"]
    setattr(sprite, field, value)
    assert look().rows == [row]


def test_a_native_change_to_sprites_shows(world, look, png):
    world.spawn_many(100, At(1, 0.5), pe.Sprite(png("a.png", "RG")), Flip())
    assert [look(2, 1).rows for _ in range(3)] == [["GR"], ["RG"], ["GR"]]
    assert world.explain(Flip).compiled


def test_a_change_through_arrays_shows(world, look, png):
    pytest.importorskip("numpy")
    world.spawn(At(1, 0.5), pe.Sprite(png("a.png", "RG")))
    assert look(2, 1).rows == ["RG"]
    with world.query(pe.Sprite).arrays() as sprites:
        sprites.flip_x[:] = True
    assert look().rows == ["GR"]


@pytest.mark.parametrize(("first", "count"), [(-1, 1), (0, -1), (2, 2), (2**62, 2**62)])
def test_the_core_reads_no_quad_that_is_not_there(world, first, count):
    world.spawn_many(3, pe.Shape(4, 4))
    with pe.Game(world, size=(4, 4), headless=True) as game:
        game.frame()
        batcher = game.renderer._work._list.batcher
    with pytest.raises(ValueError, match="not that many"):
        write_vertices(batcher, first, count, bytearray(999), bytearray(999), bytearray(999))
    with pytest.raises(ValueError, match="no room"):
        write_vertices(batcher, 0, 3, bytearray(144), bytearray(144), bytearray(71))
    with pytest.raises(ValueError, match="not that many"):
        rasterize(bytearray(64), 4, (0, 0, 4, 4), None, 0, 0, batcher, first, count, 0)


def test_a_batch_that_sdl_refuses_is_an_error(world, look, png, monkeypatch):
    world.spawn(pe.Sprite(png("a.png", "RG")))
    look()
    if look.renderer != "sdl-gpu":
        pytest.skip("the core draws these itself")
    no_texture = ctypes.cast(ctypes.create_string_buffer(512), ctypes.POINTER(sdl2.SDL_Texture))
    monkeypatch.setattr(GpuDevice, "_texture_of", lambda *arguments, premultiplied: no_texture)
    with pytest.raises(pe.DisplayError, match="SDL cannot draw"):
        look()


def test_turned_sprites_are_drawn_alike_with_and_without_a_parent(world, look, png):
    dice, image = random.Random(5), png("quarters.png", *["RRRRRRGGGGGG"] * 4, *["BBBBBBYYYYYY"] * 4)
    poses = [
        (40 * (at % 5) + 20.3, 40 * (at // 5) + 19.8, dice.choice([dice.uniform(-900, 900), 90, -180, 360]))
        for at in range(20)
    ]
    entities = [
        world.spawn(
            At(*pose, scale_x=dice.choice([1, 1, -1.5])),
            pe.Sprite(image, origin_x=dice.choice([0.5, 0.5, 0]), flip_y=dice.random() < 0.3),
        )
        for pose in poses
    ]
    alone, root = "".join(look(200, 160).rows), world.spawn()
    for entity in entities:
        entity.parent = root
    differing = sum(one != other for one, other in zip(alone, "".join(look().rows), strict=True))
    assert differing <= (15 if look.renderer == "opengl" else 0) and alone.count("Y") > 400

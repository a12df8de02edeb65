"""Maps on the screen, and as `pyengine map --png` draws them."""

import base64
import gc
import random

import pytest
from mapmaker import COLORS, D, H, V, item, layer, letters, objects, tag
from screens import GPU_DRIVER

import pyengine as pe
from pyengine.backends.opengl.gpu import Table
from pyengine.tools.cli import main


@pytest.fixture(params=["software", "sdl-gpu", "opengl"])
def look(request, world, tmp_path, monkeypatch):
    """Gives the world as rows of letters, from one game, on each renderer."""
    games = []

    def look(width=4, height=4):
        if not games and request.param == "software":
            games.append(pe.Game(world, size=(width, height), headless=True))
        elif not games:
            monkeypatch.setenv("SDL_VIDEODRIVER", GPU_DRIVER)
            monkeypatch.setenv("SDL_RENDER_DRIVER", "opengl")
            try:
                backend = "opengl" if request.param == "opengl" else "sdl"
                games.append(pe.Game(world, size=(width, height), scale=1, backend=backend))
            except pe.DisplayError as error:
                pytest.skip(f"no OpenGL: {error}")
        games[0].screenshot(tmp_path / "frame.png")
        return letters(tmp_path / "frame.png")

    yield look
    for game in games:
        game.close()


@pytest.fixture
def picture(tmp_path, capsys):
    def picture(file):
        assert main(["map", str(file), "--png", str(tmp_path / "map.png")]) == 0, capsys.readouterr().err
        return letters(tmp_path / "map.png")

    return picture


def sheet(source, width, height, inside="", firstgid=1, **values):
    image = tag("image", source=source, **({"trans": values.pop("trans")} if "trans" in values else {}))
    return tag(
        "tileset", image, inside, firstgid=firstgid, name=source, tilewidth=width, tileheight=height, **values
    )


def test_all_eight_flips_are_drawn_as_tiled_draws_them(make, world, look):
    flips = [0, H, V, H | V, D, D | H, D | V, D | H | V]
    world.load_map(make.tmx(layer([4 | flip for flip in flips]), width=8, height=1))
    assert look(16, 2) == ["RGGRBYYBRBBRGYYG", "BYYBRGGRGYYGRBBR"]


def test_an_edit_is_seen_in_the_next_frame(make, world, look):
    ground = world.load_map(make.tmx(layer([1, 2], [3, 0]))).layer("ground")
    assert look() == ["RRGG", "RRGG", "BB..", "BB.."]
    ground[0, 0], ground[1, 1], ground[-1, 0] = 0, 1, 3
    ground.transform.x = 1
    assert look() == ["B..G", "B..G", ".BBR", ".BBR"]


def test_margins_spacing_and_a_color_key_are_honored(make, world, look):
    make.png("t.png", "WWWWWW", "WRMWGG", "WRRWMG")
    world.load_map(
        make.tmx(layer([2, 1]), tilesets=sheet("t.png", 2, 2, margin=1, spacing=1, trans="ff00ff"))
    )
    assert look(4, 2) == ["GGR.", ".GRR"]


def test_an_oversized_tile_stands_on_its_cell_and_is_seen_from_outside_the_view(make, world, look):
    make.png("tall.png", *["GG"] * 5, "RR")
    tall = sheet("tall.png", 2, 6, '<tileoffset x="1" y="-1"/>')
    world.load_map(make.tmx(layer([0, 0], [0, 0], [0, 0], [1, 0]), tilesets=tall, height=4))
    assert look() == ["....", ".GG.", ".GG.", ".GG."]


@pytest.mark.parametrize(("order", "row"), [("right-down", "RRGGGG"), ("left-up", "RRRRGG")])
def test_the_render_order_decides_which_tile_overlaps(make, world, look, order, row):
    make.png("wide.png", "RRRRGGGG")
    world.load_map(make.tmx(layer([1, 2]), tilesets=sheet("wide.png", 4, 1), tileheight=1, renderorder=order))
    assert look(6, 1) == [row]


def test_a_collection_may_have_gaps_parts_of_images_and_embedded_ones(make, world, look):
    data = base64.b64encode(make.png("w.png", "WW", "WW").read_bytes()).decode()
    part = tag("tile", '<image source="colors.png"/>', id=3, x=5, y=0, width=2, height=2)
    embedded = tag("tile", tag("image", tag("data", data, encoding="base64"), format="png"), id=9)
    world.load_map(make.tmx(layer([4, 10]), tilesets=tag("tileset", part, embedded, firstgid=1)))
    assert look(4, 2) == ["BRWW", "BBWW"]


def test_tiles_and_tile_objects_are_animated_by_game_time(make, world, look):
    frames = [tag("frame", tileid=id, duration=duration) for id, duration in ((1, 100), (2, 50))]
    tiles = tag("tile", tag("animation", *frames), id=0)
    world.load_map(make.tmx(layer([1]), objects(item(1, gid=1, x=2, y=2)), tiles=tiles))
    seen = []
    for ticks in (0, 5, 1, 2, 1):
        world.step(ticks)
        seen += look(4, 1)
    assert seen == ["GGGG", "GGGG", "BBBB", "BBBB", "GGGG"]


def test_parallax_is_measured_from_the_maps_parallax_origin(make, world, look):
    world.load_map(make.tmx(layer([1, 2, 3, 1], parallaxx=0.5), width=4, parallaxoriginx=2))
    camera = world.spawn(pe.Transform(2, 1), pe.Camera())
    assert look(4, 2)[0] == "RRGG"
    camera.transform.x = 6
    assert look()[0] == "GGBB"


def test_tint_and_visibility_apply_to_layers_and_objects(make, world, look):
    hidden = item(2, gid=1, x=4, y=2, visible=0)
    things = objects(item(1, gid=4, x=2, y=2), hidden, tintcolor="#00ff00")
    level = world.load_map(make.tmx(layer([4], tintcolor="#ff0000"), things))
    assert look(6, 2) == ["R..G..", ".R.G.."]
    level.layer("ground").visible = False
    level.object(1)[pe.TileSprite].gid = 2
    assert look() == ["..GG..", "..GG.."]


def test_an_image_layer_repeats(make, world, look):
    make.png("sky.png", "RGB")
    world.load_map(make.tmx(tag("imagelayer", '<image source="sky.png"/>', offsetx=1, offsety=1, repeatx=1)))
    assert look(7, 3) == [".......", "BRGBRGB", "......."]


def test_objects_are_stretched_turned_and_ordered_as_in_tiled(make, world, look):
    stretched = item(1, gid=4 | H, x=0, y=3, width=4, height=2)
    turned = item(2, gid=4, x=4, y=0, rotation=90)
    world.load_map(make.tmx(objects(stretched, item(3, gid=3, x=0, y=2), turned)))
    assert look(6, 3) == ["BB..BR", "GGRRYG", "YYBB.."]


def test_a_layer_that_sorts_by_y_hides_only_what_is_behind_its_tiles(make, world, look):
    ground = world.load_map(make.tmx(layer([1], [2]))).layer("ground")
    ground.layer, ground.y_sort = 0, True
    world.spawn(pe.Transform(1, 2), pe.Shape(2, 2, "white", y_sort=True, sort_offset=1))
    assert look(2, 4) == ["RR", "WW", "GG", "GG"]


@pytest.mark.parametrize("zoom", [0.75, 1.1, 2.37])
def test_no_seam_shows_between_tiles_at_any_zoom(make, world, look, zoom):
    make.png("t.png", *["RRRRGGGGRRRR"] * 4)
    rows = [[2 | (H, D, 0)[(x + y) % 3] for x in range(40)] for y in range(40)]
    world.load_map(make.tmx(layer(*rows), tilesets=sheet("t.png", 4, 4), tilewidth=4, tileheight=4))
    camera = world.spawn(pe.Camera(zoom=zoom))
    for step in range(4):
        camera.transform.x = camera.transform.y = 120 + step * 0.37
        assert set("".join(look(24, 24))) == {"G"}


def test_far_apart_chunks_are_drawn_at_any_zoom(make, world, look):
    chunks = [tag("chunk", "1,2,3,1", x=at, y=at, width=2, height=2) for at in (-1, 9_000_000)]
    world.load_map(make.tmx(tag("layer", tag("data", *chunks, encoding="csv")), infinite=1))
    camera = world.spawn(pe.Transform(18_000_002, 18_000_002), pe.Camera())
    assert look() == ["RRGG", "RRGG", "BBRR", "BBRR"]
    camera[pe.Camera].zoom = 1e-9
    assert look() == ["...."] * 4


def test_one_level_after_another_is_drawn_with_its_own_tiles(make, world, look):
    for letter in "RGB":
        make.png(f"{letter}.png", letter * 2, letter * 2)
        level = world.load_map(make.tmx(layer([1]), tilesets=sheet(f"{letter}.png", 2, 2)))
        assert look(2, 1) == [letter * 2]
        level.destroy()
        del level
        world.step(2)
        look()
        gc.collect()


def test_the_picture_is_the_whole_map_on_a_transparent_ground(make, picture):
    shape = objects(item(1, width=4, height=4))
    file = make.tmx(layer([1, 0], [0, 2], offsetx=-1, parallaxx=0.1), shape, backgroundcolor="#ffffff")
    assert picture(file) == ["RR   ", "RR   ", "  GG ", "  GG "]


def test_the_picture_keeps_the_color_of_a_translucent_layer(make, picture):
    picture(make.tmx(layer([1, 0], [0, 0], opacity=0.5)))
    red, green, blue, alpha = pe.Image(make.folder / "map.png").value.data[:4]
    assert (green, blue) == (0, 0)
    assert red >= 253 and 127 <= alpha <= 128


def test_a_picture_wider_than_any_texture_is_whole(make, picture):
    assert picture(make.tmx(layer([1, 2, 3] * 3000), width=9000, height=1)) == ["RRGGBB" * 3000] * 2


# Each is what Tiled's own rasterizer draws of the same map.
@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ({"orientation": "isometric"}, ["  RRRR  ", "BBBBGGGG", "BBYYYYGG", "  YYYY  "]),
        (
            {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"},
            ["RRRRGGGG  ", "RRBBBBYYYY", "  BBBBYYYY"],
        ),
        (
            {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "even", "hexsidelength": 2},
            ["   GGGG", "RRRRGGG", "RRRYYYY", "BBBBYYY", "BBBB   "],
        ),
    ],
    ids=["isometric", "staggered", "hexagonal"],
)
def test_other_orientations_are_placed_and_overlapped_as_in_tiled(make, picture, grid, expected):
    make.png("t.png", *["RRRRGGGGBBBBYYYY"] * 2)
    file = make.tmx(layer([1, 2], [3, 4]), tilesets=sheet("t.png", 4, 2), tilewidth=4, **grid)
    assert picture(file) == expected


def test_no_picture_is_made_of_a_map_whose_image_is_missing(make, capsys):
    file = make.tmx(layer([1, 1], [1, 1]), tilesets=COLORS.format("").replace("colors.png", "gone.png"))
    assert main(["map", str(file), "--png", str(make.folder / "map.png")]) == 1
    assert "gone.png" in capsys.readouterr().err
    assert not (make.folder / "map.png").exists()


@pytest.mark.parametrize(("mode", "under", "over", "seen"), [("add", 1, 2, "YY"), ("multiply", 1, 2, "..")])
def test_a_layer_may_add_or_multiply(make, world, mode, under, over, seen):
    world.load_map(make.tmx(layer([under]), layer([over], mode=mode)))
    with pe.Game(world, size=(2, 2), headless=True) as game:
        game.screenshot(make.folder / "frame.png")
    assert letters(make.folder / "frame.png") == [seen, seen]


@pytest.mark.parametrize(
    ("words", "box", "options", "size"),
    [
        ("Exit here", (80, 19), {"wrap": 1}, 8),
        ("Exit here", (80, 19), {"halign": "right", "valign": "bottom"}, 8),
        ("Exit here", (120, 19), {"wrap": 1, "halign": "center", "valign": "center"}, 16),
        ("Entrance", (80, 90), {"wrap": 1}, 8),
        ("Game over\nTry again", (170, 75), {"pixelsize": 32}, 24),
    ],
)
def test_a_text_stays_in_its_box(make, world, words, box, options, size):
    sign = item(1, tag("text", words, **options), x=8, y=4, width=box[0], height=box[1])
    entity = world.load_map(make.tmx(objects(sign))).object(1)
    left, top, right, bottom = entity[pe.Text].measure()
    x, y = entity.transform.x - 8, entity.transform.y - 4
    assert entity[pe.Text].size == size
    assert min(x + left, y + top, box[0] - x - right, box[1] - y - bottom) >= 0


def test_tiles_stay_on_the_card_and_match_those_drawn_one_by_one(make, world, tmp_path, monkeypatch):
    dice = random.Random(1)
    cells = [[dice.randrange(5) | dice.choice([0, H, D]) for _ in range(90)] for _ in range(90)]
    cells = [[gid if gid & 7 else 0 for gid in row] for row in cells]
    ground = world.load_map(make.tmx(layer(*cells), width=90, height=90)).layer("ground")
    camera = world.spawn(pe.Transform(40, 40), pe.Camera())
    monkeypatch.setenv("SDL_VIDEODRIVER", GPU_DRIVER)
    try:
        on_card = pe.Game(world, size=(48, 32), headless=True, backend="opengl")
    except pe.DisplayError as error:
        pytest.skip(str(error))
    uploaded, write = [], Table.write
    monkeypatch.setattr(Table, "write", lambda table, data: uploaded.append(len(data)) or write(table, data))

    def is_uploaded():
        uploaded.clear()
        for game, name in ((on_card, "card.png"), (in_memory, "memory.png")):
            game.screenshot(tmp_path / name)
        assert letters(tmp_path / "card.png") == letters(tmp_path / "memory.png")
        return sum(uploaded) > 500

    with on_card, pe.Game(world, size=(48, 32), headless=True) as in_memory:
        assert is_uploaded()
        uploads = 0
        for _ in range(40):
            camera.transform.x += 1.3
            uploads += is_uploaded()
        assert 1 <= uploads <= 5
        ground[46, 20] = 1 if ground[46, 20] != 1 else 2
        assert is_uploaded() and not is_uploaded()
        for camera[pe.Camera].zoom, camera.transform.rotation in ((3, 0), (2, 90), (1, 180)):
            is_uploaded()

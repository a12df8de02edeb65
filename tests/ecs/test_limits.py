"""What is past a limit of docs/limits.md is refused with LimitError, and the world goes on."""

import struct
import sys
import wave
import zlib
from array import array

import pytest

import pyengine as pe


class Tag(pe.Component):
    pass


@pytest.fixture
def world(tmp_path):
    return pe.World(assets=tmp_path)


@pytest.fixture(params=[1000, 100_000], ids=["python's limit first", "its own limit first"])
def any_recursion_limit(request):
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(request.param)
    yield
    sys.setrecursionlimit(before)


def inside(calls, action):
    return inside(calls - 1, action) if calls else action()


@pytest.mark.parametrize("count", [100_000_001, 10**30])
def test_too_many_entities(world, count):
    with pytest.raises(pe.LimitError, match="100,000,000 entities"):
        world.spawn_many(count, Tag())
    assert len(world) == 0


@pytest.mark.parametrize("rate", [1e-300, 0.009, 1_000_001])
def test_a_tick_rate_out_of_range(rate):
    with pytest.raises(pe.LimitError, match="tick_rate"):
        pe.World(tick_rate=rate)


def test_a_start_that_spawns_without_end(world, any_recursion_limit):
    class Cell(pe.Component):
        def start(self):
            inside(3, lambda: self.world.spawn(Cell()))

    with pytest.raises(pe.LimitError, match=r"Cell\.start"):
        world.spawn(Cell())
    assert len(world) == 0


@pytest.mark.parametrize("how", ["destroy", "remove"])
def test_a_stop_that_causes_another_without_end(world, any_recursion_limit, how):
    class Hydra(pe.Component):
        def stop(self):
            head = self.world.spawn(Hydra())
            inside(3, head.destroy if how == "destroy" else lambda: head.remove(Hydra))

    with pytest.raises(pe.LimitError, match="without end"):
        world.spawn(Hydra()).destroy()
    world.step()


def test_a_long_chain_of_stops_is_fine(world):
    class Link(pe.Component):
        next: object = None

        def stop(self):
            if self.next is not None:
                self.next.destroy()

    head = None
    for _ in range(400):
        head = world.spawn(Link(head))
    head.destroy()
    assert len(world) == 0


def test_an_unload_that_never_runs_out_of_components(world):
    class Tick(pe.Component):
        def stop(self):
            self.entity.add(Tock())

    class Tock(pe.Component):
        def stop(self):
            self.entity.add(Tick())

    entity = world.spawn(pe.prefab(lambda: [Tick()])())
    with pytest.raises(pe.LimitError, match="could not be unloaded"):
        entity.unload()
    assert not entity.alive
    world.step()


def test_a_timer_with_a_tiny_period(world):
    with pytest.raises(pe.LimitError, match="1000 calls a tick"):
        world.every(1e-300, print)
    calls = []
    world.every(1.001 / 60_000, lambda: calls.append(world.tick))
    world.step(2)
    assert 990 < calls.count(1) <= 1000


def test_scripts_that_wake_each_other_without_end(world):
    bells = []

    async def ring():
        while True:
            if bells:
                bells.pop().cancel()
            bells.append(world.after(9, print))
            await bells[0]

    world.start_script(ring())
    world.start_script(ring())
    with pytest.raises(pe.LimitError, match="ring was cancelled"):
        world.step()
    world.step()


def test_too_many_pairs_of_colliders(world):
    heap = world.spawn_many(4500, pe.Collider(8, 8))
    for ask in (world.step, world.space.pairs):
        with pytest.raises(pe.LimitError, match="10,000,000 pairs"):
            ask()
    for entity in heap[2:]:
        entity.destroy()
    world.step()
    assert world.space.pairs() == [tuple(heap[:2])]


def test_a_rigid_body_that_reaches_too_many_tiles(world):
    world.spawn(pe.GridCollider(8, 8, {1: pe.CellShape(0, 0, 8, 8)}, [[1] * 225] * 225))
    shot = world.spawn(pe.Transform(0, -100), pe.RigidBody(8, 8, vx=1e9))
    with pytest.raises(pe.LimitError, match="50,000 solids"):
        world.step()
    shot[pe.RigidBody].vx = 0
    world.step()


def test_a_rigid_body_with_a_number_out_of_range(world):
    with pytest.raises(pe.LimitError, match="mass"):
        world.spawn(pe.RigidBody(8, 8, mass=1e13))


def test_a_grid_cell_too_far_out_or_too_long():
    grid = pe.GridCollider(8, 8)
    with pytest.raises(pe.LimitError, match="too far out"):
        grid[2**31 + 1, 0] = 1
    with pytest.raises(pe.LimitError, match="256 cells"):
        grid.define(1, pe.CellShape(0, 0, 8 * 257, 8))


def test_vast_speeds_sizes_and_rays_cost_only_what_they_meet(world):
    grid = pe.GridCollider(8, 8, {1: pe.CellShape(0, 0, 8, 8)}, [[1] * 9] * 9)
    grid[2**31, 2**31] = grid[-(2**31), 0] = 1
    walls, space = world.spawn(grid), world.space
    assert space.raycast(-1e12, 4, 1e12, 4).other == walls
    assert space.in_area(-1e308, -1e308, 1e308, 1e308) == space.in_radius(0, 0, float("inf")) == [walls]
    assert space.nearest(1e100, 0) == walls
    assert space.nearest(0, 0, mask=0) is None
    world.spawn(pe.Transform(-50, -50), pe.Collider(4, 4), pe.Body(1e300, 1e300))
    world.spawn(pe.Collider(1e300, 1e300), pe.Body(1, 1))
    world.step(3)


def test_too_many_particles(world):
    for field in ("burst", "rate"):
        with pytest.raises(pe.LimitError, match="1,000,000"):
            pe.Particles(**{field: 1_000_001})
    world.add(pe.Particles(rate=1_000_000, lifetime=1e9))
    world.step(235)
    with pytest.raises(pe.LimitError, match="4,000,000 in flight"):
        world.step(10)


def test_too_many_rectangles_in_one_view(world):
    sprays = world.spawn_many(5, pe.Transform(9, 9), pe.Particles(burst=810_000))
    with pe.Game(world, headless=True) as game:
        with pytest.raises(pe.LimitError, match="4,000,000 rectangles"):
            game.frame()
        for entity in sprays:
            entity.destroy()
        game.frame()


def test_an_animation_that_is_too_fast(world):
    clips = {"spin": pe.Clip([0, 2, 1], fps=60)}
    world.spawn(pe.Sprite(), pe.Animation(clips, speed=10_001))
    with pytest.raises(pe.LimitError, match="10,000 frames"):
        world.step(2)


def test_a_text_that_is_too_long():
    assert pe.Text("ab " * 33_333, wrap=1e9).measure().bottom < 10
    with pytest.raises(pe.LimitError, match="100,000 characters"):
        pe.Text("a" * 100_001).measure()


def test_a_screen_or_a_picture_that_is_too_large(world):
    with pytest.raises(pe.LimitError, match="16384"):
        pe.Game(world, size=(16385, 1), headless=True)
    world.add(pe.Text("a" * 3000))
    with pe.Game(world, headless=True) as game, pytest.raises(pe.LimitError, match="16384 a side"):
        game.frame()


def test_a_font_size_that_is_too_large(request):
    text = pe.Text("a", font=request.path.parent / "media" / "square.ttf", size=8193)
    with pytest.raises(pe.LimitError, match="8192"):
        text.measure()


def png(width, height, rows=b""):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (
        struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data)) for data in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def assert_refused(world, resource, pattern):
    world.preload(resource)
    with pytest.raises(pe.LimitError, match=pattern) as caught:
        world.wait_for_resources()
    assert isinstance(caught.value, pe.ResourceError)


@pytest.mark.parametrize(
    "data",
    [png(16384, 16385), b"qoif" + struct.pack(">II2B", 16384, 16385, 4, 0) + bytes(7) + b"\1"],
    ids=["png", "qoi"],
)
def test_an_image_that_claims_too_many_pixels(world, data):
    (world.assets / "vast").write_bytes(data)
    assert_refused(world, pe.Image("vast"), "16384 x 16385 pixels")


def test_a_sheet_of_too_many_frames(world):
    (world.assets / "dots.png").write_bytes(png(512, 513, bytes(65 * 513)))
    assert_refused(world, pe.Sheet("dots.png", 1), "262,144")


@pytest.mark.skipif(sys.platform == "emscripten", reason="a browser refuses so low a rate first")
def test_a_sound_that_is_too_long(world):
    with wave.open(str(world.assets / "drone.wav"), "wb") as file:
        file.setparams((1, 2, 100, 0, "NONE", ""))
        file.writeframes(array("h", [0]) * 180_100)
    assert_refused(world, pe.Sound("drone.wav"), "1,801 seconds.*pe.Music")


def test_a_media_file_that_is_too_large(world):
    with (world.assets / "vast.ogg").open("wb") as stream:
        stream.truncate((1 << 30) + 1)
    assert_refused(world, pe.Music("vast.ogg"), "1 GiB")
    (world.assets / "vast.ogg").unlink()

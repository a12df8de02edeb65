"""What a 3D view shows, read from real OpenGL frames."""

import gc
import subprocess
import sys
from random import Random

import pytest
from screens import Frame

import pyengine as pe

BLACK, WHITE, RED, GREEN, BLUE = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255)
QUAD, CUBE = pe.Model.quad(), pe.Model.cube()


@pytest.fixture
def flat(world):
    """A camera at z=10 that shows one unit as one pixel of an 8 x 8 frame."""
    lens = pe.Camera3D(orthographic=True, size=8, antialias=False)
    return world.spawn(pe.Transform3D(z=10), lens)[pe.Camera3D]


def tile(world, color="white", *others, x=0, y=0, z=0, scale=2, model=QUAD, **fields):
    mesh = pe.Mesh(model, color=color, **{"unlit": True, **fields})
    return world.spawn(pe.Transform3D(x, y, z, scale=scale), mesh, *others)


def near(color, expected, within=3):
    return max(abs(a - b) for a, b in zip(color, expected, strict=True)) <= within


def test_x_is_right_y_is_up_and_the_nearer_hides_the_farther(world, flat, shaded):
    tile(world, "red", x=2, y=3, z=1)
    tile(world, "blue", x=3, y=2)
    tile(world, "teal", x=-3, y=-3)
    frame = shaded()
    assert frame.rows[:3] == [".....RR.", ".....RRB", "......BB"]
    assert frame[0, 7] == (0, 128, 128)


def test_a_point_is_drawn_where_the_camera_says_and_its_ray_finds_it(world, shaded):
    camera = world.spawn(pe.Transform3D(1, 2, 9, yaw=10, pitch=-8, roll=25), pe.Camera3D(45))[pe.Camera3D]
    ball = tile(world, x=-2, y=1, scale=0.6, model=pe.Model.sphere())
    left, top, right, bottom = shaded(64, 48).box
    x, y = camera.world_to_screen((-2, 1, 0))
    assert (x, y) == pytest.approx(((left + right) / 2, (top + bottom) / 2), abs=0.6)
    assert world.raycast_3d(*camera.screen_to_ray(x, y)).other == ball
    assert camera.world_to_screen((1, 2, 20)) is None


def test_a_mesh_alone_is_seen_and_lit_and_2d_is_drawn_over_it(world, shaded):
    world.add(pe.Mesh(pe.Model.sphere(2), color="red"))
    world.spawn(pe.Transform(8, 8), pe.Shape(2, 2, "blue"))
    frame = shaded(16, 16)
    assert frame[8, 8] == BLUE and frame[0, 0] == BLACK
    assert frame[6, 6][0] > frame[11, 11][0] > 0


def test_auto_turns_to_opengl_and_sdl_says_why_it_cannot(world, shaded):
    shaded()  # skips without OpenGL
    other = pe.World()
    with pe.Game(other, headless=True, size=(8, 8)) as game:
        game.frame()
        assert game.backend == "sdl"
        other.add(pe.Mesh(CUBE))
        game.frame()
        assert game.backend == "opengl"
    with pe.Game(other, headless=True, backend="sdl") as game, pytest.raises(pe.DisplayError, match="in 3D"):
        game.frame()


def test_alike_meshes_share_a_draw_and_those_out_of_view_cost_none(world, flat, shaded):
    for index in range(200):
        tile(world, (index, 255, 0), x=index % 7 - 3, model=pe.Model.cube() if index % 2 else QUAD)
        tile(world, x=50, model=pe.Model.cube(1 + index / 100))
    shaded()
    assert shaded.games[0].renderer.draw_calls == 2


def test_transparent_meshes_blend_from_far_to_near_whatever_their_ages(world, flat, shaded):
    tile(world, "red", z=2, alpha=0.5)
    tile(world, "#00ff0080", z=1)
    tile(world, "blue")
    assert near(shaded()[4, 4], (128, 64, 64))


def test_a_faded_model_hides_its_own_insides_and_an_added_one_lightens(world, flat, shaded):
    corners = [(x, y, z) for z in range(-13, 0) for x, y in ((-9, -9), (0, -9), (0, 30))]
    tile(world, "red", scale=1, model=pe.Model.from_arrays(corners), alpha=0.5)
    tile(world, "red", x=2)
    tile(world, "lime", x=2, z=1, blend="add")
    frame = shaded()
    assert near(frame[2, 4], (128, 0, 0)) and frame[6, 4] == (255, 255, 0)


def test_a_mirrored_mesh_keeps_its_outside_and_a_back_face_is_hidden(world, flat, shaded):
    world.add(pe.Sun(direction=(0, 0, -1), shadows=False))
    world.add(pe.AmbientLight("black"))
    tile(world, "red", x=-2, scale=(-2, 2, 2), model=CUBE, unlit=False, roughness=1)
    tile(world, x=2)[pe.Transform3D].yaw = 180
    frame = shaded()
    assert frame[2, 4][0] == 255 and frame[6, 4] == BLACK


def test_lights_add_up_and_a_lamp_ends_at_its_radius(world, flat, shaded):
    tile(world, scale=8, unlit=False, roughness=1)
    world.add(pe.AmbientLight((0, 0, 100)))
    lamp = world.spawn(pe.Transform3D(-2.5, 0.5, 0.5), pe.PointLight(3, "red"))
    frame = shaded()
    assert frame[1, 3][0] > 240 > frame[3, 3][0] > 0 and frame[6, 3] == (0, 0, 100)
    lamp[pe.PointLight].enabled = False
    assert shaded()[1, 3] == (0, 0, 100)


def test_what_is_out_of_view_still_casts_a_shadow(world, flat, shaded):
    tile(world, scale=8, unlit=False, roughness=1)
    roof = tile(world, x=302, z=300, scale=(4, 20, 1))
    world.add(pe.Sun(direction=(-1, 0, -1), shadow_distance=20))
    world.add(pe.AmbientLight("black"))
    frame = shaded()
    assert frame[6, 4] == BLACK and frame[1, 4][0] > 200
    roof[pe.Mesh].alpha = 0.5
    assert near(shaded()[6, 4], [frame[1, 4][0] * 0.5 ** (1 / 2.2)] * 3, within=6)
    roof[pe.Mesh].shadows = False
    assert shaded()[6, 4] == frame[1, 4]


def test_fog_grows_between_its_distances_and_fills_the_sky(world, flat, shaded):
    world.add(pe.Fog("blue", near=10, far=20))
    for x, z in ((-3, 1), (0, -5), (3, -30)):
        tile(world, "red", x=x, z=z)
    frame = shaded()
    assert frame[0, 4] == RED and near(frame[4, 4], (128, 0, 128)) and frame[7, 4] == frame[0, 0] == BLUE


@pytest.mark.parametrize("layout", ["panorama", "cross"])
def test_the_sky_turns_with_the_camera_and_never_comes_nearer(world, shaded, png, layout):
    rows = ["W" * 8, *["YBBRRGGY"] * 2, "." * 8] if layout == "panorama" else [" W  ", "BRGY", " .  "]
    world.add(pe.Skybox(png("sky.png", *rows), layout=layout))
    world.wait_for_resources()
    assert near(shaded(9, 9)[4, 4], RED)
    eye = world.spawn(pe.Transform3D(1e6, 0, 0), pe.Camera3D(10))[pe.Transform3D]
    for yaw, pitch, color in ((-90, 0, GREEN), (90, 0, BLUE), (180, 0, (255, 255, 0)), (0, 90, WHITE)):
        eye.rotation = pe.Quat.from_euler(yaw, pitch, 0)
        assert near(shaded()[4, 4], color)


def test_a_billboard_faces_the_camera_with_its_images_shape(world, flat, shaded, png):
    world.spawn(pe.Transform3D(scale=2, yaw=77), pe.Billboard(png("a.png", "RG B", "WWWW")))
    flat.transform3d.position = 10, 0, 0
    flat.transform3d.look_at((0, 0, 0))
    world.wait_for_resources()
    assert shaded().rows[3:5] == ["..RG.B..", "..WWWW.."]


def test_a_screen_mesh_rides_with_the_camera_over_all_else(world, flat, shaded):
    flat.transform3d.x = 100
    tile(world, "blue", x=100, z=9, scale=8)
    tile(world, "red", x=3, y=3, z=-5, screen=True)
    assert shaded().rows[0] == "BBBBBBRR"


def test_changes_and_rewinds_of_a_mesh_are_shown(world, flat, shaded):
    image = pe.Image.from_pixels(1, 1, bytes((*RED, 255)))
    entity = tile(world, image=image)
    assert shaded()[4, 4] == RED
    before = world.snapshot()
    image.fill("transparent")
    assert shaded()[4, 4] == BLACK
    entity[pe.Mesh].image = None
    entity[pe.Mesh].model = pe.Model.quad(2)
    assert shaded().box == (2, 2, 6, 6)
    world.restore(before)
    entity[pe.Mesh].image = None
    entity[pe.Mesh].model = pe.Model.quad(3)
    assert shaded().box == (1, 1, 7, 7)
    entity.remove(pe.Mesh)
    entity.add(pe.Mesh(QUAD, unlit=True))
    assert shaded().box == (3, 3, 5, 5)


def test_a_material_shades_each_instance_and_an_outline_goes_around(world, flat, shaded, glsl):
    class Halves(pe.Material, shader=glsl("uv.x < edge ? source(uv) : vec4(0, 0, 1, 1)")):
        edge: float = 0.5

    tile(world, "red", Halves(), x=-3, y=3)
    tile(world, "red", Halves(0), x=3, y=3)
    tile(world, "lime", pe.Outline("white", 1), y=-1)
    rows = shaded().rows
    assert rows[0] == "RB....BB" and rows[4] == "..WGGW.." and rows[3][3:5] == "WW"


def test_a_meshs_shader_error_names_its_line(world, flat, shaded, glsl):
    class Broken(pe.Material, shader=glsl("nothing")): ...

    tile(world, "red", Broken())
    with pytest.raises(pe.ShaderError, match=r"my\.glsl:2"):
        shaded()


def test_cameras_share_the_screen_draw_into_images_and_have_their_own_effects(world, shaded, glsl):
    class Swap(pe.PostEffect, shader=glsl("source(uv).brga")): ...

    image = pe.Image.from_pixels(2, 2)
    tile(world, "red", scale=50)
    world.spawn(pe.Transform3D(z=1), pe.Camera3D(viewport=(0, 0, 0.5, 1)))
    world.spawn(pe.Transform3D(z=1), pe.Camera3D(viewport=(0.5, 0, 1, 1)), Swap())
    world.spawn(pe.Transform3D(z=1), pe.Camera3D(image=image))
    world.spawn(pe.Transform(7, 1), pe.Sprite(image))
    assert shaded().rows[1:3] == ["RRRRGGRR", "RRRRGGGG"]


def test_a_representations_parts_follow_its_entity(world, flat, shaded):
    class Shown(pe.Representation):
        def start(self):
            self.show(pe.Mesh(QUAD, unlit=True), pe.Transform3D(y=1))

    world.represent("ship", Shown)
    world.spawn(pe.Transform3D(x=2, scale=2), name="ship")
    assert shaded().box == (5, 1, 7, 3)


def test_frames_between_ticks_are_interpolated_along_the_parents_curve(world, flat, shaded, tmp_path):
    hub = world.spawn(pe.Transform3D())
    arm, jumper = tile(world, "red", x=3), tile(world, "blue", x=-3, y=-3)
    arm.parent = hub
    shaded()
    stage = shaded.games[0]._stage
    stage.remember()
    hub[pe.Transform3D].rotate_z(179.9)
    jumper[pe.Transform3D].teleport(3, -3, 0)
    tile(world, "lime", x=-3, y=-3)
    world.step()
    stage.draw((0, 0, 0, 255), 0.5, patient=True)
    (tmp_path / "half.png").write_bytes(shaded.games[0]._platform.encode_screenshot(".png"))
    rows = Frame(tmp_path / "half.png").rows
    assert rows[0] == "...RR..." and rows[7] == "GG....BB"


def test_it_is_exact_far_from_the_origin_and_skips_what_is_nowhere(world, flat, shaded):
    flat.transform3d.x = 1e12
    tile(world, x=1e12 + 1)
    for bad in (float("nan"), float("inf"), 1e300):
        tile(world, "red", x=bad)
        tile(world, "red", x=1e12, scale=bad, alpha=0.5)
    assert shaded().box == (4, 3, 6, 5)
    flat.transform3d.y = float("nan")
    assert shaded().box is None


def test_the_card_lets_go_of_models_that_have_gone(world, flat, shaded):
    def objects():
        gc.collect()
        shaded(), shaded()
        return len(shaded.games[0]._platform.device._gpu._context.gc())

    def churn(size):
        model = pe.Model.from_arrays([(0, 0, 0), (size, 0, 0), (0, 1, 0)])
        entity = tile(world, model=model, image=pe.Image.from_pixels(2, 2))
        shaded()
        entity.destroy()
        shaded()

    churn(1)
    before = objects()
    for size in range(2, 8):
        churn(size)
    assert objects() == before


def test_a_2d_game_imports_no_3d_code():
    program = (
        "import sys, pyengine as pe; game = pe.Game(pe.World(), headless=True); game.frame();"
        "print([name for name in sys.modules if 'scene3d' in name or 'spatial3d' in name])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("lag", [0, 0.3])
def test_a_crowd_looks_the_same_placed_in_blocks_or_one_by_one(world, shaded, tmp_path, lag):
    def picture():
        stage.remember()
        for entity, (_, later) in zip(crowd, poses, strict=True):
            place(entity, later)
        world.step()
        stage.draw((0, 0, 0, 255), lag, patient=True)
        (tmp_path / "crowd.png").write_bytes(shaded.games[0]._platform.encode_screenshot(".png"))
        for entity, (first, _) in zip(crowd, poses, strict=True):
            place(entity, first)
        return Frame(tmp_path / "crowd.png").pixels.data

    def place(entity, pose):
        own = entity[pe.Transform3D]
        own.position, own.rotation, own.scale = pose[:3], pose[3:7], pose[7:]

    random, stem = Random(1), pe.Model.from_arrays([(0, 1, 0), (1, 1, 0), (0, 2, 0)])
    poses = [[[random.uniform(-s, s) for s in (9, 9, 3, *[1] * 7)] for _ in "ab"] for _ in range(300)]
    crowd = [tile(world, (i % 256, 200, 99), model=(CUBE, stem)[i % 2], unlit=False) for i in range(300)]
    world.add(pe.Sun())
    shaded(64, 64)
    stage = shaded.games[0]._stage
    picture()
    in_blocks = picture()
    root = world.spawn()
    for entity in crowd:
        entity.parent = root
    differing = sum(abs(a - b) > 8 for a, b in zip(in_blocks, picture(), strict=True))
    assert len(set(in_blocks)) > 100 and differing < 30

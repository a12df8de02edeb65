"""Edits of a model and of the files that it names."""

from gltf_files import Gltf, plain_png

import pyengine as pe

GAME = """
class Holder(pe.Component):
    model: pe.Model = pe.Model("a.gltf")

def setup(world):
    world.spawn(Holder())
"""


def start(session, *, texture=True):
    gltf = Gltf()
    gltf.texture("a.png")
    (session.folder / "a.gltf").write_bytes(gltf.text("a.bin"))
    (session.folder / "a.bin").write_bytes(gltf.binary)
    if texture:
        (session.folder / "a.png").write_bytes(plain_png((255, 0, 0)))
    return gltf, session.start(GAME).Holder().model


def test_a_model_follows_its_own_file_its_buffer_and_its_texture(session):
    gltf, model = start(session)
    gltf.node["name"] = "new"
    assert session.save("a.gltf", gltf.text("a.bin")) == "Reloaded a.gltf\n"
    assert model.value.nodes[0].name == "new"
    assert session.save("a.bin", Gltf(range(9)).binary) == "Reloaded a.bin\n"
    assert model.value.nodes[0].primitives[0].bounds == ((0, 1, 2), (6, 7, 8))
    assert session.save("a.png", plain_png((0, 0, 255))) == "Reloaded a.png\n"
    assert model.value.nodes[0].primitives[0].surface.color_texture.pixels.data == b"\0\0\xff\xff"


def test_a_half_written_buffer_holds_the_game_and_keeps_the_old_model(session):
    gltf, model = start(session)
    old = model.value
    session.save("a.bin", b"abc")
    assert "a.bin" in session.problem
    assert model.value is old
    session.save("a.bin", gltf.binary)
    assert session.problem == ""


def test_a_texture_that_was_missing_appears_when_it_is_saved(session):
    _, model = start(session, texture=False)
    assert "a.png" in session.problem
    session.save("a.png", plain_png((0, 0, 255)))
    session.play()
    assert session.problem == ""
    assert model.value.nodes[0].primitives[0].surface.color_texture.pixels.data == b"\0\0\xff\xff"


def test_a_playing_clip_follows_its_edited_keys_and_duration(session):
    def slide(seconds, distance):
        gltf = Gltf()
        gltf.node["name"] = "Hand"
        gltf.clip("translation", "VEC3", (0, 0, 0, distance, 0, 0), times=(0, seconds), name="Reach")
        return gltf.glb()

    (session.folder / "a.glb").write_bytes(slide(8, 8))
    session.start("def setup(world): pass")
    robot = session.world.spawn(pe.Mesh("a.glb"), pe.Animation3D("Reach", loop=False))
    session.world.spawn(pe.BoneAttachment("Hand"), parent=robot)
    session.world.wait_for_resources()
    session.world.step(60)
    assert session.save("a.glb", slide(0.5, 3)) == "Reloaded a.glb\n"
    session.world.step()
    assert session.world.one(pe.Animation3D).ended
    assert session.world.one(pe.BoneAttachment).transform3d.x == 3


def test_a_mesh_is_drawn_with_its_new_texture(session, shaded):
    shaded()  # which skips this without OpenGL
    gltf = Gltf([-9, -9, -1, 9, -9, -1, 0, 9, -1])
    gltf.texture("a.png")["extensions"] = {"KHR_materials_unlit": {}}
    (session.folder / "a.glb").write_bytes(gltf.glb())
    (session.folder / "a.png").write_bytes(plain_png((255, 0, 0)))
    session.start("def setup(world): world.spawn(pe.Mesh('a.glb')), world.spawn(pe.Camera3D())")
    assert session.pixel(4, 4) == (255, 0, 0)
    session.save("a.png", plain_png((0, 0, 255)))
    assert session.pixel(4, 4) == (0, 0, 255)


def test_a_part_stays_hidden_after_an_edit(session):
    gltf = Gltf()
    gltf.node["name"] = "Hat"
    (session.folder / "a.glb").write_bytes(gltf.glb())
    session.start("def setup(world): pass")
    session.world.spawn(mesh := pe.Mesh(pe.Model("a.glb", hide="Hat")))
    session.world.wait_for_resources()
    gltf.root["scenes"][0]["nodes"].append(gltf.add("nodes", {"mesh": 0}))
    session.save("a.glb", gltf.glb())
    assert [len(node.primitives) for node in mesh.model.value.nodes] == [0, 1]

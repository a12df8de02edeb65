"""Reading glTF files."""

import base64
import math
import struct
from array import array
from pathlib import Path

import pytest
from gltf_files import TRIANGLE, Gltf, plain_png

import pyengine as pe
from pyengine.scene3d.posing import pieces

RED = plain_png((255, 0, 0))
IDENTITY = [float(at % 5 == 0) for at in range(16)]


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def read(tmp_path):
    def read(source, name="thing.glb"):
        (tmp_path / name).write_bytes(source.glb() if isinstance(source, Gltf) else source)
        return pe.Model(tmp_path / name).value

    return read


def only(data):
    (piece,) = pieces(data)
    return piece.primitive


def floats(data):
    return pytest.approx(array("f", data).tolist(), abs=1e-6)


def placed(data, clip=None, time=0):
    """The coordinates of every vertex, in the model's space."""
    found = []
    for piece in pieces(data, [] if clip is None else [(data.clips[clip], time, 1)]):
        for point in struct.iter_unpack("3f", piece.positions):
            rows = (piece.matrix[at : at + 4] for at in (0, 4, 8))
            found += [sum(a * b for a, b in zip(row, (*point, 1), strict=True)) for row in rows]
    return pytest.approx(found, abs=1e-5)


@pytest.mark.parametrize(
    "save",
    [
        Gltf.glb,
        Gltf.text,
        lambda gltf: gltf.glb(padding=b"\0") + b"trailing",
        lambda gltf: b"\xef\xbb\xbf\r\n" + gltf.text(),
        lambda gltf: gltf.text().decode().encode("utf-16"),
        lambda gltf: gltf.text().replace(b'"count": 3', b'"count": 3.0'),
        lambda gltf: gltf.text("data:," + "".join(f"%{byte:02x}" for byte in gltf.binary)),
    ],
)
def test_the_content_tells_the_format(gltf, read, save):
    assert list(TRIANGLE) == placed(read(save(gltf)))


@pytest.mark.parametrize(
    ("uri", "name"),
    [
        ("my%20data/caf%C3%A9.bin", "my data/café.bin"),
        ("my data/café.bin", "my data/café.bin"),
        ("100%25.bin", "100%25.bin"),
        ("Data\\A.BIN", "data/a.bin"),
        ("C:\\Users\\artist\\data\\a.bin", "data/a.bin"),
        ("file:///home/artist/a.bin", "a.bin"),
    ],
)
def test_a_named_file_is_found_however_it_is_spelled(gltf, read, tmp_path, uri, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(gltf.binary)
    assert list(TRIANGLE) == placed(read(gltf.text(uri)))


@pytest.mark.parametrize(
    ("code", "normalized", "numbers", "wanted"),
    [
        ("b", True, (-128, -127, 127), (-1, -1, 1)),
        ("B", True, (0, 51, 255), (0, 0.2, 1)),
        ("h", True, (-32768, 0, 32767), (-1, 0, 1)),
        ("H", True, (0, 13107, 65535), (0, 0.2, 1)),
        ("b", False, (-128, 0, 127), (-128, 0, 127)),
        ("h", False, (-300, 0, 300), (-300, 0, 300)),
        ("H", False, (0, 1, 65535), (0, 1, 65535)),
    ],
)
def test_quantised_positions(gltf, read, code, normalized, numbers, wanted):
    gltf.root["extensionsRequired"] = ["KHR_mesh_quantization"]
    gltf.attributes["POSITION"] = gltf.accessor("VEC3", code, numbers * 3, normalized=normalized)
    assert list(wanted * 3) == placed(read(gltf))


def test_interleaved_attributes_need_no_padding_after_the_last(gltf, read):
    rows = b"".join(struct.pack("<3f3Bx", at, 0, 0, 255, 0, 51 * at) for at in range(3))
    view = gltf.view(b"?" + rows[:-1], byteStride=16)
    gltf.attributes["POSITION"] = gltf.accessor("VEC3", "f", (), count=3, bufferView=view, byteOffset=1)
    gltf.attributes["COLOR_0"] = gltf.accessor(
        "VEC3", "B", (), count=3, bufferView=view, byteOffset=13, normalized=True
    )
    primitive = only(read(gltf))
    assert floats(primitive.positions) == [0, 0, 0, 1, 0, 0, 2, 0, 0]
    assert floats(primitive.colors) == [1, 0, 0, 1, 1, 0, 0.2, 1, 1, 0, 0.4, 1]


def sparse(gltf, index, count=1):
    indices = {"bufferView": gltf.view(bytes([index])), "componentType": 5121}
    return {
        "count": count,
        "indices": indices,
        "values": {"bufferView": gltf.view(struct.pack("<3f", 7, 8, 9))},
    }


def test_sparse_accessors_with_and_without_a_base(gltf, read):
    gltf.root["accessors"][0]["sparse"] = sparse(gltf, 1)
    gltf.primitive["targets"] = [
        {"POSITION": gltf.accessor("VEC3", "f", (), count=3, sparse=sparse(gltf, 2))}
    ]
    gltf.root["meshes"][0]["weights"] = [1]
    assert placed(read(gltf)) == [0, 0, 0, 7, 8, 9, 7, 10, 9]
    gltf.node["weights"] = [-1]
    assert placed(read(gltf)) == [0, 0, 0, 7, 8, 9, -7, -6, -9]


@pytest.mark.parametrize(
    ("mode", "topology", "indices"),
    [
        (0, "points", [0, 1, 2, 3, 4]),
        (1, "lines", [0, 1, 2, 3]),
        (2, "lines", [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (3, "lines", [0, 1, 1, 2, 2, 3, 3, 4]),
        (4, "triangles", [0, 1, 2]),
        (5, "triangles", [0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (6, "triangles", [1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ],
)
def test_every_mode_becomes_a_plain_list(read, mode, topology, indices):
    gltf = Gltf(range(15))
    gltf.primitive["mode"] = mode
    primitive = only(read(gltf))
    assert (primitive.topology, array("I", primitive.indices).tolist()) == (topology, indices)
    gltf.primitive["indices"] = gltf.accessor("SCALAR", "B", [4])
    assert len(pieces(read(gltf))) == (mode == 0)


def test_primitives_that_share_vertices_keep_only_their_own(read):
    gltf = Gltf(range(18))
    gltf.attributes["TEXCOORD_0"] = gltf.accessor("VEC2", "f", range(12))
    gltf.primitive["indices"] = gltf.accessor("SCALAR", "H", [5, 1, 3])
    gltf.root["meshes"][0]["primitives"].append(
        gltf.primitive | {"indices": gltf.accessor("SCALAR", "I", [1, 0, 2])}
    )
    first, second = read(gltf).nodes[0].primitives
    assert (array("I", first.indices).tolist(), first.bounds) == ([2, 0, 1], ((3, 4, 5), (15, 16, 17)))
    assert floats(first.uvs[0]) == [2, 3, 6, 7, 10, 11]
    assert (array("I", second.indices).tolist(), second.bounds) == ([1, 0, 2], ((0, 1, 2), (6, 7, 8)))


def test_only_the_default_scene_is_drawn_and_parents_may_come_last(gltf, read):
    gltf.node |= {"rotation": [0, 0, 2, 2], "scale": [2, 1, 1]}
    gltf.root["nodes"] += [{"mesh": 0}, {"children": [0], "matrix": [*IDENTITY[:12], 0, 0, 5, 1]}]
    gltf.root |= {"scene": 1, "scenes": [{"nodes": [1]}, {"nodes": [2]}]}
    assert placed(read(gltf)) == [0, 0, 5, 0, 2, 5, -2, 0, 5]
    del gltf.root["scene"], gltf.root["scenes"]
    assert len(pieces(read(gltf))) == 2


def test_a_deep_hierarchy(gltf, read):
    gltf.root["nodes"] += [{"children": [at], "translation": [0, 0, 1]} for at in range(3000)]
    gltf.root["scenes"] = [{"nodes": [3000]}]
    assert placed(read(gltf)) == [0, 0, 3000, 1, 0, 3000, 0, 2, 3000]


def test_instances_are_placed_within_their_node_and_morph_with_it(gltf, read):
    shifts = gltf.accessor("VEC3", "f", [1, 0, 0, 0, 0, 1])
    gltf.node |= {
        "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts}}},
    }
    gltf.primitive["targets"] = [{"POSITION": 0}]
    gltf.clip("weights", "SCALAR", [0, -1])
    data = read(gltf)
    assert placed(data) == [2, 0, 0, 4, 0, 0, 2, 4, 0, 0, 0, 2, 2, 0, 2, 0, 4, 2]
    assert placed(data, 0, 1) == [2, 0, 0] * 3 + [0, 0, 2] * 3


def test_a_skin_with_two_sets_of_influences(gltf, read):
    gltf.root["nodes"] += [{"translation": [4, 0, 0]}, {"translation": [0, 0, 9], "children": [1]}]
    binds = gltf.accessor("MAT4", "f", [*IDENTITY, *IDENTITY[:14], -1, 1])
    gltf.node |= {
        "skin": gltf.add("skins", {"joints": [1, 2], "inverseBindMatrices": binds}),
        "scale": [9, 9, 9],
    }
    for number in (0, 1):  # joint 200 has no weight
        gltf.attributes[f"JOINTS_{number}"] = gltf.accessor("VEC4", "B", [number, 200, 0, 0] * 3)
        gltf.attributes[f"WEIGHTS_{number}"] = gltf.accessor("VEC4", "f", [0.5, 0, 0, 0] * 3)
    assert placed(read(gltf)) == [2, 0, 8.5, 3, 0, 8.5, 2, 2, 8.5]
    gltf.root["skins"][0]["joints"] = [1]
    with pytest.raises(pe.ResourceError, match="follows joint 1, but its skin has 1"):
        read(gltf)


@pytest.mark.parametrize(
    "columns",
    [
        (0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0),
        (0, 0, -2, 0, 0, -3, 0, 0, -4, 0, 0, 0),
        (0, 0, 2, 0, 3, 0, 0, 0, 0, -4, 0, 0),
    ],
)
def test_a_clip_can_move_a_node_that_has_a_matrix(read, columns):
    gltf = Gltf([1, 0, 0, 0, 1, 0, 0, 0, 1])
    gltf.node["matrix"] = [*columns, 5, 5, 5, 1]
    gltf.clip("translation", "VEC3", [0, 0, 0, 2, 2, 2])
    assert placed(read(gltf), 0, 0.5) == [number + 1 for at, number in enumerate(columns) if at % 4 < 3]


def test_every_clip_gets_a_name_of_its_own(gltf, read):
    for name in ("Walk", None, "Walk", "Walk_2", "", "animation_4"):
        gltf.clip("scale", "VEC3", [1] * 6, times=(1, 2.5), name=name)
    gltf.root["animations"][0]["channels"].append({"sampler": 0, "target": {"path": "pointer"}})
    clips = read(gltf).clips
    assert [clip.name for clip in clips] == [
        "Walk",
        "animation_1",
        "Walk_3",
        "Walk_2",
        "animation_4_2",
        "animation_4",
    ]
    assert {clip.duration for clip in clips} == {2.5}


def test_a_material_with_its_extensions(gltf, read):
    transform = {"offset": [5, 6], "scale": [2, 3], "rotation": math.pi / 2, "texCoord": 3}
    material = gltf.texture(RED, extensions={"KHR_texture_transform": transform})
    material |= {"emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True}
    material["extensions"] = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    gltf.root["textures"][0]["sampler"] = gltf.add("samplers", {"magFilter": 9728, "wrapT": 33648})
    gltf.attributes["TEXCOORD_3"] = gltf.accessor("VEC2", "f", [0, 1, 2, math.nan, 4, 5])
    primitive = only(read(gltf))
    surface, texture = primitive.surface, primitive.surface.color_texture
    assert (surface.emissive, surface.metallic, surface.roughness) == ((4, 2, 0), 1, 1)
    assert (surface.alpha_mode, surface.alpha_cutoff, surface.is_double_sided) == ("mask", 0.25, True)
    assert (texture.pixels.data, texture.wrap, texture.is_smooth) == (
        b"\xff\0\0\xff",
        ("repeat", "mirrored_repeat"),
        False,
    )
    assert texture.uv_transform == pytest.approx((0, 3, 5, -2, 0, 6))
    assert floats(primitive.uvs[texture.uv_set]) == [0, 1, 2, 0, 4, 5]
    material["extensions"] = {"KHR_materials_unlit": {}}
    assert only(read(gltf)).surface.is_unlit


@pytest.mark.parametrize(
    ("diffuse", "specular", "color", "metallic"),
    [((0, 0, 0, 1), (1, 0.8, 0.3), (1, 0.8, 0.3, 1), 1), ((0.5, 0, 0, 1), (0.04,) * 3, (0.5, 0, 0, 1), 0)],
)
def test_specular_glossiness_becomes_metal_or_paint(gltf, read, diffuse, specular, color, metallic):
    glossy = {"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75}
    gltf.primitive["material"] = gltf.add(
        "materials", {"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}
    )
    surface = only(read(gltf)).surface
    assert (*surface.color, surface.metallic, surface.roughness) == pytest.approx((*color, metallic, 0.25))


def test_a_specular_map_is_converted_too(gltf, read):
    material = gltf.texture(plain_png((0, 0, 0)))
    gltf.texture(plain_png((255, 200, 100)))
    gltf.primitive["material"] = 0
    glossy = {
        "diffuseTexture": {"index": 0},
        "specularGlossinessTexture": {"index": 1},
        "glossinessFactor": 0.8,
    }
    material |= {"pbrMetallicRoughness": {}, "extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}
    surface = only(read(gltf)).surface
    assert list(surface.color_texture.pixels.data) == [255, 200, 100, 255]
    assert list(surface.metallic_roughness_texture.pixels.data[1:3]) == [51, 255]


def test_a_webp_texture_in_a_data_uri(gltf, read):
    file = Path(__file__).parents[1] / "media/orange.webp"
    gltf.texture("data:image/webp;base64," + base64.b64encode(file.read_bytes()).decode().rstrip("="))
    gltf.root["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    assert only(read(gltf)).surface.color_texture.pixels.data == pe.Image(file).value.data


class Holder(pe.Component):
    model: pe.Model


def test_models_share_a_texture_file_and_come_back_from_a_save(gltf, tmp_path):
    (tmp_path / "red.png").write_bytes(RED)
    (tmp_path / "data.bin").write_bytes(gltf.binary)
    gltf.texture("red.png")
    gltf.add("images", {"uri": "unused and missing.png"})
    world = pe.World(assets=tmp_path)
    for name in ("a.gltf", "b.gltf"):
        (tmp_path / name).write_bytes(gltf.text("data.bin"))
        world.spawn(Holder(pe.Model(name)))
    world.wait_for_resources()
    world.save(tmp_path / "game.sav")
    loaded = pe.World.load(tmp_path / "game.sav", assets=tmp_path)
    first, second = (only(it.model.value).surface.color_texture.pixels for it in loaded.query(Holder))
    assert first is second
    assert loaded.digest() == world.digest()


def test_hidden_nodes_and_their_descendants_are_not_drawn(gltf, tmp_path):
    gltf.root["nodes"] += [{"name": "Hand", "children": [2]}, {"name": "Sword", "mesh": 0}]
    gltf.root["scenes"][0]["nodes"].append(1)
    gltf.primitive["targets"] = [{"POSITION": 0}]
    gltf.clip("weights", "SCALAR", [0, 1], node=2)
    (tmp_path / "a.glb").write_bytes(gltf.glb())
    world = pe.World(assets=tmp_path)
    for hide in ((), "Hand", ["Sword"]):
        world.spawn(Holder(pe.Model("a.glb", hide=hide)))
    world.wait_for_resources()
    world.save(tmp_path / "game.sav")
    for each in (world, pe.World.load(tmp_path / "game.sav", assets=tmp_path)):
        whole, *others = (holder.model for holder in each.query(Holder))
        assert len(pieces(whole.value)) == 2
        for model in others:
            assert model.nodes == ("Hand", "Sword")
            assert placed(model.value, 0, 1) == list(TRIANGLE)
            assert only(model.value) is whole.value.nodes[0].primitives[0]
    with pytest.raises(pe.ResourceError, match="no node called 'Swerd' to hide; did you mean 'Sword'"):
        _ = pe.Model(tmp_path / "a.glb", hide="Swerd").value
    with pytest.raises(TypeError, match="names of nodes"):
        pe.Model("a.glb", hide=[1])


def test_a_save_opens_without_a_model_that_has_gone(gltf, tmp_path):
    gltf.clip("scale", "VEC3", [1] * 6, name="Walk")
    (tmp_path / "a.glb").write_bytes(gltf.glb())
    world = pe.World(assets=tmp_path)
    world.spawn(pe.Mesh("a.glb"), pe.Animation3D("Walk"))
    world.wait_for_resources()
    world.step(2)
    world.save(tmp_path / "game.sav")
    del world
    (tmp_path / "a.glb").unlink()
    with pytest.warns(RuntimeWarning, match=r"a\.glb"):
        loaded = pe.World.load(tmp_path / "game.sav", assets=tmp_path)
    loaded.step(2)
    assert [mesh.model.value.nodes for mesh in loaded.query(pe.Mesh)] == [()]


def accessor_with(**changes):
    return lambda gltf: gltf.root["accessors"][0].update(changes)


def root_with(**changes):
    return lambda gltf: gltf.root.update(changes)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda gltf: b"", "is empty"),
        (lambda gltf: b"solid cube", "not a glTF file"),
        (lambda gltf: b"version https://git-lfs", "git lfs pull"),
        (lambda gltf: gltf.glb()[:-1], "cut short"),
        (lambda gltf: gltf.text()[:-1], "JSON is damaged at line 1"),
        (lambda gltf: gltf.text("gone.bin"), r"buffers\[0\] is missing.*gone\.bin"),
        (lambda gltf: gltf.text("."), "not an ordinary file"),
        (lambda gltf: gltf.text("http://localhost/a.bin"), "nothing is downloaded"),
        (lambda gltf: gltf.text("data:;base64,AAAA"), "should have 36 bytes, but its data has 3"),
        (root_with(asset={"version": "1.0"}), "version '1.0'"),
        (
            root_with(extensionsRequired=["KHR_materials_unlit", "KHR_lights_punctual"]),
            "extension KHR_lights_punctual,",
        ),
        (root_with(nodes=[{"children": [1]}, {"children": [0]}]), "cycle"),
        (root_with(nodes=[{"children": [2]}, {"children": [2]}, {}]), "child of both"),
        (root_with(nodes=[{"mesh": 1}]), r"nodes\[0\].mesh refers to meshes\[1\]"),
        (root_with(nodes=[{"mesh": -1}]), "whole number"),
        (root_with(nodes=[{"scale": [1, 1]}]), "3 numbers"),
        (root_with(nodes=[{"scale": [1, 1, math.inf]}]), "finite"),
        (accessor_with(count=4), r"accessors\[0\] ends at byte 48, but its view has 36"),
        (accessor_with(type="VEC2"), "needs a VEC3"),
        (lambda gltf: gltf.root["bufferViews"][0].update(byteStride=4), "byteStride is 4"),
        (lambda gltf: gltf.root["accessors"][0].update(sparse=sparse(gltf, 3)), "sparse.indices has 3"),
        (lambda gltf: gltf.root["accessors"][0].update(sparse=sparse(gltf, 0, 10**12)), "sparse.count"),
        (lambda gltf: Gltf([math.nan] * 9).glb(), "POSITION has a number that is not finite"),
        (lambda gltf: gltf.primitive.update(indices=gltf.accessor("SCALAR", "B", [0, 1, 3])), "the index 3"),
        (lambda gltf: gltf.attributes.update(NORMAL=gltf.accessor("VEC3", "f", [0] * 3)), "for 3 vertices"),
        (lambda gltf: gltf.clip("scale", "VEC3", [1] * 6, times=(1, 0)), "go backward"),
        (lambda gltf: gltf.clip("scale", "VEC3", [1] * 6, how="CUBICSPLINE"), "6 numbers, not 18"),
        (lambda gltf: gltf.texture(RED[:40]), r"texture images\[0\] cannot be used"),
        (lambda gltf: gltf.texture("gone.png"), r"gone\.png"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(gltf, read, spoil, words):
    spoiled = spoil(gltf)
    with pytest.raises(pe.ResourceError, match=rf"thing\.glb.*{words}") as caught:
        read(spoiled if isinstance(spoiled, bytes) else gltf)
    assert not isinstance(caught.value, pe.LimitError)


def test_compression_that_is_not_listed_as_required_is_still_refused(gltf, read):
    gltf.attributes["POSITION"] = gltf.accessor("VEC3", "f", (), count=3)
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": 0}}
    with pytest.raises(pe.ResourceError, match="KHR_draco_mesh_compression"):
        read(gltf)
    gltf.attributes["POSITION"] = 0  # a fallback
    assert list(TRIANGLE) == placed(read(gltf))


def many_indices(gltf):
    gltf.primitive["indices"] = gltf.accessor("SCALAR", "B", (), count=10**12)


def many_instances(gltf):
    zeros = gltf.accessor("VEC3", "f", (), count=10**9)
    gltf.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": zeros}}}


def drawn_often(gltf, vertices, nodes, targets=0):
    gltf.attributes["POSITION"] = gltf.accessor("VEC3", "f", (), count=vertices)
    gltf.primitive["targets"] = [{}] * targets
    gltf.root |= {"nodes": [gltf.node] * nodes, "scenes": []}


def many_textures(gltf):
    for _ in range(3):
        gltf.texture(plain_png((0, 0, 0), size=(16000, 16000)))
        gltf.root["meshes"][0]["primitives"].append(dict(gltf.primitive))


@pytest.mark.parametrize(
    ("inflate", "words"),
    [
        (accessor_with(bufferView=None, count=10**8), "vertices in one primitive"),
        (many_indices, "bytes of vertices"),
        (root_with(nodes=[{}] * 200_001), "nodes and instances"),
        (many_instances, "nodes and instances"),
        (lambda gltf: drawn_often(gltf, 300_000, 1000), "vertices and indices"),
        (lambda gltf: drawn_often(gltf, 3, 1, targets=1025), "morph targets"),
        (lambda gltf: drawn_often(gltf, 3, 1001, targets=1000), "morph weights"),
        (many_textures, "pixels"),
    ],
)
def test_a_small_file_cannot_stand_for_a_vast_model(gltf, read, inflate, words):
    inflate(gltf)
    with pytest.raises(pe.LimitError, match=rf"thing\.glb.*more {words}.* limit of"):
        read(gltf)

"""Keyframes, blending, skinning and morphing, on models small enough to work out by hand."""

import gc
import math
import weakref
from array import array
from dataclasses import replace

import pytest
from pytest import approx

from pyengine.resources.model_data import (
    IDENTITY,
    Channel,
    ModelClip,
    ModelData,
    MorphTarget,
    Node,
    Primitive,
    Skin,
)
from pyengine.scene3d.posing import node_matrix, pieces


def floats(*numbers):
    return array("f", numbers).tobytes()


def numbers(data):
    return list(array("f", data))


def about_z(degrees):
    return 0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))


def clip(path, times, values, interpolation="linear", node=0):
    return ModelClip("", times[-1], (Channel(node, path, interpolation, floats(*times), floats(*values)),))


def influence(joints, weights):
    return array("H", joints).tobytes(), floats(*weights)


TRIANGLE = Primitive(
    floats(0, 0, 0, 1, 0, 0, 0, 1, 0), array("I", [0, 1, 2]).tobytes(), ((0, 0, 0), (1, 1, 0))
)
LONE = ModelData((Node(translation=(8, 0, 0), primitives=(TRIANGLE,)),))


def x_of(*layers):
    return pieces(LONE, layers)[0].matrix[3]


def angle_of(*layers):
    matrix = node_matrix(LONE, 0, layers)
    return math.degrees(math.atan2(matrix[4], matrix[0]))


def skinned(primitive=TRIANGLE, joints=(1, 2), **second):
    nodes = Node(translation=(50, 0, 0), primitives=(primitive,), skin=Skin(joints, (IDENTITY, IDENTITY)))
    return ModelData((nodes, Node(), Node(**second)))


def test_a_child_is_scaled_turned_and_moved_by_its_parent():
    parent = Node(translation=(1, 2, 3), rotation=about_z(90), scale=(2, 2, 2))
    child = Node(parent=0, matrix=(1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0), primitives=(TRIANGLE,))
    [piece] = pieces(ModelData((parent, child)))
    assert piece.matrix == approx((0, -2, 0, 1, 2, 0, 0, 12, 0, 0, 2, 3))
    assert piece.positions is TRIANGLE.positions and piece.bounds == TRIANGLE.bounds


def test_the_rest_pose_is_kept_but_does_not_keep_its_model():
    data = ModelData(LONE.nodes)
    assert pieces(data) is pieces(data)
    alive = weakref.ref(data)
    del data
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    ("interpolation", "expected"), [("linear", [2, 2, 3, 4, 1, 0, 0]), ("step", [2, 2, 2, 4, 4, 0, 0])]
)
def test_keys_are_interpolated_and_held_at_both_ends(interpolation, expected):
    slide = clip("translation", [1, 2, 4], [2, 0, 0, 4, 0, 0, 0, 0, 0], interpolation)
    assert [x_of((slide, time, 1)) for time in (0, 1, 1.5, 2, 3.5, 4, 9)] == approx(expected)


def test_two_keys_at_one_time_make_a_jump():
    jump = clip("translation", [0, 1, 1, 2], [0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0])
    assert [x_of((jump, time, 1)) for time in (0.5, 1, 1.5)] == approx([0.5, 5, 5.5])


def test_cubic_keys_follow_their_tangents():
    cube = [9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 0, 0]  # t ** 3 and its slope, at 1 and at 3
    curve = clip("translation", [1, 3], cube, "cubic")
    assert [x_of((curve, time, 1)) for time in (0, 1.5, 2, 4)] == approx([1, 1.5**3, 8, 27])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_rotation_takes_the_short_way_at_an_even_pace(sign):
    turn = clip("rotation", [0, 1], [*about_z(0), *(sign * part for part in about_z(160))])
    assert angle_of((turn, 0.25, 1)) == approx(40, abs=1e-4)


def test_layers_are_averaged_and_the_rest_pose_makes_up_a_shortfall():
    left, right = clip("translation", [0], [0, 0, 0]), clip("translation", [0], [4, 0, 0])
    turn = clip("rotation", [0], about_z(80))
    assert x_of((left, 0, 0.25), (right, 0, 0.75)) == approx(3)
    assert x_of((left, 0, 1), (right, 0, 3)) == approx(3)
    assert x_of((left, 0, 0.25), (right, 0, 0.25)) == approx(5)
    assert x_of((left, 0, 0)) == 8
    assert x_of((right, 0, 1), (turn, 0, 1)) == 4
    assert angle_of((right, 0, 0.75), (turn, 0, 0.25)) == approx(20, abs=1e-4)


def test_morph_targets_add_by_their_weights():
    targets = MorphTarget(floats(*[0, 0, 2] * 3)), MorphTarget(floats(*[4, 0, 0] * 3), floats(*[1, 0, 0] * 3))
    face = replace(TRIANGLE, targets=targets, normals=floats(*[0, 0, 1] * 3))
    data = ModelData((Node(primitives=(face,), weights=(0.5, 0)),))
    smile = clip("weights", [0, 1], [0, 0, 1, 0.5])
    assert pieces(data)[0].bounds == ((0, 0, 1), (1, 1, 1))
    assert pieces(data, [(smile, 0, 1)])[0].positions is face.positions
    [piece] = pieces(data, [(smile, 1, 1)])
    assert numbers(piece.positions) == [2, 0, 2, 3, 0, 2, 2, 1, 2]
    assert numbers(piece.normals) == [0.5, 0, 1] * 3


def test_vertices_follow_their_joints_and_not_their_node():
    first = influence([0, 9, 9, 9, 1, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0])
    second = influence([0] * 8 + [1, 0, 0, 0], [0] * 8 + [1, 0, 0, 0])
    [piece] = pieces(skinned(replace(TRIANGLE, influences=(first, second)), translation=(0, 0, 4)))
    assert piece.matrix == IDENTITY
    assert numbers(piece.positions) == [0, 0, 0, 1, 0, 4, 0, 1, 1]
    assert piece.bounds == ((0, 0, 0), (1, 1, 4))


@pytest.mark.parametrize("count", [1, 4, 63, 64, 65, 131])
def test_every_vertex_is_skinned_and_bounded(count):
    line = floats(*(part for index in range(count) for part in (index, -index, 0)))
    follow = influence([1, 0, 0, 0] * count, [1, 0, 0, 0] * count)
    [piece] = pieces(skinned(replace(TRIANGLE, positions=line, influences=(follow,)), translation=(0, 0, 4)))
    assert numbers(piece.positions)[2::3] == [4] * count
    assert piece.bounds == ((0, 1 - count, 4), (count - 1, 0, 4))


@pytest.mark.parametrize(("scale", "normal"), [((3, 4, 1), [0.8, 0.6, 0]), ((-3, 4, 1), [-0.8, 0.6, 0])])
def test_normals_stay_upright_on_a_stretched_surface(scale, normal):
    follow = influence([1, 0, 0, 0] * 3, [1, 0, 0, 0] * 3)
    slope = replace(TRIANGLE, normals=floats(*[0.5**0.5, 0.5**0.5, 0] * 3), influences=(follow,))
    assert numbers(pieces(skinned(slope, scale=scale))[0].normals) == approx(normal * 3)


FOLLOW = influence([0] * 12, [1] * 12)


@pytest.mark.parametrize(
    ("data", "played"),
    [
        (ModelData((Node(parent=0),)), None),
        (LONE, clip("scale", [0], [1, 1, 1], node=1)),
        (LONE, clip("scale", [0, 1], [1, 1, 1])),
        (LONE, clip("scale", [0], [1, 1, 1], "cubic")),
        (LONE, ModelClip("", 0, (Channel(0, "scale", "step", b"", b""),))),
        (skinned(joints=(1, 3)), None),
        (skinned(joints=(0, 1, 2)), None),
        (skinned(replace(TRIANGLE, influences=(influence([2] * 12, [1] * 12),))), None),
        (skinned(replace(TRIANGLE, influences=(influence([0] * 8, [1] * 12),))), None),
        (skinned(replace(TRIANGLE, influences=(FOLLOW,), normals=floats(0, 0, 1))), None),
        (
            ModelData((Node(primitives=(replace(TRIANGLE, targets=(MorphTarget(b"1"),)),), weights=(1,)),)),
            None,
        ),
    ],
)
def test_sizes_and_indices_that_do_not_fit_are_refused(data, played):
    with pytest.raises((ValueError, IndexError)):
        pieces(data, [(played, 0, 1)] if played else [])

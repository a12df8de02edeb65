"""Models that are made in code."""

import copy
import math
import pickle

import numpy as np
import pytest

import pyengine as pe

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 2, 0)]
RING = pe.Model.torus(3, 1, segments=8)


class Holder(pe.Component):
    model: pe.Model | None = None
    started: bool = False

    def start(self):
        self.started = True


def arrays_of(model):
    (primitive,) = model.value.nodes[0].primitives
    points = np.frombuffer(primitive.positions, "f").reshape(-1, 3)
    return primitive, points, np.frombuffer(primitive.indices, "I").reshape(-1, 3)


@pytest.mark.parametrize(
    ("model", "extent", "volume"),
    [
        (pe.Model.cube(2), (1, 1, 1), 8),
        (pe.Model.box(2, 4, 6), (1, 2, 3), 48),
        (pe.Model.plane(4, 2), (2, 0, 1), 0),
        (pe.Model.quad(4), (2, 2, 0), 0),
        (pe.Model.sphere(2), (2, 2, 2), 32 / 3 * math.pi),
        (pe.Model.cylinder(1, 4), (1, 2, 1), 4 * math.pi),
        (pe.Model.cone(1, 3), (1, 1.5, 1), math.pi),
        (pe.Model.capsule(1, 5), (1, 2.5, 1), 13 / 3 * math.pi),
        (pe.Model.torus(2, 0.5), (2.5, 0.5, 2.5), math.pi**2),
    ],
    ids=repr,
)
def test_a_shape_has_its_size_faces_outward_and_shows_an_image_unmirrored(model, extent, volume):
    primitive, points, corners = arrays_of(model)
    assert np.allclose(primitive.bounds, [np.negative(extent), extent])
    a, b, c = points[corners].transpose(1, 0, 2)
    assert (np.cross(a, b) * c).sum() / 6 == pytest.approx(volume, rel=0.04)
    normals = np.frombuffer(primitive.normals, "f").reshape(-1, 3)
    assert np.allclose(np.linalg.norm(normals, axis=1), 1)
    faces = np.cross(b - a, c - a)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    assert (normals[corners] * faces[:, None]).sum(axis=2).min() > 0.95
    p, q, r = np.frombuffer(primitive.uvs[0], "f").reshape(-1, 2)[corners].transpose(1, 0, 2)
    assert ((q - p)[:, 0] * (r - p)[:, 1] < (q - p)[:, 1] * (r - p)[:, 0]).all()  # v runs down


def test_equal_models_are_one_model():
    cube = pe.Model.cube()
    assert cube is pe.Model.box(1.0, 1, 1) is copy.deepcopy(cube) is pickle.loads(pickle.dumps(cube))
    assert cube is not pe.Model.cube(2)
    flat = [number for point in TRIANGLE for number in point]
    made = [pe.Model.from_arrays(form) for form in (TRIANGLE, flat, np.array(TRIANGLE), iter(TRIANGLE))]
    assert len(set(made)) == 1


def test_a_component_with_one_starts_at_once(world):
    holder = Holder(pe.Model.sphere())
    world.spawn(holder)
    assert holder.started
    assert holder.model.ready
    assert holder.model.clips == ()


def test_they_are_saved_rewound_and_digested(world, tmp_path):
    terrain = pe.Model.from_arrays(TRIANGLE, [0, 1, 2], uvs=[(0, 0)] * 3, colors=["red"] * 3)
    holder = Holder(terrain)
    world.spawn(holder)
    world.spawn(Holder(RING))
    before, snapshot = world.digest(), world.snapshot()
    world.save(tmp_path / "game.sav")
    holder.model = pe.Model.from_arrays(TRIANGLE, [0, 2, 1], uvs=[(0, 0)] * 3, colors=["red"] * 3)
    assert world.digest() != before
    world.restore(snapshot)
    assert (holder.model, world.digest()) == (terrain, before)
    other = pe.World.load(tmp_path / "game.sav")
    assert other.digest() == before
    assert [it.model for it in other.query(Holder)] == [terrain, RING]


@pytest.mark.parametrize(
    "colors",
    [
        ["red", "#808080", (0, 0, 255, 51)],
        [(1, 0, 0), (128 / 255,) * 3, (0, 0, 1, 0.2)],
        np.array([(255, 0, 0, 255), (128, 128, 128, 255), (0, 0, 255, 51)], "uint8"),
    ],
)
def test_vertex_colors_become_linear(colors):
    primitive, _, _ = arrays_of(pe.Model.from_arrays(TRIANGLE, colors=colors))
    wanted = [1, 0, 0, 1, 0.21586, 0.21586, 0.21586, 1, 0, 0, 1, 0.2]
    assert np.frombuffer(primitive.colors, "f") == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pe.Model.cube(0), "above 0"),
        (lambda: pe.Model.cube([1]), "must be a number"),
        (lambda: pe.Model.sphere(math.nan), "radius must be above 0"),
        (lambda: pe.Model.sphere(segments=10**6), "from 3 to 512"),
        (lambda: pe.Model.sphere(segments=8.5), "whole number"),
        (lambda: pe.Model.capsule(1, 1), "at least 2"),
        (lambda: pe.Model.cube().path, "has no file"),
        (lambda: pe.Model.from_arrays([]), "at least one whole triangle"),
        (lambda: pe.Model.from_arrays(3), "a list or a numpy array"),
        (lambda: pe.Model.from_arrays(TRIANGLE[:2]), "whole triangles"),
        (lambda: pe.Model.from_arrays([(0, 0), (1, 0), (0, 1)]), r"positions\[0\] is \(0, 0\)"),
        (lambda: pe.Model.from_arrays(np.zeros((3, 6))), r"shape \(3, 6\)"),
        (lambda: pe.Model.from_arrays([*TRIANGLE[:2], (0, 1e39, 0)]), r"positions\[2\] has inf"),
        (lambda: pe.Model.from_arrays(TRIANGLE, [0, 1, 3]), "indices has 3"),
        (lambda: pe.Model.from_arrays(TRIANGLE, np.array([0, 1, -1])), "but has -1"),
        (lambda: pe.Model.from_arrays(TRIANGLE, [0, 1, 1.5]), "whole numbers"),
        (lambda: pe.Model.from_arrays(TRIANGLE, normals=[(0, 0, 1)]), "3 positions but 1 normals"),
        (lambda: pe.Model.from_arrays(TRIANGLE, colors=[(255.0, 0, 0)] * 3), "floats from 0 to 1"),
    ],
)
def test_a_mistake_is_named(make, words):
    with pytest.raises(pe.EngineError, match=words):
        make()

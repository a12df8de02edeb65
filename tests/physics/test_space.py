"""Queries, circles, layers and parents, against geometry that is worked out the slow way."""

import itertools
import math
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe

CUT_CORNER = {"rising": 0, "falling": 1, "ceiling_rising": 2, "ceiling_falling": 3}
CLOSE = 1e-4  # a case this near to the boundary may go either way


class Figure(NamedTuple):
    """A convex polygon, clockwise, or a point; padded by a radius."""

    corners: list
    radius: float = 0.0

    def edges(self):
        return list(zip(self.corners, self.corners[1:] + self.corners[:1], strict=True))


def figure(left, top, right, bottom, shape="box"):
    if shape == "circle":
        return Figure([((left + right) / 2, (top + bottom) / 2)], min(right - left, bottom - top) / 2)
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return Figure([corner for index, corner in enumerate(corners) if index != CUT_CORNER.get(shape)])


def to_segment(point, start, end):
    (x, y), (dx, dy) = (point[0] - start[0], point[1] - start[1]), (end[0] - start[0], end[1] - start[1])
    part = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1) if math.hypot(dx, dy) > 1e-9 else 0
    return math.hypot(x - dx * part, y - dy * part)


def gap(one, two):
    """The distance between two figures; negative if they overlap."""
    widest = -math.inf
    for a, b in ((one, two), (two, one)):
        for (x0, y0), (x1, y1) in a.edges():
            if (length := math.hypot(x1 - x0, y1 - y0)) > 1e-9:
                heights = [((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) / length for x, y in b.corners]
                widest = max(widest, min(heights))
    if widest > 0 or max(len(one.corners), len(two.corners)) < 3:
        pairs = ((one, two), (two, one))
        widest = min(to_segment(point, *edge) for a, b in pairs for point in a.corners for edge in b.edges())
    return widest - one.radius - two.radius


coordinates = st.floats(-60, 60) | st.integers(-4, 4).map(lambda n: n * 8.0)
sizes = st.floats(0.5, 20) | st.floats(20, 200) | st.just(16.0)
shapes = st.sampled_from(["box", "circle", *CUT_CORNER])
bits = st.sampled_from([1, 2, 3, -1])
colliders = st.lists(st.tuples(coordinates, coordinates, sizes, sizes, shapes, bits, bits), max_size=14)
cells = st.dictionaries(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), shapes, max_size=10)


def build(singles, tiles):
    """Returns the world, and the figures of each entity."""
    world, figures = pe.World(), {}
    for x, y, width, height, shape, layer, mask in singles:
        entity = world.spawn(
            pe.Transform(x, y), pe.Collider(width, height, shape=shape, layer=layer, mask=mask)
        )
        figures[entity] = [figure(x - width / 2, y - height / 2, x + width / 2, y + height / 2, shape)]
    grid = world.spawn(pe.Transform(1.5, 0), pe.GridCollider(12, 10))
    for number, ((column, row), shape) in enumerate(tiles.items(), 1):
        grid[pe.GridCollider].define(number, pe.CellShape(-3, 0, 12, 14, shape=shape))
        grid[pe.GridCollider][column, row] = number
        x, y = 1.5 + column * 12, row * 10
        figures.setdefault(grid, []).append(figure(x - 3, y, x + 12, y + 14, shape))
    return world, figures


def gaps_to(probe, figures, mask):
    seen = [entity for entity in figures if entity[pe.Collider].layer & mask]
    return {entity: min(gap(probe, part) for part in figures[entity]) for entity in seen}


def assert_found(found, gaps):
    """`gaps` is in the order that is promised."""
    unsure = {key for key, size in gaps.items() if abs(size) < CLOSE}
    assert [key for key in found if key not in unsure] == [
        key for key, size in gaps.items() if size <= -CLOSE
    ]


@settings(deadline=None)
@given(colliders, cells)
def test_pairs_of_any_shapes_and_layers_equal_brute_force(singles, tiles):
    world, figures = build(singles, tiles)
    gaps = {
        (a, b): min(gap(one, two) for one in figures[a] for two in figures[b])
        for a, b in itertools.combinations(figures, 2)
        if a[pe.Collider].layer & b[pe.Collider].mask and b[pe.Collider].layer & a[pe.Collider].mask
    }
    assert_found(world.space.pairs(), gaps)


@settings(deadline=None)
@given(colliders, cells, coordinates, coordinates, sizes, sizes, bits, st.sampled_from([0, 40]))
def test_queries_equal_brute_force(singles, tiles, x, y, width, height, mask, earlier):
    world, figures = build(singles, tiles)
    space = world.space
    for _ in range(earlier):  # a run of queries is answered from an index
        space.at_point(0, 0)
    area = x, y, x + width, y + height
    distances = gaps_to(Figure([(x, y)]), figures, mask)
    assert_found(space.at_point(x, y, mask=mask), distances)
    assert_found(space.in_area(*area, mask=mask), gaps_to(figure(*area), figures, mask))
    assert_found(space.in_radius(x, y, width, mask=mask), gaps_to(Figure([(x, y)], width), figures, mask))
    nearest = space.nearest(x, y, mask=mask)
    if distances:
        assert max(distances[nearest], 0) == pytest.approx(max(min(distances.values()), 0), abs=1e-6)
    else:
        assert nearest is None


@settings(deadline=None)
@given(colliders, cells, coordinates, coordinates, coordinates, coordinates)
def test_a_ray_stops_at_the_first_surface_that_it_enters(singles, tiles, x, y, to_x, to_y):
    world, figures = build(singles, tiles)
    hit = world.space.raycast(x, y, to_x, to_y)
    end = (to_x, to_y) if hit is None else (hit.x, hit.y)
    for part in itertools.chain(*figures.values()):
        if gap(Figure([(x, y)]), part) > CLOSE:
            assert gap(Figure([(x, y), end]), part) > -CLOSE
    if hit is not None:
        outside = Figure([(hit.x + hit.normal_x, hit.y + hit.normal_y)])
        surfaces = [part for part in figures[hit.other] if abs(gap(Figure([end]), part)) < CLOSE]
        assert any(gap(outside, part) == pytest.approx(1, abs=1e-3) for part in surfaces)
        assert hit.distance == pytest.approx(math.dist((x, y), end), abs=1e-9)
        assert to_segment(end, (x, y), (to_x, to_y)) < CLOSE


@settings(deadline=None)
@given(colliders, cells, sizes, sizes, shapes, coordinates, coordinates, coordinates, coordinates)
def test_a_shape_stops_where_it_first_meets_a_collider(
    singles, tiles, width, height, shape, x, y, to_x, to_y
):
    world, figures = build(singles, tiles)
    hit = world.space.shapecast(pe.Collider(width, height, shape=shape), x, y, to_x, to_y)

    def gaps_at(x, y):
        return gaps_to(
            figure(x - width / 2, y - height / 2, x + width / 2, y + height / 2, shape), figures, -1
        )

    if min(gaps_at(x, y).values(), default=0) < -CLOSE:
        assert (hit.x, hit.y, hit.distance) == (x, y, 0)
        assert gaps_at(x, y)[hit.other] < CLOSE
        return
    end_x, end_y = (to_x, to_y) if hit is None else (hit.x, hit.y)
    for step in range(1, 9):
        on_the_way = gaps_at(x + (end_x - x) * step / 8, y + (end_y - y) * step / 8)
        assert min(on_the_way.values(), default=0) > -CLOSE
    if hit is not None:
        assert abs(gaps_at(hit.x, hit.y)[hit.other]) < 10 * CLOSE
        assert math.hypot(hit.normal_x, hit.normal_y) == pytest.approx(1)
        assert hit.distance == pytest.approx(math.dist((x, y), (hit.x, hit.y)), abs=1e-9)


@pytest.mark.parametrize("shape", ["box", "circle"])
def test_a_shape_slides_along_tiles_and_is_stopped_by_a_gap_that_a_ray_passes(shape):
    world = pe.World()
    rows = [[0, 0, 0, 0, 0, 1], [1, 1, 1, 1, 1, 1]]
    level = world.spawn(pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16)}, rows))
    hero = world.spawn(pe.Transform(8, 11), pe.Collider(10, 10, shape=shape))
    hit = world.space.shapecast(hero[pe.Collider], (8, 11), (200, 11))
    assert (hit.other, hit.normal_x, hit.normal_y) == (level, -1, 0)
    assert (hit.x, hit.y, hit.distance) == pytest.approx((75, 11, 67))
    assert world.space.shapecast(hero[pe.Collider], 8, 11, 8, -50) is None
    assert world.space.shapecast(hero[pe.Collider], 8, 11, 8, 50).distance == 0
    posts = [world.spawn(pe.Transform(x, -50), pe.Collider(4, 4)) for x in (3, 13)]
    assert world.space.raycast(8, 11, 8, -99) is None
    assert world.space.shapecast(hero[pe.Collider], 8, 11, 8, -99).other is posts[0]
    assert world.space.shapecast(hero[pe.Collider], 8, 11, 8, -99, ignore=posts[0]).other is posts[1]
    assert world.space.shapecast(hero[pe.Collider], 8, 11, 8, -99, solid=True) is None


def test_a_one_way_platform_stops_a_shape_only_from_above():
    world = pe.World()
    ledge = world.spawn(pe.Transform(0, 0), pe.Collider(100, 4, one_way=True))
    box = pe.Collider(10, 10)
    assert world.space.shapecast(box, 0, -50, 0, 50, solid=True).y == pytest.approx(-7)
    assert world.space.shapecast(box, 0, 50, 0, -50, solid=True) is None
    assert world.space.shapecast(box, 0, -4, 0, 50, solid=True) is None
    assert world.space.shapecast(box, 0, 50, 0, -50).other is ledge


def test_a_ray_cannot_slip_between_tiles_and_passes_what_it_is_told_to():
    world = pe.World()
    eye = world.spawn(pe.Transform(0, 16), pe.Collider(8, 8))
    mist = world.spawn(pe.Transform(30, 16), pe.Collider(8, 8))
    world.spawn(pe.Transform(50, 16), pe.Collider(8, 8, one_way=True))
    wall = world.spawn(
        pe.Transform(100, 0), pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16)}, [[1], [1]])
    )
    assert world.space.raycast(0, 16, 200, 16) == pe.RayHit(mist, 26, 16, -1, 0, 26)
    assert world.space.raycast(0, 16, 200, 16, solid=True) == pe.RayHit(wall, 100, 16, -1, 0, 100)
    assert world.space.raycast(100, 8, 200, 8).distance == 0
    assert world.space.raycast(100, 8, 60, 8) is None
    assert world.space.at_point(108, 16) == [wall]
    assert world.space.nearest(0, 16, ignore=eye) == mist
    assert world.space.nearest(0, 16, ignore=eye, within=25) is None


def test_queries_see_every_kind_of_change():
    class Drift(pe.Component):
        def update(self, dt):
            self.transform.x += 100

    world = pe.World()
    box, parent = world.spawn(pe.Collider(4, 4)), world.spawn(pe.Transform(0, 50))

    def is_at(x, y):
        return all(world.space.at_point(x, y) == [box] for _ in range(40))

    assert is_at(0, 0)
    box.add(Drift())
    world.step()
    assert is_at(100, 0)
    box[pe.Collider].width = 40
    assert is_at(119, 0)
    box.parent = parent
    assert is_at(100, 50)
    with world.query(pe.Transform, pe.Collider).arrays() as (transforms, _):
        transforms.y += 7
    assert is_at(100, 58)
    box[pe.Collider].enabled = False
    assert world.space.at_point(100, 58) == []


def test_a_body_passes_solids_that_either_mask_leaves_out():
    world = pe.World()
    world.spawn(pe.Transform(20, 0), pe.Collider(4, 40, solid=True, layer=2))
    world.spawn(pe.Transform(40, 0), pe.Collider(4, 40, solid=True, mask=~4))
    world.spawn(pe.Transform(60, 0), pe.Collider(4, 40, solid=True))
    ghost = world.spawn(pe.Collider(4, 4, layer=4, mask=~2), pe.Body(vx=100))
    for _ in range(60):
        world.step()
        assert world.space.pairs() == []
    assert ghost.transform.x == 56


@pytest.mark.parametrize("pose", [(7.7, 3.1, 0, 1, 1), (10, 20, 90, 2, 0.5), (-3, 5, 33, -1.5, 3)])
def test_a_child_falls_straight_down_and_rests_whatever_its_parent(pose):
    world = pe.World()
    world.spawn(pe.Transform(0, 105.1), pe.Collider(500, 10, solid=True))
    parent = world.spawn(pe.Transform(*pose))
    children = [
        world.spawn(pe.Collider(3, 3 + n / 7, layer=2, mask=1), pe.Body(gravity=900)) for n in range(20)
    ]
    for child in children:
        child.parent = parent
    world.step(60)
    for n, child in enumerate(children):
        assert child.world_transform[:2] == pytest.approx((pose[0], 100.1 - (3 + n / 7) / 2))
        assert child[pe.Body].grounded
    assert world.space.pairs() == []


def test_a_platform_that_is_the_child_of_a_body_carries_its_rider_with_no_lag():
    world = pe.World()
    rider = world.spawn(pe.Transform(0, -10), pe.Collider(10, 10), pe.Body(gravity=900))
    deck, ship = world.spawn(pe.Collider(40, 10, solid=True)), world.spawn(pe.Body())
    deck.parent = ship
    world.step()
    ship[pe.Body].vx, ship[pe.Body].vy = 120, -60
    world.step(60)
    assert (rider.transform.x, rider.transform.y) == pytest.approx((120, -70))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda space: space.at_point(math.nan, 0), "nan for x; give it a finite number"),
        (lambda space: space.at_point((1, 2), 0), "for x; give it a number"),
        (lambda space: space.in_area(0, 0, -5, 5), "inside out"),
        (lambda space: space.in_radius(0, 0, -1), "distance of 0 or more"),
        (lambda space: space.nearest(0, 0, mask="walls"), "for mask"),
        (lambda space: space.raycast(0, 0, 1, 1, ignore=[]), "one entity, or None"),
        (lambda space: space.shapecast((4, 4), 0, 0, 1, 1), "give it a collider"),
        (lambda space: space.shapecast(pe.GridCollider(4, 4), 0, 0, 1, 1), "give it a collider"),
        (lambda space: space.shapecast(pe.Collider(4, 4), 0, 0, math.inf, 1), "inf for to_x"),
        (lambda space: pe.Collider(1, 1, shape="circel"), "did you mean 'circle'"),
    ],
)
def test_a_mistake_in_a_query_is_explained(mistake, words):
    with pytest.raises(pe.EngineError, match=words):
        mistake(pe.World().space)

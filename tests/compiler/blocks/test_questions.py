"""Questions to `world.space` between blocks: the same answers as in Python, and no more work."""

import pytest
from twins import tally

import pyengine as pe


class Guard(pe.Component):
    wait: int = 0
    period: int = 10
    seen: int = 0

    def update(self, dt):
        self.act()
        self.wait -= 1
        if self.wait < 0:
            self.wait = self.period
            near = self.world.space.in_radius(self.transform.x, self.transform.y, 45)
            self.seen = hash((self.seen, *(entity.id for entity in near)))

    def act(self):
        pass


class Walking(Guard):
    def act(self):
        self.transform.x += 3 - self.wait % 5


class SometimesWalking(Guard):
    def act(self):
        if self.wait == 3:
            self.transform.y += 7


class NeverWalking(Guard):
    def act(self):
        if self.wait > 1000:
            self.transform.y += 7


class NeverGrowing(Guard):
    collider: pe.Collider = pe.sibling()

    def act(self):
        if self.wait > 1000:
            self.collider.width += 7


class Growing(NeverGrowing):
    def act(self):
        if self.wait == 3:
            self.collider.width += 7


def play(cls, period, compile):
    world = pe.World(compile=compile)
    for number in range(600):
        place = pe.Transform(number % 25 * 30, number // 25 * 30)
        world.spawn(place, pe.Collider(8, 8, mask=0), cls(number * 7 % period, period))
    world.step(2)
    before = world.space._index_work[0]
    world.step(10)
    assert (tally(world, cls).in_blocks > 0) == compile
    return [guard.seen for guard in world.query(cls)], world.space._index_work[0] - before


@pytest.mark.parametrize("period", [10, 100])
@pytest.mark.parametrize("cls", [Guard, Walking, SometimesWalking, NeverWalking, NeverGrowing, Growing])
def test_blocks_update_no_more_shapes_than_python(cls, period):
    (answers, updates), (expected, allowed) = play(cls, period, True), play(cls, period, False)
    assert answers == expected
    assert updates <= allowed


@pytest.mark.parametrize("cls", [Guard, NeverWalking, NeverGrowing])
def test_blocks_that_change_no_shape_update_none(cls):
    assert play(cls, 10, True)[1] == 0

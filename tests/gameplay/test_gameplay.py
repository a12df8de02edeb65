"""The stock gameplay components."""

import math

import pytest

import pyengine as pe


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hurt)
    @pe.on(pe.Died)
    def note(self, message):
        self.messages.append(message)


def block(world, x, y, width, height, *extras, shape="box"):
    return world.spawn(pe.Transform(x, y), pe.Collider(width, height, solid=True, shape=shape), *extras)


def actor(world, x, y, *extras, gravity=900.0):
    return world.spawn(pe.Transform(x, y), pe.Collider(10, 10), pe.Body(gravity=gravity), *extras)


def track(world, entity, ticks):
    places = []
    for _ in range(ticks):
        world.step()
        places.append((entity.transform.x, entity.transform.y))
    return zip(*places, strict=True)


@pytest.fixture
def hero(world):
    """Standing at (0, 0), on a floor that ends 50 to each side."""
    block(world, 0, 10, 100, 10)
    hero = actor(world, 0, 0, pe.Platformer(), pe.Controls())
    world.step(2)
    return hero


def test_the_usual_keys_run_and_jump(world, hero):
    world.input.press_key("a")
    world.step(10)
    assert (hero[pe.Body].vx, hero[pe.Platformer].facing) == (-110, -1)
    world.input.release_key("a")
    world.input.press_key("space")
    _, ys = track(world, hero, 90)
    assert min(ys) == pytest.approx(-(305**2) / 1800, abs=3)
    assert set(ys[50:]) == {0} and hero[pe.Body].vx == 0  # holding the key does not jump again


def test_a_jump_is_higher_the_longer_it_is_held_but_a_throw_is_not_cut(world, hero):
    heights = []
    for ticks in (1, 5, 20):
        world.input.press("jump")
        world.step(ticks)
        world.input.release("jump")
        heights.append(-min([*track(world, hero, 60)][1]))
    assert heights[0] < heights[1] - 10 < heights[2] - 20
    hero[pe.Body].vy = -400
    assert min([*track(world, hero, 60)][1]) < -80


@pytest.mark.parametrize(("late", "jumps"), [(0, True), (4, True), (6, False)])
def test_coyote_time_allows_one_late_jump(world, hero, late, jumps):
    world.input.press("right")
    while hero[pe.Body].grounded:
        world.step()
    world.step(late)
    world.input.press("jump")
    world.step()
    assert (hero[pe.Body].vy < 0) == jumps
    speed, hero[pe.Platformer].jump_pressed = hero[pe.Body].vy, True
    world.step()
    assert hero[pe.Body].vy > speed


@pytest.mark.parametrize(("height", "jumps"), [(2, True), (20, False)])
def test_a_jump_pressed_just_before_landing_is_kept(world, hero, height, jumps):
    hero.transform.y = -60
    while hero.transform.y < -height - 6:
        world.step()
    world.input.press("jump")
    world.step(12)
    assert hero[pe.Platformer].jumping == jumps


def test_controls_with_nothing_to_steer_say_so(world):
    with pytest.raises(pe.MissingComponentError, match="needs a Platformer or a TopDown"):
        world.spawn(pe.Controls())


def test_top_down_is_no_faster_on_a_diagonal_and_glides_along_slants(world):
    walker = actor(world, 0, 0, pe.TopDown(), pe.Controls(), gravity=0)
    world.input.press("right")
    world.input.press("down")
    world.step(20)
    assert (walker[pe.Body].vx, walker[pe.Body].vy) == pytest.approx((100 / math.sqrt(2),) * 2)
    assert walker[pe.TopDown].facing == 45
    world.input.release("right")
    block(world, 0, 100, 400, 400, shape="rising")
    world.step(180)
    assert walker.transform.x < -50 and walker.transform.x + walker.transform.y == pytest.approx(90)


def test_a_patrol_turns_at_its_bounds_and_at_walls_but_not_at_slopes(world):
    block(world, 0, 10, 400, 10)
    block(world, -45, 0, 10, 40)
    block(world, 40, -5, 60, 20, shape="rising")
    xs, ys = track(world, actor(world, 0, 0, pe.Patrol(-100, 50, 60)), 400)
    assert (min(xs), max(xs), min(ys)) == pytest.approx((-35, 50, -15), abs=1)


def test_a_patrol_can_turn_at_edges_and_still_go_downhill(world):
    block(world, 0, 10, 40, 10)
    block(world, 40, 25, 40, 40, shape="falling")
    block(world, 80, 50, 40, 10)
    walker = actor(world, 0, 0, pe.Patrol(speed=60, turn_at_edges=True))
    xs, ys = track(world, walker, 500)
    assert (min(xs), max(xs), max(ys)) == pytest.approx((-15, 95, 40), abs=1.1)


def test_a_vertical_patrol_is_a_lift(world):
    block(world, 0, 10, 40, 10, pe.Body(), pe.Patrol(-50, 10, 60, vertical=True))
    _, ys = track(world, actor(world, 0, 0), 300)
    assert (min(ys), max(ys)) == pytest.approx((-60, 0), abs=1)


def test_a_bounce_keeps_its_height_or_dies_away(world):
    block(world, 0, 10, 100, 10)
    fading = actor(world, 20, -100, pe.Bounce(0, elasticity=0.7))
    _, ys = track(world, actor(world, 0, -100, pe.Bounce(300)), 400)
    assert min(ys[-60:]) == pytest.approx(-50, abs=3)
    assert fading[pe.Body].grounded and fading[pe.Body].vy == 0


def test_damage_hurts_once_a_touch_and_death_destroys(world):
    victim = actor(world, 0, 0, pe.Health(3), Log(), gravity=0)
    first = world.spawn(pe.Collider(4, 4), pe.Damage(2))
    world.step(30)
    second = world.spawn(pe.Collider(4, 4), pe.Damage(2))
    world.spawn(pe.Collider(4, 4), pe.Damage(2))
    log = victim[Log]
    world.step()
    assert log.messages == [pe.Hurt(2, first), pe.Hurt(1, second), pe.Died(second)]
    assert not victim.alive


def test_lasting_damage_repeats_and_grace_spaces_it_out(world):
    bare, armoured = (actor(world, 0, 0, pe.Health(100, grace=grace), gravity=0) for grace in (0, 0.95))
    fire = world.spawn(pe.Collider(4, 4), pe.Damage(repeat=0.25))[pe.Damage]
    world.step(121)
    assert (bare[pe.Health].points, armoured[pe.Health].points) == (91, 97)
    fire.enabled = False
    bare.transform.x = 100
    world.step()
    fire.enabled = True
    world.step(60)
    assert bare[pe.Health].points == 91


def test_a_bullet_spares_its_team_and_is_used_up_by_the_first_foe(world):
    crowd = [actor(world, x, 0, pe.Health(team=team), gravity=0) for x, team in ((20, 1), (40, 2), (60, 2))]
    bullet = world.spawn(pe.Collider(2, 2), pe.Body(vx=6000), pe.Damage(team=1, single_use=True))
    world.step()
    assert [entity.alive for entity in (*crowd, bullet)] == [True, False, True, False]


def test_solids_hurt_and_are_hurt_once_by_one_collision(world):
    block(world, 0, 20, 20, 10, pe.Damage())
    faller = actor(world, 0, 0, pe.Health(5))
    target = block(world, 100, 0, 10, 10, pe.Health(5), pe.Body(vx=-60))
    block(world, 200, 0, 10, 10, pe.Damage(), pe.Body(vx=-600))
    world.step(9)
    target[pe.Body].vx = 0
    world.step(30)
    assert faller[pe.Health].points == target[pe.Health].points == 4


def test_health_can_be_healed_kept_after_death_and_subclassed(world):
    class Armoured(pe.Health):
        def hurt(self, amount=1.0, source=None):
            return super().hurt(amount / 2, source)

    knight = actor(world, 0, 0, Armoured(2, destroy_on_death=False), Log(), gravity=0)
    health, sword = knight[pe.Health], world.spawn(pe.Collider(4, 4), pe.Damage(2))
    world.step()
    assert health.hurt(math.inf) and not health.hurt(1)
    assert knight[Log].messages == [pe.Hurt(1, sword), pe.Hurt(1, None), pe.Died(None)]
    health.heal(50)
    assert knight.alive and health.points == 2
    with pytest.raises(ValueError, match="amount of 0 or more"):
        health.hurt(math.nan)


@pytest.mark.parametrize("ticks", [1, 6, 60, 601])
def test_a_lifetime_ends_in_the_nearest_tick(world, ticks):
    spark = world.spawn(pe.Lifetime(ticks / 60))
    world.step(ticks - 1)
    assert spark.alive
    world.step()
    assert not spark.alive


def test_what_no_camera_sees_is_destroyed(world):
    def spawn(*xs):
        return [world.spawn(pe.Transform(x, 0), pe.DestroyOutsideCamera(5)) for x in xs]

    on_screen, off_screen = spawn(324, 326)
    world.step()
    assert on_screen.alive and not off_screen.alive
    world.spawn(pe.Camera(size=(100, 100)))
    anchor = world.spawn(pe.Transform(1000, 0), pe.Camera(size=(100, 100)))
    things = spawn(-54, -56, 960, 500)
    things[3].parent = anchor
    world.step()
    assert [thing.alive for thing in things] == [True, False, True, True]


def test_crowds_of_them_never_leave_native_code():
    world = pe.World()
    block(world, 0, 110, 1000, 10)
    for x in range(40):
        common = pe.Health(), pe.Lifetime(99), pe.DestroyOutsideCamera(500)
        actor(world, x * 12, 100, pe.Patrol(0, 500), pe.Damage(0, repeat=9), *common)
        actor(world, -x * 12, 100, pe.Platformer(run=0.1, jump_pressed=True))
        actor(world, x * 12, -100, pe.TopDown(move_x=1, move_y=-0.5), gravity=0)
    world.step(30)
    for cls in (
        pe.Patrol,
        pe.Damage,
        pe.Health,
        pe.Lifetime,
        pe.DestroyOutsideCamera,
        pe.Platformer,
        pe.TopDown,
    ):
        assert "1,200 updates ran natively, and 0 in Python\n  tier: blocks\n" in f"{world.explain(cls)}\n"

"""The rules of the sample game, played through its input actions."""

import gc
from collections import Counter

import pytest

import pyengine as pe
from pyengine.samples import shooter
from pyengine.samples.shooter import factories, monsters
from pyengine.samples.shooter.boss import Mood, Warden
from pyengine.samples.shooter.referee import Referee, State

TILE = 16
GROUND = 176  # the top of the floor at the start of the first level, which is flat for 14 tiles


@pytest.fixture
def game():
    """The first level as it begins, with the player on the ground."""
    world = pe.World(seed=1)
    shooter.play(world)
    world.step(2)
    return world


@pytest.fixture
def empty(game):
    """The same with no monsters or gems, for a test to add its own."""
    for entity in game:
        if entity.name in ("monster", "hopper", "bat", "ball", "gem"):
            entity.destroy()
    return game


@pytest.fixture
def arena():
    """The last level, with the player at the checkpoint above the boss."""
    world = pe.World(seed=1)
    shooter.play(world, level=2)
    visit(world, named(world, "checkpoint")[-1])
    return world


def named(world, name):
    return sorted((entity for entity in world if entity.name == name), key=lambda entity: entity.transform.x)


def hold(world, action, ticks):
    world.input.press(action)
    world.step(ticks)
    world.input.release(action)


def heights(world, entity, ticks):
    """How far its feet are above the floor, tick by tick."""
    seen = []
    for _ in range(ticks):
        world.step()
        seen.append(GROUND - entity.transform.y - entity[pe.Collider].height / 2)
    return seen


def put(entity, x, y):
    entity.transform.x, entity.transform.y = x, y


def visit(world, thing):
    put(world.find("player"), thing.transform.x, thing.transform.y)
    world.step(2)


def hearts(world):
    return world.find("player")[pe.Health].points


def test_the_player_starts_at_a_marker_that_is_a_position_alone(game):
    marker, hero = game.find("respawn"), game.find("player")
    assert marker.components == (marker.transform,)
    assert (hero.transform.x, hero.transform.y) == (marker.transform.x, GROUND - 8)
    assert hero[pe.Body].grounded


def test_platforms_have_no_update(game):
    classes = {type(part) for entity in named(game, "platform") for part in entity.components}
    assert classes == {pe.Transform, pe.Collider, pe.MapObject}
    assert all(cls.update is pe.Component.update for cls in classes)


def test_the_player_runs_turns_and_is_stopped_by_a_platform(empty):
    hero = empty.find("player")
    start = hero.transform.x
    hold(empty, "right", 60)
    assert hero.transform.x - start == pytest.approx(110, abs=5)
    assert hero[pe.Animation].clip == "run" and not hero[pe.Sprite].flip_x
    hold(empty, "left", 120)
    assert hero.transform.x == 4 and hero[pe.Sprite].flip_x


def test_the_player_runs_over_a_hill_without_leaving_the_ground(empty):
    hero = empty.find("player")
    empty.input.press("right")
    seen = []
    for _ in range(200):
        seen += heights(empty, hero, 1)
        assert hero[pe.Body].grounded
    assert (max(seen), seen[-1]) == pytest.approx((TILE, 0))


def test_a_held_jump_clears_three_tiles_and_a_tap_is_a_third_as_high(empty):
    hero = empty.find("player")
    empty.input.press("jump")
    held = heights(empty, hero, 90)
    assert 3 * TILE < max(held) < 4 * TILE
    assert held[50:] == [0] * 40  # holding the key does not jump again
    empty.input.release("jump")
    hold(empty, "jump", 0)
    assert 0 < max(heights(empty, hero, 40)) < max(held) / 3


def test_the_player_jumps_up_through_a_girder_and_stands_on_it(empty):
    hero = empty.find("player")
    hero.transform.x = 25.5 * TILE
    hold(empty, "jump", 60)
    assert hero[pe.Body].grounded and heights(empty, hero, 1) == [3 * TILE]


def test_a_spring_throws_the_player_twice_as_high_as_a_jump(empty):
    visit(empty, empty.find("spring"))
    assert max(heights(empty, empty.find("player"), 40)) > 6 * TILE


@pytest.mark.parametrize("level", range(3))
def test_every_lift_carries_the_player_there_and_back(level):
    world = pe.World()
    shooter.play(world, level)
    for damage in world.query(pe.Damage):
        damage.entity.destroy()
    lifts = named(world, "lift")
    riders = [world.spawn(factories.player(lift.transform.x, lift.transform.y - 11)) for lift in lifts]
    seen = {lift: [] for lift in lifts}
    for _ in range(330):
        world.step()
        for lift, rider in zip(lifts, riders, strict=True):
            assert rider.transform.x == pytest.approx(lift.transform.x, abs=1)
            assert rider.transform.y == pytest.approx(lift.transform.y - 11, abs=1)
            seen[lift].append(rider.transform.x + rider.transform.y)
    assert lifts
    for lift, places in seen.items():
        assert max(places) - min(places) == pytest.approx(lift[pe.Patrol].high - lift[pe.Patrol].low, abs=3)


@pytest.mark.parametrize("level", range(3))
def test_left_alone_every_monster_patrols_and_nothing_dies(level):
    world = pe.World()
    shooter.play(world, level)
    living = list(world.query(pe.Health))
    places = {patrol.transform: [] for patrol, _ in world.query(pe.Patrol, pe.Health)}
    for _ in range(40):
        world.step(10)
        for transform, seen in places.items():
            seen.append(transform.x)
    assert len(places) >= 4 and all(30 < max(seen) - min(seen) < 85 for seen in places.values())
    assert all(health.points == health.maximum for health in living)


def test_a_monster_falls_as_the_player_does_and_turns_at_a_wall(empty):
    hero, monster = empty.find("player"), empty.spawn(monsters.monster(16, 120))
    put(hero, 120, 119)
    empty.step()
    assert hero[pe.Body].vy == monster[pe.Body].vy > 0
    empty.step(60)
    assert monster[pe.Body].grounded and monster[pe.Patrol].direction == 1


def test_bullets_destroy_the_first_monster_and_themselves_and_score(empty):
    near, far = (empty.spawn(monsters.monster(x, GROUND - 7)) for x in (160, 200))
    hold(empty, "shoot", 20)
    assert len(named(empty, "bullet")) in (1, 2)
    empty.step(30)
    assert not near.alive and far[pe.Health].points == far[pe.Health].maximum
    assert not named(empty, "bullet")
    assert empty.one(Referee).score == 100


def test_a_bullet_vanishes_as_it_leaves_the_camera_and_spares_what_is_beyond(empty):
    unseen = empty.spawn(monsters.foe(12, 64, 1, 0, "red"), pe.Transform(345, 130))
    bullet = empty.spawn(factories.bullet(60, 130, 1))
    transform = bullet.transform
    empty.step(90)
    assert unseen.alive and not bullet.alive
    assert 0 < transform.x - empty.one(pe.Camera).view.right < 10


def test_a_bullet_goes_the_way_the_player_faces_and_ends_at_a_wall(empty):
    hold(empty, "left", 1)
    hold(empty, "shoot", 1)
    bullet = empty.find("bullet")
    transform = bullet.transform
    empty.step(15)
    assert not bullet.alive and transform.x == 3


def test_the_ball_bounces_only_because_it_hears_its_landing_and_cannot_be_shot(empty):
    ball = empty.spawn(monsters.ball(130, GROUND - 60))
    empty.input.press("shoot")
    seen = heights(empty, ball, 240)
    assert seen.count(0) == 4 and max(seen[-60:]) > 70
    ball[pe.Bounce].enabled = False
    assert heights(empty, ball, 120)[-30:] == [0] * 30


def test_a_spitter_waits_until_the_player_is_near_and_can_be_jumped(empty):
    spitter = empty.spawn(monsters.spitter(215, GROUND - 8))
    empty.step(120)
    assert not named(empty, "glob")
    spitter.transform.x = 150
    empty.step(45)
    assert empty.find("glob")[pe.Body].vx < 0
    empty.step(40)
    hold(empty, "jump", 60)
    assert hearts(empty) == 3
    empty.step(120)
    assert hearts(empty) == 2


@pytest.mark.parametrize("hazard", ["monster", "hopper", "bat", "ball", "spikes"])
def test_a_hazard_takes_one_heart_and_then_spares_the_player_for_a_while(game, hazard):
    for _ in range(30):
        visit(game, game.find(hazard))
        assert hearts(game) == 2
    for _ in range(120):
        if game.find("player"):
            visit(game, game.find(hazard))
    assert game.one(Referee).state is State.DEAD


def test_lava_kills_at_once_even_just_after_a_hurt_and_the_clock_stops(game):
    visit(game, game.find("spikes"))
    visit(game, game.find("lava"))
    report = shooter.summary(game)
    game.step(60)
    assert report.startswith("dead:") and report.endswith("deaths 1") and shooter.summary(game) == report


def test_a_checkpoint_heals_and_a_jump_after_a_death_returns_there(game):
    checkpoint = named(game, "checkpoint")[0]
    visit(game, game.find("spikes"))
    visit(game, checkpoint)
    assert hearts(game) == 3 and checkpoint[pe.Animation].clip == "on"
    visit(game, game.find("lava"))
    hold(game, "jump", 40)  # too soon: it was meant for the game
    assert game.one(Referee).state is State.DEAD
    hold(game, "jump", 2)
    hero = game.find("player")
    assert hero.transform.x == checkpoint.transform.x and hearts(game) == 3
    assert game.one(pe.Camera).view.contains(hero.transform.x, hero.transform.y, margin=-20)


def test_a_gem_scores_once_and_a_heart_heals_and_only_the_player_takes_them(empty):
    items = [empty.spawn(make(110, GROUND - 8)) for make in (factories.gem, factories.heart)]
    empty.find("player")[pe.Health].points = 1
    hold(empty, "shoot", 20)
    assert all(item.alive for item in items)
    hold(empty, "right", 40)
    assert not any(item.alive for item in items)
    assert (empty.one(Referee).score, hearts(empty)) == (25, 2)


def test_the_camera_follows_the_player_and_stays_in_the_level(empty):
    hero, camera = empty.find("player"), empty.one(pe.Camera)
    assert camera.view.left == 0
    put(hero, empty.find("portal").transform.x - 30, 100)
    empty.step(120)
    assert camera.view.contains(hero.transform.x, hero.transform.y, margin=-20)
    assert camera.view.right == pytest.approx(empty.one(pe.Level).bounds.right, abs=0.1)


def test_a_portal_leads_to_the_next_level_where_a_restart_keeps_the_score_so_far(game):
    referee = game.one(Referee)
    visit(game, game.find("portal"))
    assert referee.state is State.CLEARED and not shooter.finished(game)
    game.step(140)
    assert game.one(pe.Level).path.name == "caves.tmx"
    visit(game, game.find("gem"))
    assert referee.score == 1025
    hold(game, "restart", 1)
    assert (referee.level, referee.score) == (1, 1000)


def test_a_restart_in_the_pause_between_levels_does_not_keep_the_bonus(game):
    visit(game, game.find("portal"))
    hold(game, "restart", 200)
    assert shooter.summary(game).startswith("playing: level 1, score 0")


def test_the_boss_sleeps_unharmed_until_the_player_drops_in_and_heals_when_they_die(arena):
    warden = arena.one(Warden)
    assert warden.mood is Mood.SLEEP and not warden.health.hurt(1)
    hold(arena, "right", 60)
    assert arena.one(pe.Camera).target == warden.arena
    hold(arena, "shoot", 70)
    assert warden.health.points < warden.health.maximum
    moods = set()
    while arena.find("player") and arena.tick < 3000:
        arena.step(3)
        moods.add(warden.mood)
    assert moods == set(Mood) - {Mood.SLEEP}
    arena.step(90)
    hold(arena, "jump", 3)
    assert warden.mood is Mood.SLEEP and warden.health.points == warden.health.maximum
    assert arena.one(pe.Camera).target == arena.find("player")


def test_the_door_holds_until_the_boss_dies_and_then_the_rocket_wins(arena):
    hero, door, rocket = arena.find("player"), arena.find("door"), arena.find("rocket")
    put(hero, door.transform.x - 10, door.transform.y + 16)
    hold(arena, "right", 30)
    assert hero.transform.x < door.transform.x
    arena.one(Warden).health.hurt(1000)
    hold(arena, "right", 180)
    assert shooter.finished(arena) and shooter.summary(arena).startswith("won: level 3, score 3000")
    arena.step(600)
    assert not rocket.alive


@pytest.mark.parametrize("ending", ["gem", "lava", "portal"])
def test_restarting_leaves_nothing_behind(game, ending):
    def census():
        return Counter((entity.name, *map(type, entity.components)) for entity in game)

    fresh, referee = census(), game.one(Referee)
    game.input.press("shoot")
    hold(game, "right", 70)
    game.input.release("shoot")
    visit(game, game.find(ending))
    old = list(game)
    hold(game, "restart", 1)
    assert [entity for entity in old if entity.alive] == [referee.entity]
    assert census() == fresh
    assert (referee.state, referee.score) == (State.PLAYING, 0)


def test_restarting_frees_the_old_components(game):
    def living():
        gc.collect()
        return sum(type(thing) is pe.Collider for thing in gc.get_objects())

    hold(game, "restart", 2)
    before = living()
    for _ in range(3):
        hold(game, "restart", 2)
    assert living() == before > 0

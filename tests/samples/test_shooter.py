"""The rules of the sample game, played through its input actions."""

import ast
import gc
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.samples import shooter
from pyengine.samples.shooter import contact, factories, images, level, movement, player
from pyengine.samples.shooter.bot import Bot
from pyengine.samples.shooter.referee import Referee, State

SOURCE = Path(shooter.__file__).parent
GROUND = 160  # the top of the floor at the start


@pytest.fixture
def game(world):
    """The level as it begins, with the player on the ground."""
    shooter.setup(world)
    world.step(2)
    return world


@pytest.fixture
def empty(game):
    """The same with no monsters, balls or gems, for a test to add its own."""
    for name in ("monster", "ball", "gem"):
        for entity in named(game, name):
            entity.destroy()
    return game


def named(world, name):
    return [entity for entity in world if entity.name == name]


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


def text(world, name):
    return world.find(name)[pe.Text].text


def play(world):
    while not shooter.finished(world) and world.tick < 3600:
        world.step()


def state(world):
    return [(entity.id, entity.name, repr(entity.components)) for entity in world]


def test_the_player_starts_at_a_marker_that_is_a_position_alone(game):
    marker, hero = game.find("start"), game.find("player")
    assert marker.components == (marker.transform,)
    assert (hero.transform.x, hero.transform.y) == (marker.transform.x, marker.transform.y)
    assert hero[pe.Body].grounded
    assert not shooter.finished(game)
    assert "jump" in text(game, "hint")


def test_platforms_have_no_update(game):
    classes = {type(part) for entity in named(game, "platform") for part in entity.components}
    assert classes == {pe.Transform, pe.Collider, pe.Sprite}
    assert all(cls.update is pe.Component.update for cls in classes)


def test_the_player_runs_turns_and_is_stopped_by_a_wall(empty):
    hero = empty.find("player")
    start = hero.transform.x
    hold(empty, "right", 60)
    assert hero.transform.x - start == pytest.approx(110, abs=5)
    assert not hero[pe.Sprite].flip_x
    hold(empty, "left", 120)
    assert hero.transform.x == 2 * level.TILE + 4
    assert hero[pe.Sprite].flip_x


def test_a_held_jump_clears_three_tiles_and_a_tap_is_a_third_as_high(empty):
    hero = empty.find("player")
    empty.input.press("jump")
    held = heights(empty, hero, 90)
    assert 3 * level.TILE < max(held) < 4 * level.TILE
    assert held[50:] == [0] * 40  # holding the key does not jump again
    empty.input.release("jump")
    hold(empty, "jump", 0)
    assert 0 < max(heights(empty, hero, 40)) < max(held) / 3


def test_there_is_no_jumping_in_the_air(empty):
    hero = empty.find("player")
    hold(empty, "jump", 20)
    hold(empty, "jump", 2)
    assert hero[pe.Body].vy > -20


def test_a_jump_just_after_leaving_an_edge_or_just_before_landing_counts(empty):
    hero = empty.find("player")
    hero.transform.y -= 30
    empty.step(3)
    assert not hero[pe.Body].grounded
    hold(empty, "jump", 1)
    assert hero[pe.Body].vy < -300
    while hero[pe.Body].vy < 0 or hero.transform.y < GROUND - 16:
        empty.step()
    hold(empty, "jump", 5)
    assert hero[pe.Body].vy < -200


def test_the_player_jumps_up_through_a_girder_and_stands_on_it(empty):
    hero = empty.find("player")
    girder = min(named(empty, "girder"), key=lambda entity: entity.transform.x)
    hero.transform.x = girder.transform.x
    hold(empty, "jump", 60)
    assert hero[pe.Body].grounded
    assert hero.transform.y == girder.transform.y - 3 - 8


def test_the_lift_carries_the_player_there_and_back(empty):
    hero, lift = empty.find("player"), empty.find("lift")
    put(hero, lift.transform.x, lift.transform.y - 11)
    empty.step(2)
    offset, places = hero.transform.x - lift.transform.x, []
    for _ in range(300):
        empty.step()
        places.append(hero.transform.x)
        assert hero.transform.x - lift.transform.x == pytest.approx(offset)
    assert max(places) - min(places) == pytest.approx(80, abs=2)


def test_every_monster_patrols_its_ledge(game):
    places = {monster: [] for monster in named(game, "monster")}
    assert len(places) >= 5
    for _ in range(400):
        game.step()
        for monster, seen in places.items():
            assert monster[pe.Body].grounded
            seen.append(monster.transform.x)
    assert all(40 < max(seen) - min(seen) < 50 for seen in places.values())


def test_a_monster_falls_as_the_player_does_and_turns_at_a_wall(empty):
    hero, monster = empty.find("player"), empty.spawn(factories.monster(48, 100))
    put(hero, 120, 99)
    empty.step()
    assert hero[pe.Body].vy == monster[pe.Body].vy > 0
    empty.step(60)
    assert monster[pe.Body].grounded
    assert monster[pe.Patrol].direction == 1
    assert monster.transform.x > monster[pe.Patrol].low + 10


def test_a_bullet_destroys_one_monster_and_itself_and_scores(empty):
    near, far = (empty.spawn(factories.monster(x, GROUND - 7)) for x in (160, 200))
    hold(empty, "shoot", 0)
    empty.step(40)
    assert far.alive and not near.alive
    assert not named(empty, "bullet")
    assert text(empty, "score") == "SCORE 100"


def test_a_bullet_vanishes_as_it_leaves_the_camera_and_spares_what_is_beyond(empty):
    unseen = empty.spawn(factories.monster(385, GROUND - 7))
    hold(empty, "shoot", 1)
    bullet = empty.find("bullet")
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
    assert not bullet.alive
    assert transform.x == 2 * level.TILE + 3


def test_a_held_trigger_fires_at_the_guns_rate(empty):
    hold(empty, "shoot", 30)
    assert len(named(empty, "bullet")) == 3


def test_the_ball_bounces_only_because_it_hears_its_landing(empty):
    ball = empty.spawn(factories.ball(130, 100))
    seen = heights(empty, ball, 240)
    assert seen.count(0) == 5
    assert max(seen[-60:]) > 70
    ball[pe.Bounce].enabled = False
    assert heights(empty, ball, 120)[-30:] == [0] * 30


def test_bullets_do_not_harm_the_ball(empty):
    ball = empty.spawn(factories.ball(130, GROUND - 6))
    ball.remove(pe.Bounce)
    hold(empty, "shoot", 40)
    assert ball.alive


@pytest.mark.parametrize("hazard", ["monster", "ball", "lava"])
def test_touching_a_hazard_kills_the_player_and_stops_the_clock(game, hazard):
    hero, killer = game.find("player"), game.find(hazard)
    put(hero, *((21 * level.TILE, GROUND) if hazard == "lava" else (killer.transform.x, killer.transform.y)))
    game.step(20)
    assert not hero.alive and killer.alive
    assert shooter.finished(game)
    assert len(named(game, "banner")) == 1 and text(game, "banner") == "YOU DIED"
    report = shooter.summary(game)
    game.step(120)
    assert report.startswith("dead:") and shooter.summary(game) == report


def test_a_gem_scores_once_and_only_for_the_player(empty):
    gem = empty.spawn(factories.gem(110, GROUND - 8))
    hold(empty, "shoot", 20)
    assert gem.alive
    hold(empty, "right", 40)
    assert not gem.alive
    assert empty.one(Referee).score == 25


def test_the_camera_follows_the_player_and_stays_in_the_level(empty):
    hero, camera = empty.find("player"), empty.one(pe.Camera)
    assert camera.view.left == 0
    put(hero, 720, GROUND - 8)
    empty.step(60)
    assert camera.view.contains(hero.transform.x, hero.transform.y, margin=-20)
    put(hero, level.WIDTH - 24, 100)
    empty.step(120)
    assert camera.view.right == pytest.approx(level.WIDTH, abs=0.1)


def test_reaching_the_rocket_wins_and_it_flies_away(game):
    rocket = game.find("rocket")
    put(game.find("player"), rocket.transform.x, rocket.transform.y)
    game.step()
    assert shooter.finished(game)
    assert shooter.summary(game).startswith("won: score 1000")
    assert text(game, "banner") == "HOMEWARD BOUND!"
    game.step(300)
    assert not rocket.alive
    assert not game.query(pe.Body, pe.Shape)  # nor any of its flames


@pytest.mark.parametrize("ending", [State.PLAYING, State.DEAD, State.WON])
def test_restarting_leaves_nothing_behind(world, ending):
    def census():
        lasting = (entity for entity in world if entity.name != "shrub")  # those are random
        return Counter((entity.name, *map(type, entity.components)) for entity in lasting)

    shooter.setup(world)
    world.step()
    fresh, referee = census(), world.one(Referee)
    for attempt in (2, 3):
        world.input.press("shoot")
        hold(world, "right", 70)
        world.input.release("shoot")
        if ending is not State.PLAYING:
            target = world.find("ball" if ending is State.DEAD else "rocket")
            put(world.find("player"), target.transform.x, target.transform.y)
        world.step(3)
        assert referee.state is ending
        old, score = list(world), referee.score
        hold(world, "restart", 1)
        assert [entity for entity in old if entity.alive] == [referee.entity]
        assert census() == fresh
        assert (referee.state, referee.score, referee.attempt) == (State.PLAYING, 0, attempt)
        assert referee.best == score > 0
    world.post(contact.Scored(7))
    world.step()
    assert referee.score == 7  # heard once, however many restarts


def test_restarting_frees_the_old_components(game):
    def living():
        gc.collect()
        return sum(type(thing) is pe.Collider for thing in gc.get_objects())

    hold(game, "restart", 2)
    before = living()
    for _ in range(3):
        hold(game, "restart", 2)
    assert living() == before > 0


def test_the_quit_action_posts_quit(game):
    heard = []
    game.subscribe(pe.Quit, heard.append)
    hold(game, "quit", 1)
    assert heard == [pe.Quit()]


def test_the_bot_wins_and_the_world_is_the_same_natively_and_in_python():
    native, python = pe.World(1), pe.World(1, compile=False)
    for world in (native, python):
        shooter.setup(world, autoplay=True)
        play(world)
        assert shooter.summary(world).startswith("won:")
    assert state(native) == state(python)
    for cls in (movement.Gravity, pe.Patrol, pe.Platformer, pe.Damage, pe.Health, pe.Lifetime, player.Gun):
        assert native.explain(cls).compiled


@pytest.mark.parametrize("delay", [17, 100, 130, 200])
def test_the_bot_wins_wherever_the_monsters_and_the_lift_have_got_to(delay):
    world = pe.World(delay)
    shooter.setup(world)
    world.step(delay)
    world.spawn(Bot())
    play(world)
    assert shooter.summary(world).startswith("won:")


def test_the_bots_key_presses_alone_win_a_game_without_it():
    watched, replayed = pe.World(1), pe.World(1)
    shooter.setup(watched, autoplay=True)
    shooter.setup(replayed)
    while not shooter.finished(watched) and watched.tick < 3600:
        for action in ("left", "right", "jump", "shoot"):
            (replayed.input.press if watched.input.held(action) else replayed.input.release)(action)
        watched.step()
        replayed.step()
    assert shooter.summary(replayed) == shooter.summary(watched)
    assert shooter.summary(replayed).startswith("won:")


def test_the_sample_uses_the_public_api_alone():
    for file in SOURCE.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not (node.module or "").startswith("pyengine") and node.level < 2, file
            elif isinstance(node, ast.Import):
                assert not any(alias.name.startswith("pyengine.") for alias in node.names), file
            elif isinstance(node, ast.Attribute):
                assert not node.attr.startswith("_"), file
                assert ast.unparse(node.value) != "pe" or node.attr in pe.__all__, file


def test_the_art_script_draws_the_images_that_ship(tmp_path):
    script = Path(__file__).parents[2] / "art" / "shooter.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    assert {file.name for file in tmp_path.iterdir()} == {image.path.name for image in images.ALL}
    for image in images.ALL:
        assert pe.Image(tmp_path / image.path.name).value.data == image.value.data, image


def test_monsters_are_drawn_by_their_representation_alone(tmp_path):
    def picture(world):
        with pe.Game(world, size=shooter.SIZE, headless=True) as game:
            game.screenshot(tmp_path / "frame.bmp")
        return (tmp_path / "frame.bmp").read_bytes()

    world = pe.World(seed=1)
    shooter.setup(world)
    world.step(5)
    shown = picture(world)
    world.represent("monster", None)
    hidden = picture(world)
    for monster in named(world, "monster"):
        monster.destroy()
    assert shown != hidden == picture(world)

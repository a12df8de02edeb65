import pytest

import pyengine as pe


class Mover(pe.Component):
    def update(self, dt):
        self.transform.x += 60 * dt


class PauseKey(pe.Component, phase=pe.Phase.INPUT):
    def update(self, dt):
        if self.world.input.pressed("pause"):
            self.world.paused = not self.world.paused


def test_a_game_is_paused_and_unpaused_by_its_own_input(world):
    world.input.bind("pause", "p")
    entity = world.spawn(Mover(), PauseKey())
    for _ in range(2):
        world.input.press("pause")
        world.input.release("pause")
        world.step(10)
    # The tick that pauses runs to its end, and the one that unpauses is still part of the pause.
    assert (entity.transform.x, world.tick, world.time, world.paused) == (10, 20, 10 / 60, False)


def test_a_pause_delivers_posts_with_no_delay_and_holds_the_rest(world):
    heard = []
    world.subscribe(object, lambda message: heard.append(message))
    world.paused = True
    world.post("soon", delay=1 / 60)
    world.post("now")
    world.step(100)
    assert heard == ["now"]
    world.paused = False
    world.step()
    assert heard == ["now", "soon"]


def test_a_delay_begun_in_a_paused_tick_counts_from_the_end_of_the_pause(world):
    def begin(_):
        for ticks in (1, 2):
            world.post(ticks, delay=ticks / 60)
            world.after(ticks / 60, lambda ticks=ticks: log.append((ticks, world.time)))

    log = []
    world.subscribe(str, begin)
    world.subscribe(int, lambda ticks: log.append((ticks, world.time)))
    world.post("begin")
    world.paused = True
    world.step(5)
    world.paused = False
    world.step(5)
    assert log == [(1, 1 / 60), (1, 1 / 60), (2, 2 / 60), (2, 2 / 60)]


def history(pause_before, time_scale=1):
    world, log = pe.World(seed=1), []
    world.time_scale = time_scale
    entity = world.spawn(Mover(), pe.Body(gravity=100), pe.Collider(1, 1))

    def note(what):
        log.append((what, world.time, repr(entity.transform), world.random.random()))

    async def script():
        await world.tween(entity, 0.1, rotation=90, ease="in_sine")
        note("tween")
        await pe.sleep(0.05)
        note("script")

    world.subscribe(int, note)
    for number in range(24):
        world.post(number, delay=(1 + number // 2) / 60)
    world.every(0.04, lambda: note("timer"))
    world.start_script(script())
    for tick in range(15):
        if tick in pause_before:
            world.paused = True
            world.step(3)
            world.paused = False
        world.step()
    return log


@pytest.mark.parametrize("pause_before", [[0], [1], [5, 6], range(15)])
def test_pauses_do_not_change_what_happens(pause_before):
    assert history(pause_before) == history([])
    assert len(history([])) == 32


def test_the_time_scale_does_not_change_what_a_tick_does():
    assert history([], time_scale=0.1) == history([])


def test_bad_values_are_refused(world):
    for scale in (0, -1, float("nan"), 1000, "2"):
        with pytest.raises(ValueError, match=r"world\.paused"):
            world.time_scale = scale
    with pytest.raises(TypeError, match="True or False"):
        world.paused = "yes"
    assert (world.paused, world.time_scale) == (False, 1)

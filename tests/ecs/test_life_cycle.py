"""start, update and stop; `enabled`; and undoing a spawn or an add that raises."""

import pytest

import pyengine as pe


class Part(pe.Component):
    log: list
    fails_in: str = ""

    def note(self, hook):
        self.log.append(f"{type(self).__name__}.{hook}")
        if hook == self.fails_in:
            raise KeyError(type(self).__name__)

    def start(self):
        self.note("start")

    def update(self, dt):
        self.note("update")

    def stop(self):
        self.note("stop")

    @pe.on(str)
    def hear(self, message):
        self.note("hear")


class A(Part):
    pass


class B(Part):
    pass


class C(Part):
    pass


@pytest.fixture
def log():
    return []


def test_start_has_run_in_order_of_attachment_when_spawn_or_add_returns(world, log):
    entity = world.spawn(C(log), A(log))
    assert log == ["C.start", "A.start"]
    entity.add(B(log))
    assert log == ["C.start", "A.start", "B.start"]


def test_start_sees_the_whole_entity(world):
    class Scout(pe.Component):
        later: A = pe.sibling()

        def start(self):
            self.seen = (self.later, self.transform.x, self.entity.name, self.world.one(Scout))

    entity = world.spawn(Scout(), A([]), pe.Transform(x=3), name="scout")
    assert entity[Scout].seen == (entity[A], 3, "scout", entity[Scout])


def test_spawn_many_starts_and_stops_each_copy(world):
    calls = []

    class Starter(pe.Component):
        def start(self):
            calls.append(self.entity)

    class Stopper(pe.Component):
        def stop(self):
            calls.append(self.entity)

    entities = [*world.spawn_many(2, Starter()), *world.spawn_many(2, Stopper())]
    for entity in entities:
        entity.destroy()
    assert calls == entities


def test_stop_runs_inside_destroy_in_reverse_order_of_attachment(world, log):
    entity = world.spawn(B(log), C(log))
    entity.add(A(log))
    log.clear()
    entity.destroy()
    assert log == ["A.stop", "C.stop", "B.stop"]
    world.step()
    assert len(log) == 3


def test_a_removed_component_stops_once(world, log):
    entity = world.spawn(A(log), B(log))
    entity.remove(A)
    assert log[-1] == "A.stop"
    world.step()
    entity.destroy()
    assert log == ["A.start", "B.start", "A.stop", "B.update", "B.stop"]


@pytest.mark.parametrize("how", ["destroy", "remove"])
def test_stop_can_read_siblings_and_the_transform(world, how):
    class Reader(pe.Component):
        other: A = pe.sibling()

        def stop(self):
            self.seen = (self.other, self.transform.x)

    reader, other = Reader(), A([])
    entity = world.spawn(reader, other, pe.Transform(x=2))
    entity.destroy() if how == "destroy" else entity.remove(Reader)
    assert reader.seen == (other, 2)


def test_all_stops_run_and_the_first_exception_propagates(world, log):
    entity = world.spawn(A(log), B(log, "stop"), C(log, "stop"))
    with pytest.raises(KeyError) as caught:
        entity.destroy()
    assert (caught.value.args, log[3:]) == (("C",), ["C.stop", "B.stop", "A.stop"])


def test_a_start_that_raises_undoes_the_spawn(world, log):
    announced = []
    world.subscribe(pe.Spawned, announced.append)
    world.subscribe(pe.Destroyed, announced.append)
    with pytest.raises(KeyError):
        world.spawn(A(log), B(log, "start"), C(log), name="dud")
    assert (len(world), len(world.query(Part)), world.find("dud")) == (0, 0, None)
    world.step()
    assert (log, announced) == (["A.start", "B.start", "A.stop"], [])


def test_a_start_that_raises_undoes_the_add(world, log):
    entity = world.spawn(A(log))
    with pytest.raises(KeyError):
        entity.add(B(log), C(log, "start"))
    world.step()
    assert entity.components == (entity.transform, entity[A])
    assert log == ["A.start", "B.start", "C.start", "B.stop", "A.update"]


def test_components_being_undone_hear_nothing_after_their_stop(world, log):
    class Loud(pe.Component):
        def stop(self):
            self.send("goodbye")

    entity = world.spawn(A(log))
    with pytest.raises(KeyError):
        entity.add(Loud(), B(log), C(log, "start"))
    assert log[3:] == ["B.stop", "A.hear"]


def test_components_of_an_undone_spawn_can_be_attached_after_all(world, log):
    transform, good, bad = pe.Transform(x=1), A(log), B(log, "start")
    with pytest.raises(KeyError):
        world.spawn(transform, good, bad)
    bad.fails_in = ""
    assert world.spawn(transform, good, bad).components == (transform, good, bad)


def test_a_start_that_raises_undoes_all_of_spawn_many(world):
    class Third(pe.Component):
        def start(self):
            if len(self.world) == 3:
                raise KeyError

    with pytest.raises(KeyError):
        world.spawn_many(5, Third())
    assert len(world) == 0


def test_disabling_skips_update_and_handlers_but_nothing_else(world, log):
    part = A(log)
    part.enabled = False
    entity = world.spawn(part)
    entity.send("unheard")
    world.step()
    assert log == ["A.start"] and entity[A] is world.one(A) is part
    part.enabled = True
    entity.send("heard")
    world.step()
    part.enabled = False
    entity.destroy()
    assert log == ["A.start", "A.hear", "A.update", "A.stop"]


def test_spawn_many_copies_enabled(world):
    class Tick(pe.Component):
        n: int = 0

        def update(self, dt):
            self.n += 1

    template = Tick()
    template.enabled = False
    world.spawn_many(2, template)[1][Tick].enabled = True
    world.step()
    assert [(tick.enabled, tick.n) for tick in world.query(Tick)] == [(False, 0), (True, 1)]


def test_a_component_added_during_a_tick_is_first_updated_in_the_next(world, log):
    class Maker(pe.Component, phase=pe.Phase.INPUT):
        def update(self, dt):
            if self.world.tick == 0:
                self.entity.add(A(log))
                self.world.spawn(A(log), B(log))

    world.spawn(Maker())
    world.spawn(A([]))
    world.step()
    assert log == ["A.start", "A.start", "B.start"]
    world.step()
    assert log[3:] == ["A.update", "A.update", "B.update"]


def test_a_method_replaced_at_run_time_is_noticed(world):
    class Tick(pe.Component):
        n: int = 0

    first, second = (entity[Tick] for entity in world.spawn_many(2, Tick()))
    world.step()
    Tick.update = lambda self, dt: setattr(self, "n", self.n + 1)
    world.step()
    second.update = lambda dt: setattr(second, "n", second.n + 10)
    world.step()
    del Tick.update
    world.step()
    assert (first.n, second.n) == (2, 21)

"""What is true of an entity after destroy()."""

import pytest

import pyengine as pe


class Coat(pe.Component):
    warmth: int = 1


class Life(pe.Component):
    coat: Coat = pe.sibling()
    ticks: int = 0
    heard: int = 0

    def update(self, dt):
        self.ticks += 1

    @pe.on(str)
    def hear(self, message):
        self.heard += 1


class Fire(pe.Component):
    pass


USES = {
    "index": lambda entity: entity[Coat],
    "get": lambda entity: entity.get(Coat),
    "in": lambda entity: Coat in entity,
    "transform": lambda entity: entity.transform,
    "components": lambda entity: entity.components,
    "add": lambda entity: entity.add(Fire()),
    "remove": lambda entity: entity.remove(Life),
    "by id": lambda entity: entity.world.entity(entity.id),
}


def test_the_dead_are_in_no_query_update_or_delivery(world):
    entity = world.spawn(Life(), Coat(), name="rat")
    life = entity[Life]
    world.post("posted", to=entity)
    world.post("delayed", to=entity, delay=0.05)
    entity.destroy()
    assert (entity.alive, len(world), len(world.query(Life)), world.find("rat")) == (False, 0, 0, None)
    for _ in range(5):
        entity.send("sent")
        life.send("sent")
        world.post("posted", to=entity)
        world.step()
    assert (life.ticks, life.heard) == (0, 0)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_destroyed_between_ticks_it_is_usable_through_the_next(world, use):
    entity = world.spawn(Life(), Coat(), name="rat")
    components, seen = entity.components, []

    def look(message):
        use(entity)
        seen.append(entity.components)

    world.subscribe(pe.Destroyed, look)
    entity.destroy()
    look(None)
    world.step()
    assert seen == [components, components]
    with pytest.raises(pe.DeadEntityError, match=str(entity.id)):
        use(entity)


def test_destroyed_in_a_tick_it_is_usable_until_that_tick_ends(world):
    victim = world.spawn(Coat(7), name="rat")
    seen = []

    class Trap(pe.Component):
        def update(self, dt):
            victim.destroy()

    class Witness(pe.Component, phase=pe.Phase.LATE):
        def update(self, dt):
            seen.append((victim.alive, victim[Coat].warmth))

    world.spawn(Trap(), Witness())
    world.step()
    assert seen == [(False, 7)]
    with pytest.raises(pe.DeadEntityError, match="'rat'"):
        victim[Coat]


def test_destroying_again_does_nothing_even_when_another_has_its_place(world):
    entity = world.spawn(name="rat")
    entity.destroy()
    world.step()
    heir = world.spawn()
    entity.destroy()
    assert (heir.alive, len(world), entity.alive, entity.name) == (True, 1, False, "rat")


def test_an_id_is_never_reused(world):
    ids = []
    for _ in range(50):
        entity = world.spawn()
        ids.append(entity.id)
        entity.destroy()
        world.step()
    assert len(set(ids)) == 50


def test_held_components_keep_their_last_values_and_alias_nothing(world):
    entity = world.spawn(pe.Transform(x=5), Life(), Coat(7))
    transform, life, coat = entity.components
    world.step(2)
    entity.destroy()
    world.step()
    heir = world.spawn(pe.Transform(x=-1), Life(), Coat(-1))
    world.step(5)
    assert (transform.x, life.ticks, coat.warmth, life.entity) == (5, 2, 7, entity)
    transform.x = coat.warmth = 99
    life.enabled = False
    assert (heir.transform.x, heir[Coat].warmth, heir[Life].enabled) == (-1, -1, True)
    for name in ("coat", "transform"):
        with pytest.raises(pe.DeadEntityError):
            getattr(life, name)

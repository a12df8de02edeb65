"""Links between the components of one entity."""

import pytest

import pyengine as pe


class Engine(pe.Component):
    power: float = 1.0


class Turbo(Engine):
    pass


class Diesel(Engine):
    pass


class Radio(pe.Component):
    pass


class Car(pe.Component):
    engine: Engine = pe.sibling()
    radio: Radio | None = pe.sibling()
    doors: int = 4

    def update(self, dt):
        self.transform.x += self.engine.power


def test_a_sibling_is_the_entitys_own_whichever_comes_first(world):
    first, second = world.spawn(Car(), Engine(2)), world.spawn(Engine(3), Car())
    world.step()
    assert first[Car].engine is first[Engine] and second[Car].engine is second[Engine]
    assert (first.transform.x, second.transform.x) == (2, 3)


def test_a_sibling_is_no_constructor_parameter():
    assert Car(2).doors == 2
    with pytest.raises(TypeError, match=r"Car\.engine is a sibling"):
        Car(engine=Engine())


def test_a_sibling_cannot_be_assigned(world):
    entity = world.spawn(Car(), Engine())
    with pytest.raises(AttributeError, match=r"Car\.engine"):
        entity[Car].engine = Engine()
    assert entity[Car].engine is entity[Engine]


def test_an_optional_sibling_follows_adds_and_removals(world):
    entity, radio = world.spawn(Car(), Engine()), Radio()
    assert entity[Car].radio is None
    entity.add(radio)
    assert entity[Car].radio is radio
    entity.remove(Radio)
    assert entity[Car].radio is None


def test_a_missing_sibling_undoes_the_spawn(world):
    car = Car()
    with pytest.raises(pe.MissingComponentError):
        world.spawn(car, Radio(), name="van")
    assert (len(world), len(world.query(Radio)), world.find("van")) == (0, 0, None)
    assert world.spawn(car, Engine())[Car] is car


def test_a_missing_sibling_undoes_the_add(world):
    entity = world.spawn()
    with pytest.raises(pe.MissingComponentError):
        entity.add(Radio(), Car())
    assert entity.components == (entity.transform,)


def test_a_missing_sibling_undoes_spawn_many(world):
    with pytest.raises(pe.MissingComponentError):
        world.spawn_many(3, Car())
    assert len(world) == 0


def test_a_needed_sibling_cannot_be_removed_before_what_needs_it(world):
    entity = world.spawn(Car(), Engine())
    with pytest.raises(pe.MissingComponentError, match="remove the Car first"):
        entity.remove(Engine)
    assert Engine in entity
    entity.remove(Car)
    entity.remove(Engine)
    assert Engine not in entity


def test_a_sibling_is_the_exact_class_else_the_first_attached_subclass(world):
    entity = world.spawn(Diesel(1), Turbo(10), Car())
    world.step()
    entity.add(Engine(100))
    world.step()
    entity.remove(Engine)
    entity.remove(Diesel)
    world.step()
    assert entity[Car].engine is entity[Turbo]
    assert entity.transform.x == 111


def test_a_subclass_inherits_siblings_and_may_narrow_them(world):
    class Racer(Car):
        engine: Turbo = pe.sibling()

    with pytest.raises(pe.MissingComponentError, match="Turbo"):
        world.spawn(Racer(), Engine())
    entity = world.spawn(Racer(), Engine(), Turbo(), Radio())
    assert (entity[Racer].engine, entity[Racer].radio) == (entity[Turbo], entity[Radio])


@pytest.mark.parametrize("annotation", [float, Engine | Radio, list[Engine]])
def test_a_sibling_must_name_one_class(annotation):
    with pytest.raises(pe.EngineError, match=r"Odd\.part"):
        type("Odd", (pe.Component,), {"__annotations__": {"part": annotation}, "part": pe.sibling()})


def test_a_sibling_needs_an_annotation():
    with pytest.raises(pe.EngineError, match=r"Odd\.part needs an annotation"):

        class Odd(pe.Component):
            part = pe.sibling()

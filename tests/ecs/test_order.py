"""The order of updates within a tick."""

import itertools

import pytest

import pyengine as pe


class Logged(pe.Component):
    """Each subclass writes its name, and its entity's, when updated."""

    def update(self, dt):
        self.world.post(f"{type(self).__name__}{self.entity.name or ''}")


def define(name, base=Logged, **keywords):
    return type(name, (base,), {}, **keywords)


def one_tick(world):
    log = []
    subscription = world.subscribe(str, log.append)
    world.step()
    subscription.cancel()
    return " ".join(log)


def order_of(world, *classes):
    world.spawn(*(cls() for cls in classes))
    return one_tick(world)


def turns_of(name, log):
    return " ".join(turn.removesuffix(name) for turn in log.split() if turn.endswith(name))


def test_classes_run_one_by_one_the_earliest_defined_first(world):
    B, A = define("B"), define("A")
    world.spawn(A(), B(), name="1")
    world.spawn(A(), B(), name="2")
    assert one_tick(world) == "B1 B2 A1 A2"


def test_within_a_class_the_order_is_that_of_attachment_even_after_removals(world):
    A = define("A")
    entities = [world.spawn(name=str(n)) for n in range(6)]
    for n in (3, 0, 5, 1, 4, 2):
        entities[n].add(A())
    assert one_tick(world) == "A3 A0 A5 A1 A4 A2"
    entities[3].destroy()
    entities[5].remove(A)
    entities[0].remove(A)
    entities[0].add(A())
    assert one_tick(world) == one_tick(world) == "A1 A4 A2 A0"


def test_phases_come_before_order_of_definition(world):
    late, physics = define("late", phase=pe.Phase.LATE), define("physics", phase=pe.Phase.PHYSICS)
    default, update = define("default"), define("update", phase=pe.Phase.UPDATE)
    first = define("input", phase=pe.Phase.INPUT)
    assert order_of(world, late, physics, update, default, first) == "input default update physics late"


@pytest.mark.parametrize("arrival", list(itertools.permutations(range(3))))
def test_constraints_hold_in_whatever_order_classes_arrive(world, arrival):
    A = define("A")
    B = define("B", before=A)
    classes = (A, B, define("C", after=B, before=A))
    for index in arrival:
        world.spawn(classes[index]())
        world.step()
    assert one_tick(world) == "B C A"


def test_a_constraint_takes_a_tuple(world):
    A, B = define("A"), define("B")
    assert order_of(world, A, B, define("C", before=(A, B))) == "C A B"


def test_a_constraint_passes_through_a_class_that_is_absent(world):
    A = define("A")
    absent = define("absent", before=A)
    assert order_of(world, A, define("C", before=absent)) == "C A"


def test_subclasses_inherit_phase_and_constraints(world):
    A = define("A")
    early, late = define("early", before=A), define("late", phase=pe.Phase.LATE)
    heirs = define("L", late), define("E", early), define("U", late, phase=pe.Phase.UPDATE)
    assert order_of(world, A, *heirs) == "E A U L"


def test_a_constraint_covers_the_named_classs_subclasses(world):
    A = define("A")
    B = define("B", after=A)
    assert order_of(world, B, define("heir", A)) == "heir B"


def test_a_subclass_may_be_ordered_against_its_base(world):
    A = define("A")
    assert order_of(world, A, define("heir", A, before=A)) == "heir A"


def test_a_constraint_covers_a_subclass_that_has_the_same_constraint(world):
    A = define("A")
    B = define("B", after=A)
    heirs = define("first", A, after=A), define("second", A, after=A)
    assert order_of(world, A, B, *heirs) == "A first second B"


def test_a_cycle_is_printed_whole_and_refuses_only_that_spawn(world):
    A = define("A")
    B = define("B", after=A)
    C = define("C", after=B, before=A)
    entity = world.spawn(A(), B())
    for attach in (world.spawn, entity.add):
        with pytest.raises(pe.OrderError, match="A -> B -> C -> A"):
            attach(C())
    assert (len(world), one_tick(world)) == (1, "A B")


@pytest.mark.parametrize(("keyword", "phase"), [("before", pe.Phase.LATE), ("after", pe.Phase.INPUT)])
def test_a_constraint_against_the_phases_is_refused(world, keyword, phase):
    Usual = define("Usual")
    Odd = define("Odd", phase=phase, **{keyword: Usual})
    with pytest.raises(pe.OrderError) as caught:
        world.spawn(Usual(), Odd())
    assert all(word in str(caught.value) for word in ("Usual", "Odd", "UPDATE", phase.name))


def test_a_constraint_that_agrees_with_the_phases_is_fine(world):
    late = define("late", phase=pe.Phase.LATE)
    assert order_of(world, late, define("A", before=late)) == "A late"


def test_listed_classes_take_each_others_places_for_one_entity(world):
    A, B, C, D = map(define, "ABCD")
    world.spawn(A(), B(), C(), D(), name="1")
    world.spawn(A(), B(), C(), D(), name="2", order=(D, A, C))
    assert one_tick(world) == "A1 D2 B1 B2 C1 A2 D1 C2"


def test_an_entitys_order_overrides_constraints(world):
    A = define("A")
    B = define("B", after=A)
    world.spawn(A(), B(), order=(B, A))
    assert one_tick(world) == "B A"


def test_a_new_order_starts_with_the_next_tick_and_can_be_cleared(world):
    class Swap(pe.Component, phase=pe.Phase.INPUT):
        def update(self, dt):
            self.entity.update_order = (B, A) if self.world.tick == 0 else ()

    A, B = define("A"), define("B")
    entity = world.spawn(Swap(), A(), B())
    assert (one_tick(world), entity.update_order) == ("A B", (B, A))
    assert (one_tick(world), one_tick(world)) == ("B A", "A B")


def test_an_entitys_order_ignores_classes_while_it_lacks_them(world):
    A, B, C = map(define, "ABC")
    entity = world.spawn(A(), B(), order=(C, B, A))
    assert one_tick(world) == "B A"
    entity.add(C())
    assert one_tick(world) == "C B A"
    entity.remove(B)
    assert one_tick(world) == "C A"


def test_an_entitys_order_finds_subclasses(world):
    A, B = define("A"), define("B")
    world.spawn(A(), define("heir", B)(), order=(B, A))
    assert one_tick(world) == "heir A"


def test_own_orders_hold_as_entities_come_and_go(world):
    classes = tuple(map(define, "ABC"))
    orders = list(itertools.permutations(classes))
    for serial in range(40):
        world.spawn(*(cls() for cls in classes), name=f"<{serial}>", order=orders[serial % 6])
        if serial % 3 == 2:
            for entity in world.random.sample(list(world), 2):
                entity.destroy()
        log = one_tick(world)
        assert len(log.split()) == 3 * len(world)
        for entity in world:
            assert turns_of(entity.name, log) == " ".join(cls.__name__ for cls in entity.update_order)


def test_spawn_many_gives_each_copy_the_order(world):
    A, B = define("A"), define("B")
    world.spawn_many(2, A(), B(), order=(B, A))
    assert one_tick(world) == "B B A A"


def test_an_entitys_order_must_share_a_phase_and_list_a_class_once(world):
    A, B, late = define("A"), define("B"), define("late", phase=pe.Phase.LATE)
    entity = world.spawn(A(), B(), late(), order=(B, A))
    for order, problem in (((late, A), "LATE"), ((A, B, A), "twice")):
        with pytest.raises(pe.OrderError, match=problem):
            entity.update_order = order
        with pytest.raises(pe.OrderError, match=problem):
            world.spawn(A(), B(), late(), order=order)
    assert one_tick(world) == "B A late"


def test_a_data_class_stands_for_its_managers(world):
    class Tank(pe.Component):
        pass

    class Fuel(pe.Manager[Tank]):
        def each(self, tank, dt):
            self.world.post(f"Fuel{tank.entity.name}")

    A = define("A", before=Tank)
    world.spawn(Tank(), A(), name="1")
    world.spawn(Tank(), A(), name="2", order=(Tank, A))
    log = one_tick(world)
    assert (turns_of("1", log), turns_of("2", log)) == ("A Fuel", "Fuel A")


def test_python_called_mid_pass_sees_earlier_entities_updated_and_later_ones_untouched(world):
    seen = []

    class Count(pe.Component):
        n: int = 0
        looks: bool = False

        def update(self, dt):
            self.n += 1
            if self.looks:
                seen.append([count.n for count in self.world.query(Count)])

    for index in range(5):
        world.spawn(Count(looks=index == 2))
    world.step()
    assert seen == [[1, 1, 1, 0, 0]]

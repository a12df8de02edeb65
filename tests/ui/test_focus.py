"""Who has the focus, and who gets a press."""

import math

import pytest

import pyengine as pe


class Game(pe.Component, phase=pe.Phase.INPUT):
    """Notes what a game's own code sees of an action."""

    seen: list[str] = []

    def update(self, dt):
        actions = self.world.input
        if state := "H" * actions.held("act") + "p" * actions.pressed("act") + "r" * actions.released("act"):
            self.seen.append(state)


@pytest.fixture
def seen(world):
    world.input.bind("act", "space", "mouse_left", "mouse_right", "down", "pad_left_stick_down", "wheel_down")
    return world.add(Game()).seen


@pytest.mark.parametrize("key", ["space", "mouse_left", "mouse_right", "down", "pad_left_stick_down"])
def test_a_key_that_a_widget_uses_never_reaches_the_game(world, fill, player, seen, key):
    column = pe.Column()
    first, _ = fill(column, "a", "b")
    world.step()
    player.point(first)
    world.step()
    for value in (1.0, 0.9, 0.8, 0.0):
        world.input.press_key(key, value if "stick" in key else float(value > 0))
        world.step()
    player.tap(key)
    assert seen == []
    column.entity.destroy()
    player.tap(key)
    assert seen == ["pr"]


def test_the_space_that_closes_a_dialog_does_not_open_it_again(world, player):
    class Talker(pe.Component):
        def update(self, dt):
            if self.world.input.pressed("talk"):
                box = self.world.spawn(pe.Panel(modal=True), name="dialog")
                self.world.spawn(pe.Button("Bye", on_activate=box.destroy), parent=box)

    world.input.bind("talk", "space")
    world.add(Talker())
    assert player.tap("space", "space", "space") == ["Bye", None, "Bye"]


def test_stock_controls_do_not_see_a_widgets_press(world, fill, player):
    fill(pe.Column(), "a")
    hero = world.spawn(pe.Body(), pe.Collider(16, 16), pe.Platformer(), pe.Controls())
    world.spawn(pe.Transform(0, 16), pe.Collider(99, 16, solid=True))
    world.step(5)
    player.tap("space")
    assert hero[pe.Body].vy >= 0


def test_keys_that_no_widget_uses_are_the_games(world, fill, player, seen):
    fill(pe.Row(), "a", "b")
    player.tap("down")
    player.click((5, 5))
    assert seen == ["pr", "pr"]


@pytest.mark.parametrize(
    ("cover", "is_covered", "is_kept"),
    [
        (lambda: pe.Panel(width=99, height=99), True, True),
        (lambda: pe.Label(width=99, height=99, background="navy"), True, False),
        (lambda: pe.Column(width=99, height=99), False, True),
        (lambda: pe.Column(width=99, height=99, blocks_mouse=True), True, True),
        (lambda: pe.Panel(width=99, height=99, blocks_mouse=False), False, True),
        (lambda: pe.Panel(width=99, height=99, layer=-1), False, True),
        (lambda: pe.Panel(width=99, height=99, alpha=0), False, True),
        (lambda: pe.Panel(width=9, height=9, origin_x=5, modal=True), True, True),
    ],
)
def test_what_covers_a_button(world, fill, player, seen, heard, cover, is_covered, is_kept):
    (button,), chosen = fill(pe.Column(), "a"), heard(pe.Activated)
    world.spawn(pe.Transform(160, 90), cover())
    world.step()
    player.click(button)
    assert (not chosen, not seen) == (is_covered, is_kept)


def test_a_panel_keeps_the_wheel_from_the_game(world, player, seen):
    world.spawn(pe.Panel(width=50, height=50))
    for x in (5, 100):
        player.point((x, 5))
        world.input.mouse.scroll(0, 1)
        world.step(2)
    assert seen == ["Hp", "r"]


def test_each_click_between_two_ticks_lands_where_it_was_made(world, fill, player, heard):
    buttons, chosen = fill(pe.Column(), "a", "b", "c"), heard(pe.Activated)
    world.step()
    for index in (0, 1, 1):
        player.point(buttons[index])
        world.input.press_key("mouse_left")
        world.input.release_key("mouse_left")
    player.point(buttons[2])
    world.restore(world.snapshot())
    world.step(4)
    assert ([news.entity[pe.Button].text for news in chosen], player.focus) == (["a", "b", "b"], "b")


@pytest.mark.parametrize("how", ["destroy", "hide", "disable", "destroy its row"])
def test_a_neighbor_takes_over_and_says_so(world, fill, player, heard, how):
    column = pe.Column()
    fill(column)
    buttons = [fill(pe.Row(), name, parent=column.entity)[0] for name in "abcd"]
    world.step()
    for index, successor in ((2, "d"), (3, "b")):
        buttons[index].focus()
        world.step()
        moves, gone = heard(pe.Focused), buttons[index]
        if how.startswith("destroy"):
            (gone.entity if how == "destroy" else gone.entity.parent).destroy()
        else:
            setattr(gone, "visible" if how == "hide" else "enabled", False)
        world.step()
        assert [news.entity[pe.Button].text for news in moves] == [player.focus] == [successor]


def test_a_list_that_is_built_again_keeps_its_place(world, fill, player):
    column = pe.Column()
    buttons = fill(column, *"abc")
    player.tap("down")
    for button in buttons:
        button.entity.destroy()
    for name in "xyz":
        world.spawn(pe.Button(name, width=40, height=16), parent=column.entity)
    world.step()
    assert player.focus == "y"


def test_another_menu_starts_at_its_top_and_a_hidden_one_remembers(world, fill, player):
    one, other = pe.Column(), pe.Column(visible=False)
    fill(one, *"abc"), fill(other, *"xyz")
    player.tap("up")
    for expected in "xc":
        one.visible, other.visible = other.visible, one.visible
        world.step()
        assert player.focus == expected


@pytest.mark.parametrize("field", [("visible", False), ("alpha", 0), ("enabled", False)])
def test_a_parent_that_is_off_takes_its_children_out_of_play(world, fill, player, heard, field):
    panel, chosen = pe.Panel(), heard(pe.Activated)
    (button,) = fill(pe.Row(), "a", parent=world.spawn(pe.Transform(50, 50), panel))
    world.step()
    setattr(panel, *field)
    player.click(button)
    assert (player.tap("enter"), chosen, button.visible, button.enabled) == ([None], [], True, True)


def test_modals_hold_the_focus_and_give_it_back(world, fill, player):
    fill(pe.Column(), *"abc")
    player.tap("down")
    outer, inner = pe.Row(modal=True), pe.Row(modal=True)
    fill(outer, "no", "yes")
    assert player.tap("right", "down", "tab", "tab") == ["yes", "yes", "no", "yes"]
    fill(inner, "x", "y")[1].focus()
    assert player.tap("left") == ["x"]
    inner.entity.destroy()
    world.step()
    assert player.focus == "yes"
    outer.visible = False
    world.step()
    assert player.focus == "b"


def test_back_goes_to_the_innermost_menu_and_else_to_the_game(world, fill, player):
    world.input.bind("pause", "escape")
    calls, outer, inner = [], pe.Panel(), pe.Column()
    fill(inner, "a", parent=world.spawn(outer))
    for name, container in (("inner", inner), ("outer", outer)):
        container.on_back = lambda name=name, container=container: (
            calls.append(name) or container.entity.destroy()
        )
    for _ in range(3):
        world.input.press_key("escape")
        world.step()
        calls += ["game"] * world.input.held("pause")
        world.input.release_key("escape")
    assert calls == ["inner", "outer", "game"]


def test_two_presses_in_one_tick_close_one_scene(world):
    def menu(scene):
        column = scene.spawn(pe.Column(on_back=scene.scenes.pop))
        scene.spawn(pe.Button("Resume", on_activate=scene.scenes.pop), parent=column)

    top = world.scenes.push(menu)
    top.input.press_key("escape")
    top.input.press_key("enter")
    world.scenes.step()
    assert list(world.scenes) == [world]


def test_a_group_wraps_and_remembers(world, fill, player):
    fill(pe.Column(focus_group=True), *"abc", at=(50, 50))
    fill(pe.Column(focus_group=True), *"xyz", at=(150, 70))
    fill(pe.Column(), "q", at=(50, 150))
    assert player.tap("up", "down", "down", "right", "up", "left", "right") == list("cabxzbz")


@pytest.mark.parametrize("degrees", [0, 33, 40, 44])
def test_a_slanted_stick_goes_the_way_it_mostly_points(world, fill, player, degrees):
    fill(pe.Grid(2), *"aAbBcCdDeE")
    world.input.press_key("pad_left_stick_right", math.sin(math.radians(degrees)))
    world.input.press_key("pad_left_stick_down", math.cos(math.radians(degrees)))
    world.step(36)
    assert player.focus == "d"


def test_a_tooltip_waits_stays_on_the_screen_and_blocks_nothing(world, fill, player, heard):
    class Style(pe.Label):
        background = "navy"

    first, second = fill(pe.Column(gap=0), "a", "b", at=(305, 120))
    tip, other = pe.Tooltip("A long explanation", delay=0.1, style=Style), pe.Tooltip("b", delay=0)
    first.entity.add(tip), second.entity.add(other)
    world.step()
    player.point(first)
    world.step(3)
    assert tip.label is None
    world.step(5)
    assert (type(tip.label), tip.label.text) == (Style, "A long explanation")
    assert tip.label.transform.x + tip.label.box.right == 320
    player.tap("down")
    assert (tip.label, other.label.text) == (None, "b")
    second.entity.destroy()
    assert len(world.query(pe.Label)) == 1


class Bag:
    def __init__(self, world, fill):
        self.slots = fill(pe.Row(), *(pe.Panel(width=40, height=30) for _ in range(3)))
        self.log, self.item = [], pe.Button("axe", on_activate=lambda: self.log.append("used"))
        for number, slot in enumerate(self.slots):
            slot.entity.add(pe.DropTarget(on_drop=lambda _, number=number: self.log.append(number)))
        self.slots[1].entity[pe.DropTarget].accepts = lambda entity: False
        self.draggable = world.spawn(self.item, pe.Draggable(), parent=self.slots[0].entity)[pe.Draggable]
        world.step()


@pytest.fixture
def bag(world, fill):
    return Bag(world, fill)


@pytest.mark.parametrize(("slot", "log"), [(2, [2]), (1, [])])
def test_dragging_by_mouse(bag, world, player, heard, slot, log):
    drops = heard(pe.Dropped)
    player.hold(bag.item)
    player.point(bag.slots[slot])
    world.step()
    assert (bag.draggable.dragging, bag.item.transform.x) == (True, pytest.approx(44 * slot, abs=1))
    player.let_go(bag.slots[slot])
    assert (bag.log, bag.item.transform.x, bag.draggable.dragging) == (log, 0, False)
    assert drops == [pe.Dropped(bag.item.entity, bag.slots[2].entity)] * len(log)


def test_a_click_on_a_draggable_is_still_a_click_and_escape_cancels_a_drag(bag, player):
    player.hold(bag.item)
    player.let_go((117, 91))
    player.hold(bag.item)
    player.point(bag.slots[2])
    player.tap("escape")
    player.let_go(bag.slots[2])
    assert (bag.log, bag.item.transform.x) == (["used"], 0)


def test_dragging_by_pad(bag, player):
    player.tap("pad_a", "pad_right")
    assert bag.draggable.target is bag.slots[2].entity
    player.tap("pad_a", "pad_a", "pad_a", "pad_a", "pad_right", "pad_b")
    assert (bag.log, bag.item.transform.x) == ([2, "used"], 0)


def test_an_item_stays_in_hand_as_its_row_scrolls_away_and_lands_in_a_slot(world, fill, player):
    scroll, slot = pe.Scroll(height=40), pe.Panel(width=30, height=30)
    world.spawn(pe.Transform(160, 90), scroll)
    items = [fill(pe.Row(), "x", "item", parent=scroll.entity)[1] for _ in range(20)]
    world.spawn(
        pe.Transform(30, 30), slot, pe.DropTarget(on_drop=lambda it: setattr(it, "parent", slot.entity))
    )
    items[0].entity.add(pe.Draggable())
    world.step()
    player.hold(items[0])
    player.point((150, 100))
    world.input.mouse.scroll(0, 5)
    world.step()
    assert (scroll.offset, items[0].entity[pe.Shape].visible) == (120, True)
    assert items[0].entity.world_transform[:2] == (150, 100)
    player.let_go(slot)
    assert items[0].entity.world_transform[:2] == (30, 30)


def test_the_key_that_closes_a_scene_is_not_held_in_the_next(world, seen):
    menu = world.scenes.push(lambda scene: scene.add(pe.Button("Resume", on_activate=scene.scenes.pop)))
    menu.input.press_key("space")
    world.scenes.step(3)
    assert (world.scenes.top, seen) == (world, [])

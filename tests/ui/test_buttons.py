"""Labels and buttons, worked with no window."""

import pytest

import pyengine as pe


class Menu:
    def __init__(self, world, **places):
        self.world = world
        self.heard = []
        world.subscribe(str, self.heard.append)
        self.buttons = {}
        for name, (x, y) in places.items():
            self.buttons[name] = pe.Button(name, message=name, width=60, height=20)
            world.spawn(pe.Transform(x, y), self.buttons[name])
        world.step()

    @property
    def focus(self):
        return "".join(name for name, button in self.buttons.items() if button.focused)

    def tap(self, *keys):
        """The focus after each."""
        path = []
        for key in keys:
            self.world.input.press_key(key)
            self.world.input.release_key(key)
            self.world.step()
            path.append(self.focus)
        return path

    def point(self, x, y):
        self.world.input.mouse.move_to(x, y)
        self.world.step()


@pytest.fixture
def menu(world):
    return Menu(world, a=(100, 30), b=(100, 60), c=(100, 90))


@pytest.mark.parametrize(
    ("down", "up", "accept"),
    [("down", "up", "enter"), ("pad_down", "pad_up", "pad_a"), ("pad_left_stick_down", "up", "space")],
)
@pytest.mark.parametrize("paused", [False, True])
def test_keys_and_pads_go_round_a_list_and_choose(world, menu, down, up, accept, paused):
    world.paused = paused
    assert menu.focus == "a"
    assert menu.tap(down, "right", down, down, up, accept) == list("bbcacc")
    assert menu.heard == ["c"]


def test_arrows_follow_the_layout_and_tab_the_order_of_spawning(world):
    menu = Menu(world, a=(50, 30), c=(50, 60), b=(120, 30), d=(120, 60), e=(190, 120))
    assert menu.tap("right", "down", "left", "up", "tab", "tab", "down", "right") == list("bdcacbde")
    world.input.press_key("shift")
    assert menu.tap("tab") == ["d"]


def test_a_held_direction_repeats_after_a_while(world, menu):
    world.input.press_key("down")
    world.step(20)
    assert menu.focus == "b"
    world.step(8)
    assert menu.focus == "c"


def test_a_click_is_a_press_and_a_release_on_the_same_button(world, menu):
    menu.point(129, 69)
    assert (menu.focus, menu.buttons["b"].hovered) == ("b", True)
    world.input.press_key("mouse_left")
    world.step()
    menu.point(100, 90)
    world.input.release_key("mouse_left")
    world.step()
    assert menu.heard == []
    menu.tap("mouse_left")
    menu.point(131, 90)
    menu.tap("mouse_left")
    assert menu.heard == ["c"]


def test_a_mouse_at_rest_leaves_the_focus_to_the_keys(world, menu):
    menu.point(100, 30)
    menu.tap("down")
    world.step(3)
    assert menu.focus == "b"


def test_only_the_top_button_is_clicked(world):
    menu = Menu(world, a=(100, 30), b=(100, 30), c=(100, 30))
    menu.buttons["b"].layer = 1
    menu.point(100, 30)
    menu.tap("mouse_left")
    assert menu.heard == ["b"]


@pytest.mark.parametrize("field", ["enabled", "visible"])
def test_a_disabled_or_hidden_button_is_passed_over(menu, field):
    setattr(menu.buttons["b"], field, False)
    menu.point(100, 60)
    assert menu.tap("mouse_left", "down") == ["a", "c"]
    assert menu.heard == []


def test_the_key_that_takes_the_focus_from_a_dead_button_activates_nothing(menu):
    menu.buttons["a"].entity.destroy()
    menu.tap("enter")
    assert (menu.buttons["b"].focused, menu.heard) == (True, [])


def test_a_hud_button_leaves_the_keys_to_the_game(world):
    menu = Menu(world)
    world.spawn(pe.Transform(20, 20), pe.Button("map", message="map", focusable=False))
    menu.tap("space")
    menu.point(20, 20)
    menu.tap("mouse_left", "space")
    assert menu.heard == ["map"]


def test_a_button_in_the_world_is_hit_where_the_camera_shows_it(world):
    menu = Menu(world)
    world.spawn(pe.Transform(1000, 0), pe.Camera(zoom=2))
    sign = world.spawn(pe.Transform(1020, 0, rotation=90))
    world.spawn(pe.Button("x", message="x", width=60, height=20, screen=False), parent=sign)
    for x, y in [(250, 90), (200, 140)]:
        menu.point(x, y)
        menu.tap("mouse_left")
        assert menu.heard == ["x"] * (x == 200)


def test_its_entity_and_the_subscribers_are_told(world, menu):
    heard = []

    class Ear(pe.Component):
        @pe.on(pe.Focused)
        @pe.on(pe.Activated)
        def hear(self, message):
            heard.append(("sent", message))

    entity = menu.buttons["b"].entity
    entity.add(Ear())
    for topic in (pe.Focused, pe.Activated):
        world.subscribe(topic, lambda message: heard.append(("posted", message)))
    menu.tap("down", "enter")
    assert heard == [(how, news(entity)) for news in (pe.Focused, pe.Activated) for how in ("sent", "posted")]


def test_a_handler_may_destroy_the_whole_menu(world, menu):
    class Close(pe.Component):
        @pe.on(pe.Activated)
        def close(self, message):
            for entity in self.world:
                entity.destroy()

    menu.buttons["a"].entity.add(Close())
    menu.tap("enter", "enter")
    assert (len(world), menu.heard) == (0, ["a"])


def test_a_labels_background_follows_it_at_once_and_goes_with_it(world):
    label = world.add(pe.Label("ab", background="navy", padding=2))
    plate = label.entity[pe.Shape]
    narrow = plate.width
    label.text, label.visible = "abcd", False
    assert (plate.width - narrow, plate.visible, plate.screen) == (12, False, True)
    label.entity.remove(pe.Label)
    assert pe.Shape not in label.entity


def test_a_subclass_is_a_style(world):
    class Red(pe.Button):
        color = "red"
        focus_background = "lime"

        def start(self):
            pass

    button = world.add(Red("x"))
    assert (button.color, button.entity[pe.Shape].color) == ((255, 0, 0, 255), (0, 255, 0, 255))


def test_a_prefabs_button_unloads_and_loads(world):
    @pe.prefab
    def sign():
        return [pe.Button("x")]

    entity = world.spawn(sign())
    entity.unload()
    assert pe.Shape not in entity
    entity.load()
    assert entity[pe.Button].focused
    assert pe.Shape in entity

"""Checkboxes, sliders, key binders and text fields."""

import pytest

import pyengine as pe


def test_a_button_takes_a_callback_and_enabled(world, fill, player):
    calls = []
    fill(
        pe.Column(),
        *(pe.Button(str(on), enabled=on, on_activate=lambda: calls.append(1)) for on in (False, True)),
    )
    assert (player.tap("enter"), calls) == (["True"], [1])
    with pytest.raises(TypeError, match="without calling it"):
        pe.Button("Play", on_activate=5)


def test_a_checkbox_reports_only_the_players_changes(world, fill, player, heard):
    calls, changes = [], heard(pe.Changed)
    (box,) = fill(pe.Column(), pe.Checkbox("Hints", on_change=calls.append))
    player.tap("pad_a")
    player.click(box)
    box.checked = True
    world.step()
    assert calls == [news.value for news in changes] == [True, False]


def test_a_slider_steps_without_rounding_errors_and_stops_at_its_ends(fill, player):
    calls = []
    fill(pe.Grid(2), pe.Slider("s", maximum=0.35, step=0.1, on_change=calls.append), "a", "b")
    assert set(player.tap(*["right"] * 6, "left")) == {"s"}
    assert (calls, player.tap("down")) == ([0.1, 0.2, 0.3, 0.35, 0.2], ["b"])


def test_a_slider_follows_a_drag_beyond_its_box_but_not_from_its_caption(world, fill, player):
    slider, _ = fill(pe.Column(), pe.Slider("Volume", value=10, maximum=100), "a")
    world.step()
    place = slider.entity.world_transform
    player.click((place.x + slider.box.left + 6, place.y))
    assert slider.value == 10
    player.hold((place.x + slider.box.right - 4 - 32, place.y))
    assert slider.value == 50
    player.let_go((400, place.y + 20))
    assert (slider.value, player.focus) == (100, "Volume")


def test_a_slider_with_its_ends_swapped_is_an_error(world):
    with pytest.raises(ValueError, match="maximum"):
        world.add(pe.Slider(minimum=2))


@pytest.fixture
def binders(world, fill):
    world.input.bind("jump", "space", "up", "pad_a")
    world.input.bind("fire", "x")
    return fill(pe.Column(), pe.KeyBinder("Jump", action="jump"), pe.KeyBinder("Fire", action="fire"))


@pytest.mark.parametrize(
    ("key", "keys", "shown"),
    [
        ("down", ("down", "up", "pad_a"), "Down / Pad A"),
        ("enter", ("enter", "up", "pad_a"), "Enter / Pad A"),
        ("intl_backslash", ("intl_backslash", "up", "pad_a"), "< / Pad A"),
        ("mouse_left", ("mouse_left", "up", "pad_a"), "Mouse Left / Pad A"),
        ("pad_b", ("space", "up", "pad_b"), "Space / Pad B"),
        ("escape", ("space", "up", "pad_a"), "Space / Pad A"),
    ],
)
def test_a_binder_replaces_one_key_of_the_same_device(world, binders, player, key, keys, shown):
    player.tap("enter")
    assert (binders[0].waiting, binders[0].shown) == (True, "Press a key")
    assert player.tap(key) == ["Jump"]
    assert (world.input.bindings["jump"], binders[0].shown, binders[0].waiting) == (keys, shown, False)


def test_two_binders_swap_a_key_and_both_report(world, binders, player, heard):
    changes = heard(pe.Changed)
    player.tap("enter", "x")
    assert [news.value for news in changes] == [("x", "up", "pad_a"), ("space",)]


def test_a_binder_gives_up_and_ignores_the_other_device(world, binders, player):
    binders[0].device = "pad"
    player.tap("pad_a", "k")
    world.step(301)
    assert (binders[0].waiting, binders[0].shown) == (False, "Pad A")


@pytest.fixture
def field(world, fill):
    made, _ = fill(pe.Column(), pe.TextField("one two", limit=10), "next")
    world.step()
    return made


@pytest.mark.parametrize(
    ("holding", "keys", "text"),
    [
        ((), ["left", "left"], "one t_wo"),
        ((), ["home", "right", "delete"], "o_e two"),
        (("ctrl",), ["left"], "one _two"),
        (("ctrl",), ["home", "delete"], "_ two"),
        (("shift",), ["left", "left", "right"], "one tw_"),
        (("shift", "ctrl"), ["left"], "one _"),
        (("shift",), ["home"], "_"),
        (("ctrl",), ["a"], "_"),
    ],
)
def test_the_caret_and_the_selection(field, player, holding, keys, text):
    player.tap(*keys, holding=holding)
    player.type("_")
    assert (field.text, field.focused) == (text, True)


def test_keys_and_characters_keep_their_order_within_a_tick(world, field):
    for character in "ab":
        world.input.press_key("left")
        world.input.release_key("left")
        world.input.type_text(character)
    assert world.input.text == "ab"
    world.step()
    assert field.text == "one twbao"


def test_characters_are_counted_and_deleted_as_a_reader_sees_them(field, player):
    family = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
    player.type(f"{family}e\u0301e\u0301xyz")
    assert field.text == f"one two{family}e\u0301e\u0301"
    player.tap("left", "left")
    player.type("\b")
    assert field.text == "one twoe\u0301e\u0301"


def test_a_huge_paste_is_cut_to_the_limit(field, player):
    field.select(0, 3)
    player.type("x" * 5_000_000)
    assert (field.text, field.selection) == ("xxxxxx two", (6, 6))


def test_the_mouse_places_the_caret_and_selects(field, player):
    place = field.entity.world_transform
    left = place.x + field.box.left + field.padding
    player.hold((left + pe.Text("one").measure().width, place.y))
    player.let_go((300, 170))
    assert field.selection == (3, 7)


def test_typing_drives_no_action_until_the_focus_leaves(world, field, player, heard):
    entered = heard(pe.Activated)
    world.input.bind("walk", "w", "left")
    world.input.press_key("w"), world.input.press_key("left")
    player.point(field.entity.parent.children[1][pe.Button])
    world.step(40)
    assert (field.focused, world.input.held("walk")) == (True, False)
    assert (player.tap("enter", "tab"), len(entered)) == (["one two", "next"], 1)
    assert not world.input.typing
    field.focus()
    field.entity.destroy()
    assert not world.input.typing


def test_a_pad_types_on_a_keyboard_that_a_save_can_hold(world, field, player, heard, tmp_path):
    entered = heard(pe.Activated)
    field.text = ""
    assert player.tap("pad_a", "pad_right", "pad_a", "pad_up")[-1] == "Aa"
    world.save(tmp_path / "a.sav")
    world.restore(tmp_path / "a.sav")
    assert player.tap("pad_a", "pad_down", "pad_a", "pad_up", "pad_left", "pad_a")[-2] == "OK"
    field = world.one(pe.TextField)
    assert (field.text.lower(), field.text[1].isupper()) == ("b" + field.text[1].lower(), True)
    assert (field.focused, entered[-1].entity, len(world.query(pe.Button))) == (True, field.entity, 1)
    assert player.tap("pad_a", "pad_b") == ["a", field.text]


def test_a_plain_mixin_styles_any_widget(world):
    class Look:
        color, padding, size = "red", 7, 16

    class Styled(Look, pe.Slider):
        pass

    class Larger(Styled):
        size = 24

    made = world.add(Larger("x"))
    assert (made.color, made.padding, made.size, Styled().size) == ((255, 0, 0, 255), 7, 24, 16)
    made.color, made.padding = "blue", 1
    assert (made.color, made.box.height) == ((0, 0, 255, 255), 24 + 2)


@pytest.mark.parametrize("focusable", [True, False])
@pytest.mark.parametrize("way", ["escape", "a click"])
def test_a_lone_field_gives_the_keyboard_back(world, fill, player, focusable, way):
    (field,) = fill(pe.Column(), pe.TextField(focusable=focusable))
    world.step()
    assert field.editing == focusable
    for text in "ab":
        player.click(field)
        player.type(text)
        player.tap("escape") if way == "escape" else player.click((1, 1))
        player.type("lost")
        assert (world.input.typing, field.editing, field.focused) == (False, False, focusable)
    assert field.text == "ab"


def test_a_slider_starts_within_its_range(world):
    assert [world.add(pe.Slider(minimum=5, maximum=9, value=value)).value for value in (0, 20)] == [5, 9]


def test_a_callback_may_be_async_and_its_error_names_the_widget(world):
    done = []

    async def later():
        await pe.next_tick()
        done.append(True)

    world.add(pe.Button(on_activate=later)).activate()
    world.step(2)
    assert done == [True]
    with pytest.raises(TypeError) as caught:
        world.add(pe.Checkbox(on_change=lambda: None)).activate()
    assert "on_change of Checkbox" in caught.value.__notes__[0]

"""Real keys, clicks and touches, from Chromium's own input pipeline."""

import pytest

from pyengine.backends.web.key_codes import KEY_NAMES

WATCHER = """
    from pyengine.input.keys import KEYS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS

    NAMES = (*KEYS, *MOUSE_BUTTONS, *PAD_BUTTONS, *PAD_AXES, "wheel_down", "motion_right")

    class Watcher(pe.Component):
        def update(self, dt):
            actions = self.world.input
            for name in NAMES:
                if actions.pressed(name):
                    print("down", name, json.dumps([*actions.mouse.position, actions.value(name)]))
                if actions.released(name):
                    print("up", name)
            if actions.pressed("c"):
                actions.mouse.relative = not actions.mouse.relative

    def setup(world):
        for name in NAMES:
            world.input.bind(name, name)
        world.spawn(Watcher())

    pe.run(setup)
"""


def test_every_key_arrives_under_its_name(play):
    tab = play(WATCHER)
    tab.started()
    for code, name in KEY_NAMES.items():
        if not code.startswith("Intl") and name != "c":  # which Playwright's US keyboard lacks
            tab.page.keyboard.press(code)
            tab.hears(f"down {name} ", 20)
            tab.hears(f"up {name}$", 20)


def test_the_mouse_is_in_the_games_pixels(play):
    tab = play(WATCHER, viewport={"width": 700, "height": 400}, device_scale_factor=1.5)
    tab.started()
    for button in ("left", "middle", "right"):
        tab.page.mouse.click(370, 190, button=button)
        assert tab.reports(f"down mouse_{button}")[:2] == pytest.approx([170, 85])
    tab.page.mouse.wheel(0, 450)  # in the screen's pixels
    assert tab.reports("down wheel_down")[2] == 3


def test_a_captured_mouse_gives_motion_and_stays_in_place(play):
    tab = play(WATCHER)
    tab.started()
    tab.page.mouse.click(300, 300)
    tab.page.keyboard.press("c")
    tab.page.wait_for_function("document.pointerLockElement")
    tab.page.mouse.move(300, 300)
    tab.frames(5)
    tab.lines.append("now")
    tab.hears("now")
    tab.page.mouse.move(340, 300)
    assert tab.reports("down motion_right") == [100, 100, 40]
    tab.page.keyboard.press("c")
    tab.page.wait_for_function("!document.pointerLockElement")


def test_a_touch_presses_a_button(play):
    source = """
        def setup(world):
            world.spawn(pe.Transform(100, 50), pe.Button("Start", on_activate=lambda: print("started")))

        pe.run(setup)
    """
    tab = play(source, has_touch=True)
    tab.started()
    tab.frames(3)
    tab.page.touchscreen.tap(300, 150)
    tab.hears("started", 20)


def test_a_pad_is_polled(play):
    """Chromium cannot be given a pad, so this one is an object with the Gamepad API's shape."""
    tab = play(WATCHER)
    tab.started()
    tab.page.evaluate("""() => {
        const buttons = Array.from({length: 17}, (_, at) => ({value: at === 13 ? 1 : 0}));
        window.pads = [null, {index: 1, id: "a pad", connected: true, buttons, axes: [0, 0, 0, 0]}];
        navigator.getGamepads = () => pads;
        dispatchEvent(new Event("gamepadconnected"));
    }""")
    tab.hears("down pad_down")
    tab.page.evaluate("pads[1].axes[3] = -1")
    assert tab.reports("down pad_right_stick_up")[2] == 1
    tab.page.evaluate("pads[1] = null")
    tab.hears("up pad_down")


def test_a_text_field_takes_keys_an_input_method_and_the_clipboard(play):
    tab = play("""
        def setup(world):
            field = pe.TextField(width=200, on_change=lambda text: print("text", json.dumps(text)))
            world.spawn(pe.Transform(160, 90), field)

        pe.run(setup)
    """)
    tab.started()
    keyboard = tab.page.keyboard

    def becomes(text):
        while tab.reports("text") != text:
            pass

    tab.page.mouse.click(480, 270)
    tab.page.wait_for_function("document.activeElement.id === 'typing'")
    keyboard.type("Zoë <b> x")
    keyboard.press("Backspace")
    becomes("Zoë <b> ")
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2})
    tab.frames(3)
    session.send("Input.insertText", {"text": "日本"})
    becomes("Zoë <b> 日本")
    keyboard.press("Control+a")
    tab.frames(10)
    keyboard.press("Control+x")
    becomes("")
    keyboard.press("Control+v")
    keyboard.press("Home")
    keyboard.press("Control+v")
    becomes("Zoë <b> 日本" * 2)

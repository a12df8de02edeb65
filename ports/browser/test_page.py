"""Loading, the game's loop, how a game ends, and its place on the page."""

import shutil

import pytest

RED, BLACK = (255, 0, 0), (0, 0, 0)
MARKUP = "<img src=x onerror='window.ran = true'><b>&amp;"


def test_the_bar_fills_while_the_game_downloads(template, visit, tmp_path):
    watch = """window.shares = [];
        new MutationObserver((changes) => shares.push(changes[0].target.value))
            .observe(document, {subtree: true, attributeFilter: ["value"]})"""
    tab = visit(shutil.copytree(template, tmp_path / "site"), before=watch)
    tab.started()
    shares = [share for share in tab.page.evaluate("shares") if share]
    assert shares == sorted(shares) and shares[0] < 0.5 and shares[-1] == 1
    assert tab.page.title() == "Gems"


def test_code_goes_on_after_a_game_and_a_loop_can_be_written_by_hand(play):
    tab = play("""
        def first():
            return pe.run(lambda world: None, ticks=5, backend="opengl")

        print("ticks", [first().tick for _ in range(2)])
        world = pe.World()
        world.input.bind("quit", "q")
        with pe.Game(world, background="red") as game:
            print("looping")
            while game.running and not world.input.held("quit"):
                game.frame()
        print("after")
    """)
    assert tab.reports("ticks") == [5, 5]
    tab.hears("looping")
    tab.frames(3)
    assert tab.picture().getpixel((480, 270)) == RED
    tab.page.keyboard.down("q")
    tab.hears("after")
    assert "The game has ended" in tab.ending()
    tab.page.click("#again")
    tab.hears("looping")


def test_an_exception_and_a_title_are_shown_as_text(play):
    tab = play(f"""
        class Fuse(pe.Component):
            def update(self, dt):
                if self.world.tick == 10:
                    raise ValueError({MARKUP!r})

        pe.run(lambda world: world.spawn(Fuse()), title={MARKUP!r})
    """)
    text = tab.ending()
    assert f"ValueError: {MARKUP}" in text and 'main.py", line 7, in update' in text
    assert tab.page.title() == MARKUP
    assert tab.page.evaluate("[window.ran, document.querySelector('img, b')]") == [None, None]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit('no level')", "no level"),
        ("def down(): down()\npe.run(lambda world: down())", "RecursionError"),
        ("pe.Game(pe.World()), pe.Game(pe.World())", "one game at a time"),
        ("pe.run(lambda world: world.spawn(pe.Sprite('gone.png')))", "cannot load Image('gone.png')"),
    ],
    ids=["syntax", "exit", "recursion", "two games", "missing image"],
)
def test_a_failure_names_its_cause(play, source, message):
    assert message in play(source).ending()


def test_an_old_browser_is_told_so_before_any_download(play):
    tab = play("", before="delete WebAssembly.Suspending")
    assert "needs a newer browser" in tab.ending()
    assert tab.page.evaluate("performance.getEntriesByType('resource').length") == 2


@pytest.mark.parametrize("name", ["game.zip", "pyodide/pyodide.asm.wasm", "pyodide/pyodide.asm.js"])
def test_a_missing_file_is_named(release, visit, name):
    folder = release("")
    (folder / name).unlink()
    assert name in visit(folder).ending()


def test_opening_the_page_as_a_file_says_how_to_serve_it(release, visit):
    tab = visit(folder := release("raise SystemExit"))
    tab.ending()
    tab.page.goto((folder / "index.html").as_uri())
    assert "http.server" in tab.ending()


@pytest.mark.parametrize("backend", ["sdl", "opengl"])
@pytest.mark.parametrize(
    ("scaling", "box"), [("whole", (30, 70, 670, 430)), ("fit", (0, 53, 700, 447))], ids=["whole", "fit"]
)
def test_the_picture_follows_the_size_of_the_page(play, backend, scaling, box):
    tab = play(f"""
        def setup(world):
            world.spawn(pe.Transform(40, 20), pe.Shape(80, 40, "#0000ff"))

        pe.run(setup, background="#ff0000", scaling={scaling!r}, backend={backend!r})
    """)
    tab.started()
    assert tab.picture().getbbox() == (0, 0, 960, 540)
    tab.page.set_viewport_size({"width": 700, "height": 500})
    tab.frames(5)
    picture = tab.picture()
    assert picture.getbbox() == box
    assert [picture.getpixel((box[0] + 9, y)) for y in (box[1] + 9, box[3] - 9)] == [(0, 0, 255), RED]


def test_full_screen_begins_at_a_press_and_the_game_hears_when_it_ends(play):
    tab = play("""
        def setup(world):
            world.every(0.1, lambda: print("full", world.window.fullscreen))

        pe.run(setup, fullscreen=True)
    """)
    tab.hears("full True")
    tab.page.mouse.click(100, 100)
    tab.page.wait_for_function("document.fullscreenElement")
    tab.page.evaluate("document.exitFullscreen()")
    tab.hears("full False")
    tab.page.mouse.click(100, 100)
    tab.frames(10)
    assert not tab.page.evaluate("!!document.fullscreenElement")

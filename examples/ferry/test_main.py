import ast
import gettext
from pathlib import Path

import options
import pytest
from dialogue import Dialogue
from main import Hero, setup
from slots import slots
from story import LINES, WARES, Journey

import pyengine as pe

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for variable in ("XDG_DATA_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))


class Player:
    """Starts the game afresh, and plays it by its keys and its mouse."""

    def __init__(self) -> None:
        options.options = options.Options.open(options.GAME)
        world = pe.World(seed=1, assets=HERE)
        setup(world)
        self.scenes = world.scenes
        self.wait()

    @property
    def world(self) -> pe.World:
        return self.scenes.top

    @property
    def journey(self) -> Journey:
        return next(iter(self.scenes)).one(Hero).journey

    def wait(self, ticks: int = 2) -> None:
        while ticks > 0 or self.scenes.fading:
            self.world.wait_for_resources()
            self.scenes.step()
            ticks -= 1

    def tap(self, *keys: str) -> None:
        for key in keys:
            self.world.input.press_key(key)
            self.world.input.release_key(key)
            self.wait(3)

    def buttons(self) -> list[str]:
        return [button.text for button in self.world.query(pe.Button)]

    def click(self, *texts: str) -> None:
        for text in texts:
            button = next(each for each in self.world.query(pe.Button) if each.text.startswith(text))
            place = button.entity.world_transform
            self.world.input.mouse.move_to(place.x, place.y)
            self.tap("mouse_left")

    def begin(self) -> "Player":
        self.click("New game")
        self.world.input.type_text("[red]")  # a name, and not markup
        self.wait()
        self.tap("enter")
        return self

    def walk(self, x: float, y: float) -> None:
        world = self.world
        world.input.mouse.move_to(*world.one(pe.Camera).world_to_screen(x, y))
        self.tap("mouse_left")
        for _ in range(300):
            if self.world is world and world.one(Hero).goal is not None:
                self.wait(1)
        self.wait(20)

    def talk_to(self, name: str) -> None:
        person = self.world.find(name)
        assert person is not None
        self.walk(person.transform.x, person.transform.y - 6)

    def answer(self, text: str) -> None:
        self.tap("mouse_left")  # shows the rest of the line
        self.click(text)


def test_the_mouse_alone_plays_the_story_to_its_end() -> None:
    player = Player().begin()
    player.talk_to("gardener")
    player.answer("The river.")
    player.world.input.mouse.move_to(160, 150)
    player.tap("mouse_left", "mouse_left")
    assert player.journey.coins == 16 and not player.world.query(Dialogue)
    for x, y in ((220, 118), (312, 118), (312, 70)):
        player.walk(x, y)
    player.talk_to("grocer")
    player.answer("Show me your wares.")
    player.click("Hot tea", "Hot tea", "Leave")
    assert (player.journey.coins, player.journey.bag) == (8, ["tea"])
    for x, y in ((96, 150), (208, 120), (208, 170)):
        player.walk(x, y)
    player.talk_to("ferryman")
    player.answer("Let's go.")
    assert player.world.one(pe.RichText).plain.startswith("And so [red] crossed the river")
    player.click("Back to the title")
    assert "New game" in player.buttons()


def test_the_key_that_ends_a_conversation_does_not_begin_another() -> None:
    player = Player().begin()
    player.talk_to("cat")
    player.tap("space", "space")
    assert not player.world.query(Dialogue)
    player.tap("space")
    assert player.world.one(Dialogue).key == "stare"


def test_a_line_saved_midway_goes_on_in_the_language_chosen_since() -> None:
    player = Player().begin()
    player.talk_to("gardener")
    player.tap("escape")
    words = next(iter(player.scenes)).one(Dialogue).words
    assert 0 < words.reveal < words.length
    player.click("Save", "Empty")
    assert player.buttons()[:2] == ["[red], 0:02\nWillow Quay", "Empty"]

    later = Player()
    later.click("Options", "Language", "Retour", "Charger", "[red], 0:02\nQuai des Saules")
    resumed = later.world.one(Dialogue).words
    assert words.reveal <= resumed.reveal < resumed.length and resumed.plain.startswith("Douze pièces")
    later.answer("Le fleuve.")
    assert later.journey.coins == 16


def test_a_save_is_replaced_only_after_asking_and_a_damaged_one_is_refused() -> None:
    player = Player().begin()
    slots()[0].parent.mkdir(parents=True, exist_ok=True)
    slots()[0].write_text("damaged")
    player.click("Menu", "Load", "Unreadable")
    assert "Could not load" in [label.text for label in player.world.query(pe.Label)]
    player.click("Back", "Save", "Unreadable", "Keep it")
    assert slots()[0].read_text() == "damaged"
    player.click("Unreadable", "Replace it")
    assert pe.save_info(slots()[0])["name"] == "[red]"


def test_the_options_hold_in_the_next_run() -> None:
    player = Player()
    player.click("Options")
    player.tap("pad_down", "pad_left", "pad_down", "pad_down", "pad_a", "pad_down", "pad_a", "i", "pad_b")
    assert "New game" in player.buttons()
    later = Player().begin()
    assert later.world.audio.volume("music") == pytest.approx(0.5) and later.world.window.fullscreen
    later.world.input.press_key("i")
    later.wait(10)
    assert later.world.one(Hero).facing == "up"


def test_the_story_has_no_dead_end() -> None:
    leads = {key for line in LINES.values() for key in (line.then, *line.answers.values())}
    assert leads - set(LINES) == {"", "shop", "end"}
    assert sum(price for _, price, _ in WARES.values()) <= Journey("").coins + LINES["right"].pays


def test_every_text_has_a_french_translation_with_sound_markup() -> None:
    french = gettext.translation("ferry", HERE / "locale", ["fr"])
    french.add_fallback(Untranslated())
    calls = [node for file in HERE.glob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    texts = [
        str(call.args[0].value)
        for call in calls
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("_", "N_")
        if isinstance(call.args[0], ast.Constant)
    ]
    assert len(texts) > 70
    for text in texts:
        assert pe.RichText(french.gettext(text), values={"name": "", "coins": 1, "coin": ""}).plain


class Untranslated(gettext.NullTranslations):
    def gettext(self, message: str) -> str:
        raise LookupError(f"{message!r} is not translated")

import pytest

import pyengine as pe


class Player:
    """Works a world as a person would, one tick for each thing done."""

    def __init__(self, world):
        self.world, self.input = world, world.input

    def tap(self, *keys, holding=()):
        """The text of the focused widget after each."""
        path = []
        for key in keys:
            for down in (*holding, key):
                self.input.press_key(down)
            for up in (key, *holding):
                self.input.release_key(up)
            self.world.step()
            path.append(self.focus)
        return path

    def point(self, at):
        if not isinstance(at, tuple):
            place, box = at.entity.world_transform, getattr(at, "box", pe.Bounds(0, 0, 0, 0))
            at = place.x + (box.left + box.right) / 2, place.y + (box.top + box.bottom) / 2
        self.input.mouse.move_to(*at)

    def click(self, at):
        self.point(at)
        self.tap("mouse_left")

    def hold(self, at):
        self.point(at)
        self.input.press_key("mouse_left")
        self.world.step()

    def let_go(self, at):
        self.point(at)
        self.world.step()
        self.input.release_key("mouse_left")
        self.world.step()

    def type(self, text):
        self.input.type_text(text)
        self.world.step()

    @property
    def focus(self):
        parts = [
            part for entity in self.world for part in entity.components if getattr(part, "focused", False)
        ]
        assert len(parts) <= 1
        return parts[0].text if parts else None


@pytest.fixture
def world():
    return pe.World(seed=1)


@pytest.fixture
def player(world):
    return Player(world)


@pytest.fixture
def fill(world):
    """Spawns a container, with a child for each component or button's text. Gives those components."""

    def fill(container, *children, parent=None, at=(160, 90)):
        parts = container if isinstance(container, tuple) else (container,)
        entity = world.spawn(*([] if parent else [pe.Transform(*at)]), *parts, parent=parent)
        made = [
            pe.Button(child, width=40, height=16) if isinstance(child, str) else child for child in children
        ]
        for child in made:
            world.spawn(child, parent=entity)
        return made

    return fill


@pytest.fixture
def heard(world):
    """Gives a list that collects the posts of a class."""

    def heard(cls):
        posts = []
        world.subscribe(cls, posts.append)
        return posts

    return heard

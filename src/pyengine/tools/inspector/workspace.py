"""The open inspector of one game: how it is laid out, and what its keys and clicks do."""

import textwrap
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine.app.game import Game
from pyengine.backends.desktop import WindowPlatform
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.pen import Box, Pen
from pyengine.tools.inspector import panels, scene
from pyengine.tools.inspector.history import History
from pyengine.tools.inspector.meter import Meter
from pyengine.tools.inspector.panels import AMBER, BAND, BLUE, FAINT, GREEN, PAPER, PINK, PLAIN, Panel, Row

_METER_INTERVAL = 0.5  # seconds between readings of the meter
_FIELDS_INTERVAL = 0.1  # seconds between refreshes of the fields and messages
_SHIFT_STEPS = 10  # ticks to step while Shift is held
_BAR_LINES = 3
_LEAST_MESSAGES = 5
_OUTLINES = {"solid": GREEN, "one_way": BLUE, "trigger": AMBER}
_KEYS = (sdl2.SDL_SCANCODE_F2, sdl2.SDL_SCANCODE_F3, sdl2.SDL_SCANCODE_F4, sdl2.SDL_SCANCODE_F5)


class Workspace:
    """The game's picture is at the top left, over the timeline and the messages; the lists are beside it."""

    def __init__(self, game: Game, history: Callable[[], History]) -> None:
        platform = game._platform
        assert isinstance(platform, WindowPlatform)
        self._game, self._history = game, history
        self._window, self._devices = platform.window, platform.input_devices
        self._pen = Pen.of(self._window)
        self.classes, self.entity, self.messages = Panel(), Panel(), Panel()
        self.paused = False
        self.outlined = True
        self.selected: Entity | None = None
        self._meter = Meter(game.world)
        self._steps = 0  # ticks to run in spite of the pause
        self._actions: list[Callable[[], None]] = []  # run after all events have been read
        self._pointer = 0.0, 0.0
        self._dragging = False
        self._dragged: float | None = None
        self._read_at = self._fields_read_at = -1e9
        self._frames: deque[float] = deque(maxlen=30)
        self._rate = ""
        self._pen.make_room()
        self._devices.lend_mouse(True)
        self._lay_out()

    def close(self) -> None:
        self._meter.close()
        self._window.margins = 0, 0
        self._pen.give_room_back()
        self._devices.lend_mouse(False)

    def hear(self, event: Any) -> bool:
        """Handle an SDL event. Returns True if the inspector consumed it."""
        match event.type:
            case sdl2.SDL_KEYDOWN if event.key.keysym.scancode in _KEYS:
                self._hear_key(_KEYS.index(event.key.keysym.scancode), event.key)
            case sdl2.SDL_MOUSEMOTION:
                self._point(event.motion)
            case sdl2.SDL_MOUSEBUTTONDOWN if event.button.button == sdl2.SDL_BUTTON_LEFT:
                self._dragging = self.timeline.holds(*self._pen.to_dots(event.button.x, event.button.y))
                self._point(event.button)
                self._actions.append(partial(self._click, *self._pointer))
            case sdl2.SDL_MOUSEBUTTONDOWN | sdl2.SDL_MOUSEBUTTONUP:
                self._dragging = False
            case sdl2.SDL_MOUSEWHEEL:
                for panel in (self.classes, self.entity, self.messages):
                    if panel.box.holds(*self._pointer):
                        panel.first = max(panel.first - 3 * event.wheel.y, 0)
            case _:
                return False
        return True

    def act(self) -> None:
        """Do what was asked for since the last frame."""
        self._follow()
        if self._dragged is not None:
            self._actions.append(partial(self._scrub, self._dragged))
            self._dragged = None
        while self._actions:
            self._actions.pop(0)()
            self._read_at = self._fields_read_at = -1e9

    def lets_tick_run(self) -> bool:
        if self.paused and not self._steps:
            return False
        self._steps = max(self._steps - 1, 0)
        self._follow()
        self._meter.forget_after(self._game.world.tick)
        return True

    def ticked(self, seconds: float) -> None:
        self._meter.count_tick(seconds)
        if self.paused:
            self._read_at = self._fields_read_at = -1e9

    def draw(self) -> None:
        self._follow()
        self._lay_out()
        self._frames.append(now := time.perf_counter())
        if now - self._read_at >= _METER_INTERVAL:
            span = now - self._frames[0]
            self._read_at, self._rate = now, f"{(len(self._frames) - 1) / span:.0f} fps" if span else ""
            self._meter.read()
            panels.list_classes(self.classes, self._meter)
        if now - self._fields_read_at >= _FIELDS_INTERVAL:
            self._fields_read_at = now
            panels.list_entity(self.entity, self.selected, self._meter)
            panels.list_messages(
                self.messages, self._meter, self._game.world.tick + (not self._history().rewound)
            )
            why = textwrap.wrap(self._history().problem, max(self._bar.width // self._pen.letter - 2, 1))
            self.messages.rows[:0] = [Row([(0, line, AMBER)]) for line in why[:3]]
        self._draw_scene()
        self._draw_bar()
        for panel in (self.messages, self.classes, self.entity):
            panel.draw(self._pen)
        self._pen.fill(Box(self.classes.box.x, 0, self._pen.scale, self._pen.height), BAND)

    def _follow(self) -> None:
        if self._meter.world is not self._game.world:
            self._meter.close()
            self._meter, self.selected = Meter(self._game.world), None

    def _lay_out(self) -> None:
        pen, (across, down) = self._pen, self._window.size
        pen.measure()
        side = min((panels.LETTERS + 1) * pen.letter, pen.width)
        left, bar = pen.width - side, _BAR_LINES * pen.line + 4 * pen.scale
        top = max(min(left * down // across, pen.height - bar - (_LEAST_MESSAGES + 1) * pen.line), 0)
        self._window.margins = side, pen.height - top
        self._bar = Box(0, top, left, bar)
        self.timeline = Box(0, top + pen.line + 2 * pen.scale, left, pen.line)
        self.messages.box = Box(0, top + bar, left, pen.height - top - bar)
        split = max(pen.height // pen.line * 2 // 5, 2) * pen.line
        self.classes.box = Box(left, 0, side, split)
        self.entity.box = Box(left, split, side, pen.height - split)

    def _hear_key(self, index: int, key: Any) -> None:
        count = _SHIFT_STEPS if key.keysym.mod & sdl2.KMOD_SHIFT else 1
        if index in (1, 2):
            self._actions.append(partial(self._step, count if index == 2 else -count))
        elif not key.repeat:
            self._actions.append(self._toggle_outlines if index else self._toggle_pause)

    def _toggle_pause(self) -> None:
        self.paused, self._steps = not self.paused, 0

    def _toggle_outlines(self) -> None:
        self.outlined = not self.outlined

    def _step(self, count: int) -> None:
        self.paused, history = True, self._history()
        if count > 0 and not history.rewound:
            self._steps = min(self._steps + count, _SHIFT_STEPS)
        else:
            self._steps = 0
            history.move(count)

    def _scrub(self, x: float) -> None:
        self.paused, self._steps = True, 0
        self._history().seek((x - self._pen.letter) / max(self.timeline.width - 2 * self._pen.letter, 1))

    def _point(self, event: Any) -> None:
        self._pointer = self._pen.to_dots(event.x, event.y)
        if self._dragging:
            self._dragged = self._pointer[0]

    def _click(self, x: float, y: float) -> None:
        world = self._game.world
        if self._pen.frame.holds(x, y):
            self._select_next(scene.pick(world, self._pen.frame, x, y))
        for panel in (self.classes, self.entity, self.messages):
            link = panel.link_at(self._pen, y) if panel.box.holds(x, y) else None
            if isinstance(link, Entity):
                self._select_next([link])
            elif link is not None:
                cls = vars(link)["__rule__"].subject or link
                self._select_next([component.entity for component in world.query(cls)])

    def _select_next(self, entities: list[Entity]) -> None:
        index = entities.index(self.selected) + 1 if self.selected in entities else 0
        self.selected = entities[index % len(entities)] if entities else None
        self.entity.first = 0

    def _draw_scene(self) -> None:
        pen, world, chosen = self._pen, self._game.world, self.selected
        camera_views = scene.camera_views(world, pen.frame)
        for camera_view in camera_views if self.outlined else ():
            found = scene.outlines(world, camera_view)
            for kind, ink in _OUTLINES.items():
                pen.paths([path for own, path in found if own == kind], ink, camera_view.box)
            if len(found) == scene.MOST_OUTLINES:
                text = f"only the first {len(found):,} outlines"
                pen.fill(Box(*camera_view.box[:2], (len(text) + 1) * pen.letter, pen.line), PAPER)
                pen.text(camera_view.box.x + pen.letter // 2, camera_view.box.y, text, AMBER)
        if chosen is not None and chosen.alive:
            for camera_view in (
                [scene.screen_view(world, pen.frame)] if scene.is_on_screen(chosen) else camera_views
            ):
                [(x, y)] = camera_view.show([chosen.world_transform[:2]])
                reaches = (6 * pen.scale + extra for extra in range(2 * pen.scale))
                marks = [[(x - r, y), (x, y - r), (x + r, y), (x, y + r), (x - r, y)] for r in reaches]
                pen.paths(marks, PINK, camera_view.box)

    def _draw_bar(self) -> None:
        pen, world, history = self._pen, self._game.world, self._history()
        x, y, width, height = self._bar
        pen.fill(self._bar, PAPER)
        state = (
            ("REWOUND", PINK) if history.rewound else ("PAUSED", AMBER) if self.paused else ("RUNNING", GREEN)
        )
        facts = f"tick {world.tick}  {len(world):,} entities  {self._meter.tick_seconds * 1000:.2f} ms a tick"
        status = Row([(0, *state), (9, facts if self.paused else f"{facts}  {self._rate}", PLAIN)])
        panels.write(pen, Box(x, y + pen.scale, width, pen.line), status)
        if history.problem:
            panels.write(
                pen, self.timeline, Row([(0, "There is no going back; the reason is below.", AMBER)])
            )
        else:
            self._draw_timeline(history)
        keys = (
            f"F2 {'resume' if self.paused else 'pause '}  F3 back  F4 step  Shift x10  F5 outlines  F1 close"
        )
        panels.write(pen, Box(x, y + height - pen.line - pen.scale, width, pen.line), Row([(0, keys, FAINT)]))

    def _draw_timeline(self, history: History) -> None:
        pen, box = self._pen, self.timeline
        left, length, middle = box.x + pen.letter, box.width - 2 * pen.letter, box.y + box.height // 2
        earliest, now = (left + round(length * share) for share in history.shares())
        pen.fill(Box(left, middle - pen.scale, length, 3 * pen.scale), BAND)
        pen.fill(Box(earliest, middle - pen.scale, left + length - earliest, 3 * pen.scale), BLUE)
        pen.fill(Box(now - 2 * pen.scale, box.y + pen.scale, 4 * pen.scale, box.height - pen.scale), PLAIN)

"""The inspector's lists: what each row says, and drawing them in boxes that scroll."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyengine._core.ecs.entity import Entity
from pyengine.backends.sdl.pen import Box, Ink, Pen
from pyengine.ecs.ownership import is_stock
from pyengine.tools.inspector.formatting import brief, fields_of, name_of
from pyengine.tools.inspector.meter import Meter

PAPER: Ink = (22, 24, 32, 255)
BAND: Ink = (44, 49, 66, 255)
PLAIN: Ink = (226, 229, 238, 255)
FAINT: Ink = (146, 153, 176, 255)
GREEN: Ink = (120, 224, 143, 255)
AMBER: Ink = (255, 190, 92, 255)
BLUE: Ink = (120, 190, 255, 255)
PINK: Ink = (255, 110, 199, 255)

LETTERS = 40  # the width of the right-hand lists, in characters
_WAYS = {"native": GREEN, "Python": AMBER, "engine": BLUE, "data": FAINT, "idle": FAINT}
_MOST_KINDS = 100  # rows in the message list


class Row(NamedTuple):
    cells: Sequence[tuple[int, str, Ink]]  # (starting column, text, color)
    link: Entity | type | None = None  # what a click on it selects


class Panel:
    """A heading over rows."""

    def __init__(self) -> None:
        self.box = Box(0, 0, 0, 0)
        self.heading = Row(())
        self.rows: list[Row] = []
        self.first = 0

    def link_at(self, pen: Pen, y: float) -> Entity | type | None:
        line = int(y - self.box.y) // pen.line - 1
        return self.rows[self.first + line].link if 0 <= line < len(self.rows) - self.first else None

    def draw(self, pen: Pen) -> None:
        x, y, width, height = self.box
        room = max(height // pen.line - 1, 1)
        self.first = max(min(self.first, len(self.rows) - room), 0)
        pen.fill(self.box, PAPER)
        pen.fill(Box(x, y, width, pen.line), BAND)
        for index, row in enumerate([self.heading, *self.rows[self.first : self.first + room]]):
            write(pen, Box(x, y + index * pen.line, width, pen.line), row)
        if len(self.rows) > room:
            step, thickness = (height - pen.line) / len(self.rows), 2 * pen.scale
            top = y + pen.line + round(self.first * step)
            pen.fill(Box(x + width - thickness, top, thickness, max(round(room * step), thickness)), FAINT)


def write(pen: Pen, box: Box, row: Row) -> None:
    """One row, with each cell cut short of the next."""
    ends = [*(cell[0] - 1 for cell in row.cells[1:]), box.width // pen.letter - 1]
    for (start, text, ink), end in zip(row.cells, ends, strict=False):
        if end - start >= 2:
            shown = text if len(text) <= end - start else text[: end - start - 2] + ".."
            pen.text(box.x + start * pen.letter + pen.letter // 2, box.y, shown, ink)


def list_classes(panel: Panel, meter: Meter) -> None:
    panel.heading = Row([(0, "CLASS", PLAIN), (15, "  count     ms runs", FAINT)])
    panel.rows = []
    for cls, number, seconds, way, _ in meter.costs:
        figures = f"{number:>7} {'' if seconds is None else _milliseconds(seconds):>6}"
        cells = (0, cls.__name__, PLAIN), (15, figures, PLAIN), (30, way, _WAYS.get(way, GREEN))
        panel.rows.append(Row(cells, cls))


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{3 if seconds < 0.01 else 1}f}"


def list_entity(panel: Panel, entity: Entity | None, meter: Meter) -> None:
    panel.heading = Row([(0, "ENTITY", PLAIN), (7, "" if entity is None else name_of(entity), PINK)])
    if entity is None:
        panel.rows = [Row([(0, "Click one in the game, or a class.", FAINT)])]
    elif not entity.alive:
        panel.rows = [Row([(0, "It is not alive at this tick.", FAINT)])]
    else:
        panel.rows = list(_entity_rows(entity, {cost.cls: cost.tier for cost in meter.costs}))


def _entity_rows(entity: Entity, tiers: dict[type, str]) -> Iterator[Row]:
    if entity.parent is not None:
        yield _value_row("parent", entity.parent)
    if children := entity.children:
        yield _value_row(f"child 1 of {len(children)}", children[0])
    transform, *others = entity.components
    # The game's own classes are the likeliest to be wanted.
    others.sort(key=lambda part: is_stock(type(part)))
    for component in (transform, *others):
        cells = [(0, type(component).__name__ + ("" if component.enabled else " (disabled)"), BLUE)]
        if component.enabled and (tier := tiers.get(type(component))):
            cells.append((28, tier, _WAYS.get(tier, GREEN)))
        yield Row(cells)
        yield from (_value_row(name, value) for name, value in fields_of(component))


def _value_row(name: str, value: object) -> Row:
    link = value if isinstance(value, Entity) else None
    return Row([(1, str(name), FAINT), (16, brief(value), PLAIN if link is None else PINK)], link)


def list_messages(panel: Panel, meter: Meter, end: int) -> None:
    """List the messages from before tick `end`, newest first, with a row for each class and target."""
    groups: dict[tuple[type, Entity | None], list[tuple[int, object]]] = {}
    for tick, message, target in reversed(meter.messages):
        if tick < end and (len(groups) < _MOST_KINDS or (type(message), target) in groups):
            groups.setdefault((type(message), target), []).append((tick, message))
    panel.heading = Row([(0, "MESSAGES", PLAIN), (9, "the latest of each class to each entity", FAINT)])
    panel.rows = []
    for (_, target), group in groups.items():
        tick, message = group[0]
        text = brief(message) if len(group) == 1 else f"{len(group)}x {brief(message)}"
        to = ("subscribers", FAINT) if target is None else (name_of(target), PINK)
        panel.rows.append(Row([(0, f"{tick:>6}", FAINT), (7, *to), (21, text, PLAIN)], target))

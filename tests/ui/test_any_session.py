"""Whatever a player and a game do to a menu, it is laid out as a new one is, and its copies go on alike."""

import random

import pytest

import pyengine as pe

KEYS = [
    "up",
    "down",
    "left",
    "right",
    "enter",
    "tab",
    "escape",
    "pad_a",
    "pad_b",
    "pad_down",
    "page_down",
    "mouse_left",
    "home",
    "delete",
    "k",
]
STACKS = (pe.Column, pe.Row, pe.Grid, pe.Scroll)
MAKERS = (
    *(lambda text, cls=cls: [cls(padding=len(text) % 3)] for cls in STACKS),
    lambda text: [pe.Scroll(height=30)],
    lambda text: [pe.Panel(), pe.Column(modal=len(text) == 3, focus_group=True)],
    *[lambda text: [pe.Button(text)]] * 4,
    lambda text: [pe.Button(text), pe.Draggable(), pe.Tooltip(text, delay=0)],
    lambda text: [pe.Label(text, align="left"), pe.DropTarget()],
    lambda text: [pe.Checkbox(text)],
    lambda text: [pe.Slider(text)],
    lambda text: [pe.TextField(text, width=50)],
    lambda text: [pe.Text(text)],
    lambda text: [pe.Shape(len(text) + 1, 8)],
)


def family(root):
    found = [root]
    for entity in found:
        found += entity.children
    return found


def meddle(world, chance):
    """One thing that a game might do, and one that a player might."""
    entities, text = family(world.find("root")), "ab\nW"[: chance.randrange(5)] * chance.randrange(1, 4)
    entity, holder = (
        chance.choice(entities),
        chance.choice([e for e in entities if any(c in e for c in STACKS)]),
    )
    part, action = entity.components[-1 if pe.Panel in entity else 1], chance.randrange(12)
    if action < 4:
        world.spawn(*chance.choice(MAKERS)(text), parent=holder)
    elif entity.parent is None:
        pass
    elif action == 4 and len(family(entity)) < 4:
        entity.destroy()
    elif action == 5 and holder not in family(entity):
        entity.parent = holder
    elif action == 6:
        part.visible = chance.random() < 0.7
    elif action == 7 and isinstance(part, pe.Text):
        part.text = text
    elif action == 8 and isinstance(part, STACKS):
        part.align = chance.choice(["left", "center", "right", "fill"])
    elif action == 9:
        part.enabled = chance.random() < 0.7
    key, place, actions = chance.choice(KEYS), chance.choice(entities), world.input
    if place.alive and chance.random() < 0.4:
        actions.mouse.move_to(*place.world_transform[:2])
        actions.mouse.scroll(0, chance.choice([0, 0, 1, -1]))
    actions.press_key(key)
    actions.release_key(key if chance.random() < 0.7 else chance.choice(KEYS))
    actions.type_text(text[:1])


def play(world, seed, ticks):
    chance, digests = random.Random(seed), []
    for _ in range(ticks):
        meddle(world, chance)
        digests.append(world.step() or world.digest())
    return digests


def begin():
    world = pe.World(1)
    world.spawn(pe.Column(), pe.Anchor("top"), name="root")
    return world


@pytest.mark.parametrize("seed", range(8))
def test_the_rewound_and_the_loaded_go_on_as_the_original_did(seed, tmp_path):
    world = begin()
    with pe.Game(world, headless=True) as game:
        play(world, seed, 60)
        meddle(world, random.Random(seed))
        snapshot = world.snapshot()
        world.save(tmp_path / "a.sav")
        future = play(world, -seed, 30)
        game.frame()
        world.restore(snapshot)
    assert play(world, -seed, 30) == future
    assert play(pe.World.load(tmp_path / "a.sav"), -seed, 30) == future


def copy_of(entity, world, parent=None):
    parts = []
    for part in entity.components[1:]:
        if isinstance(part, (*STACKS, pe.Panel, pe.Text)) or (
            pe.Text not in entity and isinstance(part, pe.Shape)
        ):
            names = ["text", "visible", "align", "valign", "padding", "width", "height"]
            parts.append(type(part)(**{name: getattr(part, name) for name in names if hasattr(part, name)}))
    twin = world.spawn(*parts, parent=parent)
    for child in entity.children:
        copy_of(child, world, twin)
    return twin


def places(entity):
    """Of all that shows. How far a list has scrolled is no part of the layout."""
    part = entity.components[-1 if pe.Panel in entity else 1]
    if not part.visible:
        return None
    children = [
        (child.transform.x, pe.Scroll in entity or child.transform.y, inner)
        for child in entity.children
        if (inner := places(child))
    ]
    return getattr(part, "box", None), children


@pytest.mark.parametrize("seed", range(8))
def test_a_layout_that_was_changed_bit_by_bit_is_that_of_a_new_menu(seed):
    world, fresh = begin(), pe.World()
    play(world, seed, 120)
    for draggable in list(world.query(pe.Draggable)):
        draggable.entity.remove(pe.Draggable)
    world.step()
    twin = copy_of(world.find("root"), fresh)
    fresh.step()
    assert places(world.find("root")) == places(twin)

"""What containers do to the drawing of their descendants."""

import pytest

import pyengine as pe

CORNER = {"origin_x": 0, "origin_y": 0}


def test_a_nine_slice_keeps_its_corners_at_any_size(world, look, png):
    panel = pe.Panel(image=png("frame.png", "RGGY", "BWWB", "YGGR"), border=1, width=6, height=4, **CORNER)
    world.spawn(panel)
    assert look(7, 4).rows == ["RGGGGY.", "BWWWWB.", "BWWWWB.", "YGGGGR."]
    panel.width = panel.height = 2
    assert look().rows[:3] == ["RY.....", "YR.....", "......."]
    panel.border = 2
    with pytest.raises(ValueError, match="no middle"):
        look()


def test_a_list_clips_everything_in_it_even_what_is_rotated(world, look, png):
    scroll = world.spawn(pe.Transform(2, 2), pe.Scroll(width=4, height=3, bar_width=0, gap=0, **CORNER))
    for color in ("red", "lime", "blue"):
        row = world.spawn(pe.Label(width=4, height=2, padding=0, background=color), parent=scroll)
    scroll[pe.Scroll].offset = 1
    assert look().rows[1:6] == ["........", "..RRRR..", "..GGGG..", "..GGGG..", "........"]
    world.spawn(pe.Transform(rotation=30, scale_x=30, scale_y=30), pe.Sprite(png("y.png", "Y")), parent=row)
    world.spawn(pe.Transform(7, 7), pe.Shape(2, 2, screen=True))
    scroll[pe.Scroll].offset = 3
    assert look().rows[1:7] == ["........", *["..YYYY.."] * 3, "........", "......WW"]


@pytest.mark.parametrize("cls", [pe.Panel, pe.Label])
def test_hiding_or_fading_a_parent_carries_down(world, look, cls):
    parent = cls(background=(0, 0, 0, 0))
    middle = world.spawn(pe.Transform(4, 4), parent=world.spawn(parent))
    world.spawn(pe.Shape(8, 8, "white", alpha=0.5, screen=True), parent=middle)
    parent.alpha = 0.5
    assert abs(look()[4, 4][0] - 64) <= 1
    parent.visible = False
    assert look().box is None


def test_children_are_over_their_panel_and_under_the_next_whatever_their_age(world, look):
    world.spawn(pe.Transform(500, 500), pe.Camera())
    older = world.spawn(pe.Transform(-2), pe.Shape(4, 2, "red"))
    panel = world.spawn(pe.Transform(4, 1), pe.Panel(width=8, height=2, background="blue", layer=5))
    world.spawn(pe.Transform(7, 1), pe.Panel(width=2, height=2, background="white", layer=5))
    world.spawn(pe.Transform(3), pe.Shape(4, 2, "lime"), parent=panel)
    older.parent = panel
    assert look(8, 2).rows[0] == "RRRRBGWW"


def test_what_is_dragged_is_over_everything_and_unclipped(world, look):
    scroll = world.spawn(pe.Scroll(width=2, height=2, bar_width=0, **CORNER))
    world.spawn(pe.Shape(2, 2, "red"), pe.Draggable(), parent=scroll)
    world.spawn(pe.Transform(6, 1), pe.Panel(width=4, height=2, background="blue", layer=9))
    world.input.mouse.move_to(1, 1)
    world.input.press_key("mouse_left")
    assert look(8, 2).rows[0] == "RR..BBBB"
    world.input.mouse.move_to(6, 1)
    assert look().rows[0] == "....BRRB"


def test_a_fields_text_stays_in_its_box(world, look):
    field = pe.TextField("W" * 40, width=20, padding=2, focusable=False, background="blue")
    world.spawn(pe.Transform(20, 8), field)
    frame = look(40, 16)
    assert frame.box[::2] == (10, 30) and "W" in "".join(frame.rows)


def test_a_panel_and_its_column_are_one_thing_in_the_world(world, look):
    world.spawn(pe.Transform(504, 501), pe.Camera())
    column = pe.Column()
    tag = world.spawn(pe.Transform(502, 501), pe.Panel(screen=False, padding=1, background="blue"), column)
    world.spawn(pe.Label(width=2, height=2, padding=0, background="red"), parent=tag)
    assert look(8, 2).rows[0] == "BRRB...."
    column.alpha = 0.5
    frame = look()
    assert abs(frame[0, 0][2] - 128) <= 1 and abs(frame[1, 0][0] - 128) <= 1
    column.visible = False
    assert look().box is None


def test_loot_from_the_world_is_dragged_over_a_panel(world, look):
    world.spawn(pe.Transform(1, 1), pe.Shape(2, 2, "red"), pe.Draggable())
    world.spawn(pe.Transform(6, 1), pe.Panel(width=4, height=2, background="blue"))
    world.input.mouse.move_to(1, 1)
    world.input.press_key("mouse_left")
    look(8, 2)
    world.input.mouse.move_to(6, 1)
    assert look().rows[0] == "....BRRB"

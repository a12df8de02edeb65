"""Rows, columns, grids, panels, anchors and scrolling lists put their children where the manual says."""

import math

import pytest

import pyengine as pe


def edges(part):
    place = part.entity.world_transform
    box = part.box if hasattr(part, "box") else part.measure()
    return box.left + place.x, box.top + place.y, box.right + place.x, box.bottom + place.y


def block(width, height=10, **options):
    return pe.Label(width=width, height=height, padding=0, **options)


def corner(cls, *arguments, **options):
    return cls(*arguments, origin_x=0, origin_y=0, **options)


@pytest.mark.parametrize(
    ("align", "narrow"), [("fill", (2, 42)), ("left", (2, 22)), ("center", (12, 32)), ("right", (22, 42))]
)
def test_a_column_stacks_and_aligns(world, fill, align, narrow):
    column = corner(pe.Column, gap=3, padding=2, align=align)
    first, second = fill(column, block(40), block(20, 6), at=(0, 0))
    world.step()
    assert (edges(first), edges(second)) == ((2, 2, 42, 12), (narrow[0], 15, narrow[1], 21))
    assert edges(column) == (0, 0, 44, 23)


@pytest.mark.parametrize(
    ("align", "spans"),
    [("left", [(0, 10), (14, 44)]), ("right", [(56, 66), (70, 100)]), ("fill", [(0, 38), (42, 100)])],
)
def test_a_row_uses_its_spare_width(world, fill, align, spans):
    children = fill(corner(pe.Row, width=100, align=align), block(10, 20), block(30), at=(0, 0))
    world.step()
    assert [edges(child)[::2] for child in children] == spans
    assert [edges(child)[1::2] for child in children] == [(0, 20), (5, 15)]


def test_a_grid_sizes_each_track_by_its_largest(world, fill):
    cells = fill(corner(pe.Grid, 2, gap=1), block(10), block(20, 14), block(16), at=(0, 0))
    world.step()
    assert [edges(cell) for cell in cells] == [(0, 0, 16, 14), (17, 0, 37, 14), (0, 15, 16, 25)]
    with pytest.raises(ValueError, match="columns"):
        pe.Grid(0)


def test_a_change_deep_inside_reaches_the_outermost_in_the_same_tick(world, fill):
    panel, row = corner(pe.Panel, padding=5), pe.Row(gap=0)
    (title,) = fill((panel, corner(pe.Column, gap=0)), block(10), at=(0, 0))
    first, second = fill(row, block(10), block(10), parent=panel.entity)
    world.step()
    world.defer(lambda: setattr(second, "width", 50))
    world.step()
    assert (edges(panel), edges(title), edges(first)) == ((0, 0, 70, 30), (5, 5, 65, 15), (5, 15, 15, 25))


def test_children_that_hide_leave_and_arrive_move_the_rest(world, fill):
    column = corner(pe.Column, gap=0)
    first, second, third = fill(column, block(40), block(10), block(10), at=(0, 0))
    first.visible = False
    world.step()
    assert edges(third) == (0, 10, 10, 20)
    first.visible = True
    second.entity.destroy()
    world.step()
    assert edges(third) == (0, 10, 40, 20)
    third.entity.parent = None
    world.step()
    assert (third.box.width, column.box.height) == (10, 10)
    third.entity.parent = column.entity
    first.entity.parent = None
    first.entity.parent = column.entity
    world.step()
    assert (edges(third), edges(first)) == ((0, 0, 40, 10), (0, 10, 40, 20))


def test_texts_and_shapes_are_followed_though_they_say_nothing(world, fill):
    shape, text, last = fill(
        corner(pe.Column, gap=0), pe.Shape(30, 10), pe.RichText("a"), block(4), at=(0, 0)
    )
    world.step()
    top = edges(last)[1]
    shape.height, text.text = 25, "a\n[red]b[/]"
    world.step()
    assert edges(last)[1] == 25 + text.measure().height > top + 15


def test_a_child_may_be_animated_while_its_place_is_unchanged(world, fill):
    first, second = fill(pe.Column(), block(40), block(10))
    world.step()
    first.transform.x += 7
    moved = first.transform.x
    world.restore(world.snapshot())
    second.text = "i"
    world.step()
    assert first.transform.x == moved


def test_a_panel_fits_children_that_it_does_not_place(world, fill):
    panel = pe.Panel(padding=3)
    (child,) = fill(panel, block(10), at=(0, 0))
    child.transform.x = 20
    world.step()
    assert edges(panel) == (12, -8, 28, 8)
    panel.width = 100
    child.transform.y = 30
    world.step()
    assert edges(panel) == (-50, 22, 50, 38)


@pytest.mark.parametrize(
    ("side", "left", "top"),
    [("top_left", 4, 4), ("center", 150, 85), ("right", 296, 85), ("bottom", 150, 166)],
)
def test_an_anchor_keeps_a_box_at_its_side(world, side, left, top):
    label = block(8, align="right")
    world.spawn(label, pe.Anchor(side, 4), parent=world.spawn(pe.Transform(33, 44)))
    world.step()
    label.width = 20
    world.step()
    assert edges(label) == (left, top, left + 20, top + 10)


def test_an_anchor_in_a_column_is_out_of_its_flow(world, fill):
    column = corner(pe.Column, padding=2)
    fill(column, block(50, 30), at=(10, 10))
    badge = block(6, 6)
    world.spawn(badge, pe.Anchor("bottom_right"), parent=column.entity)
    world.step()
    assert (edges(column), edges(badge)) == ((10, 10, 64, 44), (56, 36, 62, 42))


def test_a_pushed_scene_is_laid_out_before_its_first_frame(world):
    label = block(20)
    world.scenes.push(lambda scene: scene.spawn(label, pe.Anchor("top_left")))
    assert edges(label) == (0, 0, 20, 10)


@pytest.mark.parametrize("align", ["left", "center", "right"])
@pytest.mark.parametrize("valign", ["top", "middle", "bottom"])
def test_a_box_stays_put_as_its_text_grows(align, valign):
    texts = ("", "W", "Wake up", "Wake up!\nNow")
    assert len({pe.Label(text, align=align, valign=valign, width=99, height=60).box for text in texts}) == 1


class Counted(pe.Button):
    measured = 0

    def measure(self):
        Counted.measured += 1
        return super().measure()


@pytest.fixture(params=["rows", "a column", "on its entity"])
def long_list(request, world, fill):
    """500 rows of 16 pixels, of which five show."""
    scroll = corner(pe.Scroll, height=80, gap=0)
    rows = [Counted(str(number), height=16, width=60) for number in range(500)]
    if request.param == "a column":
        fill(pe.Column(gap=0), *rows, parent=world.spawn(scroll))
    else:
        fill(scroll if request.param == "rows" else (scroll, pe.Column(gap=0)), *rows, at=(0, 0))
    world.step()
    return scroll, rows


def test_a_list_follows_the_focus_and_wraps_around(long_list, player):
    scroll, rows = long_list
    assert player.tap(*["down"] * 6)[-1] == "6"
    assert (scroll.offset, edges(rows[6])[1::2]) == (32, (64, 80))
    assert player.tap("page_down", "page_up", *["up"] * 7)[:2] == ["11", "6"]
    assert (player.focus, scroll.offset, edges(rows[-1])[3]) == ("499", scroll.max_offset, 80)
    assert (player.tap("down"), scroll.offset) == (["0"], 0)


def test_the_focus_passes_any_number_of_disabled_rows(long_list, player):
    for row in long_list[1][1:300]:
        row.enabled = False
    assert player.tap("down", "up") == ["300", "0"]


def test_the_wheel_and_the_bar_scroll_and_only_rows_in_sight_take_clicks(long_list, world, player, heard):
    (scroll, rows), chosen = long_list, heard(pe.Activated)
    player.point((10, 10))
    world.input.mouse.scroll(0, 1)
    world.step()
    player.click((10, 10))
    player.click((10, 82))
    assert (scroll.offset, [news.entity for news in chosen]) == (24, [rows[2].entity])
    player.hold((64, 3))
    player.let_go((200, 500))
    assert (scroll.offset, len(chosen)) == (scroll.max_offset, 1)


@pytest.mark.parametrize(("offset", "kept"), [(math.inf, 7920), (-5, 0), (math.nan, 0)])
def test_an_offset_comes_back_into_range(long_list, world, offset, kept):
    long_list[0].offset = offset
    world.step()
    assert long_list[0].offset == kept


def test_a_list_shrinks_under_its_offset(long_list, world):
    scroll, rows = long_list
    scroll.show(rows[400].entity)
    world.step()
    for row in rows[7:]:
        row.entity.destroy()
    world.step()
    assert (scroll.offset, edges(rows[6])[3]) == (32, 80)


def test_only_what_changes_or_comes_into_sight_is_measured(long_list, world, player):
    world.input.mouse.move_to(-10, -10)
    Counted.measured = 0
    world.step()
    idle = Counted.measured
    long_list[1][300].text = "changed"
    long_list[0].offset = 4000
    world.step()
    assert idle < 20 and Counted.measured < 100


def test_a_list_is_entered_at_its_end_and_shows_the_disabled_rows_there(world, fill, player):
    column, scroll = pe.Column(), pe.Scroll(height=60)
    fill(column)
    rows = fill(scroll, *"0123456789", parent=column.entity)
    world.spawn(pe.Button("Back"), parent=column.entity)
    rows[0].enabled = rows[-1].enabled = False
    world.step()
    assert (player.tap("up", "up"), scroll.offset) == (["Back", "8"], scroll.max_offset)
    assert (player.tap("down", "down"), scroll.offset) == (["Back", "1"], 0)

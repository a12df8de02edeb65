"""What is out of view costs little, and is right when it comes into view."""

import gc
import random
import weakref

import pytest

import pyengine as pe
from pyengine.render import painters
from pyengine.render.text_cache import TextCache
from pyengine.render.textures import Textures

At = pe.Transform


def calls_of(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or original(*given))
    return calls


@pytest.mark.parametrize("kind", [pe.Text, pe.RichText])
@pytest.mark.parametrize("is_child", [False, True])
def test_text_is_rasterized_only_when_it_nears_a_view(world, look, monkeypatch, kind, is_child):
    made = calls_of(monkeypatch, TextCache, "letters")
    holder = world.spawn(At(5000, 4))
    text = kind("HHH")
    if is_child:
        world.spawn(text, parent=holder)
    else:
        holder.add(text)
    for words in ("AB", "CD", "H"):
        text.text = words
        assert look(40, 8).box is None
    assert made == []
    holder.transform.x = 20
    left, _, right, _ = look().box
    assert len(made) == 1 and right - left < 8


def test_a_long_text_shows_when_only_its_end_is_in_view(world, look):
    world.spawn(At(-1150, 4), pe.Text("H" * 200, align="left"))
    assert look(20, 8).box is not None


def test_an_emitter_out_of_view_is_not_painted(world, look, monkeypatch):
    painted = calls_of(monkeypatch, painters, "draw_particles")
    emitter = world.spawn(At(4, 4), pe.Particles(rate=60, lifetime=0.2))
    look()
    emitter.transform.x = 5000
    for _ in range(60):
        look.games[0].frame()
    painted.clear()
    look()
    assert painted == []


def test_a_large_pool_follows_every_kind_of_change(world, look, png, monkeypatch):
    dice, colors = random.Random(3), {"R": png("r.png", "R"), "G": png("g.png", "G"), "B": png("b.png", "B")}
    images = {letter: pe.Image(name) for letter, name in colors.items()}
    world.preload(images)
    far = [world.spawn(At(9000, 0), pe.Sprite(images["R"])) for _ in range(900)]
    row = [world.spawn(At(x + 0.5, 0.5), pe.Sprite(images["R"])) for x in range(8)]
    shown = ["R"] * 8
    look(8, 1)
    fetched = calls_of(monkeypatch, Textures, "cut")
    for turn in range(25):
        x, letter = dice.randrange(8), dice.choice("RGB")
        if turn % 3 == 0:
            row[x][pe.Sprite].visible, letter = False, "."
        elif turn % 3 == 1:
            row[x][pe.Sprite].image, row[x][pe.Sprite].visible = images[letter], True
        else:
            row[x].destroy()
            row[x] = world.spawn(At(x + 0.5, 0.5), pe.Sprite(images[letter]))
        if turn == 12:
            assert len(fetched) < 30
        if turn in (12, 18):  # enough to move the rows
            for _ in range(300):
                far.pop().destroy()
        shown[x] = letter
        assert look().rows == ["".join(shown)]


def test_a_large_pool_lets_go_of_what_is_destroyed(world, look, png):
    image = pe.Image(png("r.png", "R"))
    for _ in range(900):
        world.spawn(At(9000, 0), pe.Sprite(image))
    entity = world.spawn(pe.Sprite(png("b.png", "B")))
    look()
    reference = weakref.ref(entity[pe.Sprite].image)
    entity.destroy()
    look()
    gc.collect()
    assert reference() is None

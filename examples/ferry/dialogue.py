"""A conversation. It lives in the map's world and keeps its state in fields, so it can be saved midway."""

import math
from dataclasses import dataclass
from functools import partial

from options import Wording, _
from story import LINES, NAMES, Journey
from theme import CREAM, GOLD, PEOPLE, PLUM, Button, Frame, icon

import pyengine as pe

SPEED = 40  # characters a second


@dataclass
class Talked:
    """Posted when a conversation ends, with where its last line led."""

    outcome: str


class Dialogue(Wording, phase=pe.Phase.INPUT):
    """Shows one line, and its answers once the line is typed out."""

    journey: Journey
    key: str

    def start(self) -> None:
        spawn, line = self.world.spawn, LINES[self.key]
        self.speaker, self.more = pe.Label("", GOLD, padding=0), pe.Label("▼", GOLD, visible=False, padding=0)
        values = {"name": self.journey.name, "coin": icon("coin")}
        self.words = pe.RichText("", CREAM, values=values, reveal=0, wrap=250, align="left")
        self.answers = Frame(visible=False, padding=5)

        box = spawn(Frame(blocks_mouse=False), pe.Row(gap=7), pe.Anchor("bottom", 3), parent=self.entity)
        portrait = spawn(pe.Panel(width=40, height=46, background=PLUM, blocks_mouse=False), parent=box)
        face = pe.Sprite(PEOPLE), pe.Animation(PEOPLE, line.speaker)
        spawn(pe.Transform(scale_x=2, scale_y=2), *face, parent=portrait)
        page = spawn(pe.Column(gap=3, width=252, height=46, align="left"), parent=box)
        spawn(self.speaker, parent=page)
        spawn(self.words, parent=page)
        spawn(self.more, pe.Anchor("bottom_right"), parent=box)
        column = spawn(
            self.answers, pe.Column(gap=1), pe.Anchor("bottom_right", 3, y=-61), parent=self.entity
        )
        for key in line.answers.values():
            spawn(Button(align="left", on_activate=partial(self.go, key)), parent=column)

        self.reword()
        self.journey.heard.append(self.key)
        if line.pays:
            self.journey.coins += line.pays
            self.world.audio.play("assets/coin.wav")

    def reword(self) -> None:
        line = LINES[self.key]
        self.speaker.text, self.words.text = _(NAMES[line.speaker]), _(line.text)
        for button, answer in zip(self.answers.entity.children, line.answers, strict=True):
            button[Button].text = _(answer)

    def update(self, dt: float) -> None:
        line, typed = LINES[self.key], self.words.reveal >= self.words.length
        self.words.reveal += SPEED * dt
        self.answers.visible = typed and bool(line.answers)
        self.more.visible = typed and not line.answers
        if any(map(self.world.input.consume, ("talk", "ui_accept", "point"))):
            self.words.reveal = math.inf
            if typed and not line.answers:
                self.go(line.then)

    def go(self, key: str) -> None:
        if key in LINES:
            self.world.add(Dialogue(self.journey, key))
        else:
            self.world.post(Talked(key))
        self.entity.destroy()

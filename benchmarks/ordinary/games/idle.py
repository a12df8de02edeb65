"""Card games and idle games."""

import random
from contextlib import suppress
from typing import NamedTuple

import pyengine as pe

CARD_BACK = pe.Image("card_back.svg")
CARD_FACE = pe.Image("card_face.svg")

game_state = {"cookies": 0.0, "multiplier": 1.25}


def format_number(value):
    for suffix in ["", "K", "M", "B"]:
        if value < 1000:
            return f"{value:.1f}{suffix}"
        value /= 1000
    return f"{value:.1f}T"


class Timer:
    def __init__(self, duration, callback):
        self.duration = duration
        self.callback = callback
        self.elapsed = random.uniform(0, duration)

    def tick(self, dt):
        self.elapsed += dt
        if self.elapsed >= self.duration:
            self.elapsed = 0
            self.callback()


class Bakery(pe.Component):
    def __init__(self):
        self.owned = random.randint(1, 30)
        self.base_cost = 15
        self.base_income = 0.4
        self.label = ""
        self.auto_buy = Timer(1.0, self.buy)

    @property
    def cost(self):
        return int(self.base_cost * 1.15**self.owned)

    @property
    def income(self):
        return self.owned * self.base_income * game_state["multiplier"]

    def buy(self):
        if game_state["cookies"] >= self.cost:
            game_state["cookies"] -= self.cost
            self.owned += 1
        self.label = f"Bakery x{self.owned} ({format_number(self.cost)})"

    def update(self, dt):
        game_state["cookies"] += self.income * dt
        self.auto_buy.tick(dt)


def lerp(a, b, t):
    return a + (b - a) * t


class Card(pe.Component):
    sprite: pe.Sprite = pe.sibling()

    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 100, 140)
        self.home = (x, y)
        self.face_up = False
        self.scale = 1

    def update(self, dt):
        hovered = self.rect.collidepoint(self.world.input.mouse.position)
        if hovered and self.world.input.pressed("select"):
            self.face_up = not self.face_up
            self.sprite.image = CARD_FACE if self.face_up else CARD_BACK
        home_x, home_y = self.home
        self.rect.x = lerp(self.rect.x, home_x, 10 * dt)
        self.rect.y = lerp(self.rect.y, home_y - 20 if hovered else home_y, 10 * dt)
        self.scale = lerp(self.scale, 1.2 if hovered else 1, 10 * dt)
        self.transform.x, self.transform.y = self.rect.center
        self.transform.scale_x = self.transform.scale_y = self.scale


class Spell(NamedTuple):
    name: str
    cost: int
    power: int


SPELLS = [Spell("spark", 1, 2), Spell("bolt", 2, 5), Spell("frost", 3, 7), Spell("meteor", 5, 14)]


class Dragon(pe.Component):
    def __init__(self):
        self.damage_taken = 0

    def hurt(self, amount):
        self.damage_taken += amount


class Duelist(pe.Component):
    def __init__(self):
        self.deck = random.sample(SPELLS * 2, random.randint(3, 8))
        self.hand = []
        self.discard = []
        self.mana = random.uniform(0, 3)

    def start(self):
        self.opponent = self.world.one(Dragon)

    def draw_card(self):
        if not self.deck:
            self.deck, self.discard = self.discard, []
            self.world.random.shuffle(self.deck)
        with suppress(IndexError):
            self.hand.append(self.deck.pop())

    def update(self, dt):
        self.mana += 3 * dt
        if len(self.hand) < 3:
            self.draw_card()
        playable = [card for card in self.hand if card.cost <= self.mana]
        if playable:
            card = max(playable, key=lambda card: card.power)
            self.mana -= card.cost
            self.opponent.hurt(card.power)
            self.hand.remove(card)
            self.discard.append(card)


class FloatingText(pe.Component):
    amount: int = 1
    age: float = 0.0
    lifetime: float = 1.5
    alpha: int = 255
    text: str = ""

    def update(self, dt):
        self.age += dt
        if self.age >= self.lifetime:
            self.entity.destroy()
            return
        progress = self.age / self.lifetime
        self.transform.y -= 40 * (1 - progress) * dt
        self.alpha = int(255 * (1 - progress**2))
        self.text = "+" + str(round(self.amount * min(1, progress * 3)))


def setup(world):
    world.preload(CARD_BACK, CARD_FACE)
    world.spawn(Dragon())


CAST = {
    Bakery: lambda x, y: [Bakery()],
    Card: lambda x, y: [pe.Sprite(CARD_BACK), Card(x, y)],
    Duelist: lambda x, y: [Duelist()],
    FloatingText: lambda x, y: [FloatingText(amount=random.randint(1, 500), age=random.uniform(0, 1.5))],
}

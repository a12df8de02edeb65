"""The grocer's wares, as a scene over the map."""

from functools import partial

from options import _, reword_all
from story import WARES, Journey
from theme import CREAM, GOLD, ITEMS, Button, icon, window

import pyengine as pe


def shop(journey: Journey, world: pe.World) -> None:
    def refresh() -> None:
        purse.values["coins"] = journey.coins
        for ware, button in buttons.items():
            button.enabled = ware not in journey.bag and WARES[ware][1] <= journey.coins

    def buy(ware: str) -> None:
        journey.coins -= WARES[ware][1]
        journey.bag.append(ware)
        world.audio.play("assets/coin.wav")
        refresh()
        reword_all(world)

    purse = pe.RichText(_("You have {coins} {coin}"), CREAM, values={"coin": icon("coin")})
    column = window(world, _("The grocery"), purse, back=world.scenes.pop)
    rows = world.spawn(pe.Scroll(height=84, gap=1), parent=column)
    buttons = {}
    for ware, (name, price, note) in WARES.items():
        row = world.spawn(pe.Row(), parent=rows)
        world.spawn(pe.Sprite(ITEMS, frame=icon(ware)[1]), parent=row)
        buttons[ware] = Button(_(name), align="left", width=116, on_activate=partial(buy, ware))
        world.spawn(buttons[ware], pe.Tooltip(_(note)), parent=row)
        world.spawn(
            pe.RichText("{price} {coin}", GOLD, values={"price": price, "coin": icon("coin")}), parent=row
        )
    world.spawn(Button(_("Leave"), on_activate=world.scenes.pop), parent=column)
    refresh()

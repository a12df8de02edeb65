"""The story as data: who says what, what is for sale, and how far the player has come."""

from dataclasses import dataclass, field

from options import N_


@dataclass
class Journey:
    """What goes with the player through a door, and into a save."""

    name: str
    coins: int = 4
    bag: list[str] = field(default_factory=list)
    heard: list[str] = field(default_factory=list)
    seconds: float = 0.0


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    answers: dict[str, str] = field(default_factory=dict)  # each leads to a line, to "shop" or to ""
    then: str = ""  # where a line without answers leads
    pays: int = 0


PLACES = {"quay": N_("Willow Quay"), "shop": N_("The grocery")}
NAMES = {"ferryman": N_("Ferryman"), "gardener": N_("Gardener"), "grocer": N_("Grocer"), "cat": N_("Cat")}
WARES = {
    "tea": (N_("Hot tea"), 8, N_("It would thaw a ferryman.")),
    "fish": (N_("Smoked fish"), 2, N_("A cat has been asking about it.")),
    "bun": (N_("Honey bun"), 1, N_("Still warm.")),
    "apple": (N_("Apple"), 1, N_("From the tree next door.")),
    "candle": (N_("Candle"), 1, N_("For the far bank.")),
    "socks": (N_("Dry socks"), 2, N_("The boat leaks a little.")),
    "map": (N_("River map"), 1, N_("Mostly blue.")),
}
LINES = {
    "cold": Line(
        "ferryman",
        N_("The last ferry, {name}? My hands are too cold to row. Bring me [gold]hot tea[/], and we'll see."),
        {N_("Where can I get some?"): "where", N_("I could row."): "row", N_("Goodbye."): ""},
    ),
    "where": Line("ferryman", N_("At the [skyblue]grocery[/], under the red roof. It isn't cheap.")),
    "row": Line("ferryman", N_("The last one who said that is still going round in circles.")),
    "warm": Line(
        "ferryman",
        N_("Is that [gold]tea[/]? I can feel my fingers again! Shall we cross?"),
        {N_("Let's go."): "end", N_("Not yet."): ""},
    ),
    "riddle": Line(
        "gardener",
        N_("Twelve coins for a riddle, {name}. What has a bed but never sleeps, and runs but never walks?"),
        {N_("A cabbage."): "wrong", N_("The river."): "right", N_("The ferryman."): "wrong"},
    ),
    "wrong": Line("gardener", N_("Ha! No. Look around you, and try again."), then="riddle"),
    "right": Line("gardener", N_("The river it is! Here: [gold]12[/] {coin}, as promised."), pays=12),
    "weeds": Line("gardener", N_("I had only the one riddle. Now I have only weeds.")),
    "welcome": Line(
        "grocer",
        N_("Come in, {name}, and mind the barrels. What will it be?"),
        {N_("Show me your wares."): "shop", N_("I'm short of coins."): "short", N_("Goodbye."): ""},
    ),
    "short": Line("grocer", N_("The [skyblue]gardener[/] pays anyone who will listen to a riddle.")),
    "stare": Line("cat", N_("The cat looks at you, and then at your lack of fish.")),
    "purr": Line("cat", N_("Prrr. The cat has decided that the [gold]fish[/] is as good as hers.")),
}


def greeting(speaker: str, journey: Journey) -> str:
    """The line that a conversation begins with."""
    return {
        "ferryman": "warm" if "tea" in journey.bag else "cold",
        "gardener": "weeds" if "right" in journey.heard else "riddle",
        "grocer": "welcome",
        "cat": "purr" if "fish" in journey.bag else "stare",
    }[speaker]

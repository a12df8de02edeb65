"""The music: five loops of sixteen bars. A bar is a chord, then eight half beats of melody.

In a melody, - holds the note before and . is a rest. In a bass line, 1, 5 and 8 are steps of the chord.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from synth import RATE, mix, noise, peaking, pitch, tone


class Piece(NamedTuple):
    tempo: int
    voice: str
    bass: str
    drums: str  # a bar of quarter beats: kick, snare and hat
    bars: str


PIECES = {
    "title": Piece(
        92,
        "triangle",
        "1--5--8-",
        "k.......h.....h.",
        """
        Am A4 - - C5 E5 - - - | F F5 - E5 - C5 - - - | C G4 - - C5 E5 - G5 - | G D5 - - - - - . .
        Am A4 - - C5 E5 - A5 - | F A5 - G5 - F5 - C5 - | G D5 - - E5 D5 - B4 - | Am A4 - - - - - . .
        F C5 - F5 - A5 - - - | G B5 - A5 - G5 - D5 - | C E5 - G5 - C6 - B5 - | Am A5 - - - E5 - - -
        Dm F5 - - E5 D5 - F5 - | Am E5 - - D5 C5 - E5 - | E B4 - - - G#4 - B4 - | E E5 - - - - - . .
        """,
    ),
    "marsh": Piece(
        132,
        "reed",
        "1.815.85",
        "k.h.s.h.k.k.s.h.",
        """
        Am A4 . C5 E5 - C5 E5 - | F F5 - E5 C5 - A4 C5 - | C G4 . C5 E5 - G5 E5 C5 | G D5 - - B4 G4 - . .
        Am A4 . C5 E5 - C5 E5 A5 | F A5 - G5 F5 - C5 F5 - | G G5 - D5 B4 - D5 C5 B4 | Am A4 - - - . . E5 G5
        F A5 - - F5 C5 - F5 A5 | G B5 - - G5 D5 - G5 B5 | C C6 - B5 G5 - E5 G5 - | Am A5 - - E5 - - . .
        Dm F5 . F5 E5 D5 - A4 - | Am E5 . E5 D5 C5 - A4 - | E B4 - G#4 B4 E5 - D5 - | E B4 - - - . . . .
        """,
    ),
    "caves": Piece(
        108,
        "triangle",
        "1--1..5.",
        "k.....h.s.....hh",
        """
        Dm D5 - F5 - A5 - - - | Dm G5 F5 E5 - F5 - . . | Bb D5 - F5 - Bb5 - - - | A A5 - E5 - C#5 - . .
        Dm D5 - F5 - A5 - D6 - | C C6 - G5 - E5 - G5 - | Bb F5 - - D5 Bb4 - D5 - | A E5 - - - - - . .
        Gm G5 - Bb5 - D6 - Bb5 - | Dm A5 - - F5 D5 - . . | Gm G5 - Bb5 - D6 - E6 - | Dm F6 - - D6 A5 - . .
        Bb Bb5 - A5 - F5 - D5 - | C E5 - G5 - C6 - G5 - | A A5 - - - E5 - C#5 - | A A4 - - - . . . .
        """,
    ),
    "works": Piece(
        144,
        "square",
        "11811815",
        "k.hhs.h.k.hks.hh",
        """
        Em E4 . E4 G4 B4 - A4 G4 | Em B4 - E5 - B4 - . . | C C5 . C5 B4 G4 - E4 G4 | D A4 - F#4 - D4 - . .
        Em E4 . E4 G4 B4 - E5 F#5 | Em G5 - F#5 E5 B4 - . . | C C5 - E5 - G5 - E5 - | B F#5 - - - D#5 - B4 -
        Am A4 C5 E5 - A5 - E5 - | Em G5 - - E5 B4 - . . | Am A4 C5 E5 - A5 - B5 - | G B5 - - G5 D5 - . .
        C E5 . E5 G5 - E5 C5 - | D F#5 . F#5 A5 - F#5 D5 - | B B4 - D#5 - F#5 - A5 - | B B5 - - - . . . .
        """,
    ),
    "warden": Piece(
        164,
        "reed",
        "18181858",
        "k.hks.h.kkh.s.hs",
        """
        Cm C5 . C5 . Eb5 C5 G5 - | Cm F#5 G5 Eb5 C5 G4 - . .
        Db Db5 . Db5 . F5 Db5 Ab5 - | G G5 - D5 - B4 - G4 -
        Cm C5 . C5 . Eb5 C5 G5 - | Cm C6 - G5 Eb5 G5 - . .
        Ab Ab5 - Eb5 C5 Ab4 C5 Eb5 - | G D5 - - - B4 - . .
        Fm F5 - Ab5 - C6 - Ab5 - | Cm G5 - Eb5 - C5 - . . | Fm F5 - Ab5 - C6 - Db6 - | Cm C6 - - - G5 - . .
        Ab Ab5 G5 Ab5 - Eb5 - C5 - | Db F5 Eb5 F5 - Db5 - Ab4 - | G G4 B4 D5 F5 G5 - B5 - | G D6 - - - . . . .
        """,
    ),
}
DRUMS = {
    "k": tone(150, 0.12, 45, voice="triangle", decay=14) * 0.9,
    "s": mix(noise(0.13, 9000, decay=24), tone(220, 0.06, 160, voice="triangle") / 2) * 0.45,
    "h": np.diff(noise(0.04, RATE, decay=70)) * 0.3,
}


def held(steps: list[str] | str) -> Iterator[tuple[int, str, int]]:
    """Each note's place, name and length."""
    for place, name in enumerate(steps):
        if name not in "-.":
            length = 1
            while place + length < len(steps) and steps[place + length] == "-":
                length += 1
            yield place, name, length


def play(piece: Piece) -> np.ndarray:
    bars = [bar.split() for line in piece.bars.strip().splitlines() for bar in line.split("|")]
    step = 30 / piece.tempo
    track = np.zeros(round(len(bars) * 8 * step * RATE))

    def put(place: float, wave: np.ndarray) -> None:
        """What rings past the end comes round to the start, so the loop has no seam."""
        track[(round(place * step * RATE) + np.arange(len(wave))) % len(track)] += wave

    for number, (chord, *melody) in enumerate(bars):
        if len(melody) != 8:
            raise ValueError(f"bar {number + 1} has {len(melody)} half beats: {melody}")
        start, root = number * 8, pitch(chord.removesuffix("m") + "2")
        triad = [root * 4 * 2 ** (up / 12) for up in (0, 3 if chord.endswith("m") else 4, 7)]
        for place, name, length in held(melody):
            note = tone(pitch(name), length * step * 0.95, voice=piece.voice, decay=2, vibrato=0.006)
            for delay, level in ((0, 0.42), (1.5, 0.12), (3, 0.04)):
                put(start + place + delay, note * level)
        for place, name, length in held(piece.bass):
            hertz = root * {"1": 1, "5": 1.5, "8": 2}[name]
            put(start + place, tone(hertz, length * step * 0.9, voice="triangle", decay=2) * 0.5)
        for place, drum in enumerate(piece.drums):
            put(start + place / 2, tone(triad[(0, 1, 2, 1)[place % 4]], step / 2, decay=14) * 0.1)
            if drum in DRUMS:
                put(start + place / 2, DRUMS[drum] * 0.6)
    return peaking(track, 0.5)


def pieces() -> Iterator[tuple[str, np.ndarray]]:
    for name, piece in PIECES.items():
        yield name, play(piece)

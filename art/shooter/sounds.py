"""The sound effects."""

from collections.abc import Iterator

import numpy as np
from synth import mix, noise, peaking, pitch, tone


def run(notes: str, step: float, last: float, voice: str = "reed") -> np.ndarray:
    """Notes in turn, of which the last rings on."""
    *quick, final = map(pitch, notes.split())
    ending = tone(final, last, voice=voice, decay=3 / last, vibrato=0.008)
    return np.concatenate([*(tone(note, step, voice=voice) for note in quick), ending])


def effects() -> Iterator[tuple[str, np.ndarray]]:
    for name, level, wave in (
        ("jump", 0.22, tone(240, 0.14, 620, decay=10)),
        ("shot", 0.18, mix(tone(1300, 0.1, 300, voice="reed", decay=22), noise(0.04, 9000) / 3)),
        ("spit", 0.25, tone(180, 0.14, 520, voice="triangle", decay=10)),
        ("hit", 0.28, mix(noise(0.08, 6000, 1500, decay=30), tone(300, 0.07, 150) / 2)),
        ("pop", 0.4, mix(noise(0.28, 5000, 400), tone(440, 0.2, 70, decay=12))),
        ("hurt", 0.45, mix(tone(420, 0.28, 110, voice="reed", vibrato=0.2), noise(0.15, 3000) / 2)),
        ("death", 0.45, mix(run("E5 C5 A4 E4 C4 A3", 0.09, 0.5), noise(0.5, 4000, 300, decay=7))),
        ("gem", 0.22, run("E6 A6", 0.05, 0.2, "square")),
        ("heal", 0.3, run("A4 C5 E5 A5", 0.06, 0.3, "triangle")),
        ("checkpoint", 0.3, run("C5 G5 E5 G5 C6", 0.07, 0.4)),
        ("spring", 0.4, tone(130, 0.35, 700, voice="triangle", decay=5, vibrato=0.15)),
        ("slam", 0.6, mix(tone(110, 0.45, 35, voice="triangle"), noise(0.45, 1800, 150, decay=8))),
        ("roar", 0.5, mix(tone(130, 0.9, 60, voice="reed", decay=2, vibrato=0.2), noise(0.9, 900, decay=3))),
        ("blast", 0.7, mix(noise(1.4, 5000, 100, decay=2.5), tone(120, 1.2, 30, voice="triangle", decay=3))),
        (
            "fanfare",
            0.35,
            mix(run("G4 C5 E5 G5 E5 G5 C6", 0.11, 0.8), run("C3 G3 C3", 0.33, 0.8, "triangle")),
        ),
        ("launch", 0.45, noise(3.0, 400, 2400, decay=0.9)),
        (
            "rewind",
            0.16,
            np.concatenate([tone(hertz, 0.11, hertz * 2, decay=0)[::-1] for hertz in (330, 440)]),
        ),
        ("blip", 0.18, tone(pitch("A5"), 0.05, decay=20)),
    ):
        yield name, peaking(wave, level)

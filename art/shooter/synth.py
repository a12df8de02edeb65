"""A small chip synthesizer, which the effects and the music share."""

from pathlib import Path

import numpy as np
import soundfile

RATE = 22050


def pitch(name: str) -> float:
    """In hertz, of a note such as "A4" or "F#3"."""
    step = "C.D.EF.G.A.B".index(name[0]) + name.count("#") - name.count("b")
    return 440 * 2 ** ((step - 9) / 12 + int(name[-1]) - 4)


def shaped(wave: np.ndarray, decay: float) -> np.ndarray:
    """Dying away by `decay` a second, with ends that do not click."""
    time = np.arange(len(wave)) / RATE
    return wave * np.exp(-decay * time) * np.minimum(1, np.minimum(time / 0.003, time[::-1] / 0.015))


def tone(
    start: float,
    seconds: float,
    end: float = 0,
    *,
    voice: str = "square",
    decay: float = 6,
    vibrato: float = 0,
) -> np.ndarray:
    """It is summed from harmonics, so that high notes do not alias."""
    time = np.arange(int(seconds * RATE)) / RATE
    hertz = np.geomspace(start, end or start, len(time))
    hertz *= 1 + vibrato * np.minimum(time * 4, 1) * np.sin(2 * np.pi * 5.5 * time)
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    wave = np.zeros(len(time))
    for n in range(1, max(2, min(24, int(7000 / hertz.max())))):
        if voice == "triangle":
            wave += np.sin(n * np.pi / 2) * np.sin(n * phase) / n**2
        else:
            duty = {"square": 0.5, "reed": 0.25}[voice]
            wave += np.sin(n * np.pi * duty) * np.cos(n * phase) / n * 0.8
    return shaped(wave, decay)


def noise(seconds: float, start: float, end: float = 0, *, decay: float = 12) -> np.ndarray:
    """Random levels, `start` of them a second at first and `end` at last."""
    steps = np.cumsum(np.geomspace(start, end or start, int(seconds * RATE)) / RATE).astype(int)
    wave = np.random.default_rng(1).uniform(-1, 1, steps[-1] + 1)[steps]
    return shaped(np.convolve(wave, (0.25, 0.5, 0.25), "same"), decay)


def mix(*waves: np.ndarray) -> np.ndarray:
    length = max(map(len, waves))
    return sum(np.pad(wave, (0, length - len(wave))) for wave in waves)


def peaking(wave: np.ndarray, level: float) -> np.ndarray:
    return wave * (level / np.abs(wave).max())


def save(path: Path, wave: np.ndarray) -> None:
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for start in range(0, len(wave), RATE):  # the Vorbis encoder wants it in small pieces
            file.write(wave[start : start + RATE])

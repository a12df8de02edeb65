"""The sounds, as sums of sine waves."""

import io
import wave
from collections.abc import Iterator

import numpy as np

RATE = 16000


def seconds(length: float) -> np.ndarray:
    return np.arange(round(length * RATE)) / RATE


def ring(pitch: float, age: np.ndarray, decay: float) -> np.ndarray:
    return np.sin(2 * np.pi * pitch * age) * np.exp(-decay * np.abs(age)) * np.clip(age * 400, 0, 1)


def wav(levels: np.ndarray) -> bytes:
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(levels * 32767).astype("=i2").tobytes())
    return out.getvalue()


def files() -> Iterator[tuple[str, bytes]]:
    notes = enumerate((587.3, 880.0, 1174.7, 1480.0))
    yield "collect.wav", wav(sum(0.2 * ring(pitch, seconds(0.6) - 0.055 * at, 12) for at, pitch in notes))
    yield "bump.wav", wav(sum(0.17 * ring(pitch, seconds(0.35), 16) for pitch in (61, 83, 127, 173, 269)))
    # Each pitch fits a whole number of times in half a second, so that it loops.
    hum = (3 / pitch * np.sin(2 * np.pi * pitch * seconds(0.5) + pitch**2) for pitch in range(48, 400, 14))
    yield "engine.wav", wav(sum(hum))

"""`pyengine model`: check, describe or draw a glTF model."""

from __future__ import annotations

import argparse
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine._core.support.errors import BadValueError
from pyengine.resources.model import Model
from pyengine.resources.paths import portable_path
from pyengine.resources.resource import ResourceError
from pyengine.resources.usage import files_used, is_among
from pyengine.tools.console import listed, say

if TYPE_CHECKING:
    from pyengine.resources.model_data import ModelData
    from pyengine.scene3d.posing import Layer, Piece

_CORNERS = {"triangles": 3, "lines": 2, "points": 1}


def add_command(commands: Any) -> None:
    about = "check, describe or draw a glTF model"
    parser = commands.add_parser("model", help=about, description=f"{about[0].upper()}{about[1:]}.")
    parser.set_defaults(command=_model)
    parser.add_argument("file", metavar="FILE", help="a .gltf or .glb file")
    parser.add_argument("--json", action="store_true", help="print its size, bounds and clips, for a script")
    parser.add_argument("--png", metavar="FILE", help="draw it")
    parser.add_argument("--clip", metavar="NAME", help="pose it with this animation")
    parser.add_argument("--time", metavar="SECONDS", type=float, help="how far into the clip (default: 0)")


def _model(options: argparse.Namespace) -> None:
    from pyengine.scene3d.posing import pieces

    picture = Path(options.png or "")
    if options.png is not None and (picture.suffix.lower() != ".png" or not picture.parent.is_dir()):
        raise BadValueError(
            f"cannot save a picture as {options.png!r}; name a .png file, in a folder that exists"
        )
    with files_used() as sources:
        model = Model(portable_path(options.file, "model").absolute())
        data = model.value
    if options.png is not None and is_among(picture, sources):
        raise BadValueError(
            f"cannot save the picture as '{picture}', which the model uses; name another file"
        )
    layers = _layers(data, options.clip, options.time)
    drawn = pieces(data, layers)
    bounds = _bounds(drawn)
    if bounds is None:
        raise ResourceError(f"{model!r} has transforms so large that its vertices are not finite")
    facts = {
        **{kind: _count(drawn, kind) for kind in _CORNERS},
        "bounds": bounds,
        "clips": [clip.name for clip in data.clips],
        "nodes": model.nodes,
    }
    say(json.dumps(facts) if options.json else _describe(options.file, data, facts))
    if options.png is not None:
        from pyengine.app.model_picture import save_picture

        save_picture(drawn, bounds, picture)


def _layers(data: ModelData, name: str | None, time: float | None) -> list[Layer]:
    """Past its end, a clip holds its last pose."""
    clips = {clip.name: clip for clip in data.clips}
    if name is None:
        if time is not None:
            raise BadValueError("--time is a time within a clip; give --clip too")
        return []
    if name not in clips:
        known = f"it has {listed([repr(name) for name in clips])}" if clips else "it has none"
        raise BadValueError(f"the model has no clip called {name!r}; {known}")
    if not 0 <= (time := time or 0.0) < math.inf:
        raise BadValueError(f"--time must be a number of seconds, 0 or more, not {time}")
    return [(clips[name], min(time, clips[name].duration), 1.0)]


def _count(drawn: list[Piece], kind: str) -> int:
    indices = sum(len(piece.primitive.indices) // 4 for piece in drawn if piece.primitive.topology == kind)
    return indices // _CORNERS[kind]


def _bounds(drawn: list[Piece]) -> list[list[float]] | None:
    """Of the vertices themselves, since a turned box would be too large. None if one is not finite."""
    from pyengine._core.spatial3d.skinning import placed_bounds

    boxes = [placed_bounds(piece.positions, piece.matrix) for piece in drawn] or [(0.0,) * 6]
    if not all(math.isfinite(number) for box in boxes for number in box):
        return None
    sides = list(zip(*boxes, strict=True))
    return [[min(side) + 0.0 for side in sides[:3]], [max(side) + 0.0 for side in sides[3:]]]


def _describe(name: str, data: ModelData, facts: dict[str, Any]) -> str:
    from pyengine.resources.model_data import Texture

    surfaces = {primitive.surface for node in data.nodes for primitive in node.primitives}
    images = {part.pixels for each in surfaces for part in vars(each).values() if isinstance(part, Texture)}
    counts = {
        **{kind[:-1]: facts[kind] for kind in _CORNERS},
        "node": len(data.nodes),
        "material": len(surfaces),
        "texture": len(images),
        "joint": len({joint for skin in {node.skin for node in data.nodes} if skin for joint in skin.joints}),
        "morph target": sum(len(node.weights) for node in data.nodes),
    }
    shown = [
        f"{count:,} {noun}{'s' * (count != 1)}"
        for noun, count in counts.items()
        if count or noun == "triangle"
    ]
    low, high = facts["bounds"]
    size = " x ".join(f"{end - start:.4g}" for start, end in zip(low, high, strict=True))
    first, last = (", ".join(f"{number:.4g}" for number in corner) for corner in (low, high))
    lines = [f"{name}: {', '.join(shown)}", f"size: {size}, from ({first}) to ({last})"]
    parts = dict.fromkeys(node.name for node in data.nodes if node.name and node.primitives)
    others = [name for name in facts["nodes"] if name not in parts]
    for title, names in (("nodes with a mesh", parts), ("other nodes", others)):
        if names:
            lines.append(f"{title}: {listed([repr(name) for name in names], 100)}")
    return "\n".join([*lines, *(f"clip {clip.name!r}: {clip.duration:.3g} s" for clip in data.clips)])

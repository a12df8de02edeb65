"""From glTF animations to named clips."""

from typing import Literal

from pyengine._core.spatial3d.accessors import never_decreases
from pyengine.resources.gltf import limits
from pyengine.resources.gltf.accessors import Accessors
from pyengine.resources.gltf.element import Element
from pyengine.resources.gltf.nodes import Hierarchy, Nodes
from pyengine.resources.model_data import Channel, ModelClip

_Path = Literal["translation", "rotation", "scale", "weights"]
_PATHS: dict[str, tuple[_Path, str]] = {
    "translation": ("translation", "VEC3"),
    "rotation": ("rotation", "VEC4"),
    "scale": ("scale", "VEC3"),
    "weights": ("weights", "SCALAR"),
}
_INTERPOLATIONS: dict[str, Literal["step", "linear", "cubic"]] = {
    "LINEAR": "linear",
    "STEP": "step",
    "CUBICSPLINE": "cubic",
}


class Animations:
    """It finds what the channels move before nodes are made, and reads their keyframes afterwards."""

    def __init__(self, root: Element) -> None:
        self._budget = limits.Budget(limits.CHANNELS, "clips and animation channels")
        self._budget.spend(root.count("animations"))
        self._elements = root.items("animations")
        self._budget.spend(sum(animation.count("channels") for animation in self._elements))
        self._samplers = [_samplers(animation) for animation in self._elements]
        self.moved = {node for samplers in self._samplers for node, path in samplers if path != "weights"}
        """The nodes whose transform a clip changes."""

    def read(self, hierarchy: Hierarchy, nodes: Nodes, accessors: Accessors) -> tuple[ModelClip, ...]:
        clips = []
        for name, samplers in zip(_names(self._elements), self._samplers, strict=True):
            channels, duration = [], 0.0
            for (node, path), sampler in samplers.items():
                times = accessors.read(sampler, "input", "SCALAR")
                accessors.uses.spend(len(times))
                if not never_decreases(times):
                    raise sampler.error("has times that go backward", "input")
                if not times:
                    continue
                duration = max(duration, memoryview(times).cast("f")[-1])
                if path == "weights":
                    places = nodes.drawers.get(node, range(0))
                    width = len(nodes.made[places[0]].weights) if places else 0
                else:
                    place = hierarchy.places[node]
                    places, width = range(place, place + 1), 4 if path == "rotation" else 3
                if width:
                    self._budget.spend(len(places) - 1)
                    interpolation = sampler.choice("interpolation", _INTERPOLATIONS, "LINEAR")
                    values = accessors.read(sampler, "output", _PATHS[path][1])
                    wanted = len(times) * width * (3 if interpolation == "cubic" else 1)
                    if len(values) != wanted:
                        raise sampler.error(
                            f"has {len(values) // 4:,} numbers, not {wanted // 4:,}", "output"
                        )
                    accessors.uses.spend(wanted * len(places))
                    channels += [Channel(at, path, interpolation, times, values) for at in places]
            clips.append(ModelClip(name, duration, tuple(channels)))
        return tuple(clips)


def _samplers(animation: Element) -> dict[tuple[int, _Path], Element]:
    """By node and path. A channel that moves anything else belongs to an extension."""
    found = {}
    for channel in animation.items("channels"):
        target = channel.child("target")
        if target.has("node") and (path := target.text("path")) in _PATHS:
            if (index := channel.integer("sampler")) >= animation.count("samplers"):
                raise channel.error(f"is {index}, but there are {animation.count('samplers')}", "sampler")
            found[target.reference("node", "nodes"), _PATHS[path][0]] = animation.item("samplers", index)
    return found


def _names(animations: list[Element]) -> list[str]:
    """An unnamed one is "animation_0", by index; a second "Walk" is "Walk_2". Given names are kept."""
    given = [animation.text("name", "") for animation in animations]
    taken, unclaimed, names = set(given), set(given), []
    repeats: dict[str, int] = {}
    for index, own in enumerate(given):
        name = stem = own or f"animation_{index}"
        is_free = own in unclaimed if own else name not in taken
        while not is_free:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem}_{repeats[stem]}"
            is_free = name not in taken
        unclaimed.discard(own)
        taken.add(name)
        names.append(name)
    return names

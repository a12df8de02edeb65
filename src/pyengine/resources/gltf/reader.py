"""Reads a .gltf or .glb file into a `ModelData`, on a worker thread.

Only what the default scene draws is decoded. All of that is checked, since native loops will trust it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyengine.resources.gltf import limits
from pyengine.resources.gltf.accessors import Accessors
from pyengine.resources.gltf.clips import Animations
from pyengine.resources.gltf.container import open_document
from pyengine.resources.gltf.images import Images
from pyengine.resources.gltf.materials import read_material
from pyengine.resources.gltf.meshes import Meshes
from pyengine.resources.gltf.nodes import Hierarchy, Nodes
from pyengine.resources.gltf.sources import Sources, path_of, spellings_of
from pyengine.resources.model_data import ModelData
from pyengine.resources.paths import nearby
from pyengine.resources.resource import UnusableFile


def read_model(file: Path) -> ModelData:
    sources = Sources(file)
    root, sources.binary = open_document(sources.read(file))
    hierarchy, animations = Hierarchy(root), Animations(root)
    drawn = {index: root.item("meshes", index) for index in hierarchy.meshes.values()}
    limits.Budget(limits.PIECES, "primitives").spend(sum(mesh.count("primitives") for mesh in drawn.values()))
    used = {
        primitive.reference("material", "materials"): primitive.follow("material", "materials")
        for mesh in drawn.values()
        for primitive in mesh.items("primitives")
        if primitive.has("material")
    }
    images = Images(sources)
    for material in used.values():
        read_material(material, images)
    images.is_measuring = False
    accessors = Accessors(sources)
    reader = Meshes(accessors, {index: read_material(material, images) for index, material in used.items()})
    meshes = {index: reader.read(mesh) for index, mesh in drawn.items()}
    nodes = Nodes(hierarchy, meshes, animations.moved, accessors)
    return ModelData(tuple(nodes.made), animations.read(hierarchy, nodes, accessors))


def named_files(file: Path) -> Iterator[Path]:
    """A model's buffers and images as a player finds them: from its folder, or else by a full path."""
    root, _ = open_document(Sources(file).read(file))
    folder = file.parent.absolute()
    for element in (*root.items("buffers"), *root.items("images")):
        with suppress(UnusableFile):  # the scene may not need it
            if spellings := spellings_of(element):
                path = (
                    nearby(folder, spellings[0]) if os.path.isabs(spellings[0]) else path_of(element, folder)
                )
                yield Path(spellings[0] if path is None else os.path.relpath(path, folder))

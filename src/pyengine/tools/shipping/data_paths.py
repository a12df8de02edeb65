"""The paths that a map, a model, a sprite sheet or another JSON file names."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from pyengine.resources.gltf.reader import named_files
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sheet_file import read_sheet_file
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import MapError
from pyengine.tilemap.tiled.files import open_document, open_json
from pyengine.tilemap.tiled.project import SUFFIX
from pyengine.tilemap.tiled.reader import read_map
from pyengine.tools.file_kinds import ASSET_SUFFIXES, MODEL_SUFFIXES, TILED_SUFFIXES

_OTHER_MAPS = (".xml", ".gz", ".js")
_FOLLOWED = (*ASSET_SUFFIXES, ".json", ".xml")


def paths_in(file: Path) -> set[str]:
    """The paths that a file needs, or may need."""
    if file.suffix.lower() in MODEL_SUFFIXES:
        return _files_of_model(file)
    if file.suffix.lower() in (*TILED_SUFFIXES, *_OTHER_MAPS, ".json"):
        with suppress(MapError):
            if (project := read_map(file).project) is not None:  # which a map does not name
                return _named_in(file) | {Path(os.path.relpath(project, file.parent)).as_posix()}
    return _named_in(file)


def _named_in(file: Path) -> set[str]:
    """The texts in a file that may be paths. One that cannot be read as data has none."""
    suffix = file.suffix.lower()
    with suppress(MapError, ValueError, RecursionError):
        if suffix == ".json" and file.stat().st_size <= limits.FILE_BYTES:
            return {*_paths(json.loads(file.read_bytes(), strict=False)), *_images_of_sheet(file)}
        if suffix == SUFFIX:
            return set(_paths(open_json(file, "project", []).items("propertyTypes")))
    if suffix in (*TILED_SUFFIXES, *_OTHER_MAPS, ".json"):
        for kind in ("map", "tileset", "template"):
            with suppress(MapError):
                return set(_paths(open_document(file, kind, []).values))
    return set()


def _files_of_model(file: Path) -> set[str]:
    """Where it really finds them, which is not always where it says."""
    try:
        return {path.as_posix() for path in named_files(file)}
    except UnusableFile:
        return set()


def _images_of_sheet(file: Path) -> list[str]:
    """Where a sheet really finds its images, which is not always where it says."""
    try:
        images = read_sheet_file(file).images
    except UnusableFile:
        return []
    return [image.name for image in images if image.parent == Path(os.path.abspath(file.parent))]


def _paths(document: object) -> Iterator[str]:
    waiting = [(document, False)]
    while waiting:
        value, is_file = waiting.pop()
        if isinstance(value, str) and (is_file or value[-8:].lower().endswith(_FOLLOWED)):
            text = unquote(value).removeprefix("file://") if value.startswith("file:") else value
            if "\0" not in text:
                yield text.replace("\\", "/")
        elif isinstance(value, dict):
            is_property = value.get("type") == "file"  # in Tiled, which may name any kind of file
            waiting += [
                (item, is_property and key == "value")
                for key, item in value.items()
                if key != "editorsettings"
            ]
        elif isinstance(value, list):
            waiting += [(item, False) for item in value if isinstance(item, str | dict | list)]

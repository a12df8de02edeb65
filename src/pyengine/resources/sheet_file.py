"""Reading the JSON that Aseprite and TexturePacker write beside a packed image.

Both have a "hash" form, whose frames are keyed by name, and an "array" form. TexturePacker's form for Phaser
lists several images under "textures". `read_sheet_file` opens no image, so a tool can call it to learn which
ones a sheet needs.
"""

import json
import math
import os
import re
import reprlib
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from unicodedata import normalize

from pyengine.resources.media import _read
from pyengine.resources.paths import twin_of
from pyengine.resources.resource import OversizedFile, UnusableFile
from pyengine.resources.sizes import SHEET_FILE_BYTES, SHEET_FRAMES, SHEET_IMAGES

_AGAIN = "export it again from Aseprite or TexturePacker, as JSON"
_ALL_FRAMES = "export all the frames with 'Ignore Empty' off, or export no tags"
_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
_NUMBER = re.compile(r"-?\d{1,10}(\.\d{1,20})?", re.ASCII)
_ASEPRITE_NAME = re.compile(r"(.*) (\d{1,9})\.ase(?:prite)?", re.ASCII)
_EXTENSION = re.compile(r"\.[A-Za-z]\w{1,7}\Z")
_LARGEST = 2**31 - 1


class PackedFrame(NamedTuple):
    """Where a frame's pixels are in an image, and where they belong in the whole frame."""

    image: Path
    area: tuple[int, int, int, int]  # as it lies in the image
    rotated: bool  # a quarter turn clockwise
    offset: tuple[int, int]
    size: tuple[int, int]  # before trimming


class Tag(NamedTuple):
    """An animation, with its direction and repeats worked out."""

    frames: list[int]
    loop: bool


class SheetFile(NamedTuple):
    """What a sheet's JSON says. The first three have an item for each frame."""

    frames: list[PackedFrame]
    names: list[str]
    durations: list[float | None]  # in seconds
    tags: dict[str, Tag]

    @property
    def images(self) -> list[Path]:
        """The image files that it names."""
        return list(dict.fromkeys(frame.image for frame in self.frames))


class _RepeatedKeys(dict[str, Any]):
    """A JSON object that has a key twice, since Aseprite can give many frames one name."""

    pairs: list[tuple[str, Any]]


def read_sheet_file(file: Path) -> SheetFile:
    """Raises `UnusableFile` for a bad one, and `OSError` if it cannot be read."""
    root = _parse(file)
    meta = _object(root.get("meta") or {}, "its 'meta'")
    if "frames" not in root and isinstance(root.get("textures"), list):
        pages = [_object(page, "an item of its 'textures'") for page in root["textures"]]
    else:
        pages = [{"image": meta.get("image"), "frames": root.get("frames")}]
    if len(pages) > SHEET_IMAGES:
        raise OversizedFile(f"it has more images than the limit of {SHEET_IMAGES}; split the sheet")
    sheet = SheetFile([], [], [], {})
    for page in pages:
        _add_frames(sheet, page.get("frames"), _find_image(file, page.get("image")))
    if not sheet.frames:
        raise UnusableFile(f"it has no frames; {_AGAIN}")
    _add_aseprite_tags(sheet, meta.get("frameTags") or [])
    _add_named_animations(sheet, _object(root.get("animations") or {}, "its 'animations'"))
    if not sheet.tags and not any(sheet.durations):
        _add_numbered_animations(sheet)
    if not sheet.tags:
        sheet.tags["default"] = Tag(_aseprite_order(sheet.names, has_tags=False)[None], True)
    return sheet


def plain_name(name: str) -> str:
    """A name as any system spells it."""
    return normalize("NFC", name.replace("\\", "/"))


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def _parse(file: Path) -> dict[str, Any]:
    if file.stat().st_size > SHEET_FILE_BYTES:
        raise OversizedFile(f"the file is over the limit of {SHEET_FILE_BYTES >> 20} MiB; split the sheet")
    data = _read(file)
    try:
        # Not strict, because Aseprite leaves a tab or a line break in user data unescaped.
        root = json.loads(data, object_pairs_hook=_keeping_pairs, strict=False)
    except json.JSONDecodeError as error:
        where = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        cause = f"it is not valid JSON ({where})" if error.doc.strip() else "it is empty"
        raise UnusableFile(f"{cause}; {_AGAIN}") from None
    except UnicodeDecodeError as error:
        raise UnusableFile(f"it is not UTF-8 text, from byte {error.start} on; {_AGAIN}") from None
    except (ValueError, RecursionError):
        raise UnusableFile(f"it nests too deeply, or has too long a number; {_AGAIN}") from None
    if not isinstance(root, dict):
        raise UnusableFile(f"it is JSON, but no sprite sheet, as it has no 'frames'; {_AGAIN}")
    return root


def _keeping_pairs(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        found = _RepeatedKeys(found)
        found.pairs = pairs
    return found


def _find_image(file: Path, named: object) -> Path:
    """Older exporters write a full path on the artist's disk, so the image is also sought beside the JSON."""
    if named is None or named == "":
        named = f"{file.stem}.png"
    if not isinstance(named, str) or "\0" in named:
        raise _wrong("its 'image'", named, "a file's name")
    path = PureWindowsPath(named)  # which reads either kind of slash
    given, beside = file.parent / named.replace("\\", "/"), file.parent / path.name
    places = [beside] if path.drive else [beside, given] if path.root else [given, beside]
    places = [Path(os.path.abspath(place)) for place in places]
    return next(filter(None, map(twin_of, places)), places[0])


def _add_frames(sheet: SheetFile, listed: object, image: Path) -> None:
    if not isinstance(listed, dict | list):
        raise UnusableFile(f"it is JSON, but no sprite sheet, as it has no list of 'frames'; {_AGAIN}")
    entries = [(None, entry) for entry in listed] if isinstance(listed, list) else list(listed.items())
    entries = getattr(listed, "pairs", entries)
    if len(sheet.frames) + len(entries) > SHEET_FRAMES:
        raise OversizedFile(f"it has more frames than the limit of {SHEET_FRAMES:,}; split the sheet")
    for key, entry in entries:
        title = f"frame {len(sheet.frames)}"
        entry = _object(entry, title)
        name = _name(entry.get("filename") or "" if key is None else key, f"the filename of {title}")
        title += f" ({reprlib.repr(name)})" if name else ""
        duration = entry.get("duration")
        sheet.frames.append(_packed_frame(entry, image, title))
        sheet.names.append(name)
        sheet.durations.append(
            None if duration is None else _number(duration, f"the duration of {title}", 1) / 1000
        )


def _packed_frame(entry: dict[str, Any], image: Path, title: str) -> PackedFrame:
    def numbers(key: str, letters: str, *, may_be_fractions: bool = False) -> list[int]:
        part = _object(entry.get(key), f"the {key!r} of {title}")
        found = []
        for letter in letters:
            what = f"the {letter!r} in the {key!r} of {title}"
            least = 1 if letter in "wh" else -_LARGEST if may_be_fractions else 0
            read = _number if may_be_fractions else _whole  # TexturePacker can scale sprites
            found.append(round(read(part.get(letter), what, least)))
        return found

    x, y, width, height = numbers("frame", "xywh")
    rotated = entry.get("rotated") or False
    if rotated not in (True, False):
        raise _wrong(f"the 'rotated' of {title}", rotated, "true or false")
    left = top = 0
    if entry.get("spriteSourceSize") is not None or entry.get("trimmed") is True:
        left, top, kept_width, kept_height = numbers("spriteSourceSize", "xywh", may_be_fractions=True)
        padding = (width - kept_width) // 2
        if padding > 0 and width - kept_width == height - kept_height == 2 * padding:  # "Inner Padding"
            x, y, width, height = x + padding, y + padding, kept_width, kept_height
    size = width, height
    if entry.get("sourceSize") is not None or left or top or entry.get("trimmed") is True:
        whole_width, whole_height = numbers("sourceSize", "wh", may_be_fractions=True)
        size = whole_width, whole_height
    if size == (width, height):  # nothing was trimmed; Aseprite's "Split Grid" gives the cell's place
        left = top = 0
    area = (x, y, height, width) if rotated else (x, y, width, height)
    return PackedFrame(image, area, bool(rotated), (left, top), size)


def _add_aseprite_tags(sheet: SheetFile, listed: object) -> None:
    if not isinstance(listed, list):
        raise _wrong("its 'frameTags'", listed, "a list")
    order = _aseprite_order(sheet.names, has_tags=True) if listed else {}
    room, copies = SHEET_FRAMES, dict[str, int]()
    for number, entry in enumerate(listed):
        entry = _object(entry, f"tag {number}")
        name = unique = _name(entry.get("name"), f"the name of tag {number}")
        title = f"the tag {reprlib.repr(name)}"
        first, last = (_whole(entry.get(key), f"the {key!r} of {title}", 0) for key in ("from", "to"))
        frames = order.get(name, [])
        if len(frames) != last - first + 1:
            frames = order[None][first : last + 1]
        if not 0 < len(frames) == last - first + 1:
            raise UnusableFile(
                f"{title} runs from frame {first} to {last}, but the frames are 0 to "
                f"{len(sheet.frames) - 1}; {_ALL_FRAMES}"
            )
        direction = entry.get("direction") or "forward"
        if direction not in _DIRECTIONS:
            raise _wrong(f"the direction of {title}", direction, f"one of {', '.join(_DIRECTIONS)}")
        passes = _whole(entry.get("repeat") or 0, f"the 'repeat' of {title}", 0)
        room -= (last - first + 1) * max(passes, 1)
        if room < 0:
            raise OversizedFile(f"its tags play more frames than the limit of {SHEET_FRAMES:,}; repeat less")
        while unique in sheet.tags:  # Aseprite lets tags share a name
            copies[name] = copies.get(name, 1) + 1
            unique = f"{name} ({copies[name]})"
        sheet.tags[unique] = _played(frames, direction, passes)


def _aseprite_order(names: list[str], *, has_tags: bool) -> dict[str | None, list[int]]:
    """The frames in the order that tags count them, which Aseprite's usual names give away.

    Those under None are the sprite's. "Split Tags" exports each tag's frames apart, under the tag's name.
    """
    matches = [match for name in names if (match := _ASEPRITE_NAME.fullmatch(name))]
    in_file_order: dict[str | None, list[int]] = {None: list(range(len(names)))}
    if len(matches) < len(names) or len(set(names)) < len(names):
        return in_file_order
    runs: dict[str, list[tuple[int, int]]] = {}
    for frame, match in enumerate(matches):
        runs.setdefault(match[1], []).append((int(match[2]), frame))
    if has_tags and len({title.partition(" #")[0].partition(" (")[0] for title in runs}) > 1:
        raise UnusableFile(
            "it holds several sprites, and does not say which each tag belongs to; "
            "export one sprite to a sheet, or export no tags"
        )
    order: dict[str | None, list[int]] = {}
    for title, run in runs.items():
        run.sort()  # a tool that sorts keys puts 10 before 2
        for (number, frame), (following, _) in pairwise(run if has_tags else ()):
            if following > number + 1:
                raise UnusableFile(
                    f"a frame is missing after {reprlib.repr(names[frame])}, so its tags do not fit; "
                    f"{_ALL_FRAMES}"
                )
        order.setdefault(title.partition(" #")[2] or None, []).extend(frame for _, frame in run)
    return in_file_order | order


def _played(frames: list[int], direction: str, passes: int) -> Tag:
    """As Aseprite plays it: each way of a ping-pong is one pass, and it shows an end frame once."""
    if direction.endswith("reverse"):
        frames = frames[::-1]
    if not direction.startswith("pingpong") or len(frames) == 1:
        return Tag(frames * max(passes, 1), not passes)
    there_and_back = frames + frames[-2:0:-1]
    if not passes:
        return Tag(there_and_back, True)
    return Tag((there_and_back * (passes // 2 + 1))[: passes * (len(frames) - 1) + 1], False)


def _add_named_animations(sheet: SheetFile, animations: dict[str, Any]) -> None:
    """TexturePacker's "Auto-detect animations" lists each one's frames by name."""
    numbers = {name: number for number, name in enumerate(sheet.names)}
    room = SHEET_FRAMES
    for name, listed in animations.items():
        title = f"the animation {reprlib.repr(name)}"
        if not isinstance(listed, list) or not listed:
            raise _wrong(title, listed, "a list of frames' names")
        if (room := room - len(listed)) < 0:
            raise OversizedFile(f"its animations play more frames than the limit of {SHEET_FRAMES:,}")
        names = [_name(item, f"a frame of {title}") for item in listed]
        if (missing := next((item for item in names if item not in numbers), None)) is not None:
            raise UnusableFile(
                f"{title} needs the frame {reprlib.repr(missing)}, which is not in this file; "
                "pack it on one sheet, or turn 'Auto-detect animations' off"
            )
        sheet.tags.setdefault(plain_name(name), Tag([numbers[item] for item in names], True))


def _add_numbered_animations(sheet: SheetFile) -> None:
    """Names such as "walk_1.png" and "walk_2.png" make the animation "walk", in the order of the numbers."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for frame, name in enumerate(map(without_extension, sheet.names)):
        stem = name.rstrip("0123456789")
        if 0 < len(name) - len(stem) < 10:
            groups.setdefault(stem.rstrip("_-/. ") or "default", []).append((int(name[len(stem) :]), frame))
    for name, group in groups.items():
        sheet.tags[name] = Tag([frame for _, frame in sorted(group)], True)


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _wrong(what, value, "an object in braces")
    return value


def _name(value: object, what: str) -> str:
    if type(value) not in (str, int):
        raise _wrong(what, value, "text")
    return plain_name(str(value))


def _number(value: Any, what: str, least: int) -> float:
    number = float(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value  # as "repeat" is
    if type(number) not in (int, float) or not least <= number <= _LARGEST:
        raise _wrong(what, value, f"a number from {least:,} to {_LARGEST:,}")
    return float(number)


def _whole(value: object, what: str, least: int) -> int:
    number = _number(value, what, least)
    if number != math.floor(number):
        raise _wrong(what, value, "a whole number")
    return int(number)


def _wrong(what: str, value: object, wanted: str) -> UnusableFile:
    plain = dict(value) if isinstance(value, dict) else value
    state = "is missing" if value is None else f"is {reprlib.repr(plain)}, but must be {wanted}"
    return UnusableFile(f"{what} {state}; {_AGAIN}")

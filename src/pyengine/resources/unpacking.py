"""Turns an exported sheet's frames back into the pictures that the artist drew.

It runs as the sheet loads, on a worker thread. Drawing then needs to know nothing of trimming or rotation, so
origins, flips and turns work as for any image. The price is the memory of the transparent margins.
"""

from pathlib import Path

from pyengine.resources.media import Image, Pixels
from pyengine.resources.resource import OversizedFile, UnusableFile
from pyengine.resources.sheet_file import PackedFrame, read_sheet_file
from pyengine.resources.sheet_pixels import Cell, SheetPixels
from pyengine.resources.sizes import IMAGE_PIXELS

_AGAIN = "export the image and its JSON together again"


def load_exported(file: Path) -> SheetPixels:
    """Read a sheet's JSON and its images. Those become parts of the load, where a reload finds them."""
    sheet = read_sheet_file(file)
    distinct = {frame: number for number, frame in reversed(list(enumerate(sheet.frames)))}
    if sum(frame.size[0] * frame.size[1] + _excess(frame) for frame in distinct) > IMAGE_PIXELS:
        raise OversizedFile(
            f"untrimmed, its frames have more pixels than the limit of {IMAGE_PIXELS:,}; "
            "give them a smaller canvas, or split the sheet"
        )
    loading = {path: Image(path) for path in sheet.images}
    images = {path: image.value for path, image in loading.items()}
    cells = {
        frame: _restore(frame, images[frame.image], f"frame {number} ({sheet.names[number][:60]!r})")
        for frame, number in sorted(distinct.items(), key=lambda item: item[1])
    }
    return SheetPixels(images[sheet.frames[0].image], [cells[frame] for frame in sheet.frames], sheet)


def _excess(frame: PackedFrame) -> int:
    """The work of a frame that claims to be smaller than its packed pixels."""
    return max(frame.area[2] * frame.area[3] - frame.size[0] * frame.size[1], 0)


def _restore(frame: PackedFrame, image: Pixels, title: str) -> Cell:
    x, y, width, height = frame.area
    if x + width > image.width or y + height > image.height:
        raise UnusableFile(
            f"{title} is {width} x {height} pixels at ({x}, {y}), which is not within "
            f"'{frame.image.name}', of {image.width} x {image.height}; {_AGAIN}"
        )
    if not frame.rotated and frame.size == (width, height):
        return Cell(image, frame.area)
    rows = _upright_rows(frame, image)
    (left, top), (width, height) = frame.offset, frame.size
    # Trimming by the grid overhangs the frame with empty pixels, and scaling may round by one.
    for number, row in enumerate(rows, top):
        outside = row[: 4 * max(-1 - left, 0)] + row[4 * max(width + 1 - left, 0) :]
        if any((outside if -1 <= number <= height else row)[3::4]):
            raise UnusableFile(f"{title} has pixels outside its 'sourceSize' of {width} x {height}; {_AGAIN}")
    data = bytearray(4 * width * height)
    for number, row in enumerate(rows, top):
        if 0 <= number < height:
            inside = row[4 * max(-left, 0) : 4 * max(width - left, 0)]
            start = 4 * (number * width + max(left, 0))
            data[start : start + len(inside)] = inside
    return Cell(Pixels(width, height, bytes(data)), (0, 0, width, height))


def _upright_rows(frame: PackedFrame, image: Pixels) -> list[bytes]:
    x, y, width, height = frame.area
    dots, stride = memoryview(image.data).cast("I"), image.width
    corner = y * stride + x
    if frame.rotated:  # it was turned clockwise, so its top row is the column at the right
        starts = reversed(range(corner, corner + width))
        return [dots[start : start + height * stride : stride].tobytes() for start in starts]
    return [
        dots[start : start + width].tobytes() for start in range(corner, corner + height * stride, stride)
    ]

"""The kinds of image file that SDL alone reads wrongly, or not at all."""

import struct
import sys
import zlib
from pathlib import Path

import pytest

import pyengine as pe

MEDIA = Path(__file__).parents[1] / "media"
RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


@pytest.fixture
def load(tmp_path):
    def load(data):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.img"
        file.write_bytes(data)
        image = pe.Image(file).value
        dots = list(struct.iter_unpack("4B", image.data))
        return [dots[start : start + image.width] for start in range(0, len(dots), image.width)]

    return load


def tga(kind, bits, pixels, flags=0x28, palette=b"", palette_bits=0, first=0, size=(2, 1)):
    colors = len(palette) * 8 // (palette_bits or 8)
    header = struct.pack(
        "<3B2HB4x2H2B", 2, bool(palette), kind, first, colors, palette_bits, *size, bits, flags
    )
    return header + b"hi" + palette + bytes(pixels)


PREMULTIPLIED = bytes(494) + b"\4" + struct.pack("<2I", 28, 0) + b"TRUEVISION-XFILE.\0"
TGAS = {
    "alpha": (tga(2, 32, [3, 2, 1, 4, 7, 6, 5, 0]), [(1, 2, 3, 4), (5, 6, 7, 0)]),
    "no alpha": (tga(2, 24, [0, 0, 255, 255, 0, 0]), [RED, BLUE]),
    "padding for alpha": (tga(2, 32, [0, 0, 255, 0, 255, 0, 0, 0], 0x20), [RED, BLUE]),
    "all clear": (tga(2, 32, bytes(8)), [CLEAR, CLEAR]),
    "premultiplied": (tga(2, 32, [0, 0, 51, 51, 0, 0, 0, 0]) + PREMULTIPLIED, [(255, 0, 0, 51), CLEAR]),
    "one bit of alpha": (tga(2, 16, [0, 0xFC, 0, 0], 0x21), [RED, CLEAR]),
    "16 bits": (tga(2, 16, [0, 0x7C, 31, 0], 0x20), [RED, BLUE]),
    "gray and alpha": (tga(3, 16, [9, 1, 90, 2]), [(9, 9, 9, 1), (90, 90, 90, 2)]),
    "compressed gray": (tga(11, 8, [0x81, 9]), [(9, 9, 9, 255)] * 2),
    "black and white": (tga(3, 1, [0x40]), [(0, 0, 0, 255), (255, 255, 255, 255)]),
    "palette": (
        tga(1, 8, [6, 5], 0x28, bytes([3, 2, 1, 4, 7, 6, 5, 9]), 32, 5),
        [(5, 6, 7, 9), (1, 2, 3, 4)],
    ),
    "compressed palette": (tga(9, 8, [1, 1, 0], 0x21, bytes([0, 0, 0, 0xFC]), 16), [RED, CLEAR]),
    "from the right": (tga(10, 24, [0, 0, 0, 255, 0x80, 255, 0, 0], 0x30), [BLUE, RED]),
}


@pytest.mark.parametrize(("data", "row"), TGAS.values(), ids=TGAS)
def test_every_kind_of_tga_keeps_its_colors_and_its_transparency(load, data, row):
    assert load(data) == [row]
    with pytest.raises(pe.ResourceError, match="cut short"):
        load(data.removesuffix(PREMULTIPLIED)[:-1])


def test_a_tga_is_stored_from_the_bottom_unless_it_says_otherwise(load):
    assert load(tga(2, 24, [0, 0, 255, 255, 0, 0], 0, size=(1, 2))) == [[BLUE], [RED]]


def test_a_huge_tga_is_refused_before_it_is_decoded(load):
    with pytest.raises(pe.LimitError, match="65535 x 65535"):
        load(tga(10, 32, [0xFF, 0, 0, 0, 0], size=(65535, 65535)))


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def webp(flags, width, height, *chunks):
    head = chunk(b"VP8X", struct.pack("<I", flags) + threes(width - 1, height - 1))
    return chunk(b"RIFF", b"WEBP" + head + b"".join(chunks))


def threes(*numbers):
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def test_an_animated_webp_gives_its_first_frame_on_a_transparent_canvas(load):
    still = (MEDIA / "orange.webp").read_bytes()
    frames = [chunk(b"ANMF", threes(x, 1, 15, 7, 100) + b"\0" + still[12:]) for x in (2, 0)]
    data = webp(0x12, 21, 10, chunk(b"ANIM", b"\xff" * 6), *frames)
    assert load(data) == [[CLEAR] * 21] * 2 + [[CLEAR] * 4 + row + [CLEAR] for row in load(still)]
    with pytest.raises(pe.ResourceError, match="cut short"):
        load(data[:-1])


def test_a_gifs_first_frame_lies_where_it_does_on_the_canvas(load):
    head = b"GIF89a" + struct.pack("<2H3B", 3, 2, 0x80, 0, 0) + bytes([255, 0, 0, 0, 0, 0])
    frame = b"!\xf9\4\1\0\0\1\0," + struct.pack("<4HB", 1, 1, 1, 1, 0) + b"\2\2\x44\1\0;"
    assert load(head + frame) == [[CLEAR] * 3, [CLEAR, RED, CLEAR]]


def gif(width, height, codes, flags=0):
    """With 256 grays. The codes are of nine bits, where 256 clears the table."""
    head = b"GIF89a" + struct.pack("<2H3B", width, height, 0x87, 0, 0) + bytes(n // 3 for n in range(768))
    packed = sum(code << 9 * at for at, code in enumerate(codes)).to_bytes(2 * len(codes), "little")
    return head + b"," + struct.pack("<4H3B", 0, 0, width, height, flags, 8, len(packed)) + packed + b"\0;"


@pytest.mark.parametrize(
    ("codes", "flags", "grays"),
    [
        ([256, 1, 2, 258, 260, 256, 9, 257], 0, [1, 2, 1, 2, 1, 2, 1, 9]),
        ([256, 0, 4, 2, 6, 1, 3, 5, 7, 257], 0x40, [0, 1, 2, 3, 4, 5, 6, 7]),
    ],
    ids=["compressed", "interlaced"],
)
def test_a_gifs_rows_are_expanded(load, codes, flags, grays):
    assert load(gif(1, 8, codes, flags)) == [[(gray, gray, gray, 255)] for gray in grays]


@pytest.mark.parametrize("codes", [[256, 258], [256, 1, 300], [256, 1, 257], [256, 1, 259, 259, 259]])
def test_a_damaged_gif_is_refused(load, codes):
    with pytest.raises(pe.ResourceError, match="damaged"):
        load(gif(1, 8, codes))


@pytest.mark.parametrize(
    ("paint", "color"),
    [
        ('fill="transparent"', CLEAR),
        ("fill='rgba(255, 0, 0, 0.4)'", (255, 0, 0, 102)),
        ('style="stroke: transparent; fill: rgb(0 0 100% / 40%)"', (0, 0, 255, 102)),
        ('fill="#ff000066"', (255, 0, 0, 102)),
        ('fill="#F006"', (255, 0, 0, 102)),
        ('fill="rgb(255,0,0)" opacity="0.4"', (255, 0, 0, 102)),
    ],
)
@pytest.mark.skipif(sys.platform == "emscripten", reason="Node cannot draw an SVG")
def test_an_svg_keeps_the_alpha_of_its_colors(load, paint, color):
    shape = f'<rect x="1" width="1" height="1" {paint}/>'
    text = f'<!-- {"licence " * 999} --><svg width="2" height="1">{shape}</svg>'
    ((empty, painted),) = load(text.encode("utf-8-sig"))
    assert (empty[3], painted) == (0, pytest.approx(color, abs=1))


def exif(orientation, order="<"):
    mark = b"II" if order == "<" else b"MM"
    return mark + struct.pack(f"{order}HIHHHIH6x", 42, 8, 1, 0x112, 3, 1, orientation)


def png(*chunks):
    header, rows = struct.pack(">2I5B", 3, 2, 8, 0, 0, 0, 0), zlib.compress(b"\0\1\2\3\0\4\5\6")
    chunks = b"IHDR" + header, *chunks, b"IDAT" + rows, b"IEND"
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


TURNED = ["123 456", "321 654", "654 321", "456 123", "14 25 36", "41 52 63", "63 52 41", "36 25 14"]


@pytest.mark.parametrize(("orientation", "rows"), [*enumerate(TURNED, 1), (99, "123 456")])
def test_a_picture_is_turned_as_its_exif_data_says(load, orientation, rows):
    seen = load(png(b"eXIf" + exif(orientation)))
    assert ["".join(str(dot[0]) for dot in row) for row in seen] == rows.split()


def test_a_photograph_is_upright_except_in_a_map_since_tiled_does_not_turn_it(load, tmp_path):
    jpeg, segment = (MEDIA / "orange.jpg").read_bytes(), b"Exif\0\0" + exif(6, ">")
    jpeg = jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(segment) + 2) + segment + jpeg[2:]
    still = (MEDIA / "orange.webp").read_bytes()[12:]
    assert len(load(jpeg)) == len(load(webp(0x08, 16, 8, still, chunk(b"EXIF", exif(6))))) == 16
    (tmp_path / "a.tmx").write_text(
        '<map width="1" height="1" tilewidth="8" tileheight="8">'
        '<imagelayer><image source="0.img"/></imagelayer></map>'
    )
    world = pe.World(assets=tmp_path)
    world.load_map("a.tmx")
    with pe.Game(world, size=(16, 1), headless=True) as game:
        game.screenshot(tmp_path / "frame.png")
    assert load((tmp_path / "frame.png").read_bytes())[0][15][0] > 200

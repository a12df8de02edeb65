"""How large a map may be. Each limit is far above any real map, and is checked before the memory is spent."""

FILE_BYTES = 64 << 20
FILE_ELEMENTS = 2_000_000
CELLS = 64 << 20  # of all layers together; decompressed, each takes four bytes
NESTING = 64  # of groups, and of class properties
CLASS_VALUES = 10_000  # the defaults of one class, with those of the classes in it
COORDINATE = 1 << 24  # of a cell, and the side of a tile
TEXT_SIZE = 4096  # pixels
MAGNITUDE = 10**15  # of a position, size, angle or parallax, so that sums and products of them stay finite
OUTLINE_PARTS = 50_000  # the strips, boxes and slopes into which one solid polygon is cut

from typing import TypeAlias

_Region: TypeAlias = tuple[int, int, int, int]

def paste(
    page: bytearray,
    page_width: int,
    x: int,
    y: int,
    source: bytes,
    source_width: int,
    region: _Region,
    border: bool,
) -> None: ...
def extract(page: bytes | bytearray, page_width: int, region: _Region, faded: bool) -> bytes: ...

__test__: dict[str, str]

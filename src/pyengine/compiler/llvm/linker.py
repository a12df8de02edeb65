"""Linking LLVM's ELF object file into one position-independent image, with its function at the start.

The code calls everything by absolute address, so all that needs linking is its own constants and jump tables.
"""

import struct
from collections.abc import Iterable

from pyengine.compiler.llvm.assembly import Unsupported

_SYMBOL, _RELOCATION = struct.Struct("<IBBHQQ"), struct.Struct("<QIIq")
_ALIGNMENT = 64
# Relocations, by their numbers in each processor's ELF specification.
_RELATIVE_32 = 2, 4, 261  # x86-64's PC32 and PLT32, and AArch64's PREL32
_ARM_PAGE = 275  # ADR_PREL_PG_HI21
_ARM_OFFSET_SHIFTS = {277: 0, 278: 0, 284: 1, 285: 2, 286: 3, 299: 4}  # the kinds of ABS_LO12_NC


def link(sections: Iterable[tuple[bytes, bytes]]) -> bytes:
    """`sections` are the file's names and contents, in its order."""
    names, contents = zip(*sections, strict=True)
    image, starts = bytearray(), {}
    for index, name in enumerate(names):
        if name == b".text" or name.startswith(b".rodata"):
            starts[index] = len(image)
            image += contents[index] + bytes(-len(contents[index]) % _ALIGNMENT)
    assert starts[names.index(b".text")] == 0
    symbols = [
        (section, value) for *_, section, value, _ in _SYMBOL.iter_unpack(contents[names.index(b".symtab")])
    ]
    for index, start in starts.items():
        table = b".rela" + names[index]
        for offset, kind, symbol, addend in _RELOCATION.iter_unpack(
            contents[names.index(table)] if table in names else b""
        ):
            section, value = symbols[symbol]
            if section not in starts:
                raise Unsupported("this processor needs a library function for one of its operations")
            _relocate(image, start + offset, kind, starts[section] + value + addend)
    return bytes(image)


def _relocate(image: bytearray, place: int, kind: int, target: int) -> None:
    """The image is loaded at the start of a page, so its own pages are the process's too."""
    (word,) = struct.unpack_from("<I", image, place)
    if kind in _RELATIVE_32:
        word = (target - place) & 0xFFFFFFFF
    elif kind == _ARM_PAGE:
        pages = (target >> 12) - (place >> 12)
        word |= (pages & 3) << 29 | (pages >> 2 & 0x7FFFF) << 5
    elif kind in _ARM_OFFSET_SHIFTS:
        word |= (target & 0xFFF) >> _ARM_OFFSET_SHIFTS[kind] << 10
    else:
        raise Unsupported(f"LLVM used a relocation of type {kind}")
    struct.pack_into("<I", image, place, word)

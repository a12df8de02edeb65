"""Reading and writing saves from docs/save-format.md alone, to make bad ones whose checksums are right."""

import contextlib
import copy
import hashlib
import json
import random
import struct
import zlib

import park_game

import pyengine as pe

MAGIC = b"\x89PESAVE\n"
ODD = [None, True, -1, 0, 1, 2, 7, 2**31, 2**63, -(2**63), 1e308, "", "x", "__class__", [], {}, [0], [[]]]


def take_apart(file):
    content = zlib.decompress(file.read_bytes()[60:])
    content = content[4 + struct.unpack_from("<I", content)[0] :]  # after the info
    (length,) = struct.unpack_from("<I", content)
    return json.loads(content[4 : 4 + length]), bytearray(content[4 + length :])


def seal(file, content, version=2, size=None):
    stored = zlib.compress(content, 1)
    header = struct.pack("<8sIQQ", MAGIC, version, len(stored), size or len(content))
    file.write_bytes(header + hashlib.sha256(header + stored).digest() + stored)
    return file


def put_together(file, document, blob):
    text = json.dumps(document).encode()
    return seal(file, struct.pack("<II", 0, len(text)) + text + blob)


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


def mangle(document, blob, dice):
    document, blob = json.loads(json.dumps(document)), bytearray(blob)
    if dice.random() < 0.35:
        at = dice.randrange(len(blob) - 8)
        word = struct.pack(
            *dice.choice([("<q", -1), ("<q", 2**62), ("<d", 1e300), ("<d", float("nan")), ("<q", 3)])
        )
        spans = [
            column[1] for pool in document["pools"] for column in pool["columns"].values() if column[1][1]
        ]
        at = dice.choice([at, dice.choice(spans)[0]])
        blob[at : at + 8] = word
        return document, blob
    part = (
        document if dice.random() < 0.5 else document[dice.choice(["entities", "pools", "mail", "managers"])]
    )
    node, key = dice.choice(list(places(part)))
    way = dice.randrange(4)
    if way == 0:
        del node[key]
    elif way == 1 and type(node[key]) is int:
        node[key] += dice.choice([-8, -1, 1, 4])
    else:
        node[key] = [dice.randrange(len(document["values"]))] if way == 2 else copy.deepcopy(dice.choice(ODD))
    return document, blob


def try_mangled(folder, count, seed):
    """Gives how many were refused. The rest may raise as they play, but nothing may crash."""
    world, file = pe.World(1, assets=park_game.FOLDER), folder / "park.sav"
    park_game.build(world)
    world.step(20)
    world.entity(9).destroy()
    world.save(file)
    parts, snapshot, digest, refused = take_apart(file), world.snapshot(), world.digest(), 0
    with pe.Game(world, size=(64, 48), headless=True) as game:
        for number in range(count):
            put_together(file, *mangle(*parts, random.Random(f"{seed} {number}")))
            try:
                world.restore(file)
            except pe.SaveError as error:
                assert "park.sav" in str(error)
                assert world.digest() == digest
                refused += 1
                continue
            for action in (
                game.frame,
                world.digest,
                game.frame,
                *(entity.destroy for entity in world),
                world.step,
            ):
                with contextlib.suppress(Exception):
                    action()
            world.restore(snapshot)
            assert world.digest() == digest
    return refused

"""`pe.Sheet` with the JSON of Aseprite and TexturePacker."""

import json
import shutil

import pytest
from screens import Frame, png  # noqa: F401

import pyengine as pe

STRIP = "RGBY"


def box(x, y=0, w=1, h=1):
    return {"x": x, "y": y, "w": w, "h": h}


def strip(durations=(100, 100, 100, 100), tags=(), image="hero.png"):
    frames = {f"hero {n}.aseprite": {"frame": box(n), "duration": ms} for n, ms in enumerate(durations)}
    return {"frames": frames, "meta": {"image": image, "frameTags": list(tags)}}


def tag(name="run", first=0, last=2, direction="forward", **more):
    return {"name": name, "from": first, "to": last, "direction": direction, **more}


@pytest.fixture
def world(tmp_path):
    return pe.World(seed=1, assets=tmp_path)


@pytest.fixture
def load(world, tmp_path, png):  # noqa: F811
    png("hero.png", STRIP)

    def load(content, name="hero.json"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        world.preload(sheet := pe.Sheet(name))
        world.wait_for_resources()
        return sheet

    return load


def pictures(sheet, tmp_path, width=1, height=1):
    """Each frame as drawn, in letters."""
    world, found = pe.World(assets=tmp_path), []
    sprite = world.add(pe.Sprite(sheet, origin_x=0, origin_y=0))
    with pe.Game(world, headless=True, size=(width, height)) as game:
        for sprite.frame in range(sheet.frame_count):
            game.screenshot(tmp_path / "shot.bmp")
            found.append("/".join(Frame(tmp_path / "shot.bmp").rows))
    return found


@pytest.mark.parametrize("form", ["hash", "array", "textures"])
def test_frames_are_numbered_in_the_files_order_and_found_by_name(load, tmp_path, form):
    frames = {"ui\\z.png": {"frame": box(3)}, "é 1.5.png": {"frame": box(0)}, "a": {"frame": box(2)}}
    listed = [{"filename": name, **entry} for name, entry in frames.items()]
    forms = {
        "hash": {"frames": frames},
        "array": {"frames": listed},
        "textures": {
            "textures": [{"image": "hero.png", "frames": part} for part in (listed[:1], listed[1:])]
        },
    }
    sheet = load(forms[form])
    assert pictures(sheet, tmp_path) == ["Y", "R", "B"]
    assert sheet.names == ("ui/z.png", "é 1.5.png", "a")
    assert [sheet.frame(name) for name in ("ui/z", "ui\\z.png", "e\u0301 1.5", "a")] == [0, 0, 1, 2]
    with pytest.raises(ValueError, match=r"no frame 'ui/x.png'; did you mean 'ui/z.png'"):
        sheet.frame("ui/x.png")


def test_frames_that_share_a_name_are_all_kept(load, tmp_path):
    sheet = load(json.dumps(strip()).replace("hero 1", "hero 0").replace("hero 2", "x").encode())
    assert pictures(sheet, tmp_path) == list(STRIP)
    with pytest.raises(ValueError, match="could be frame 0 or 1"):
        sheet.frame("hero 0")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "image",
    ["..\\hero.png", "C:\\Users\\Zoë\\art\\hero.png", "/gone/hero.png", "\\\\nas\\art\\hero.png", "HERO.PNG"],
)
def test_a_file_from_windows_reads_the_same(load, tmp_path, encoding, image):
    (tmp_path / "data").mkdir()
    text = json.dumps(strip(image=image), indent=1, ensure_ascii=False).replace("\n", "\r\n")
    sheet = load(text.encode(encoding), "data/hero.JSON" if image.startswith("..") else "other.json")
    assert pictures(sheet, tmp_path) == list(STRIP)


@pytest.mark.parametrize(
    ("frame", "kept", "size", "expected"),
    [
        (box(0, 0, 4, 3), box(1, 0, 2, 1), (3, 2), ".RG/..."),  # inner padding
        (box(1, 1, 2, 1), box(16, 32, 2, 1), (2, 1), "RG./..."),  # split by the grid
        (box(1, 1, 3, 3), box(1, 1, 3, 3), (3, 2), ".../.RG"),  # trimmed by the grid
    ],
)
def test_aseprites_other_layouts(load, png, tmp_path, frame, kept, size, expected):  # noqa: F811
    png("hero.png", "    ", " RG ", "    ", "    ")
    entry = {"frame": frame, "spriteSourceSize": kept, "sourceSize": dict(zip("wh", size, strict=True))}
    assert pictures(load({"frames": [entry]}), tmp_path, 3, 2) == [expected]


@pytest.mark.parametrize(
    ("options", "frames", "loop"),
    [
        ({}, "012", True),
        ({"direction": "reverse", "first": 1, "last": 3}, "321", True),
        ({"direction": "pingpong"}, "0121", True),
        ({"direction": "pingpong_reverse"}, "2101", True),
        ({"direction": "pingpong", "last": 1}, "01", True),
        ({"direction": "pingpong", "last": 0, "repeat": "3"}, "000", False),
        ({"repeat": "2"}, "012012", False),
        ({"direction": "pingpong", "repeat": "1"}, "012", False),
        ({"direction": "pingpong", "repeat": "2"}, "01210", False),
        ({"direction": "pingpong_reverse", "repeat": "3"}, "2101210", False),
    ],
)
def test_a_tag_plays_as_in_aseprite(load, options, frames, loop):
    clip = load(strip(tags=[tag(**options)])).clips["run"]
    assert ("".join(map(str, clip.frames)), clip.loop, clip.fps) == (frames, loop, 10)


def test_clips_of_files_with_other_tags_or_none(load):
    def frames_of(content, name):
        return {key: clip.frames for key, clip in load(content, name).clips.items()}

    named = {name: {"frame": box(0)} for name in ("walk_10.png", "sky.png", "walk_9.png", "die/01.png")}
    assert frames_of(strip(), "a.json") == {"default": (0, 1, 2, 3)}
    assert frames_of(strip(tags=[tag(), tag(first=2)]), "b.json") == {"run": (0, 1, 2), "run (2)": (2,)}
    assert frames_of({"frames": named}, "hero.json") == {"walk": (2, 0), "die": (3,)}
    listed = {
        "frames": named,
        "animations": {"go": ["sky.png", "walk_10.png"]},
        "meta": {"image": "hero.png"},
    }
    assert frames_of(listed, "c.json") == {"go": (1, 0)}


def test_tags_follow_aseprites_numbers_when_keys_are_sorted_or_tags_are_split(load):
    content = strip(tags=[tag(first=1, last=10)])
    content["frames"] = {f"hero {n}.aseprite": {"frame": box(0)} for n in range(11)}
    sheet = load(json.dumps(content, sort_keys=True).encode())
    assert [sheet.names[n] for n in sheet.clips["run"].frames] == list(content["frames"])[1:]
    content = strip(tags=[tag("idle", 1, 2), tag("run", 7, 8)])
    content["frames"] = {
        f"hero #{t} {n}.aseprite": {"frame": box(0)} for t in ("idle", "run") for n in (0, 1)
    }
    assert [clip.frames for clip in load(content, "split.json").clips.values()] == [(0, 1), (2, 3)]


def test_a_clip_can_be_changed_and_keeps_its_durations(load):
    sheet = load(strip((50, 100, 250, 100), [tag()]))
    once = sheet.clip("run", loop=False, messages={1: "step"})
    assert (once.durations, once.loop, once.messages) == ((0.05, 0.1, 0.25), False, {1: "step"})
    assert sheet.clip("run", fps=4).durations == (0.25,) * 3
    with pytest.raises(ValueError, match="no clip 'rnu'; did you mean 'run'"):
        sheet.clip("rnu")


@pytest.mark.parametrize("compile", [True, False])
def test_an_animation_waits_for_its_sheet_and_keeps_each_frames_time(load, tmp_path, compile):
    durations = (50, 50, 217, 4)
    load(strip(durations, [tag("idle", 0, 0), tag("run", 0, 3)]))
    world = pe.World(assets=tmp_path, compile=compile)
    hero = world.spawn(pe.Sprite(), pe.Animation("hero.json", "run"))
    world.wait_for_resources()
    by_millisecond = [frame for frame, ms in enumerate(durations) for _ in range(ms)]
    for tick in range(1000):
        assert hero[pe.Sprite].frame == by_millisecond[tick * 1000 // 60 % sum(durations)]
        hero[pe.Animation].play("run")
        world.step()
    assert hero[pe.Sprite].image.frame_count == 4


def test_a_save_holds_the_sheet_by_its_path_within_the_game(world, load, tmp_path, tmp_path_factory):
    sheet = load(strip((50, 100, 250, 100), [tag()]))
    world.spawn(pe.Sprite(sheet), pe.Animation(sheet), name="hero")
    world.spawn(pe.Sprite(sheet), pe.Animation({"once": sheet.clip("run", loop=False)}))
    world.step(4)
    world.save(tmp_path / "a.sav")
    moved = shutil.move(tmp_path, tmp_path_factory.mktemp("moved") / "game")
    loaded = pe.World.load(moved / "a.sav", assets=moved)
    for each in world, loaded:
        each.step(10)
        assert each.find("hero")[pe.Sprite].frame == 2
    assert loaded.digest() == world.digest()
    (moved / "hero.json").unlink()
    with pytest.warns(RuntimeWarning, match="blank in place"):
        blank = pe.World.load(moved / "a.sav", assets=moved)
    with pe.Game(blank, headless=True, size=(1, 1)) as game:
        game.run(ticks=30)
    assert blank.find("hero")[pe.Sprite].image.frame_count == 4


def one(**entry):
    return {"frames": {"a.png": {"frame": box(0), **entry}}}


GAP = json.dumps(strip(tags=[tag()])).replace("hero 3", "hero 4").encode()
BAD = [
    (b"", "is empty"),
    (b" \n", "it is empty"),
    (b'{"frames": {\n"a": ', "not valid JSON .* at line 2"),
    ('{"frames": "é"}'.encode("cp1252"), "not UTF-8"),
    (b"[" * 100_000, "nests too deeply"),
    ([1], "no sprite sheet"),
    ({"layers": []}, "no sprite sheet"),
    ({"frames": []}, "it has no frames"),
    ({"frames": [7]}, "frame 0 is 7"),
    (one(frame=None), r"the 'frame' of frame 0 \('a.png'\) is missing"),
    (one(frame=box(0, w=0)), "the 'w' in the 'frame' of frame 0 .* is 0"),
    (one(frame=box(0.5)), "is 0.5, but must be a whole number"),
    (one(frame=box(float("nan"))), "is nan"),
    (one(frame=box(3, w=2)), r"2 x 1 pixels at \(3, 0\), which is not within 'hero.png', of 4 x 1"),
    (one(frame=box(0, w=2), rotated=True), "1 x 2 pixels"),
    (one(rotated="no"), "must be true or false"),
    (one(trimmed=True), "'spriteSourceSize' of frame 0 .* is missing"),
    (one(spriteSourceSize=box(9), sourceSize=box(0, w=2)), "pixels outside its 'sourceSize'"),
    (one(duration=0), "the duration of frame 0"),
    (one() | {"animations": {"go": ["b.png"]}}, "the animation 'go' needs the frame 'b.png'"),
    (strip(image="heros.png"), "did you mean 'hero.png'"),
    (strip(image="hero.json"), r"cannot load Image\(.*hero.json"),
    (strip(tags=[tag(last=4)]), "the tag 'run' runs from frame 0 to 4, but the frames are 0 to 3"),
    (strip(tags=[tag(direction="up")]), "the direction of the tag 'run' is 'up'"),
    (GAP.replace(b"hero 4", b"bat 0"), "it holds several sprites"),
    (GAP, "a frame is missing after 'hero 2.aseprite'.*Ignore Empty"),
]


@pytest.mark.parametrize(("content", "message"), BAD, ids=range(len(BAD)))
def test_a_bad_file_names_the_cause(load, content, message):
    with pytest.raises(pe.ResourceError, match=rf"cannot load Sheet\('hero.json'\).*{message}"):
        load(content)


@pytest.mark.parametrize(
    "make",
    [
        lambda: b" " * ((16 << 20) + 1),
        lambda: {"textures": [{"frames": []}] * 257},
        lambda: {"frames": [0] * 262_145},
        lambda: one(spriteSourceSize=box(0), sourceSize=box(0, w=16385, h=16384)),
        lambda: strip(tags=[tag(repeat="90000")]),
    ],
)
def test_a_file_past_a_limit_is_refused(load, make):
    with pytest.raises(pe.LimitError, match="the limit of"):
        load(make())


def test_arguments_that_do_not_fit_are_refused():
    with pytest.raises(TypeError, match="give only its path"):
        pe.Sheet("hero.json", 16)
    with pytest.raises(TypeError, match=r"or name the \.json file"):
        pe.Sheet("hero.aseprite")
    with pytest.raises(ValueError, match="2 frames and 1 durations"):
        pe.Clip([0, 1], durations=[0.1])
    with pytest.raises(ValueError, match="durations: 0 cannot be used"):
        pe.Clip([0], durations=[0])

"""Images, fonts, shaders and sound, against what a desktop makes of the same files."""

import hashlib
import io
import random
import wave
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

import pyengine as pe
from ports.toolchains import ROOT

MEDIA = ROOT / "tests/media"
DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
# Taps what reaches the speakers, as the peak of each ear in every block of 128 frames.
EARS = """
    window.peaks = [];
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target, ...rest) {
        if (target instanceof AudioDestinationNode && !(this.context instanceof OfflineAudioContext)) {
            const code = `registerProcessor("ears", class extends AudioWorkletProcessor {
                process([ears]) {
                    this.port.postMessage([0, 1].map((ear) => Math.max(0, ...(ears[ear] ?? []))));
                    return true;
                }
            })`;
            const address = URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
            this.context.audioWorklet.addModule(address).then(() => {
                const ears = new AudioWorkletNode(this.context, "ears");
                ears.port.onmessage = (message) => peaks.push(message.data);
                connect.call(connect.call(this, ears), target);
            });
        }
        return connect.call(this, target, ...rest);
    };
"""


def encoded(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def test_images_have_the_desktops_pixels(play, tmp_path):
    noise = Image.frombytes("RGBA", (37, 21), random.Random(1).randbytes(4 * 37 * 21))
    smooth = Image.merge(
        "RGBA", [Image.radial_gradient("L").rotate(9 * at).resize((90, 70)) for at in range(4)]
    )
    red = b'<rect width="8" height="4" fill="red"/></svg>'
    turned = Image.Exif()
    turned[0x112] = 6
    files = {file.name: file.read_bytes() for file in MEDIA.glob("orange*")} | {
        "noise.png": encoded(noise, "PNG"),
        "palette.png": encoded(noise.quantize(16), "PNG"),
        "wide.png": encoded(noise.resize((4500, 3)), "PNG"),
        "turned.png": encoded(noise, "PNG", exif=turned),
        "turned.jpg": encoded(Image.new("RGB", (16, 8), "gray"), "JPEG", exif=turned),
        "noise.webp": encoded(noise, "WEBP", lossless=True, exact=True),
        "noise.qoi": encoded(noise, "QOI"),
        "smooth.qoi": encoded(smooth, "QOI"),
        "box.svg": b'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4">' + red,
        "plain.svg": b'<?xml version="1.0"?>\n<svg viewBox="0 0 8 4">' + red,
    }
    expected = {}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        pixels = pe.Image(tmp_path / name).value
        expected[name] = [pixels.width, pixels.height, hashlib.sha1(pixels.data).hexdigest()]
    source = f"""
        from hashlib import sha1
        images = {{name: pe.Image(name).value for name in {list(files)}}}
        found = {{key: [it.width, it.height, sha1(it.data).hexdigest()] for key, it in images.items()}}
        print("images", json.dumps(found))
        for name in ("cut.png", "junk.png"):
            try:
                pe.Image(name).value
            except pe.ResourceError as error:
                print("refused", error)
        raise SystemExit
    """
    tab = play(source, files | {"cut.png": files["noise.png"][:2000], "junk.png": b"junk" * 20})
    assert tab.reports("images") == expected
    assert "cut.png" in tab.hears("refused") and "export it again" in tab.hears("refused")


def test_sounds_have_the_desktops_lengths_and_loops(play):
    files = {
        file.name: file.read_bytes() for pattern in ("tone.*", "steps.*") for file in MEDIA.glob(pattern)
    }
    describe = (
        """[[it.duration, *(it._loop or (0, 0))] for it in (pe.Sound(name).value, pe.Music(name).value)]"""
    )
    tab = play(
        f"print('sounds', json.dumps([{describe} for name in {list(files)}]))\nraise SystemExit", files
    )
    for name, found in zip(files, tab.reports("sounds"), strict=True):
        expected = eval(describe, {"pe": pe, "name": MEDIA / name})
        assert found == [pytest.approx(each, abs=1e-3) for each in expected], name


def test_sound_begins_at_the_first_press_and_follows_its_voice(play):
    level = io.BytesIO()
    with wave.open(level, "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes((8192).to_bytes(2, "little") * 2205)
    source = """
        class Desk(pe.Component):
            def start(self):
                self.voice = self.world.audio.play(pe.Sound("level.wav"), loop=True)

            def update(self, dt):
                pressed = self.world.input.pressed
                if pressed("l"):
                    self.voice.pan, self.voice.volume, self.voice.pitch = -1, 0.5, 2
                if pressed("p"):
                    self.voice.paused = not self.voice.paused
                if pressed("m"):
                    self.voice.stop()
                    self.world.audio.play_music(pe.Music("steps.ogg"))

        def setup(world):
            for key in "lpm":
                world.input.bind(key, key)
            world.spawn(Desk())
            world.after(0.5, lambda: print("playing"))

        pe.run(setup)
    """
    files = {"level.wav": level.getvalue(), "steps.ogg": (MEDIA / "steps.ogg").read_bytes()}
    tab = play(
        source,
        files,
        before=EARS + "addEventListener('keydown', () => console.log('before', peaks.length), {once: true})",
    )
    tab.hears("playing")

    def after(key, left, right):
        """The level holds for 300 blocks, which is several turns of each loop."""
        tab.page.keyboard.press(key)
        tab.page.evaluate("peaks.length = 0")
        steady = [pytest.approx([left, right], abs=0.02)] * 300
        tab.until(lambda: tab.page.evaluate("peaks.slice(-300)") == steady, f"the levels after {key}", 30)

    after("x", 0.25, 0.25)
    assert tab.hears("before") == "0"
    after("l", 0.125, 0)
    after("p", 0, 0)
    after("p", 0.125, 0)
    after("m", 8000 / 32768, 8000 / 32768)  # the middle step, which the file's tags loop


def on_both(play, tmp_path, setup, files, backend):
    """The same scene as the page shows it, and as a desktop draws it."""
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    world, names = pe.World(assets=tmp_path), {"pe": pe, "__name__": "scene"}
    exec(setup, names)
    with pe.Game(world, headless=True, backend=backend) as game:
        names["setup"](world)
        game.run(ticks=2)
        game.screenshot(tmp_path / "desktop.png")
    start = (
        f"pe.run(lambda world: (setup(world), world.after(0.2, lambda: print('drawn'))), backend={backend!r})"
    )
    tab = play(f"{setup}\n{start}", files, viewport={"width": 320, "height": 180})
    tab.hears("drawn")
    return tab, Image.open(tmp_path / "desktop.png").convert("RGB")


def difference(one, other):
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean)


LANGUAGES = """
def setup(world):
    lines = "Größe, AVATAR and Ễ", "שלום (עולם) 12, hello", "مرحبا بالعالم 25"
    lines += ("Жёлтый дом, очень длинный текст для строки",)
    for row, line in enumerate(lines):
        text = pe.Text(line, font="font.ttf", size=20, wrap=280, valign="top")
        world.spawn(pe.Transform(160, 6 + 36 * row), text)
"""


@pytest.mark.skipif(not DEJAVU.exists(), reason="needs fonts-dejavu-core")
def test_text_in_a_font_file_lies_where_it_does_on_a_desktop(play, tmp_path):
    tab, desktop = on_both(play, tmp_path, LANGUAGES, {"font.ttf": DEJAVU.read_bytes()}, "sdl")
    picture = tab.picture()
    for row in range(4):
        band = (0, 36 * row, 320, 36 * row + (36 if row < 3 else 72))
        assert picture.crop(band).getbbox() == pytest.approx(desktop.crop(band).getbbox(), abs=4)
    assert difference(picture.reduce(10), desktop.reduce(10)) < 3


SHADED = """
class Swap(pe.Material, shader="swap.glsl"):
    amount: float = 1.0

def setup(world):
    world.spawn(pe.Transform(80, 60, rotation=20, scale_x=4, scale_y=4), pe.Sprite("orange.bmp"), Swap())
    world.spawn(pe.Transform(200, 100), pe.Shape(90, 60, "white"), pe.Light(radius=120))
    world.spawn(pe.Transform(160, 160), pe.Text("Shaders"))
    world.add(pe.Ambient("#808080"))
    world.add(pe.Bloom())
"""
SWAP = b"vec4 shade(vec2 uv) { return mix(source(uv), source(uv).bgra, amount); }"


def test_shaders_draw_as_on_a_desktop_even_after_the_context_is_lost(play, tmp_path):
    files = {"swap.glsl": SWAP, "orange.bmp": (MEDIA / "orange.bmp").read_bytes()}
    tab, desktop = on_both(play, tmp_path, SHADED, files, "auto")
    assert difference(tab.picture(), desktop) < 0.5
    tab.page.evaluate("""async () => {
        const extension = webgl.getContext("webgl2").getExtension("WEBGL_lose_context");
        extension.loseContext();
        await new Promise((resolve) => setTimeout(resolve, 500));
        extension.restoreContext();
    }""")
    tab.until(lambda: difference(tab.picture(), desktop) < 0.5, "the picture to come back", 30)


def test_a_shaders_error_names_its_line(play):
    broken = b"vec4 shade(vec2 uv) {\n" + b"    missing += 1.0;\n" * 60 + b"    return source(uv);\n}"
    files = {"swap.glsl": broken, "orange.bmp": (MEDIA / "orange.bmp").read_bytes()}
    assert "swap.glsl:2: 'missing' : undeclared identifier" in play(SHADED + "pe.run(setup)", files).ending()


SOLID = """
def setup(world):
    world.spawn(pe.Transform3D(y=2, z=6, pitch=-15), pe.Camera3D())
    world.spawn(pe.Transform3D(y=-1), pe.Mesh(pe.Model.box(12, 0.1, 12), color="white"))
    world.spawn(pe.Transform3D(x=-1.5, yaw=30), pe.Mesh(pe.Model.cube(2), color="teal"))
    world.spawn(pe.Transform3D(x=1.5), pe.Mesh(pe.Model.sphere(1), color="orange", alpha=0.7))
    world.spawn(pe.Transform3D(y=2), pe.Billboard("orange.bmp"))
    world.spawn(pe.Transform3D(y=1, z=2), pe.PointLight())
    world.add(pe.Sun())
    world.add(pe.Skybox("orange.bmp"))
    world.spawn(pe.Transform(160, 170), pe.Text("3D", screen=True))
"""


def test_a_3d_scene_draws_as_on_a_desktop(play, tmp_path):
    tab, desktop = on_both(play, tmp_path, SOLID, {"orange.bmp": (MEDIA / "orange.bmp").read_bytes()}, "auto")
    assert len(desktop.getcolors(1 << 24)) > 500 and difference(tab.picture(), desktop) < 1

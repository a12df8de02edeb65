"""The default tests of `dev.py windows` and `dev.py arm`: those whose result a platform can change."""


def _files(folder: str, names: str) -> list[str]:
    return [f"tests/{folder}/test_{name}.py" for name in names.split()]


# The C compiler, the C library, the calling convention and the width of a `long`.
_EXACTNESS = [
    *_files("compiler/blocks", "operators corners"),
    *_files("compiler/ir", "numbers_at_the_edges dedicated_rules continuations python_versions"),
    *_files("compiler", "machine_code"),
    *_files("core/misuse", "numbers"),
    *_files("values", "vectors_and_boxes models"),
    *_files("ecs", "fields arrays"),
    *_files("render", "batching"),
]

WINDOWS = [
    *_EXACTNESS,
    *("tests/saves", "tests/recordings", "tests/resources", "tests/backends", "tests/app", "tests/tools"),
    *_files("tilemap", "loading reading saved_maps untidy_maps"),
]
# Its system is Linux, and qemu is slow, so less of what concerns files.
ARM = [
    *_EXACTNESS,
    *_files("saves", "old_versions saves data digests"),
    *_files("recordings", "replay recording_files players_files"),
    *_files("resources", "image_kinds sound_files"),
    *_files("backends/sdl", "devices mixing"),
    *_files("physics", "bodies"),
    *_files("tools", "command_line"),
]

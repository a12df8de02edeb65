"""The default tests of `dev.py windows` and `dev.py arm`: those whose result a platform can change."""


def _files(folder: str, names: str) -> list[str]:
    return [f"tests/{folder}/test_{name}.py" for name in names.split()]


def _tests(file: str, names: str) -> list[str]:
    return [f"tests/{file}.py::test_{name}" for name in names.split()]


# The C compiler and library, the calling convention, the width of a `long`, and the stored files.
_EVERYWHERE = [
    *_tests("compiler/blocks/test_operators", "shifts hypot_equals_cpythons_on_many_values"),
    *_tests("compiler/test_machine_code", "a_kernel_stops_for_exits_and_reports_only_real_writes"),
    *_tests("compiler/test_machine_code", "one_long_loop_is_hot_too"),
    *_files("values", "vectors_and_boxes 3d_values"),
    *_files("scene3d", "transform3d posing rays triggers"),
    *_files("saves", "old_versions data"),
    *_files("recordings", "players_files"),
    *_tests("recordings/test_replay", "the_version_1_recording_still_plays"),
    *_files("resources", "image_kinds"),
    *_files("backends/sdl", "devices"),
]

WINDOWS = [
    *_files("backends/sdl", "windows_desktop releasing"),
    *_EVERYWHERE,
    *_tests("compiler/blocks/test_operators", "one_operand"),
    *_tests("compiler/ir/test_numbers_at_the_edges", "a_function_of_one_number"),
    *_files("saves", "saves settings files_in_saves"),
    *_files("recordings", "recording_files"),
    *_tests("recordings/test_other_processes", "the_demo_fixes_its_hash_seed_too"),
    *_files("resources", "resource_files"),
    *_files("tilemap", "loading"),
    *_files("tools", "command_line outputs run_command"),
    *_files("tools/reload", "ways_of_saving"),
    *_files("tools/shipping", "new package_contents"),
]
# qemu is slow, and files and tools are as on any Linux.
ARM = _EVERYWHERE

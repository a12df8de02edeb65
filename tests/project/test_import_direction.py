"""Imports point one way, in the core and in the Python packages, as docs/architecture.md sets out."""

import ast
import functools
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"
CORE, PACKAGE = SOURCE / "core", SOURCE / "pyengine"

# Lowest first. Each may import only those on earlier lines.
CORE_LAYERS = """
    support
    values
    storage
    vm
    ecs
    intrinsics snapshot collision audio
    navigation render
    spatial3d
"""
PACKAGE_LAYERS = """
    _core
    values
    ecs
    compiler resources timing input
    graphics physics audio
    tilemap ui gameplay
    navigation scene3d
    saves
    world
    recordings render
    backends
    app
    learning
    tools samples
"""


def levels(layers):
    return {name: level for level, line in enumerate(layers.strip().splitlines()) for name in line.split()}


def python_imports(node, *, for_types=False, is_lazy=False):
    """Each engine module that is imported, and whether only for annotations, or only inside a function."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ImportFrom):
            names = [f"{child.module}.{alias.name}" for alias in child.names]
        else:
            names = [alias.name for alias in child.names] if isinstance(child, ast.Import) else []
        yield from ((name, for_types, is_lazy) for name in names if name.startswith("pyengine."))
        is_guard = isinstance(child, ast.If) and "TYPE_CHECKING" in ast.unparse(child.test)
        is_function = isinstance(child, ast.FunctionDef)
        yield from python_imports(child, for_types=for_types or is_guard, is_lazy=is_lazy or is_function)


@functools.cache
def modules():
    found = {}
    for file in PACKAGE.rglob("*.py"):
        parts = file.relative_to(SOURCE).with_suffix("").parts
        if len(parts) > 2 and "template" not in parts:
            found[".".join(parts).removesuffix(".__init__")] = ast.parse(file.read_text(encoding="utf-8"))
    return found


@pytest.mark.parametrize(
    ("root", "layers"), [(CORE, CORE_LAYERS), (PACKAGE, PACKAGE_LAYERS)], ids=["core", "python"]
)
def test_every_file_is_in_a_layer(root, layers):
    present = {path.name for path in root.iterdir() if not path.name.startswith(("__", ".", "py.typed"))}
    assert present == set(levels(layers))


def test_the_core_imports_only_lower_groups_and_no_python_package():
    level, upward = levels(CORE_LAYERS), []
    for root in (CORE, PACKAGE / "_core"):
        for file in root.glob("*/**/*"):
            if file.suffix in (".pyx", ".pxd", ".h", ".py"):
                text, own = file.read_text(encoding="utf-8"), file.relative_to(root).parts[0]
                used = re.findall(r"(?:from|import) pyengine\.(?:_core\.)?(\w+)", text)
                used += re.findall(r'(?:from|include) "(\w+)/[\w/]+\.h"', text)
                upward += re.findall(r"(?:from|import) pyengine\.(?!_core)\w+", text)
                upward += [(file.name, to) for to in used if to != own and level.get(to, 99) >= level[own]]
    assert upward == []


def test_a_package_imports_only_lower_packages_and_names_world_only_for_types():
    level, upward = levels(PACKAGE_LAYERS), []
    for module, tree in modules().items():
        own = module.split(".")[1]
        for name, for_types, _ in python_imports(tree):
            to = name.split(".")[1]
            is_world_type = for_types and name == "pyengine.world.world.World"
            if to != own and level[to] >= level[own] and not is_world_type:
                upward.append((module, name))
    assert upward == []


def test_no_modules_import_each_other_at_run_time():
    trees = modules()
    graph = {
        module: {
            name if name in trees else name.rpartition(".")[0]
            for name, for_types, is_lazy in python_imports(tree)
            if not for_types and not is_lazy
        }
        for module, tree in trees.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= set(trees)


def test_only_the_sdl_back_end_imports_sdl():
    importers = [
        file.relative_to(SOURCE).as_posix()
        for file in SOURCE.rglob("*")
        if file.suffix in (".py", ".pyx", ".pxd", ".h")
        and re.search(
            r"(?m)^\s*(import|from) sdl2\b" if file.suffix == ".py" else r"SDL_", file.read_text("utf-8")
        )
    ]
    assert importers == ["pyengine/backends/sdl/library.py"]

"""Importing the compilers without stalling a frame: while a game loads, or else one module per time slice."""

import builtins
import importlib
import math
import sys

from pyengine._core.vm.ir.method import BUILD_REFUSAL

_BLOCKS = (
    "graph values flow arithmetic identities assumptions context members comparisons functions calls tables "
    "source expressions statements methods precheck assemble compilation"
)
_IR_CORE = "primitives reflection containers engine spawning destroying"
_IR = (
    "runtime prelude bytecode continuation body state emitter doubles makers formats builder liveness joins "
    "models models.registry models.vectors models.boxes models.linked rules rules.registry rules.arithmetic "
    "rules.sequences rules.variables rules.bare_rows rules.attributes rules.mappings rules.text "
    "rules.operators rules.functions rules.iteration rules.structure rules.classes rules.geometry "
    "rules.engine rules.calls specialiser compilation"
)
# Each comes after all that it imports, so that no step imports more than one.
MODULES = (
    "opcode",
    "dis",
    "ast",
    "inspect",
    "tokenize",
    "pyengine._core.vm.blocks.symbols",
    "pyengine._core.vm.blocks.guards",
    "pyengine._core.vm.blocks.uniforms",
    "pyengine.compiler.blocks",
    *(f"pyengine.compiler.blocks.{name}" for name in _BLOCKS.split()),
    "pyengine._core.ecs.converting",
    "pyengine._core.intrinsics",
    *(f"pyengine._core.intrinsics.{name}" for name in _IR_CORE.split()),
    "pyengine.compiler.ir",
    *(f"pyengine.compiler.ir.{name}" for name in _IR.split() if BUILD_REFUSAL is None),
)
_VEC3 = "pyengine._core.values.vec3"
_MODELS_3D = "models models.registry models.vectors models.vectors3d models.quaternions models.linked3d"
MODULES_3D = (  # for a game that has imported Vec3
    "pyengine._core.values.quat",
    "pyengine._core.ecs.linked3d",
    *(f"pyengine.compiler.ir.{name}" for name in _MODELS_3D.split()),
    "pyengine.compiler.blocks.vectors",
    *(["pyengine.compiler.ir.rules.geometry3d"] if BUILD_REFUSAL is None else []),
)
_STEP = 0.0012  # the seconds that a slice must have; an import cannot be divided
_BUILTINS = {name: value for name, value in vars(builtins).items() if not name.startswith("_")}


def import_compilers(seconds: float = math.inf) -> bool:
    """Import the compilers: all of them, or one module if time is limited. True if compiling can begin."""
    return import_in_slices(MODULES + MODULES_3D if _VEC3 in sys.modules else MODULES, seconds)


def import_in_slices(modules: tuple[str, ...], seconds: float) -> bool:
    for name in modules:
        if name not in sys.modules:
            if seconds >= _STEP:
                importlib.import_module(name)
            if seconds < math.inf:
                return False
    return True


def pin_builtins(package: str) -> None:
    """Give a package's modules the built-ins as globals, so that replacing one cannot mislead them."""
    for name in MODULES + MODULES_3D:
        if name.startswith(f"{package}.") and name in sys.modules:
            namespace = vars(sys.modules[name])
            namespace |= _BUILTINS | namespace

"""Compiles a method's source into a program for the core's executor.

The method stays the truth: a program gives exactly its results, or exits to it for that entity.
Compiling runs none of the game's code, so its objects are judged by `type()`: `isinstance` asks for their
`__class__`, which a proxy answers with that of whatever it wraps.
"""

from types import FunctionType

from pyengine._core.vm.blocks.program import Program
from pyengine.compiler.blocks.assemble import assemble
from pyengine.compiler.blocks.assumptions import Assumptions
from pyengine.compiler.blocks.methods import translate
from pyengine.compiler.blocks.precheck import precheck
from pyengine.compiler.blocks.values import Leave


def compile_method(assumptions: Assumptions) -> Program:
    """Compile the method that the assumptions are about. One that cannot compile gives a refusal."""
    program = _program(assumptions)
    assumptions.graph.release()
    return program


def _program(assumptions: Assumptions) -> Program:
    function = assumptions.function
    try:
        if type(function) is not FunctionType:
            raise Leave("it is not a plain method")
        assumptions.check_plain(assumptions.cls, "__getattribute__")
        precheck(assumptions, function)
        return assemble(translate(assumptions, function), assumptions)
    except Leave as leave:
        refusal = leave.site
    except RecursionError:
        refusal = Leave("it is nested too deeply").site
    except Exception as error:  # the method can always be run, so no fault of ours may stop a game
        refusal = Leave(f"the compiler failed with {type(error).__name__}: {error}").site
    inputs = [(item, -1) for item, _ in assumptions.inputs()]
    return Program(
        function, sources=assumptions.sources(), inputs=inputs, inlined=assumptions.inlined, refusal=refusal
    )

"""Compiles a method's source into a program for the core's executor.

The method stays the truth: a program gives exactly its results, or exits to it for that entity.
Compiling runs none of the game's code, so its objects are judged by `type()`: `isinstance` asks for their
`__class__`, which a proxy answers with that of whatever it wraps.
"""

from types import FunctionType

from pyengine._core.program import Program
from pyengine.compiler.assemble import assemble
from pyengine.compiler.graph import Graph
from pyengine.compiler.methods import translate
from pyengine.compiler.surroundings import Surroundings
from pyengine.compiler.values import Leave


def compile_method(cls: type, manager: object | None, world: object) -> Program:
    """The program for `cls.update`, or for the manager's `each` over `cls`. No method is an error."""
    graph = Graph()
    surroundings = Surroundings(graph, cls, manager, world)
    function = surroundings.function
    try:
        if type(function) is not FunctionType:
            raise Leave("it is not a plain method")
        surroundings.check_plain(cls, "__getattribute__")
        return assemble(translate(surroundings, function), surroundings)
    except Leave as leave:
        refusal = leave.site
    except RecursionError:
        refusal = Leave("it is nested too deeply").site
    except Exception as error:  # the method can always be run, so no fault of ours may stop a game
        refusal = Leave(f"the compiler failed with {type(error).__name__}: {error}").site
    inputs = [(item, -1) for item, _ in surroundings.inputs()]
    return Program(
        function, sources=surroundings.sources(), inputs=inputs, inlined=surroundings.inlined, refusal=refusal
    )

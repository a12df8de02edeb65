"""The block compiler's back end, which turns a graph into a `Program`.

`compilation` calls `assemble`. It removes dead nodes, hoists uniform ones into a prologue that runs once for
all entities, and allocates registers in one linear scan.
"""

from collections.abc import Iterable

from pyengine._core.vm.blocks.program import Program
from pyengine.compiler.blocks.assumptions import Assumptions
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.methods import Translation
from pyengine.compiler.slicing import checkpoint, paced
from pyengine.ecs.component import Transform

_SECONDS_AN_INSTRUCTION = 0.3e-6  # the core's time to validate one instruction
_PROBES = ("alive", "reach", "fetch")
_Instruction = tuple[str, int, tuple[int, ...], object]


def assemble(translation: Translation, assumptions: Assumptions) -> Program:
    """The program that computes the translation's results."""
    graph = assumptions.graph

    def kept(node: Node) -> Node:
        # A load may be the pool's own memory, which commits and exits change.
        return graph.apply("copy", node) if node.operation == "load" else node

    results = {
        column: kept(node)
        for column, node in translation.results.items()
        if node is not assumptions.load(*column)
    }
    exits = [] if translation.exit_codes is graph.false else [kept(translation.exit_codes)]
    inputs = assumptions.inputs()
    outputs = [*results.values(), *exits]
    nodes = _needed(graph.nodes, outputs)
    uniforms = [node for node in paced(nodes) if node.uniform]
    loads = [node for node in paced(nodes) if node.operation == "load"]
    steps = [node for node in paced(nodes) if node.operands and not node.uniform]
    registers = _allocate([*uniforms, *loads], steps, outputs)

    def transfer(column: tuple[type, int], node: Node) -> tuple[int, int, int]:
        return assumptions.source_index(column[0]), column[1], registers[node]

    def instruction(node: Node) -> _Instruction:
        operands = (*node.operands, node.operands[0], node.operands[0])[:3]
        detail = node.detail
        if node.operation in _PROBES:
            detail = assumptions.source_index(detail[0]), detail[1]
        return node.operation, registers[node], tuple(registers[item] for item in operands), detail

    prologue = [instruction(node) for node in paced(uniforms) if node.operands]
    body = [instruction(node) for node in paced(steps)]
    hazardous = any(
        _may_alias(node.detail, column)
        for node in paced(steps)
        if node.operation == "fetch"
        for column in translation.results  # including a column whose final value is unchanged
    )
    checkpoint(_SECONDS_AN_INSTRUCTION * len(nodes))
    return Program(
        assumptions.function,
        sources=assumptions.sources(),
        inputs=[(item, registers.get(node, -1) if node else -1) for item, node in inputs],
        sites=translation.sites,
        registers=max(registers.values(), default=-1) + 1,
        constants=[node.detail if node.operation == "constant" else 0 for node in uniforms],
        prologue=prologue,
        body=body,
        loads=[transfer(node.detail, node) for node in loads],
        stores=[transfer(column, node) for column, node in results.items()],
        dt_register=registers.get(graph.leaf("dt", uniform=True), -1),
        exit_register=registers[exits[0]] if exits else -1,
        inlined=assumptions.inlined,
        hazardous=hazardous,
        work=translation.work,
        least_work=translation.least_work,
    )


def _may_alias(read: tuple[type, int], written: tuple[type, int]) -> bool:
    """Whether two columns may alias, as they may for any two classes with a common subclass."""
    return read[1] == written[1] and (read[0] is Transform) == (written[0] is Transform)


def _needed(nodes: list[Node], outputs: Iterable[Node]) -> list[Node]:
    needed = set(outputs)
    for node in paced(reversed(nodes)):
        if node in needed:
            needed.update(node.operands)
    return [node for node in paced(nodes) if node in needed]


def _allocate(fixed: list[Node], steps: list[Node], outputs: list[Node]) -> dict[Node, int]:
    """Registers are reused as soon as they are free, which keeps a block in the processor's cache."""
    registers = {node: index for index, node in enumerate(fixed)}
    last_use = {operand: step for step in paced(steps) for operand in step.operands}
    permanent = {*fixed, *outputs}
    free: list[int] = []
    count = len(fixed)
    for step in paced(steps):
        # Allocate before freeing the operands, since a target may not overlap them.
        registers[step] = free.pop() if free else count
        count = max(count, registers[step] + 1)
        for operand in dict.fromkeys(step.operands):
            if last_use[operand] is step and operand not in permanent:
                free.append(registers[operand])
    return registers

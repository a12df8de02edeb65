"""Comparing and storing symbols: None, enum members, strings and entities. The codes are in symbols.pxd."""

import sys

from pyengine._core.vm.blocks.symbols import Code, Symbols
from pyengine.compiler.blocks.flow import Flow
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import NONE, OPAQUE, Leave, Symbol, Value


class Identities:
    """Python's `==` and `is` on symbols, or an exit."""

    def __init__(self, flow: Flow, table: Symbols) -> None:
        self.flow = flow
        self.graph = flow.graph
        self._table = table

    def constant(self, value: object) -> Value:
        code = self._table.code(sys.intern(value) if type(value) is str else value)
        if code == Code.UNUSABLE:
            return OPAQUE
        return Symbol(self.graph.constant(code), value if type(value) is str else None)

    def code_of(self, value: Value) -> Node | None:
        if value is NONE:
            return self.graph.constant(Code.NONE)
        return value.code if isinstance(value, Symbol) else None

    def loaded(self, code: Node, where: str) -> Symbol:
        unusable = self.graph.apply("ilt", code, self.graph.false)
        self.flow.leave_if(
            unusable, f"{where} holds something other than None, an enum, a string or an entity"
        )
        return Symbol(code)

    def equal(self, a: Node, b: Node) -> Node:
        graph = self.graph
        return graph.apply("ilt", graph.apply("bit_xor", a, b), graph.constant(1 << Code.VARIANT_BITS))

    def same(self, a: Node, b: Node) -> Node:
        # `is` can go wrong only if both codes are flagged UNSURE, so testing one of them is enough.
        self.flow.leave_if(self._is_unsure(a if a.uniform else b), "it uses 'is' on strings or entities")
        return self.graph.apply("ieq", a, b)

    def is_none(self, code: Node) -> Node:
        return self.graph.apply("ieq", code, self.graph.constant(Code.NONE))

    def truth(self, code: Node) -> Node:
        entity = self.is_entity(code)
        plain = self.graph.either(entity, self.is_none(code))
        self.flow.leave_if(self.graph.negate(plain), "it tests the truth of a string or an enum")
        return entity

    def is_entity(self, code: Node) -> Node:
        return self.graph.apply("ile", self.graph.constant(1 << Code.ENTITY_BIT), code)

    def check_store(self, old: Node, value: Value, where: str) -> Node:
        """The code to store over `old`. Dropping an entity exits, since that may run a finalizer."""
        code = self.code_of(value)
        if code is None:
            raise Leave(f"{where} is given something other than None, an enum or a string")
        self.loaded(old, where)
        self.flow.leave_if(
            self.graph.either(self.is_entity(old), self._is_unsure(code)),
            f"{where} gains or loses an entity, or gains a string made at run time",
        )
        return code

    def _is_unsure(self, code: Node) -> Node:
        graph = self.graph
        return graph.apply("ine", graph.apply("bit_and", code, graph.constant(Code.UNSURE)), graph.false)

"""The specialising tier: it compiles ordinary functions to a typed register IR, which the core runs.

`bytecode` and `body` turn a function into the generic form, a small stack code with Python's own meaning.
`specialiser` follows that code as a run meets it. For each operation it asks the `rules` for instructions
that suit the types at hand, and else has CPython do it in place. docs/architecture.md has the design.
"""

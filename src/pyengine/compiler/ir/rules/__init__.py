"""The specialiser's rules: each emits typed instructions for one function that the generic form applies.

`registry` says what a rule may return. To add an intrinsic, which is a C function that the IR calls:

1. Write it in src/core/intrinsics, and `register("name", <IrIntrinsic>function)` it there: in containers.pyx
   for Python's types, or in engine.pyx for the engine's.
   src/core/vm/ir/instructions.h says what it may do.
2. Write a `@rule(python_callable)` here. Check the argument types with `builder.cls`, and return None for any
   that the intrinsic cannot take. Then return `builder.compute("name", result_type, *arguments)`, with
   `kind="_EFFECT"` if it has a side effect. `_random_bits` in `engine` is an example.
3. If the rule is in a new module, import that in `calls`, and list it in compiler/imports.py.

A built-in that runs no Python and frees nothing needs no C: its rule can return `builder.quiet(...)`, as most
of those in `text` do. A callable has one rule at most, so change any that it has.
"""

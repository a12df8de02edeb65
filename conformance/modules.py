"""The modules of CPython's `test` package that run by default. None uses the network or starts a server."""

_LANGUAGE = """
    augassign binop call class compare contains decorators descr descrtut dictcomps dynamic
    except_star exception_group exception_variations exceptions extcall finalization format fstring funcattrs
    generators genexps global grammar index isinstance iter iterlen keywordonlyarg listcomps metaclass
    named_expressions opcodes patma positional_only_arg pow property raise richcmp scope setcomps
    subclassinit super tstring type_params unary unpack unpack_ex with yield_from
"""
_TYPES = """
    bool builtin complex dict dictviews enumerate float hash int list long range set slice sort str tuple
    unicode
"""
_LIBRARY = """
    bisect collections contextlib copy dataclasses defaultdict deque enum heapq itertools math operator
    random weakref
"""

MODULES = tuple(f"test_{name}" for name in f"{_LANGUAGE} {_TYPES} {_LIBRARY}".split())
"""Each version has nearly all of them."""

"""Fits CPython's limit on recursion in C to a browser's stack.

Pyodide keeps the desktop's limit of 10,000. JavaScript's stack, of about 1 MB, overflows long before that,
which ends Python altogether. Deep JSON, or an `__init__` that calls itself, must raise RecursionError.
"""

cdef extern from "support/recursion.h":
    void limit_c_recursion(int most)

cdef enum:
    MOST_LEVELS = 1000  # a call of Python from C takes two or more


def fit_to_browser():
    limit_c_recursion(MOST_LEVELS)

"""The LLVM back end, which turns routines and block programs into machine code.

All of it runs in a process of its own, which compiler/machine_code.py starts. Begin with worker.py.
"""

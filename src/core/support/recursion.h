/* Lowers the running thread's limit on recursion in C. Only Pyodide's version of CPython needs it. */
#ifndef PYENGINE_RECURSION_H
#define PYENGINE_RECURSION_H
#include <Python.h>

static inline void limit_c_recursion(int most) {
#if defined(__EMSCRIPTEN__)
    PyThreadState *thread = PyThreadState_Get();
    thread->c_recursion_remaining = Py_MIN(thread->c_recursion_remaining, most);
#else
    (void)most;
#endif
}

#endif

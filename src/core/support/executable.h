/* Memory for machine code, which is never writable and executable at once. */
#ifndef PYENGINE_EXECUTABLE_H
#define PYENGINE_EXECUTABLE_H
#include <Python.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

static inline void unmap_code(void *memory, size_t size) { (void)size, VirtualFree(memory, 0, MEM_RELEASE); }

/* An executable copy of the code; or NULL, with an OSError. */
static inline void *map_code(const char *code, size_t size) {
    DWORD before;
    void *memory = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (memory == NULL) return PyErr_SetFromWindowsErr(0);
    memcpy(memory, code, size);
    if (VirtualProtect(memory, size, PAGE_EXECUTE_READ, &before) && FlushInstructionCache(GetCurrentProcess(), memory, size))
        return memory;
    PyErr_SetFromWindowsErr(0);
    unmap_code(memory, size);
    return NULL;
}
#elif defined(__wasm__)
static inline void unmap_code(void *memory, size_t size) { (void)memory, (void)size; }

static inline void *map_code(const char *code, size_t size) {
    (void)code, (void)size;
    return PyErr_Format(PyExc_OSError, "WebAssembly cannot run code from its memory");
}
#else
#include <sys/mman.h>

static inline void unmap_code(void *memory, size_t size) { munmap(memory, size); }

static inline void *map_code(const char *code, size_t size) {
    char *memory = (char *)mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) return PyErr_SetFromErrno(PyExc_OSError);
    memcpy(memory, code, size);
    if (mprotect(memory, size, PROT_READ | PROT_EXEC) == 0) {
        __builtin___clear_cache(memory, memory + size);
        return memory;
    }
    PyErr_SetFromErrno(PyExc_OSError);
    unmap_code(memory, size);
    return NULL;
}
#endif

#endif

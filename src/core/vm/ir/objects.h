/* Reading CPython's objects in place. All of the IR's dependence on the version of CPython is in this file.
 * None of it runs Python code. */
#ifndef PYENGINE_IR_OBJECTS_H
#define PYENGINE_IR_OBJECTS_H
#include "vm/ir/instructions.h"

#if PY_VERSION_HEX >= 0x03100000 || defined(Py_TRACE_REFS) || defined(Py_REF_DEBUG)
#define IR_KNOWS_THIS_PYTHON 0
#else
#define IR_KNOWS_THIS_PYTHON 1
#endif

/* What frees an instance of a class that is written in Python. */
static destructor ir_class_dealloc;
/* Types that hold only numbers, and run no Python to compare or to die. */
static PyTypeObject *ir_plain_data[2];

static hashfunc ir_component_hash;

/* Each extension that includes this header has its own copy of the three above, and must call this. */
static inline void ir_learn_types(PyObject *python_class, PyObject *vector, PyObject *box, PyObject *record) {
    ir_component_hash = ((PyTypeObject *)record)->tp_hash;
    ir_class_dealloc = ((PyTypeObject *)python_class)->tp_dealloc;
    ir_plain_data[0] = (PyTypeObject *)vector;
    ir_plain_data[1] = (PyTypeObject *)box;
}

IR_INLINE int ir_is_plain_data(PyTypeObject *cls) { return cls == ir_plain_data[0] || cls == ir_plain_data[1]; }

/* Vec3 and Quat are plain data too. They are known by name, since a 2D game never imports them. */
IR_INLINE int ir_is_3d_value(PyTypeObject *cls) {
    return !strcmp(cls->tp_name, "pyengine._core.values.vec3.Vec3")
        || !strcmp(cls->tp_name, "pyengine._core.values.quat.Quat");
}

/* Before 3.12, allocating a container may collect garbage, and so run finalizers. */
#if PY_VERSION_HEX < 0x030C0000
IR_INLINE int ir_pause_gc(void) { return PyGC_Disable(); }
IR_INLINE void ir_resume_gc(int was_enabled) { if (was_enabled) PyGC_Enable(); }
#else
IR_INLINE int ir_pause_gc(void) { return 0; }
IR_INLINE void ir_resume_gc(int was_enabled) { (void)was_enabled; }
#endif

/* Room on the stack for the compiler, however deep the game's own calls are. */
static inline void ir_lend_recursion(int depth) {
#if PY_VERSION_HEX < 0x030C0000
    PyThreadState_Get()->recursion_remaining += depth;
#else
    PyThreadState_Get()->py_recursion_remaining += depth;
#endif
}

/* The exception that is being handled, as `except` sets it. Returns the one before. */
static inline PyObject *ir_swap_handled(PyObject *error) {
    _PyErr_StackItem *item = PyThreadState_Get()->exc_info;
    PyObject *old = item->exc_value;
    item->exc_value = error == Py_None ? NULL : Py_NewRef(error);
    return old != NULL ? old : Py_NewRef(Py_None);
}

/* The exception that is being raised, as one object with its traceback. */
static inline PyObject *ir_take_error(void) {
    PyObject *cls, *error, *traceback;
    PyErr_Fetch(&cls, &error, &traceback);
    if (cls == NULL) {
        PyErr_NoMemory(); /* CPython 3.11 can lose an exception when memory runs out */
        PyErr_Fetch(&cls, &error, &traceback);
    }
    PyErr_NormalizeException(&cls, &error, &traceback);
    PyException_SetTraceback(error, traceback != NULL ? traceback : Py_None);
    Py_XDECREF(cls);
    Py_XDECREF(traceback);
    return error;
}

/* Raise it again, with its context as it is. */
static inline void ir_restore_error(PyObject *error) {
    PyErr_Restore(Py_NewRef(Py_TYPE(error)), Py_NewRef(error), PyException_GetTraceback(error));
}

/* A new reference, or NULL for want of memory. */
IR_INLINE PyObject *ir_box(IrRegister value, int form) {
    switch (form) {
    case IR_AS_FLOAT: return PyFloat_FromDouble(value.f);
    case IR_AS_INT: return PyLong_FromLongLong(value.i);
    case IR_AS_BOOL: return Py_NewRef(value.i ? Py_True : Py_False);
    default: return Py_NewRef(value.o);
    }
}

/* A number that the class keeps until it or a base is changed; 0 if it has none. */
IR_INLINE uint32_t ir_class_version(PyTypeObject *cls) {
#if PY_VERSION_HEX < 0x030D0000
    if (!(cls->tp_flags & Py_TPFLAGS_VALID_VERSION_TAG)) return 0;
#endif
    return cls->tp_version_tag;
}

/* Ints */

IR_INLINE int ir_read_int(PyObject *value, int64_t *result) {
    int overflow;
    int64_t whole;
#if PY_VERSION_HEX < 0x030C0000
    Py_ssize_t size = Py_SIZE(value);
    if (!IR_UNLIKELY((size_t)(size + 1) > 2)) {
        *result = size * (int64_t)((PyLongObject *)value)->ob_digit[0];
#else
    if (!IR_UNLIKELY(!PyUnstable_Long_IsCompact((PyLongObject *)value))) {
        *result = PyUnstable_Long_CompactValue((PyLongObject *)value);
#endif
        return 1;
    }
    whole = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (!overflow) *result = whole;
    return !overflow;
}

/* Give a new value to an int that nobody else holds, if it takes one digit and is none of the shared small ones. */
IR_INLINE int ir_overwrite_int(PyObject *target, int64_t value) {
    if ((value >= -5 && value <= 1024) || value >= (int64_t)PyLong_BASE || value <= -(int64_t)PyLong_BASE) return 0;
#if PY_VERSION_HEX < 0x030C0000
    Py_SET_SIZE(target, value < 0 ? -1 : 1);
    ((PyLongObject *)target)->ob_digit[0] = (digit)(value < 0 ? -value : value);
#else
    ((PyLongObject *)target)->long_value.lv_tag = 1 << _PyLong_NON_SIZE_BITS | (value < 0 ? 2 : 0);
    ((PyLongObject *)target)->long_value.ob_digit[0] = (digit)(value < 0 ? -value : value);
#endif
    return 1;
}

/* Dicts */

enum { IR_GENERAL_KEYS, IR_STRING_KEYS };
typedef struct {
    Py_ssize_t references;
    uint8_t log2_size, log2_index_bytes, kind;
    uint32_t version;
    Py_ssize_t usable, count;
    char indices[1];
} IrKeys;
typedef struct {
    PyObject *key, *value;
} IrStringEntry;
typedef struct {
    Py_hash_t hash;
    PyObject *key, *value;
} IrGeneralEntry;

IR_INLINE IrKeys *ir_keys(PyObject *dict) { return (IrKeys *)((PyDictObject *)dict)->ma_keys; }
IR_INLINE void *ir_entries(IrKeys *keys) { return (char *)keys + offsetof(IrKeys, indices) + ((size_t)1 << keys->log2_index_bytes); }

/* The values of an instance, or of a dict that shares its keys with a class. */
#if PY_VERSION_HEX < 0x030D0000
IR_INLINE PyObject **ir_items_of(void *values) { return (PyObject **)values; }
#else
typedef struct {
    uint8_t capacity, size, embedded, valid;
    PyObject *items[1];
} IrValues;
IR_INLINE PyObject **ir_items_of(void *values) { return (PyObject **)((char *)values + offsetof(IrValues, items)); }
#endif

/* Whether something else is told of each change to the dict. */
IR_INLINE int ir_is_watched(PyObject *dict) {
#if PY_VERSION_HEX < 0x030C0000
    (void)dict;
    return 0;
#else
    /* The tag's name changes with the version. It lies just before the keys; on 32 bits, padding precedes it. */
    return ((uint64_t *)&((PyDictObject *)dict)->ma_keys)[-1] & 0xFF;
#endif
}

typedef struct {
    PyObject_HEAD
    PyObject *dict;
    Py_ssize_t size, position;
    PyObject *spare;
    Py_ssize_t remaining;
} IrDictIterator;

/* Put a new iterator where another has got to. */
static inline void ir_seek_dict(PyObject *iterator, Py_ssize_t size, Py_ssize_t position, Py_ssize_t remaining) {
    ((IrDictIterator *)iterator)->size = size;
    ((IrDictIterator *)iterator)->position = position;
    ((IrDictIterator *)iterator)->remaining = remaining;
}

/* The same for a list's or a tuple's. Unlike __setstate__, it may go beyond the end, as the sequence may grow. */
static inline void ir_seek_sequence(PyObject *iterator, Py_ssize_t position) {
    *(Py_ssize_t *)((char *)iterator + sizeof(PyObject)) = position;
}

/* The state of a `random.Random`, which is a Mersenne Twister. */
typedef struct {
    PyObject_HEAD
    int index;
    uint32_t words[624];
} IrTwister;

IR_OUT_OF_LINE void ir_twist(IrTwister *twister) {
    uint32_t *words = twister->words;
    for (int index = 0; index < 624; index++) {
        uint32_t joined = (words[index] & 0x80000000u) | (words[index < 623 ? index + 1 : 0] & 0x7FFFFFFFu);
        words[index] = words[index < 227 ? index + 397 : index - 227] ^ joined >> 1 ^ (-(joined & 1) & 0x9908B0DFu);
    }
    twister->index = 0;
}

IR_INLINE uint32_t ir_random_word(PyObject *generator) {
    IrTwister *twister = (IrTwister *)generator;
    uint32_t word;
    if (IR_UNLIKELY(twister->index >= 624)) ir_twist(twister);
    word = twister->words[twister->index++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680u;
    word ^= word << 15 & 0xEFC60000u;
    return word ^ word >> 18;
}

/* Instances of classes with Py_TPFLAGS_MANAGED_DICT */

IR_INLINE IrKeys *ir_shared_keys(PyTypeObject *cls) { return (IrKeys *)((PyHeapTypeObject *)cls)->ht_cached_keys; }

/* An instance's attributes in the order of its class's shared keys; NULL if it has a dict instead. */
IR_INLINE PyObject **ir_inline_values(PyObject *instance) {
#if PY_VERSION_HEX < 0x030C0000
    return ((PyObject ***)instance)[-4];
#elif PY_VERSION_HEX < 0x030D0000
    uintptr_t tagged = ((uintptr_t *)instance)[-3];
    return tagged & 1 ? (PyObject **)(tagged + 1) : NULL;
#else
    PyTypeObject *cls = Py_TYPE(instance);
    /* On 3.13 they follow the header even where there are C fields; see ValueRoom. */
    size_t offset = PY_VERSION_HEX < 0x030E0000 ? sizeof(PyObject) : (size_t)cls->tp_basicsize;
    IrValues *values = (IrValues *)((char *)instance + offset);
    return (cls->tp_flags & Py_TPFLAGS_INLINE_VALUES) && values->valid ? ir_items_of(values) : NULL;
#endif
}

/* For an instance with no inline values. NULL if it has no attributes yet. */
IR_INLINE PyObject *ir_managed_dict(PyObject *instance) { return ((PyObject **)instance)[-3]; }

/* Give a new instance an attribute that it does not have yet. */
IR_INLINE void ir_add_inline_value(PyObject **items, int index, PyObject *stolen) {
#if PY_VERSION_HEX < 0x030D0000
    uint8_t *size = (uint8_t *)items - 2;
    *size += 1;
    size[-(int)*size] = (uint8_t)index;
#else
    IrValues *values = (IrValues *)((char *)items - offsetof(IrValues, items));
    ((uint8_t *)&items[values->capacity])[values->size++] = (uint8_t)index;
#endif
    items[index] = stolen;
}

/* The dict of any instance; NULL if it has inline values, or none. */
IR_INLINE PyObject *ir_instance_dict(PyObject *instance) {
    PyTypeObject *cls = Py_TYPE(instance);
    if (cls->tp_flags & Py_TPFLAGS_MANAGED_DICT) return ir_inline_values(instance) ? NULL : ir_managed_dict(instance);
    return cls->tp_dictoffset > 0 ? *(PyObject **)((char *)instance + cls->tp_dictoffset) : NULL;
}

#endif

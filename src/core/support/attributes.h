/* An instance's own attributes, reached without making its __dict__, which would slow CPython's access for good.
 *
 * The instances of a class share one table of names, its "shared keys", which only grows. An instance keeps its
 * values in an array in that order until something asks for its __dict__, or the table has no room for a name.
 * CPython offers no interface to either, so their layouts are repeated here. On a version or a build whose layouts
 * are not known, it is as if each table were empty and full, and each instance had its __dict__. */
#ifndef PYENGINE_ATTRIBUTES_H
#define PYENGINE_ATTRIBUTES_H
#include <Python.h>

#if PY_VERSION_HEX >= 0x03100000
#define KNOWS_ATTRIBUTE_LAYOUT 0
#else
#define KNOWS_ATTRIBUTE_LAYOUT 1
#endif

typedef struct {
    Py_ssize_t references;
    uint8_t log2_size, log2_index_bytes, kind;
    uint32_t version;
    Py_ssize_t room, count;
    char indices[1]; /* followed by a name and an unused pointer for each key */
} SharedKeys;

static inline int has_managed_dict(PyObject *cls) {
    return (((PyTypeObject *)cls)->tp_flags & Py_TPFLAGS_MANAGED_DICT) != 0;
}

static inline SharedKeys *shared_keys(PyObject *cls) {
    if (!KNOWS_ATTRIBUTE_LAYOUT || !has_managed_dict(cls)) return NULL;
    if (!(((PyTypeObject *)cls)->tp_flags & Py_TPFLAGS_HEAPTYPE)) return NULL;
    return (SharedKeys *)((PyHeapTypeObject *)cls)->ht_cached_keys;
}

static inline Py_ssize_t shared_key_count(PyObject *cls) {
    SharedKeys *keys = shared_keys(cls);
    return keys == NULL ? 0 : keys->count;
}

/* If the table is full, an instance may have an attribute whose name is not in the table. */
static inline int shared_keys_are_full(PyObject *cls) {
    SharedKeys *keys = shared_keys(cls);
    return KNOWS_ATTRIBUTE_LAYOUT ? keys != NULL && keys->room <= 0 : has_managed_dict(cls);
}

static inline PyObject *shared_key(PyObject *cls, Py_ssize_t index) {
    SharedKeys *keys = (SharedKeys *)((PyHeapTypeObject *)cls)->ht_cached_keys;
    return ((PyObject **)(keys->indices + ((size_t)1 << keys->log2_index_bytes)))[2 * index];
}

/* Where an exact str is among the shared keys, or -1. */
static inline Py_ssize_t shared_key_index(PyObject *cls, PyObject *name) {
    Py_ssize_t index, count = shared_key_count(cls);
    for (index = 0; index < count; index++)
        if (shared_key(cls, index) == name) return index;
    for (index = 0; index < count; index++) {
        PyObject *key = shared_key(cls, index);
        if (!(PyUnicode_CHECK_INTERNED(key) && PyUnicode_CHECK_INTERNED(name)) && PyUnicode_Compare(key, name) == 0)
            return index;
    }
    return -1;
}

/* The object's __dict__, borrowed; NULL if none has been made. */
static inline PyObject *existing_dict(PyObject *object) {
    PyObject **place;
    if (has_managed_dict((PyObject *)Py_TYPE(object))) {
#if KNOWS_ATTRIBUTE_LAYOUT
        PyObject *dict = ((PyObject **)object)[-3];
        return (uintptr_t)dict & 1 ? NULL : dict; /* 3.12 keeps the values here, tagged */
#else
        PyObject *pending = PyErr_GetRaisedException(), *dict = PyObject_GenericGetDict(object, NULL);
        PyErr_SetRaisedException(pending);
        Py_XDECREF(dict); /* the object keeps it */
        return dict;
#endif
    }
    place = Py_TYPE(object)->tp_dictoffset ? _PyObject_GetDictPtr(object) : NULL;
    return place == NULL ? NULL : *place;
}

/* The inline values, indexed by shared key, with NULL for an absent attribute. Returns NULL if the object has
 * a dict or no array. */
static inline PyObject **inline_values(PyObject *object) {
#if !KNOWS_ATTRIBUTE_LAYOUT
    (void)object;
    return NULL;
#elif PY_VERSION_HEX < 0x030C0000
    return has_managed_dict((PyObject *)Py_TYPE(object)) ? ((PyObject ***)object)[-4] : NULL;
#elif PY_VERSION_HEX < 0x030D0000
    uintptr_t tagged = has_managed_dict((PyObject *)Py_TYPE(object)) ? ((uintptr_t *)object)[-3] : 0;
    return tagged & 1 ? (PyObject **)(tagged + 1) : NULL;
#else
    size_t offset = PY_VERSION_HEX < 0x030E0000 ? sizeof(PyObject) : (size_t)Py_TYPE(object)->tp_basicsize;
    uint8_t *header = (uint8_t *)object + offset; /* capacity, size, embedded, valid */
    if (!(Py_TYPE(object)->tp_flags & Py_TPFLAGS_INLINE_VALUES) || existing_dict(object) || !header[3]) return NULL;
    return (PyObject **)header + 1;
#endif
}

/* How many values are set, and the index of the value that was assigned `position`-th. */
#if PY_VERSION_HEX < 0x030D0000
#define VALUE_COUNT(values) (((uint8_t *)(values))[-2])
#define VALUE_ORDER(values, position) (((uint8_t *)(values))[-3 - (position)])
#else
#define VALUE_COUNT(values) (((uint8_t *)((values) - 1))[1])
#define VALUE_ORDER(values, position) (((uint8_t *)((values) + ((uint8_t *)((values) - 1))[0]))[position])
#endif

/* Give a new object the inline values array that object.__new__ would have, but for the C base class. An
 * object works without the array, so this cannot fail. From 3.13 the allocator does this. */
static inline void give_inline_values(PyObject *object) {
#if PY_VERSION_HEX < 0x030D0000
    enum { SPARE_KEYS = 3 }; /* CPython leaves 1, but components often gain attributes after many are made */
    SharedKeys *keys = shared_keys((PyObject *)Py_TYPE(object));
    size_t capacity, prefix;
    uint8_t *memory;
    if (keys == NULL || existing_dict(object) != NULL || inline_values(object) != NULL) return;
    if (keys->room > SPARE_KEYS) keys->room--;
    capacity = (size_t)(keys->count + keys->room);
    prefix = _Py_SIZE_ROUND_UP(capacity + 2, sizeof(PyObject *));
    memory = (uint8_t *)PyMem_Malloc(prefix + capacity * sizeof(PyObject *));
    if (memory == NULL) return;
    memset(memory, 0, prefix + capacity * sizeof(PyObject *));
    memory[prefix - 1] = (uint8_t)prefix;
#if PY_VERSION_HEX < 0x030C0000
    ((uint8_t **)object)[-4] = memory + prefix;
#else
    ((uint8_t **)object)[-3] = memory + prefix - 1;
#endif
#else
    (void)object;
#endif
}

/* 3.13 wants the array straight after the object's header, so it gives none to a class with C fields. A C base can
 * begin with a ValueRoom instead, and `use_value_room` then lets a subclass keep the array there. */
#if PY_MINOR_VERSION == 13 && KNOWS_ATTRIBUTE_LAYOUT && !defined(Py_DEBUG) /* a debug build asserts that there are no C fields */
enum { MOST_SHARED_KEYS = 30 };

typedef struct {
    uint8_t capacity, size, embedded, valid;
    PyObject *values[MOST_SHARED_KEYS];
    uint8_t order[MOST_SHARED_KEYS];
} ValueRoom;

static inline PyObject *allocate_with_room(PyTypeObject *cls, Py_ssize_t items) {
    PyObject *object;
    cls->tp_flags &= ~Py_TPFLAGS_INLINE_VALUES; /* or the allocator would add a second array's worth */
    object = PyType_GenericAlloc(cls, items);
    cls->tp_flags |= Py_TPFLAGS_INLINE_VALUES;
    if (object != NULL) {
        ValueRoom *room = (ValueRoom *)(object + 1);
        room->capacity = MOST_SHARED_KEYS;
        room->embedded = room->valid = 1;
    }
    return object;
}

static inline void use_value_room(PyObject *cls) {
    SharedKeys *keys = shared_keys(cls);
    if (keys == NULL || keys->count + keys->room > MOST_SHARED_KEYS) return;
    ((PyTypeObject *)cls)->tp_flags |= Py_TPFLAGS_INLINE_VALUES;
    ((PyTypeObject *)cls)->tp_alloc = allocate_with_room;
    PyType_Modified((PyTypeObject *)cls);
}
#else
typedef struct { char unused; } ValueRoom;
static inline void use_value_room(PyObject *cls) { (void)cls; }
#endif

static inline int has_attributes(PyObject *object) {
    PyObject **values, *dict = existing_dict(object);
    if (dict != NULL) return PyDict_GET_SIZE(dict) != 0;
    values = shared_key_count((PyObject *)Py_TYPE(object)) ? inline_values(object) : NULL;
    return values != NULL && VALUE_COUNT(values) != 0;
}

/* As PyDict_Next: borrowed, in order of assignment, from a position that starts at 0. */
static inline int next_attribute(PyObject *object, Py_ssize_t *position, PyObject **name, PyObject **value) {
    PyObject **values = inline_values(object), *dict = existing_dict(object);
    if (dict != NULL) return PyDict_Next(dict, position, name, value);
    if (values == NULL || *position >= VALUE_COUNT(values)) return 0;
    *name = shared_key((PyObject *)Py_TYPE(object), VALUE_ORDER(values, *position));
    *value = values[VALUE_ORDER(values, *position)];
    ++*position;
    return 1;
}

/* The place in the array of the attribute that an exact str names; NULL if it is absent, or in a dict. */
static inline PyObject **attribute_place(PyObject *object, PyObject *name) {
    PyObject **values = inline_values(object);
    Py_ssize_t index = values == NULL ? -1 : shared_key_index((PyObject *)Py_TYPE(object), name);
    return index < 0 || values[index] == NULL ? NULL : &values[index];
}

/* An instance attribute, borrowed, or NULL with no error set. Runs Python only for a dict with keys that are
 * not exact strs. */
static inline PyObject *own_attribute(PyObject *object, PyObject *name) {
    PyObject **place, *dict = existing_dict(object);
    if (dict != NULL) return PyDict_GetItem(dict, name);
    place = attribute_place(object, name);
    return place == NULL ? NULL : *place;
}

/* Have CPython add a name to a class's shared keys, by lending them to a plain class with no descriptors. */
static inline int share_key(PyObject *cls, PyObject *name) {
    static PyObject *plain;
    PyDictKeysObject *own;
    PyObject *instance;
    int failed, collecting = PyGC_Disable();
    if (plain == NULL) plain = PyObject_CallFunction((PyObject *)&PyType_Type, "s(){}", "SharedKeys");
    failed = plain == NULL;
    if (!failed && _PyType_Lookup((PyTypeObject *)plain, name) == NULL) {
        own = ((PyHeapTypeObject *)plain)->ht_cached_keys;
        ((PyHeapTypeObject *)plain)->ht_cached_keys = (PyDictKeysObject *)shared_keys(cls);
        instance = PyObject_CallNoArgs(plain);
        failed = instance == NULL || PyObject_GenericSetAttr(instance, name, Py_None) < 0;
        Py_XDECREF(instance);
        ((PyHeapTypeObject *)plain)->ht_cached_keys = own;
    }
    if (collecting) PyGC_Enable();
    return -failed;
}

/* Assign an attribute, bypassing any descriptor. Dropping the old value may run Python. */
static inline int put_attribute(PyObject *object, PyObject *name, PyObject *value) {
    PyObject *cls = (PyObject *)Py_TYPE(object), **values = inline_values(object), *dict;
    Py_ssize_t index = -1;
    int result, collecting;
    if (values != NULL && PyUnicode_CheckExact(name)) {
        index = shared_key_index(cls, name);
        if (index < 0 && !shared_keys_are_full(cls)) {
            if (share_key(cls, name) < 0) return -1;
            index = shared_key_index(cls, name);
        }
    }
    if (index >= 0) {
        if (values[index] == NULL) {
            VALUE_ORDER(values, VALUE_COUNT(values)) = (uint8_t)index;
            VALUE_COUNT(values)++;
        }
        Py_XSETREF(values[index], Py_NewRef(value));
        return 0;
    }
    collecting = PyGC_Disable(); /* 3.11 corrupts a __dict__ that a finalizer asks for while it is being made */
    dict = PyObject_GenericGetDict(object, NULL);
    if (collecting) PyGC_Enable();
    result = dict == NULL ? -1 : PyDict_SetItem(dict, name, value);
    Py_XDECREF(dict);
    return result;
}

/* Delete an attribute, bypassing any descriptor: 1 if it existed, else 0. Dropping the value may run Python.
 * */
static inline int drop_attribute(PyObject *object, PyObject *name) {
    PyObject **place, **values = inline_values(object), *dict = Py_XNewRef(existing_dict(object));
    int position, kept = 0;
    if (dict != NULL) {
        int found = PyDict_Contains(dict, name);
        if (found > 0 && PyDict_DelItem(dict, name) < 0) found = -1;
        Py_DECREF(dict);
        return found;
    }
    place = PyUnicode_CheckExact(name) ? attribute_place(object, name) : NULL;
    if (place == NULL) return 0;
    for (position = 0; position < VALUE_COUNT(values); position++) {
        uint8_t index = VALUE_ORDER(values, position);
        if (&values[index] != place) VALUE_ORDER(values, kept++) = index;
    }
    VALUE_COUNT(values) = (uint8_t)kept;
    Py_CLEAR(*place);
    return 1;
}

#endif

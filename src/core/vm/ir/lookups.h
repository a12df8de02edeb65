/* Looking keys up in dicts and sets without running Python, and without making an object of an int or a pair.
 * Where only some class's own __hash__ or __eq__ could tell, the answer is IR_UNDECIDED.
 */
#ifndef PYENGINE_IR_LOOKUPS_H
#define PYENGINE_IR_LOOKUPS_H
#include "vm/ir/objects.h"

#define IR_UNDECIDED ((PyObject **)1)

IR_INLINE int ir_strings_equal(PyObject *left, PyObject *right) {
    if (left == right) return 1;
    if (PyUnicode_GET_LENGTH(left) != PyUnicode_GET_LENGTH(right)) return 0;
    if (((PyASCIIObject *)left)->state.interned && ((PyASCIIObject *)right)->state.interned) return 0;
    return PyUnicode_Compare(left, right) == 0;
}

IR_INLINE int ir_compares_by_identity(PyObject *value) {
    return value == Py_None || Py_TYPE(value)->tp_richcompare == PyBaseObject_Type.tp_richcompare;
}

IR_INLINE int ir_is_scalar(PyObject *value) {
    return PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || PyFloat_CheckExact(value) || PyBool_Check(value);
}

IR_INLINE int ir_compares_as_tuple(PyObject *value) {
    return PyTuple_Check(value) && Py_TYPE(value)->tp_richcompare == PyTuple_Type.tp_richcompare;
}

/* `left is right or left == right`; -1 if undecided. */
IR_OUT_OF_LINE int ir_equal(PyObject *left, PyObject *right, int depth) {
    int64_t a, b;
    int are_lists = PyList_CheckExact(left) && PyList_CheckExact(right);
    if (left == right) return 1;
    if (PyLong_CheckExact(left) && PyLong_CheckExact(right) && ir_read_int(left, &a) && ir_read_int(right, &b))
        return a == b;
    if (ir_is_scalar(left) && ir_is_scalar(right)) return PyObject_RichCompareBool(left, right, Py_EQ);
    if (Py_TYPE(left) == Py_TYPE(right) && ir_is_plain_data(Py_TYPE(left))) {
        PyObject *answer = Py_TYPE(left)->tp_richcompare(left, right, Py_EQ);
        Py_XDECREF(answer); /* a bool */
        return answer == Py_True;
    }
    if (are_lists || (ir_compares_as_tuple(left) && ir_compares_as_tuple(right))) {
        Py_ssize_t shorter = Py_MIN(Py_SIZE(left), Py_SIZE(right));
        if (are_lists && Py_SIZE(left) != Py_SIZE(right)) return 0;
        if (depth == 0) return -1;
        for (Py_ssize_t index = 0; index < shorter; index++) {
            int equal = ir_equal(PySequence_Fast_GET_ITEM(left, index), PySequence_Fast_GET_ITEM(right, index), depth - 1);
            if (equal <= 0) return equal;
        }
        return Py_SIZE(left) == Py_SIZE(right);
    }
    if (!ir_compares_by_identity(left) && !ir_is_scalar(left) && !ir_compares_as_tuple(left)) return -1;
    if (!ir_compares_by_identity(right) && !ir_is_scalar(right) && !ir_compares_as_tuple(right)) return -1;
    return 0;
}

IR_OUT_OF_LINE int ir_hashes_quietly(PyObject *value, int depth) {
    if (ir_is_scalar(value) || value == Py_None || Py_TYPE(value)->tp_hash == PyBaseObject_Type.tp_hash) return 1;
    if (Py_TYPE(value)->tp_hash == ir_component_hash) return 1;
    if (depth == 0 || !PyTuple_Check(value) || Py_TYPE(value)->tp_hash != PyTuple_Type.tp_hash) return 0;
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(value); index++)
        if (!ir_hashes_quietly(PyTuple_GET_ITEM(value, index), depth - 1)) return 0;
    return 1;
}

/* -1 if undecided. */
IR_INLINE Py_hash_t ir_hash(PyObject *value) {
    if (PyUnicode_CheckExact(value) && ((PyASCIIObject *)value)->hash != -1) return ((PyASCIIObject *)value)->hash;
    return ir_hashes_quietly(value, 4) ? Py_TYPE(value)->tp_hash(value) : -1;
}

IR_INLINE Py_hash_t ir_hash_int(int64_t value) {
    const int64_t modulus = (int64_t)_PyHASH_MODULUS;
    if (IR_UNLIKELY(value >= modulus || value <= -modulus)) value %= modulus;
    return value == -1 ? -2 : (Py_hash_t)value;
}

/* A tuple's hash is a round of xxHash for each item. */
IR_INLINE Py_hash_t ir_hash_pair(int64_t first, int64_t second) {
#if SIZEOF_PY_HASH_T > 4
    const Py_uhash_t one = 11400714785074694791ULL, two = 14029467366897019727ULL, five = 2870177450012600261ULL;
    const int turn = 31;
#else
    const Py_uhash_t one = 2654435761UL, two = 2246822519UL, five = 374761393UL;
    const int turn = 13;
#endif
    Py_uhash_t sum = five + (Py_uhash_t)ir_hash_int(first) * two;
    sum = (sum << turn | sum >> (8 * SIZEOF_PY_HASH_T - turn)) * one + (Py_uhash_t)ir_hash_int(second) * two;
    sum = (sum << turn | sum >> (8 * SIZEOF_PY_HASH_T - turn)) * one + (2 ^ five ^ 3527539UL);
    return sum == (Py_uhash_t)-1 ? 1546275796 : (Py_hash_t)sum;
}

typedef struct {
    enum { IR_OBJECT_KEY, IR_INT_KEY, IR_PAIR_KEY } kind;
    Py_hash_t hash;
    PyObject *object;
    int64_t first, second;
} IrKey;

IR_INLINE int ir_equals_int(PyObject *stored, int64_t wanted) {
    int64_t value;
    return PyLong_CheckExact(stored) && ir_read_int(stored, &value) ? value == wanted : -1;
}

/* For a stored key with the same hash. */
IR_INLINE int ir_matches(const IrKey *key, PyObject *stored) {
    int equal;
    if (key->kind == IR_OBJECT_KEY) return stored == key->object ? 1 : ir_equal(stored, key->object, 4);
    if (key->kind == IR_INT_KEY) return ir_equals_int(stored, key->first);
    if (!ir_compares_as_tuple(stored) || PyTuple_GET_SIZE(stored) != 2) return -1;
    equal = ir_equals_int(PyTuple_GET_ITEM(stored, 0), key->first);
    return equal <= 0 ? equal : ir_equals_int(PyTuple_GET_ITEM(stored, 1), key->second);
}

enum { IR_NO_ENTRY = -1, IR_UNDECIDED_ENTRY = -3 };

/* The number of the key's entry. */
IR_INLINE Py_ssize_t ir_find_entry(IrKeys *keys, const IrKey *key) {
    size_t mask = ((size_t)1 << keys->log2_size) - 1, perturb = (size_t)key->hash, place = perturb & mask;
    const char *indices = (const char *)keys + offsetof(IrKeys, indices);
    for (;; perturb >>= 5, place = (place * 5 + perturb + 1) & mask) {
        Py_ssize_t index = keys->log2_size < 8 ? ((const int8_t *)indices)[place]
            : keys->log2_size < 16 ? ((const int16_t *)indices)[place]
            : keys->log2_size < 32 ? ((const int32_t *)indices)[place] : (Py_ssize_t)((const int64_t *)indices)[place];
        PyObject *stored;
        Py_hash_t hash;
        int equal;
        if (index == IR_NO_ENTRY) return index;
        if (index < 0) continue;
        if (keys->kind == IR_GENERAL_KEYS) {
            stored = ((IrGeneralEntry *)ir_entries(keys))[index].key;
            hash = ((IrGeneralEntry *)ir_entries(keys))[index].hash;
        } else {
            stored = ((IrStringEntry *)ir_entries(keys))[index].key;
            if (key->kind == IR_OBJECT_KEY && stored == key->object) return index;
            hash = ((PyASCIIObject *)stored)->hash;
        }
        if (hash == key->hash && (equal = ir_matches(key, stored)) != 0) return equal > 0 ? index : IR_UNDECIDED_ENTRY;
    }
}

/* Where the dict keeps the key's value; NULL if it has none. */
IR_INLINE PyObject **ir_find_in_dict(PyObject *dict, const IrKey *key) {
    IrKeys *keys = ir_keys(dict);
    Py_ssize_t index = ir_find_entry(keys, key);
    PyObject **slot;
    if (index < 0) return index == IR_NO_ENTRY ? NULL : IR_UNDECIDED;
    if (keys->kind == IR_GENERAL_KEYS) return &((IrGeneralEntry *)ir_entries(keys))[index].value;
    if (keys->kind == IR_STRING_KEYS) return &((IrStringEntry *)ir_entries(keys))[index].value;
    slot = &ir_items_of(((PyDictObject *)dict)->ma_values)[index];
    return *slot != NULL ? slot : NULL;
}

/* Where the set keeps the key; NULL if it has none. */
IR_INLINE PyObject **ir_find_in_set(PyObject *set, const IrKey *key) {
    size_t mask = (size_t)((PySetObject *)set)->mask, perturb = (size_t)key->hash, place = perturb & mask;
    for (;; perturb >>= 5, place = (place * 5 + 1 + perturb) & mask) {
        setentry *entry = &((PySetObject *)set)->table[place];
        for (int probes = place + 9 <= mask ? 10 : 1; probes > 0; probes--, entry++) {
            int equal;
            if (entry->key == NULL) return NULL;
            if (entry->hash == key->hash && (equal = ir_matches(key, entry->key)) != 0)
                return equal > 0 ? &entry->key : IR_UNDECIDED;
        }
    }
}

IR_INLINE IrKey ir_object_key(PyObject *object, Py_hash_t hash) {
    IrKey key = {IR_OBJECT_KEY, hash, object, 0, 0};
    return key;
}

IR_INLINE PyObject **ir_find_hashed(PyObject *dict, PyObject *object, Py_hash_t hash) {
    IrKey key = ir_object_key(object, hash);
    return ir_find_in_dict(dict, &key);
}

/* Look an object up in a dict or a set. `hashed` has the same hash as the key. */
IR_OUT_OF_LINE PyObject **ir_find_object(PyObject *container, PyObject *object, PyObject *hashed) {
    IrKey key = ir_object_key(object, ir_hash(hashed));
    if (key.hash == -1) return IR_UNDECIDED;
    return PyDict_Check(container) ? ir_find_in_dict(container, &key) : ir_find_in_set(container, &key);
}

/* `name` is an exact string. `hint` is set to its entry, to try first next time. */
IR_OUT_OF_LINE PyObject **ir_search_name(PyObject *dict, PyObject *name, int32_t *hint) {
    IrKey key = ir_object_key(name, ir_hash(name));
    PyObject **slot = ir_find_in_dict(dict, &key);
    if (slot > IR_UNDECIDED && hint != NULL && ir_keys(dict)->kind == IR_STRING_KEYS)
        *hint = (int32_t)(((char *)slot - (char *)ir_entries(ir_keys(dict))) / sizeof(IrStringEntry) & INT32_MAX);
    return slot;
}

IR_INLINE PyObject **ir_find_name(PyObject *dict, PyObject *name, int32_t *hint) {
    IrKeys *keys = ir_keys(dict);
    if (keys->kind == IR_STRING_KEYS && *hint < keys->count) {
        IrStringEntry *entry = (IrStringEntry *)ir_entries(keys) + *hint;
        if (entry->key == name) return &entry->value;
    }
    return ir_search_name(dict, name, hint);
}

/* For a string that is not the same each time. Most are the very objects that are the keys of a small dict. */
IR_INLINE PyObject **ir_find_string(PyObject *dict, PyObject *name) {
    IrKeys *keys = ir_keys(dict);
    Py_hash_t hash = ((PyASCIIObject *)name)->hash;
    if (keys->kind == IR_STRING_KEYS && keys->log2_size < 8 && hash != -1) {
        size_t mask = ((size_t)1 << keys->log2_size) - 1, perturb = (size_t)hash, place = perturb & mask;
        for (;; perturb >>= 5, place = (place * 5 + perturb + 1) & mask) {
            int index = ((const int8_t *)keys + offsetof(IrKeys, indices))[place];
            IrStringEntry *entry = (IrStringEntry *)ir_entries(keys) + Py_MAX(index, 0);
            if (index == IR_NO_ENTRY) return NULL;
            if (index >= 0 && entry->key == name) return &entry->value;
            if (index < 0 || ((PyASCIIObject *)entry->key)->hash == hash) break;
        }
    }
    return ir_search_name(dict, name, NULL);
}

/* The place of a name among the keys that the instances of a class share; -1 if it is not there. */
IR_OUT_OF_LINE int ir_shared_index(PyObject *cls, PyObject *name) {
    IrKey key = ir_object_key(name, ir_hash(name));
    IrKeys *keys = ((PyTypeObject *)cls)->tp_flags & Py_TPFLAGS_MANAGED_DICT ? ir_shared_keys((PyTypeObject *)cls) : NULL;
    return keys == NULL ? -1 : (int)Py_MAX(ir_find_entry(keys, &key), -1);
}

/* Where any instance keeps an attribute of its own; NULL if it has none of that name. */
IR_OUT_OF_LINE PyObject **ir_search_attribute(PyObject *instance, PyObject *name) {
    PyTypeObject *cls = Py_TYPE(instance);
    PyObject **items = cls->tp_flags & Py_TPFLAGS_MANAGED_DICT ? ir_inline_values(instance) : NULL;
    PyObject *dict = ir_instance_dict(instance);
    if (items != NULL) {
        int index = ir_shared_index((PyObject *)cls, name);
        return index >= 0 && items[index] != NULL ? &items[index] : NULL;
    }
    if (dict == NULL) return cls->tp_dictoffset < 0 && !(cls->tp_flags & Py_TPFLAGS_MANAGED_DICT) ? IR_UNDECIDED : NULL;
    return ir_search_name(dict, name, NULL);
}

/* The attributes of an instance in the order of its class's shared keys; NULL if it keeps them otherwise. */
IR_INLINE PyObject **ir_shared_values(PyObject *instance) {
    PyObject **items = ir_inline_values(instance);
    if (IR_UNLIKELY(items == NULL)) {
        PyObject *dict = ir_managed_dict(instance);
        if (dict != NULL && ir_keys(dict) == ir_shared_keys(Py_TYPE(instance)))
            return ir_items_of(((PyDictObject *)dict)->ma_values);
    }
    return items;
}

#endif

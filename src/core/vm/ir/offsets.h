/* What machine code needs to know of the C structures that it reads in place. export.pyx passes it on. */
#ifndef PYENGINE_IR_OFFSETS_H
#define PYENGINE_IR_OFFSETS_H
#include "vm/ir/objects.h"

typedef struct {
    const char *name;
    long long value;
} IrFact;

static const IrFact ir_facts[] = {
    {"python", PY_MINOR_VERSION},
#ifdef __GLIBC__
    {"glibc", 1},
#endif
    {"object.type", offsetof(PyObject, ob_type)},
    {"object.header", sizeof(PyObject)},
    {"object.size", offsetof(PyVarObject, ob_size)},
    {"float.value", offsetof(PyFloatObject, ob_fval)},
    {"int.base", PyLong_BASE},
#if PY_VERSION_HEX < 0x030C0000
    {"int.tag", offsetof(PyVarObject, ob_size)},
    {"int.digit", offsetof(PyLongObject, ob_digit)},
#else
    {"int.tag", offsetof(PyLongObject, long_value.lv_tag)},
    {"int.digit", offsetof(PyLongObject, long_value.ob_digit)},
#endif
    {"str.length", offsetof(PyASCIIObject, length)},
    {"str.hash", offsetof(PyASCIIObject, hash)},
    {"str.state", offsetof(PyASCIIObject, state)},
    {"list.items", offsetof(PyListObject, ob_item)},
    {"list.allocated", offsetof(PyListObject, allocated)},
    {"tuple.items", offsetof(PyTupleObject, ob_item)},
    {"dict.keys", offsetof(PyDictObject, ma_keys)},
    {"dict.watchers", offsetof(PyDictObject, ma_used) + sizeof(Py_ssize_t)},
    {"keys.log2_size", offsetof(IrKeys, log2_size)},
    {"keys.log2_index_bytes", offsetof(IrKeys, log2_index_bytes)},
    {"keys.kind", offsetof(IrKeys, kind)},
    {"keys.count", offsetof(IrKeys, count)},
    {"keys.indices", offsetof(IrKeys, indices)},
    {"string_keys", IR_STRING_KEYS},
    {"type.flags", offsetof(PyTypeObject, tp_flags)},
    {"type.basicsize", offsetof(PyTypeObject, tp_basicsize)},
    {"type.version", offsetof(PyTypeObject, tp_version_tag)},
    {"type.shared_keys", offsetof(PyHeapTypeObject, ht_cached_keys)},
#if PY_VERSION_HEX >= 0x030D0000
    {"inline_values_flag", Py_TPFLAGS_INLINE_VALUES},
    {"values.valid", offsetof(IrValues, valid)},
    {"values.items", offsetof(IrValues, items)},
#endif
    {"twister.index", offsetof(IrTwister, index)},
    {"twister.words", offsetof(IrTwister, words)},
    {"machine.disturbed", offsetof(IrMachine, disturbed)},
    {"machine.fuel", offsetof(IrMachine, fuel)},
    {"instruction.size", sizeof(IrInstruction)},
    {"instruction.d", offsetof(IrInstruction, d)},
    {"instruction.p", offsetof(IrInstruction, p)},
    {"turns_between_polls", IR_TURNS_BETWEEN_POLLS},
    {"left_by_exit", IR_LEFT_BY_EXIT},
    {"left_without_memory", IR_LEFT_WITHOUT_MEMORY},
    {"left_fast_path", IR_LEFT_FAST_PATH},
    {NULL, 0},
};

#endif

/* Deferred freeing for the IR. Registers borrow references, so an object that loses its last one is kept in
 * `deferred` until Python may next run. That is allowed only if nothing could observe the delay; otherwise
 * the instruction takes its exit. */
#ifndef PYENGINE_IR_REFERENCES_H
#define PYENGINE_IR_REFERENCES_H
#include "vm/ir/objects.h"

static int ir_dies_unseen(PyObject *value, int *allowance);

static inline int ir_visit_member(PyObject *member, void *allowance) {
    if (--*(int *)allowance < 0 || Py_TYPE(member)->tp_finalize != NULL) return 1;
    return Py_REFCNT(member) == 1 && !ir_dies_unseen(member, (int *)allowance);
}

/* Whether no finalizer or weak reference can observe the object's death. Checks `allowance` members at most.
 * */
static int ir_dies_unseen(PyObject *value, int *allowance) {
    PyTypeObject *cls = Py_TYPE(value), *base = cls;
    if (cls == &PyFloat_Type || cls == &PyLong_Type || cls == &PyUnicode_Type) return 1;
    if (cls == &PyList_Type || cls == &PyTuple_Type) {
        for (Py_ssize_t index = 0; index < Py_SIZE(value); index++) {
            PyObject *item = PySequence_Fast_GET_ITEM(value, index); /* an iterator's own tuple may have gaps */
            if (item != NULL && ir_visit_member(item, allowance)) return 0;
        }
        return 1;
    }
    if (cls->tp_finalize != NULL || cls->tp_del != NULL) return 0;
    if (cls->tp_weaklistoffset != 0 && *(PyObject **)((char *)value + cls->tp_weaklistoffset) != NULL) return 0;
    if (!PyType_IS_GC(cls)) return ir_is_plain_data(cls) || cls == &PyRange_Type || ir_is_3d_value(cls);
    while (base->tp_flags & Py_TPFLAGS_HEAPTYPE && base->tp_dealloc == ir_class_dealloc) base = base->tp_base;
    if (base != &PyBaseObject_Type && base != &PyTuple_Type && base != &PyList_Type && base != &PyDict_Type
        && base != &PySet_Type && base != &PyFunction_Type && base != &PyCell_Type && base != &PyMethod_Type
        && base != &PySlice_Type && base->tp_iternext == NULL)
        return 0;
    return !cls->tp_traverse(value, ir_visit_member, allowance);
}

IR_OUT_OF_LINE int ir_may_defer(IrMachine *machine, PyObject *value) {
    int allowance = 200;
    return machine->deferred_count < IR_MOST_DEFERRED && ir_dies_unseen(value, &allowance);
}

/* Whether `ir_drop` may be called on this value. */
IR_INLINE int ir_may_drop(IrMachine *machine, PyObject *value) {
    return Py_REFCNT(value) > 1 || PyFloat_CheckExact(value) || PyLong_CheckExact(value)
        || ir_may_defer(machine, value);
}

IR_INLINE void ir_drop(IrMachine *machine, PyObject *value) {
    if (Py_REFCNT(value) > 1 || PyFloat_CheckExact(value) || PyLong_CheckExact(value)) Py_DECREF(value);
    else machine->deferred[machine->deferred_count++] = value;
}

/* Call only when no register borrows anything. */
IR_INLINE void ir_free_deferred(IrMachine *machine) {
    while (machine->deferred_count > 0) Py_DECREF(machine->deferred[--machine->deferred_count]);
}

#endif

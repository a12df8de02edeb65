/* What the operations of the typed IR are written with: checked arithmetic, boxing operands, and calls.
 * routine.pyx and pool_operations.pxd define the functions that are declared first. */
#ifndef PYENGINE_IR_OPERANDS_H
#define PYENGINE_IR_OPERANDS_H
#include "support/overlap.h"
#include "support/arithmetic.h"
#include "vm/ir/lookups.h"
#include "vm/ir/references.h"

static inline int ir_revalidate(PyObject *routine);
static inline int ir_is_namespace(PyObject *routine, PyObject *dict);
static inline int ir_get_column(PyObject *record, void *layout, int column, int64_t *bits);
static inline int ir_set_column(PyObject *record, void *layout, int column, int64_t bits);
static inline PyObject *ir_transform(PyObject *record);
static inline PyObject *ir_world(PyObject *record);
static inline Py_ssize_t ir_pose_row(PyObject *record);
static inline int ir_get_pose(PyObject *record, size_t row, int column, int64_t *bits);
static inline int ir_set_pose(PyObject *record, size_t row, int column, int64_t bits);
static inline PyObject *ir_next_match(PyObject *selection, Py_ssize_t position);
static inline int ir_next_row(void *rows, IrRegister *registers);

#if defined(__GNUC__)
#define ir_add_overflows __builtin_add_overflow
#define ir_sub_overflows __builtin_sub_overflow
#define ir_mul_overflows __builtin_mul_overflow
#else
IR_INLINE int ir_add_overflows(I a, I b, I *sum) { *sum = (I)((U)a + (U)b); return ((a ^ *sum) & (b ^ *sum)) < 0; }
IR_INLINE int ir_sub_overflows(I a, I b, I *rest) { *rest = (I)((U)a - (U)b); return ((a ^ b) & (a ^ *rest)) < 0; }
IR_INLINE int ir_mul_overflows(I a, I b, I *all) { *all = (I)((U)a * (U)b); return fabs((F)a * (F)b) >= INT_ROOM; }
#endif

/* `a ** 2`. glibc's pow is within 0.52 of a unit in the last place, so it can differ from a * a only near a tie. */
IR_INLINE F ir_square(F a) {
    static volatile F two = 2.0; /* or the C compiler would make a product of the call */
#ifdef __GLIBC__
    F product = a * a;
    if (a == 0 || (product > 1e-200 && product < 1e200 && product + square_error(a) * 1.1 == product)) return product;
#endif
    return float_power(a, two);
}

IR_OUT_OF_LINE void ir_track(PyObject *dict) {
    if (dict != NULL && !PyObject_GC_IsTracked(dict)) PyObject_GC_Track(dict);
}

/* Box the operands into `items`. Returns 0 when out of memory, with NULL for each that failed. */
IR_INLINE int ir_box_all(PyObject **items, const IrRegister *r, const IrInstruction *ip) {
    const IrOperand *operands = (const IrOperand *)ip->p;
    int whole = 1;
    for (int index = 0; index < ip->d; index++)
        whole &= (items[index] = ir_box(r[operands[index].reg], operands[index].form)) != NULL;
    return whole;
}

/* A call that runs no Python cannot recurse, so a built-in method's C function needs none of the usual care. */
IR_INLINE PyObject *ir_call_quietly(PyObject *function, PyObject **items, size_t count) {
    if (Py_IS_TYPE(function, &PyMethodDescr_Type) && count > 0 && Py_IS_TYPE(items[0], PyDescr_TYPE(function))) {
        PyMethodDef *method = ((PyMethodDescrObject *)function)->d_method;
        if (method->ml_flags == METH_O && count == 2) return method->ml_meth(items[0], items[1]);
        if (method->ml_flags == METH_NOARGS && count == 1) return method->ml_meth(items[0], NULL);
    }
    return PyObject_Vectorcall(function, items, count | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL);
}

/* Calls `b` with the `d` operands at `p`, the last of which have the names in `e`, if that is a constant. */
IR_OUT_OF_LINE PyObject *ir_call(const IrRegister *r, const IrInstruction *ip) {
    PyObject *room[IR_MOST_OPERANDS + 1], **items = room + 1, *result = NULL;
    PyObject *names = ip->e ? r[ip->e].o : NULL;
    size_t count = (size_t)(ip->d - (names ? PyTuple_GET_SIZE(names) : 0));
    if (ir_box_all(items, r, ip))
        result = ip->op != IR_GENERIC && names == NULL ? ir_call_quietly(r[ip->b].o, items, count)
            : PyObject_Vectorcall(r[ip->b].o, items, count | PY_VECTORCALL_ARGUMENTS_OFFSET, names);
    for (int index = 0; index < ip->d; index++) Py_XDECREF(items[index]);
    return result;
}

IR_OUT_OF_LINE int ir_set_key(IrMachine *machine, PyObject *dict, PyObject *key, PyObject *hashed, PyObject *value) {
    IrKey wanted = ir_object_key(key, ir_hash(hashed));
    PyObject **slot = wanted.hash == -1 ? IR_UNDECIDED : ir_find_in_dict(dict, &wanted), *old;
    int gc, failed;
    if (slot == IR_UNDECIDED || (slot != NULL && !ir_may_drop(machine, *slot))) return 0;
    if (slot != NULL && (PyObject_GC_IsTracked(dict) || !PyObject_IS_GC(value))) {
        old = *slot;
        *slot = Py_NewRef(value);
        ir_drop(machine, old);
        return 1;
    }
    if (hashed != key) return 0;
    old = slot != NULL ? Py_NewRef(*slot) : NULL;
    gc = ir_pause_gc();
    failed = PyDict_SetItem(dict, key, value);
    ir_resume_gc(gc);
    if (failed) PyErr_Clear();
    if (old != NULL) ir_drop(machine, old);
    return !failed;
}

IR_OUT_OF_LINE int ir_init_in_dict(PyObject *instance, PyObject *name, PyObject *stolen) {
    int gc = ir_pause_gc();
    PyObject *dict = PyObject_GenericGetDict(instance, NULL);
    int done = dict != NULL && PyDict_SetItem(dict, name, stolen) == 0;
    ir_resume_gc(gc);
    Py_XDECREF(dict);
    Py_DECREF(stolen);
    return done;
}

/* Whether the instance has no attribute `name` of its own. `seen` is how many keys its class shared when none did. */
IR_OUT_OF_LINE int ir_is_unshadowed(PyObject *instance, PyObject *name, int32_t *seen) {
    PyTypeObject *cls = Py_TYPE(instance);
    if (seen != NULL && ir_shared_index((PyObject *)cls, name) < 0) *seen = (int32_t)ir_shared_keys(cls)->count;
    return ir_search_attribute(instance, name) == NULL;
}

/* After a run that returned None: whether the next component of the pass is ready for the routine to begin again. */
IR_INLINE int ir_go_on(IrMachine *machine) {
    ir_free_deferred(machine);
    return machine->rows != NULL && !machine->disturbed && ir_next_row(machine->rows, machine->registers);
}

#endif

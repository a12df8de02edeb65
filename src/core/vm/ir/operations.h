/* The meaning of each operation of the typed IR, apart from the jumps and returns.
 *
 * This is included twice: by machine.h as the interpreter's handlers, and by steps.h as functions that machine code
 * calls. Each defines OP, NEXT, EXIT and OUT_OF_MEMORY in its own way, and the locals `machine`, `ip`, `r`, `value`,
 * `made`, `slot`, `number`, `whole` and `gc`. */
#define A r[ip->a]
#define B r[ip->b]
#define C r[ip->c]
#define E r[ip->e]

#define EXIT_IF(condition) do { if (IR_UNLIKELY(condition)) EXIT(); } while (0)
#define ALLOCATED(object) do { if (IR_UNLIKELY((object) == NULL)) OUT_OF_MEMORY(); } while (0)
#define FINITE(result) { number = (result); EXIT_IF(!(fabs(number) <= DBL_MAX)); A.f = number; NEXT(); }
#define WHOLE(result) { number = (result); EXIT_IF(!(fabs(number) < INT_ROOM)); A.i = (I)number; NEXT(); }

#define COMPARISON(name, test) \
    OP(name) A.i = (test) ^ ip->e; NEXT(); \
    OP(IF_##name) if (!(test)) EXIT(); NEXT(); \
    OP(UNLESS_##name) if (test) EXIT(); NEXT();

/* `find` sets `value` or exits, and `then` runs once the value is taken. A NaN keeps its box, and so its identity. */
#define LOADS(place, find, then) \
    OP(place##_FLOAT) find; EXIT_IF(!PyFloat_CheckExact(value)); \
        number = PyFloat_AS_DOUBLE(value); EXIT_IF(number != number); A.f = number; then; NEXT(); \
    OP(place##_INT) find; EXIT_IF(!PyLong_CheckExact(value) || !ir_read_int(value, &A.i)); then; NEXT(); \
    OP(place##_BOOL) find; EXIT_IF(!PyBool_Check(value)); A.i = value == Py_True; then; NEXT(); \
    OP(place##_TYPED) find; EXIT_IF(Py_TYPE(value) != (PyTypeObject *)ip->p); A.o = value; then; NEXT(); \
    OP(place##_ANY) find; A.o = Py_NewRef(value); then; NEXT();

/* `find` sets `slot` and its `value`, or exits. Register `a` is what is stored; `p` says that its reference goes too. */
#define STORES(place, find) \
    OP(place##_FLOAT) find; \
        if (!IR_UNLIKELY(Py_REFCNT(value) != 1 || !PyFloat_CheckExact(value))) { \
            ((PyFloatObject *)value)->ob_fval = A.f; NEXT(); \
        } \
        EXIT_IF(!ir_may_drop(machine, value)); ALLOCATED(made = PyFloat_FromDouble(A.f)); \
        *slot = made; ir_drop(machine, value); NEXT(); \
    OP(place##_INT) find; \
        if (Py_REFCNT(value) == 1 && PyLong_CheckExact(value) && ir_overwrite_int(value, A.i)) NEXT(); \
        EXIT_IF(!ir_may_drop(machine, value)); ALLOCATED(made = PyLong_FromLongLong(A.i)); \
        *slot = made; ir_drop(machine, value); NEXT(); \
    OP(place##_BOOL) find; EXIT_IF(!ir_may_drop(machine, value)); \
        *slot = Py_NewRef(A.i ? Py_True : Py_False); ir_drop(machine, value); NEXT(); \
    OP(place##_OBJECT) find; \
        if (value == A.o && ip->p == NULL) NEXT(); \
        EXIT_IF(!ir_may_drop(machine, value)); \
        if (ip->p == NULL) Py_INCREF(A.o); \
        *slot = A.o; ir_drop(machine, value); NEXT();

#define AT_REGISTER value = B.o
#define AT_ATTRIBUTE do { \
        slot = ir_shared_values(B.o); \
        if (IR_UNLIKELY(slot == NULL)) { slot = ir_search_attribute(B.o, E.o); EXIT_IF(slot <= IR_UNDECIDED); } \
        else slot += ip->d; \
        EXIT_IF((value = *slot) == NULL); \
    } while (0)
/* The collector does not look into a dict that has held only numbers and strings. */
#define AT_WRITABLE_ATTRIBUTE do { \
        if (IR_UNLIKELY((slot = ir_inline_values(B.o)) == NULL)) { \
            if (ip->op == IR_SET_ATTRIBUTE_OBJECT) ir_track(ir_managed_dict(B.o)); \
            AT_ATTRIBUTE; \
        } else EXIT_IF((value = *(slot += ip->d)) == NULL); \
    } while (0)
#define AT_FIELD do { slot = (PyObject **)((char *)B.p + ip->d); EXIT_IF((value = *slot) == NULL); } while (0)
#define AT_KEY do { slot = ir_find_name(B.o, E.o, &ip->d); EXIT_IF(slot <= IR_UNDECIDED); value = *slot; } while (0)
#define AT_ITEM(cls, index) do { \
        EXIT_IF((U)(index) >= (U)Py_SIZE(B.o)); slot = &((cls *)B.o)->ob_item[index]; value = *slot; \
    } while (0)
#define AT_INDEX(cls) do { whole = C.i < 0 ? C.i + Py_SIZE(B.o) : C.i; AT_ITEM(cls, whole); } while (0)

/* The result is where the value is kept, or NULL; but `p` says that the key must be there. */
#define FOUND(where) { slot = (where); EXIT_IF(slot <= IR_UNDECIDED && (slot != NULL || ip->p != NULL)); A.p = slot; NEXT(); }
#define FIND(key) FOUND(ip->d ? ir_find_in_set(B.o, &key) : ir_find_in_dict(B.o, &key)) /* `d` says that `b` is a set */

#define FILL(items) \
    if (!ir_box_all(items, r, ip)) { Py_DECREF(made); OUT_OF_MEMORY(); } \
    A.o = made; NEXT();
#define CALL_INTRINSIC whole = ((IrIntrinsic)ip->p)(r, ip); if (whole > 0) NEXT(); if (whole < 0) OUT_OF_MEMORY(); EXIT();
/* A call that runs no Python, and has done nothing if it fails. */
#define CALL_QUIETLY \
    gc = ir_pause_gc(); A.o = ir_call(r, ip); if (A.o == NULL) PyErr_Clear(); ir_resume_gc(gc); \
    EXIT_IF(A.o == NULL); NEXT();

OP(MOVE) A = B; NEXT();
OP(MOVE_TWO) A = B; C = E; NEXT();
OP(REVALIDATE) EXIT_IF(machine->disturbed && !ir_revalidate(machine->routine)); NEXT();

OP(FADD) A.f = B.f + C.f; NEXT();
OP(FSUB) A.f = B.f - C.f; NEXT();
OP(FMUL) A.f = B.f * C.f; NEXT();
OP(FDIV) EXIT_IF(C.f == 0); A.f = B.f / C.f; NEXT();
OP(FMOD) EXIT_IF(C.f == 0); FINITE(float_remainder(B.f, C.f))
OP(FFLOORDIV) EXIT_IF(C.f == 0); FINITE(float_floor_quotient(B.f, C.f))
OP(FPOW) FINITE(float_power(B.f, C.f))
OP(FSQUARE) FINITE(ir_square(B.f))
OP(FNEG) A.f = -B.f; NEXT();
OP(FABS) A.f = fabs(B.f); NEXT();
OP(FMIN) A.f = C.f < B.f ? C.f : B.f; NEXT();
OP(FMAX) A.f = C.f > B.f ? C.f : B.f; NEXT();
OP(FSQRT) EXIT_IF(!(B.f >= 0)); A.f = sqrt(B.f); NEXT();
OP(FHYPOT) FINITE(nearest_hypot(B.f, C.f))
OP(FCALL_ONE) EXIT_IF(!(fabs(B.f) <= DBL_MAX)); FINITE(((F (*)(F))ip->p)(B.f))
OP(FCALL_TWO) EXIT_IF(!(fabs(B.f) <= DBL_MAX && fabs(C.f) <= DBL_MAX)); FINITE(((F (*)(F, F))ip->p)(B.f, C.f))
OP(TO_FLOAT) A.f = (F)B.i; NEXT();
OP(TO_EXACT_FLOAT) EXIT_IF((U)B.i + EXACT_INTS > 2 * EXACT_INTS); A.f = (F)B.i; NEXT();
OP(TRUNCATE) WHOLE(B.f)
OP(FLOOR) EXIT_IF(!(fabs(B.f) < INT_ROOM)); whole = (I)B.f; A.i = whole - ((F)whole > B.f); NEXT();
OP(CEIL) EXIT_IF(!(fabs(B.f) < INT_ROOM)); whole = (I)B.f; A.i = whole + ((F)whole < B.f); NEXT();
OP(ROUND) WHOLE(rint(B.f))

OP(IADD) EXIT_IF(ir_add_overflows(B.i, C.i, &whole)); A.i = whole; NEXT();
OP(ISUB) EXIT_IF(ir_sub_overflows(B.i, C.i, &whole)); A.i = whole; NEXT();
OP(IMUL) EXIT_IF(ir_mul_overflows(B.i, C.i, &whole)); A.i = whole; NEXT();
OP(IFLOORDIV) /* dividing 32 bits is several times as quick */
    EXIT_IF(C.i == 0 || B.i == INT64_MIN);
    A.i = ((U)B.i | (U)C.i) >> 32 ? int_floor_quotient(B.i, C.i) : (I)((uint32_t)B.i / (uint32_t)C.i);
    NEXT();
OP(IMOD)
    EXIT_IF(C.i == 0);
    A.i = ((U)B.i | (U)C.i) >> 32 ? int_remainder(B.i, C.i) : (I)((uint32_t)B.i % (uint32_t)C.i);
    NEXT();
OP(IPOW) EXIT_IF(int_power_leaves(B.i, C.i)); A.i = int_power(B.i, C.i); NEXT();
OP(IAND) A.i = B.i & C.i; NEXT();
OP(IOR) A.i = B.i | C.i; NEXT();
OP(IXOR) A.i = B.i ^ C.i; NEXT();
OP(ISHL) EXIT_IF((U)C.i > 62 || ir_mul_overflows(B.i, (I)1 << C.i, &whole)); A.i = whole; NEXT();
OP(ISHR) EXIT_IF(C.i < 0); A.i = B.i >> Py_MIN(C.i, 63); NEXT();
OP(IABS) EXIT_IF(B.i == INT64_MIN); A.i = B.i < 0 ? -B.i : B.i; NEXT();
OP(IMIN) A.i = Py_MIN(B.i, C.i); NEXT();
OP(IMAX) A.i = Py_MAX(B.i, C.i); NEXT();
OP(BIT_LENGTH) {
    U size = B.i < 0 ? 0 - (U)B.i : (U)B.i;
    for (whole = 0; size != 0; size >>= 1) whole++;
    A.i = whole;
    NEXT();
}

COMPARISON(FLT, B.f < C.f)
COMPARISON(FLE, B.f <= C.f)
COMPARISON(FEQ, B.f == C.f)
COMPARISON(ILT, B.i < C.i)
COMPARISON(ILE, B.i <= C.i)
COMPARISON(IEQ, B.i == C.i)
COMPARISON(SAME, B.p == C.p)
COMPARISON(SEQ, ir_strings_equal(B.o, C.o))
COMPARISON(OVERLAP, areas_overlap((const F *)(B.o + 1), (const F *)(C.o + 1)))

LOADS(REGISTER, AT_REGISTER, (void)0)
LOADS(ATTRIBUTE, AT_ATTRIBUTE, (void)0)
LOADS(FIELD, AT_FIELD, (void)0)
LOADS(KEY, AT_KEY, (void)0)
LOADS(LIST, AT_INDEX(PyListObject), (void)0)
LOADS(TUPLE, AT_INDEX(PyTupleObject), (void)0)
LOADS(NEXT_LIST, AT_ITEM(PyListObject, C.i), C.i++)
LOADS(NEXT_TUPLE, AT_ITEM(PyTupleObject, C.i), C.i++)
STORES(SET_ATTRIBUTE, AT_WRITABLE_ATTRIBUTE)
STORES(SET_FIELD, AT_FIELD)
STORES(SET_LIST, AT_INDEX(PyListObject))

OP(GET_DOUBLE) A.f = *(F *)((char *)B.p + ip->d); NEXT();
OP(SET_DOUBLE) *(F *)((char *)B.p + ip->d) = A.f; NEXT();
OP(GET_SIZE) A.i = *(Py_ssize_t *)((char *)B.p + ip->d); NEXT();
OP(GET_POINTER) A.p = *(void **)((char *)B.p + ip->d); NEXT();
OP(GET_COLUMN) EXIT_IF(!ir_get_column(B.o, ip->p, ip->d, &A.i)); NEXT();
OP(SET_COLUMN) EXIT_IF(!ir_set_column(B.o, ip->p, ip->d, A.i)); NEXT();
OP(GET_TRANSFORM) EXIT_IF((value = ir_transform(B.o)) == Py_None); A.o = value; NEXT();
OP(GET_WORLD) EXIT_IF(Py_TYPE(value = ir_world(B.o)) != (PyTypeObject *)ip->p); A.o = value; NEXT();
OP(POSE_ROW) EXIT_IF((whole = ir_pose_row(B.o)) < 0); A.i = whole; NEXT();
OP(GET_POSE) EXIT_IF(!ir_get_pose(B.o, (size_t)C.i, ip->d, &A.i)); NEXT();
OP(SET_POSE) EXIT_IF(!ir_set_pose(B.o, (size_t)C.i, ip->d, A.i)); NEXT();
OP(NEXT_MATCH)
    EXIT_IF(Py_TYPE(value = ir_next_match(B.o, C.i)) != (PyTypeObject *)ip->p);
    A.o = value;
    C.i++;
    NEXT();
OP(INSTANCE_DICT) EXIT_IF((value = ir_instance_dict(B.o)) == NULL); A.o = value; NEXT();
OP(UNSHADOWED) /* `c` says that the class shares keys */
    if (ip->c && ir_shared_values(B.o) != NULL && ir_shared_keys(Py_TYPE(B.o))->count == ip->d) NEXT();
    EXIT_IF(!ir_is_unshadowed(B.o, E.o, ip->c ? &ip->d : NULL));
    NEXT();
OP(CLASS_ATTRIBUTE) /* `c` is its type, or 0. `p` is what was found when the class had the version `d`. */
    if (IR_UNLIKELY(((PyTypeObject *)B.o)->tp_version_tag != (uint32_t)ip->d || ip->d == 0)) {
        EXIT_IF((value = _PyType_Lookup((PyTypeObject *)B.o, E.o)) == NULL);
        ip->p = value;
        ip->d = (int32_t)ir_class_version((PyTypeObject *)B.o);
    }
    value = (PyObject *)ip->p;
    EXIT_IF(ip->c ? (PyObject *)Py_TYPE(value) != C.o : Py_TYPE(value)->tp_descr_get || Py_TYPE(value)->tp_descr_set);
    A.o = value;
    NEXT();
OP(NEXT_RANGE) /* from `b` to `c` in steps of `d` */
    if (ip->d > 0 ? B.i >= C.i : B.i <= C.i) EXIT();
    A.i = B.i;
    B.i = ir_add_overflows(B.i, (I)ip->d, &whole) ? C.i : whole;
    NEXT();

OP(FIND_OBJECT) { /* `e` hashes as the key does */
    IrKey key = ir_object_key(C.o, ir_hash(E.o));
    EXIT_IF(key.hash == -1);
    FIND(key)
}
OP(FIND_INT) {
    IrKey key = {IR_INT_KEY, ir_hash_int(C.i), NULL, C.i, 0};
    FIND(key)
}
OP(FIND_PAIR) {
    IrKey key = {IR_PAIR_KEY, ir_hash_pair(C.i, E.i), NULL, C.i, E.i};
    FIND(key)
}
OP(FIND_NAME) FOUND(ir_find_name(B.o, E.o, &ip->d))
OP(FIND_STRING) FOUND(ir_find_string(B.o, E.o))
OP(WRITABLE) EXIT_IF(ir_is_watched(B.o) || (!ip->d && ir_is_namespace(machine->routine, B.o))); NEXT();
OP(SET_KEY) /* `d` is the form of `a`, and `e` hashes as the key does */
    ALLOCATED(made = ir_box(A, ip->d));
    whole = ir_set_key(machine, B.o, C.o, E.o, made);
    Py_DECREF(made);
    EXIT_IF(!whole);
    NEXT();
OP(APPEND)
    ALLOCATED(made = ir_box(A, ip->d));
    whole = Py_SIZE(B.o);
    if (whole < ((PyListObject *)B.o)->allocated) {
        PyList_SET_ITEM(B.o, whole, made);
        Py_SET_SIZE(B.o, whole + 1);
        NEXT();
    }
    whole = PyList_Append(B.o, made);
    Py_DECREF(made);
    if (whole < 0) OUT_OF_MEMORY();
    NEXT();

OP(BOX) ALLOCATED(A.o = ir_box(B, ip->e)); NEXT();
OP(NEW_TUPLE) /* of the class in `b` */
    gc = ir_pause_gc();
    made = B.p == &PyTuple_Type ? PyTuple_New(ip->d) : ((PyTypeObject *)B.o)->tp_alloc((PyTypeObject *)B.o, ip->d);
    ir_resume_gc(gc);
    ALLOCATED(made);
#if PY_VERSION_HEX >= 0x030E0000
    ((PyTupleObject *)made)->ob_hash = -1;
#endif
    FILL(((PyTupleObject *)made)->ob_item)
OP(NEW_LIST)
    gc = ir_pause_gc();
    made = PyList_New(ip->d);
    ir_resume_gc(gc);
    ALLOCATED(made);
    FILL(((PyListObject *)made)->ob_item)
OP(NEW_INSTANCE) /* `c` is the empty tuple */
    gc = ir_pause_gc();
    A.o = PyBaseObject_Type.tp_new((PyTypeObject *)B.o, C.o, NULL);
    ir_resume_gc(gc);
    ALLOCATED(A.o);
    NEXT();
OP(INIT_ATTRIBUTE) /* `c` is the form of `a` */
    ALLOCATED(made = ir_box(A, ip->c));
    if (ip->d >= 0 && (slot = ir_inline_values(B.o)) != NULL) ir_add_inline_value(slot, ip->d, made);
    else if (!ir_init_in_dict(B.o, E.o, made)) OUT_OF_MEMORY();
    NEXT();
OP(INIT_FIELD) ALLOCATED(*(PyObject **)((char *)B.p + ip->d) = ir_box(A, ip->c)); NEXT();
OP(RETAIN) Py_INCREF(B.o); NEXT();
OP(RELEASE) EXIT_IF(!ir_may_drop(machine, B.o)); ir_drop(machine, B.o); NEXT();
OP(FINALIZE) machine->disturbed = 1; ir_free_deferred(machine); Py_DECREF(B.o); NEXT();

OP(INTRINSIC) CALL_INTRINSIC
OP(INTRINSIC_EFFECT) CALL_INTRINSIC
OP(INTRINSIC_TAKE) CALL_INTRINSIC
OP(MAKE) /* a call that runs no Python, and fails only for want of memory */
    gc = ir_pause_gc();
    A.o = ir_call(r, ip);
    ir_resume_gc(gc);
    ALLOCATED(A.o);
    NEXT();
OP(QUIET) CALL_QUIETLY
OP(QUIET_EFFECT) CALL_QUIETLY
OP(GENERIC) /* any call, whose weight in a review is `c`; if it exits, `a` is the exception */
    machine->disturbed = 1;
    ir_free_deferred(machine);
    if ((A.o = ir_call(r, ip)) != NULL) NEXT();
    A.o = ir_take_error();
    EXIT();

#undef A
#undef B
#undef C
#undef E
#undef FIND
#undef FOUND
#undef FILL
#undef FINITE
#undef WHOLE

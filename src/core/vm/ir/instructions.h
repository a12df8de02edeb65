/* The typed register IR: its instructions, and the state of one run.
 *
 * An instruction writes register `a` and reads `b` and `c`. Constants are in the registers below zero. One that
 * cannot give Python's result does nothing and takes its `exit`, so a guard and a branch are the same thing.
 *
 * Registers hold borrowed references wherever they can. That is safe because no object dies between two GENERIC
 * or FINALIZE instructions, the only ones that can run Python: an object that loses its last reference before
 * then is put in `deferred` and freed later. Floats and ints die at once, or are overwritten, and so are
 * never borrowed.
 */
#ifndef PYENGINE_IR_INSTRUCTIONS_H
#define PYENGINE_IR_INSTRUCTIONS_H
#include <Python.h>
#include <stdint.h>

#define IR_LOADS(X, place) \
    X(place##_FLOAT, PURE) X(place##_INT, PURE) X(place##_BOOL, PURE) X(place##_TYPED, PURE) X(place##_ANY, PURE)
#define IR_STORES(X, place) X(place##_FLOAT, EFFECT) X(place##_INT, EFFECT) X(place##_BOOL, EFFECT) \
    X(place##_OBJECT, STEALS)

/* Each operation, with how a rehearsal (a dry run, which must leave no trace) treats it. */
#define IR_OPERATIONS(X) X(JUMP, PURE) X(LOOP, PURE) X(RETURN, PURE) X(RAISE, PURE) IR_STEPS(X)
#define IR_STEPS(X) \
    X(MOVE, PURE) X(MOVE_TWO, PURE) X(REVALIDATE, PURE) \
    X(FADD, PURE) X(FSUB, PURE) X(FMUL, PURE) X(FDIV, PURE) X(FMOD, PURE) X(FFLOORDIV, PURE) X(FPOW, PURE) \
    X(FSQUARE, PURE) X(FNEG, PURE) X(FABS, PURE) X(FMIN, PURE) X(FMAX, PURE) X(FSQRT, PURE) X(FHYPOT, PURE) \
    X(FCALL_ONE, PURE) X(FCALL_TWO, PURE) \
    X(TO_FLOAT, PURE) X(TO_EXACT_FLOAT, PURE) X(TRUNCATE, PURE) X(FLOOR, PURE) X(CEIL, PURE) X(ROUND, PURE) \
    X(IADD, PURE) X(ISUB, PURE) X(IMUL, PURE) X(IFLOORDIV, PURE) X(IMOD, PURE) X(IPOW, PURE) X(IAND, PURE) \
    X(IOR, PURE) X(IXOR, PURE) X(ISHL, PURE) X(ISHR, PURE) X(IABS, PURE) X(IMIN, PURE) X(IMAX, PURE) \
    X(BIT_LENGTH, PURE) \
    X(FLT, PURE) X(FLE, PURE) X(FEQ, PURE) X(ILT, PURE) X(ILE, PURE) X(IEQ, PURE) X(SAME, PURE) X(SEQ, PURE) \
    X(IF_FLT, PURE) X(IF_FLE, PURE) X(IF_FEQ, PURE) X(IF_ILT, PURE) X(IF_ILE, PURE) X(IF_IEQ, PURE) \
    X(IF_SAME, PURE) X(IF_SEQ, PURE) X(OVERLAP, PURE) X(IF_OVERLAP, PURE) X(UNLESS_OVERLAP, PURE) \
    X(UNLESS_FLT, PURE) X(UNLESS_FLE, PURE) X(UNLESS_FEQ, PURE) X(UNLESS_ILT, PURE) X(UNLESS_ILE, PURE) \
    X(UNLESS_IEQ, PURE) X(UNLESS_SAME, PURE) X(UNLESS_SEQ, PURE) \
    IR_LOADS(X, REGISTER) IR_LOADS(X, ATTRIBUTE) IR_LOADS(X, FIELD) IR_LOADS(X, KEY) IR_LOADS(X, LIST) \
    IR_LOADS(X, TUPLE) IR_LOADS(X, NEXT_LIST) IR_LOADS(X, NEXT_TUPLE) \
    IR_STORES(X, SET_ATTRIBUTE) IR_STORES(X, SET_FIELD) IR_STORES(X, SET_LIST) \
    X(GET_DOUBLE, PURE) X(SET_DOUBLE, EFFECT) X(GET_SIZE, PURE) X(GET_POINTER, PURE) \
    X(GET_COLUMN, PURE) X(SET_COLUMN, EFFECT) X(GET_TRANSFORM, PURE) X(GET_WORLD, PURE) \
    X(POSE_ROW, PURE) X(GET_POSE, PURE) X(SET_POSE, EFFECT) X(NEXT_MATCH, PURE) \
    X(INSTANCE_DICT, PURE) X(UNSHADOWED, PURE) X(CLASS_ATTRIBUTE, PURE) X(NEXT_RANGE, PURE) \
    X(FIND_OBJECT, PURE) X(FIND_INT, PURE) X(FIND_PAIR, PURE) X(FIND_NAME, PURE) X(FIND_STRING, PURE) \
    X(WRITABLE, PURE) X(SET_KEY, EFFECT) X(APPEND, EFFECT) \
    X(BOX, PURE) X(NEW_TUPLE, PURE) X(NEW_LIST, PURE) X(NEW_INSTANCE, PURE) X(INIT_ATTRIBUTE, PURE) \
    X(INIT_FIELD, PURE) X(RETAIN, PURE) X(RELEASE, PURE) X(FINALIZE, STOPS) \
    X(INTRINSIC, PURE) X(INTRINSIC_EFFECT, ZEROES) X(INTRINSIC_TAKE, STOPS) \
    X(MAKE, PURE) X(QUIET, PURE) X(QUIET_EFFECT, STOPS) X(GENERIC, STOPS)

#define IR_ENUMERATOR(name, role) IR_##name,
enum { IR_OPERATIONS(IR_ENUMERATOR) IR_OPERATION_COUNT };
#define IR_NAME(name, role) #name,
static const char *const ir_operation_names[] = {IR_OPERATIONS(IR_NAME)};

typedef union {
    double f;
    int64_t i; /* an int, or a bool as 0 or 1 */
    PyObject *o;
    void *p;
} IrRegister;

/* How a register holds a value that an instruction needs as an object. */
enum { IR_AS_OBJECT, IR_AS_FLOAT, IR_AS_INT, IR_AS_BOOL };
typedef struct {
    int16_t reg, form;
} IrOperand;

typedef struct IrInstruction {
    uint16_t op, id;
    int16_t a, b, c, e;         /* `e` is a fourth register, or a flag */
    int32_t d;                  /* an index, an offset or a count */
    struct IrInstruction *exit; /* NULL until the compiler has followed it */
    void *p;
} IrInstruction;

#define IR_SECONDS_AN_INSTRUCTION 1.5e-9 /* in a profile, since one is too short to time */

enum { IR_MOST_DEFERRED = 48, IR_MOST_OPERANDS = 250, IR_TURNS_BETWEEN_POLLS = 4096 };
typedef enum { IR_RUN, IR_PROFILE, IR_REVIEW, IR_REHEARSE, IR_FAIL_A_GUARD /* for tests */ } IrMode;
typedef enum { IR_RETURNED, IR_RAISED, IR_EXITED, IR_STOPPED, IR_OUT_OF_MEMORY } IrStatus;

/* A routine's machine code. It runs from the instruction `entry`, and returns the address of the one at which the
 * interpreter is to go on; or 0, if it has no such entry. The low bits say that it has run that instruction and is to
 * take its exit, that the instruction ran out of memory, or that its fast path did not suit the values. */
struct IrMachine;
typedef uintptr_t (*IrMachineCode)(struct IrMachine *machine, IrRegister *registers, int64_t entry);
enum { IR_LEFT_BY_EXIT = 1, IR_LEFT_WITHOUT_MEMORY = 2, IR_LEFT_FAST_PATH = 4, IR_LEFT_BITS = 7 };

typedef struct IrMachine {
    IrRegister *registers;
    IrInstruction *next; /* where to start; afterwards, where the run stopped */
    PyObject *routine;
    PyObject *result;
    IrMode mode;
    IrInstruction *first;
    void *rows;    /* the rest of a pass, for which the routine starts again on returning; or NULL */
    int disturbed; /* whether Python has run since the run began */
    IrMachineCode code; /* or NULL */
    int fuel;           /* the turns of loops until the next poll */
    size_t turns;       /* of loops, that the interpreter has run */
    int deferred_count;
    PyObject *deferred[IR_MOST_DEFERRED];
} IrMachine;

/* An intrinsic: an operation that a subsystem supplies as a C function. It runs no Python. It returns 1 when
 * done, 0 to take the exit having done nothing, or -1 when out of memory. */
typedef int (*IrIntrinsic)(IrRegister *registers, IrInstruction *instruction);

#if defined(__GNUC__)
#define IR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define IR_INLINE static inline __attribute__((always_inline))
#define IR_OUT_OF_LINE static __attribute__((noinline, unused))
#else
#define IR_UNLIKELY(condition) (condition)
#define IR_INLINE static inline
#define IR_OUT_OF_LINE static
#endif

#endif

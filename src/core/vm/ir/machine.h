/* The interpreter of the typed IR, which instructions.h describes: threaded dispatch where the C compiler has
 * computed goto, and a switch elsewhere. routine.pyx includes this, and defines the functions declared first.
 *
 * If the routine has machine code, the interpreter enters it at the start of each run and at the top of each loop,
 * and goes on from wherever it leaves. Both keep every value in the same registers, so neither has state to hand over.
 */
#ifndef PYENGINE_IR_MACHINE_H
#define PYENGINE_IR_MACHINE_H
#include "vm/ir/operands.h"

static inline void ir_charge(PyObject *routine, int id, double seconds);
static inline void ir_tally(PyObject *routine, int guess, int was_wrong, int weight);
static inline double ir_clock(void);
static inline int ir_must_fail(PyObject *routine, int id);
static inline void ir_note_leaving(PyObject *routine, int id, int left_fast_path);

static inline int ir_is_at_attribute(int op) {
    return (op >= IR_ATTRIBUTE_FLOAT && op <= IR_ATTRIBUTE_ANY) || (op >= IR_SET_ATTRIBUTE_FLOAT && op <= IR_SET_ATTRIBUTE_OBJECT);
}

#if defined(__GNUC__)
#define OP(name) op_##name:
/* The empty statement is different each time, or the C compiler would have handlers share a jump, and its prediction. */
#define DISPATCH() do { const void *next = table[ip->op]; __asm__("" : "+r"(next) : "i"(__COUNTER__)); goto *next; } while (0)
#else
#define OP(name) case IR_##name:
#define DISPATCH() goto dispatch
#endif
#define NEXT() do { ip++; DISPATCH(); } while (0)
#define EXIT() do { if (IR_UNLIKELY(ip->exit == NULL)) goto exited; ip = ip->exit; DISPATCH(); } while (0)
#define OUT_OF_MEMORY() goto out_of_memory
#define ENTER() do { if (machine->code != NULL) goto machine_code; DISPATCH(); } while (0)

#define IR_LABEL(name, role) &&op_##name,
#define IR_WATCHED(name, role) &&watched,
#define IR_ROLE(name, role) role,

/* Runs from `machine->next` until it returns, raises, or takes an exit that leads nowhere yet. */
static IrStatus ir_execute(IrMachine *machine) {
    enum { PURE, EFFECT, STEALS, ZEROES, STOPS };
    static const char roles[] = {IR_OPERATIONS(IR_ROLE)};
    IrRegister *const r = machine->registers;
    IrInstruction *ip = machine->next;
    PyObject *value, *made, **slot;
    double number;
    int64_t whole;
    uintptr_t left;
    int gc;
    IrInstruction *volatile guess = NULL;
    volatile int timed = -1; /* these three would otherwise take registers that the instructions need */
    volatile double began = 0;
    machine->fuel = IR_TURNS_BETWEEN_POLLS;
#if defined(__GNUC__)
    static const void *const direct[] = {IR_OPERATIONS(IR_LABEL)}, *const indirect[] = {IR_OPERATIONS(IR_WATCHED)};
    const void *const *const table = machine->mode == IR_RUN ? direct : indirect;
    if (ip == machine->first) ENTER();
    DISPATCH();
watched:
#else
    if (ip == machine->first) ENTER();
dispatch:
#endif
    if (machine->mode == IR_PROFILE) {
        if (timed >= 0) ir_charge(machine->routine, timed, ir_clock() - began);
        timed = ip->op >= IR_QUIET || ip->op == IR_FINALIZE ? ip->id : -1;
        if (timed >= 0) began = ir_clock();
        else ir_charge(machine->routine, ip->id, IR_SECONDS_AN_INSTRUCTION);
    } else if (machine->mode == IR_REVIEW) {
        if (ip->op != IR_RETAIN && ip->op != IR_RELEASE && ip->op != IR_REVALIDATE && ip->op != IR_JUMP) /* no gain */
            ir_tally(machine->routine, guess ? guess->id : -1, guess && ip == guess->exit, ip->op >= IR_MAKE ? ip->c : 0);
        guess = ip->op >= IR_REGISTER_FLOAT && ip->op < IR_NEXT_LIST_FLOAT ? ip : NULL;
    } else if (machine->mode == IR_FAIL_A_GUARD) {
        if (ir_must_fail(machine->routine, ip->id)) goto exited;
    } else if (machine->mode == IR_REHEARSE && roles[ip->op] != PURE) {
        if (roles[ip->op] == STOPS || (roles[ip->op] == STEALS && ip->p != NULL && !ir_may_drop(machine, r[ip->a].o))) {
            machine->next = ip;
            return IR_STOPPED;
        }
        if (roles[ip->op] == STEALS && ip->p != NULL) ir_drop(machine, r[ip->a].o);
        if (roles[ip->op] == ZEROES) r[ip->a].i = 0;
        NEXT();
    }
#if defined(__GNUC__)
    goto *direct[ip->op];
#else
    switch (ip->op)
#endif
    {
#include "vm/ir/operations.h"
    OP(JUMP) EXIT();
    OP(LOOP)
        if (IR_UNLIKELY(--machine->fuel < 0)) { machine->fuel = IR_TURNS_BETWEEN_POLLS; EXIT(); }
        machine->turns++;
        ip = (IrInstruction *)ip->p;
        ENTER();
    OP(RETURN) /* `e` is the form of `b`, and `d` says that its reference goes too; `c` says that it is None */
        if (ip->c && ir_go_on(machine)) {
            machine->fuel = IR_TURNS_BETWEEN_POLLS;
            ip = machine->first;
            ENTER();
        }
        ALLOCATED(machine->result = ip->d ? r[ip->b].o : ir_box(r[ip->b], ip->e));
        return IR_RETURNED;
    OP(RAISE) machine->result = r[ip->b].o; return IR_RAISED;
    }
machine_code:
    left = machine->code(machine, r, ip->id);
    if (left != 0) ip = (IrInstruction *)(left & ~(uintptr_t)IR_LEFT_BITS);
    if (left & IR_LEFT_WITHOUT_MEMORY) OUT_OF_MEMORY();
    if (left == 0 || (ip->op != IR_RETURN && ip->op != IR_RAISE && ip->op != IR_LOOP))
        ir_note_leaving(machine->routine, ip->id, (left & IR_LEFT_FAST_PATH) != 0);
    if (left & IR_LEFT_BY_EXIT) EXIT();
    DISPATCH();
exited:
    if (timed >= 0) ir_charge(machine->routine, timed, ir_clock() - began);
    machine->next = ip;
    return IR_EXITED;
out_of_memory:
    machine->next = ip;
    return IR_OUT_OF_MEMORY;
}

#undef OP
#undef NEXT
#undef EXIT
#undef OUT_OF_MEMORY
#endif

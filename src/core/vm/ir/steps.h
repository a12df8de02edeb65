/* Each operation of operations.h as a C function, which machine code calls for whatever it does not do inline.
 * A step returns 1 when done, 0 to take the instruction's exit, or -1 when out of memory. */
#ifndef PYENGINE_IR_STEPS_H
#define PYENGINE_IR_STEPS_H
#include "vm/ir/operands.h"

#define OP(name) \
    } \
    static int ir_step_##name(IrMachine *machine, IrInstruction *ip) { \
        IrRegister *const r = machine->registers; \
        PyObject *value, *made, **slot; \
        double number; \
        int64_t whole; \
        int gc; \
        (void)r, (void)&value, (void)&made, (void)&slot, (void)&number, (void)&whole, (void)&gc;
#define NEXT() return 1
#define EXIT() return 0
#define OUT_OF_MEMORY() return -1

/* The first OP closes this function, and the brace below closes the last. */
static int ir_step_RETURN(IrMachine *machine, IrInstruction *ip) {
    (void)ip;
    return ir_go_on(machine);
#include "vm/ir/operations.h"
}

#undef OP
#undef NEXT
#undef EXIT
#undef OUT_OF_MEMORY

#define IR_STEP(name, role) [IR_##name] = ir_step_##name,
static int (*const ir_steps[])(IrMachine *, IrInstruction *) = {IR_STEP(RETURN, PURE) IR_STEPS(IR_STEP)};

#endif

/* The intrinsic that builds a whole f-string at once, from strings and unboxed numbers.
 * compiler/ir/formats.py has the styles. */
#ifndef PYENGINE_TEXT_H
#define PYENGINE_TEXT_H
#include <math.h>
#include "vm/ir/instructions.h"

enum { IR_STRING, IR_INTEGER, IR_ZERO_FILLED, IR_FIXED, IR_SHORTEST };
typedef struct {
    int16_t reg, style, size;
} IrPiece;

enum { IR_TEXT_ROOM = 512, IR_LONGEST_NUMBER = 330 };

/* Digits, with a point before the last `decimals`, after a sign and filled to a width. Returns their end. */
static char *ir_put_digits(char *out, uint64_t value, int is_negative, int decimals, int width, char fill) {
    char digits[32];
    int count = 0;
    for (; value != 0 || count <= decimals; value /= 10) digits[count++] = (char)('0' + value % 10);
    width -= count + is_negative;
    if (is_negative && fill == '0') *out++ = '-';
    for (; width > 0; width--) *out++ = fill;
    if (is_negative && fill != '0') *out++ = '-';
    for (; count > 0; count--) {
        if (count == decimals) *out++ = '.';
        *out++ = digits[count - 1];
    }
    return out;
}

/* NULL for want of memory. */
static char *ir_put_float(char *out, double value, const IrPiece *piece) {
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    double scaled = fabs(value) * scales[piece->size];
    char *text;
    if (piece->style == IR_FIXED && scaled < 1e12) {
        uint64_t whole = (uint64_t)scaled;
        double rest = scaled - (double)whole;
        if (fabs(rest - 0.5) > 1e-3) /* so far from a tie that the product's own rounding cannot matter */
            return ir_put_digits(out, whole + (rest > 0.5), signbit(value) != 0, piece->size, 0, ' ');
    }
    text = piece->style == IR_FIXED ? PyOS_double_to_string(value, 'f', piece->size, 0, NULL)
                                    : PyOS_double_to_string(value, 'r', 0, Py_DTSF_ADD_DOT_0, NULL);
    if (text == NULL) return NULL;
    out = strcpy(out, text) + strlen(text);
    PyMem_Free(text);
    return out;
}

/* Add ASCII to `*whole`, which may be NULL. Returns 0, having dropped it, for want of memory. */
static int ir_flush_text(PyObject **whole, const char *start, const char *end) {
    PyObject *part = PyUnicode_New(end - start, 127);
    if (part != NULL) memcpy(PyUnicode_DATA(part), start, (size_t)(end - start));
    if (*whole == NULL) *whole = part;
    else PyUnicode_AppendAndDel(whole, part);
    return *whole != NULL;
}

/* An intrinsic: `b` is the bytes of `d` pieces. */
static int ir_text(IrRegister *r, IrInstruction *ip) {
    const IrPiece *piece = (const IrPiece *)PyBytes_AS_STRING(r[ip->b].o);
    char room[IR_TEXT_ROOM + IR_LONGEST_NUMBER], *out = room;
    PyObject *whole = NULL;
    for (int left = ip->d; left > 0; left--, piece++) {
        IrRegister value = r[piece->reg];
        int is_apart = piece->style == IR_STRING
            && (!PyUnicode_IS_ASCII(value.o) || PyUnicode_GET_LENGTH(value.o) > IR_LONGEST_NUMBER);
        if (is_apart || out - room >= IR_TEXT_ROOM) {
            if (!ir_flush_text(&whole, room, out)) return -1;
            out = room;
        }
        if (is_apart) {
            PyUnicode_Append(&whole, value.o);
            if (whole == NULL) return -1;
        } else if (piece->style == IR_STRING) {
            memcpy(out, PyUnicode_DATA(value.o), (size_t)PyUnicode_GET_LENGTH(value.o));
            out += PyUnicode_GET_LENGTH(value.o);
        } else if (piece->style <= IR_ZERO_FILLED) {
            uint64_t size = value.i < 0 ? 0 - (uint64_t)value.i : (uint64_t)value.i;
            out = ir_put_digits(out, size, value.i < 0, 0, piece->size, piece->style == IR_INTEGER ? ' ' : '0');
        } else if ((out = ir_put_float(out, value.f, piece)) == NULL) {
            Py_XDECREF(whole);
            return -1;
        }
    }
    if (!ir_flush_text(&whole, room, out)) return -1;
    r[ip->a].o = whole;
    return 1;
}

#endif

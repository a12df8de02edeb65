/* A small ring of reusable float objects for column reads, since most such floats are dropped at once. */
#ifndef PYENGINE_FLOATS_H
#define PYENGINE_FLOATS_H
#include <Python.h>

#define SPARE_FLOATS 16
static PyObject *spare_floats[SPARE_FLOATS];
static unsigned int next_spare_float;

static Py_NO_INLINE PyObject *replace_spare_float(PyObject **spare, double value) {
    PyObject *made = PyFloat_FromDouble(value);
    if (made != NULL) Py_XSETREF(*spare, Py_NewRef(made));
    return made;
}

/* A float that nobody else holds can be given a new value unseen, as zip() does with its tuple. */
static inline PyObject *recycled_float(double value) {
    PyObject **spare = &spare_floats[next_spare_float++ % SPARE_FLOATS];
    if (*spare == NULL || Py_REFCNT(*spare) != 1) return replace_spare_float(spare, value);
    ((PyFloatObject *)*spare)->ob_fval = value;
    return Py_NewRef(*spare);
}

#endif

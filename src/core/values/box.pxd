# Compiled code reads this layout directly, so it may have no other attribute and no cdef method.
cdef class Box:
    cdef public double x, y, w, h


cdef Box new_box(double x, double y, double w, double h)

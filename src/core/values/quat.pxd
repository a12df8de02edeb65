cdef struct Rotation:
    double x, y, z, w


# Compiled code reads this layout directly, so it may have no other attribute and no cdef method.
cdef class Quat:
    cdef public double x, y, z, w


ctypedef int (*StoreLinkedQuat)(Quat quat, Rotation value) except -1


cdef void set_linked_quat(object cls, StoreLinkedQuat function) noexcept
cdef Quat new_quat(Rotation value)
cdef Rotation unit_of(Rotation q) noexcept


cdef inline Rotation rotation_of(Quat quat) noexcept:
    return Rotation(quat.x, quat.y, quat.z, quat.w)

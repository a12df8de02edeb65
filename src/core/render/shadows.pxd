cdef enum:
    FACE = 512       # directions for each side of a square around the light
    RAYS = 4 * FACE


cdef struct Depth:  # along one direction, as the larger of the distances in x and in y
    float enter, leave  # the first solid, taken together with any that touch it


cdef int cast_shadows(bytes occluders, double x, double y, Depth* depths) except -1

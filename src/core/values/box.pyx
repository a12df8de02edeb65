# cython: cdivision=True
"""Box, a mutable rectangle of four doubles with the interface of pygame-ce's FRect.

The formulas are FRect's, so the order of the operations, and of the arguments of min() and max(), matters.
compiler/ir/models/boxes.py repeats them for compiled code, and a test compares the two.
"""

cimport cython
from cpython.object cimport Py_EQ, Py_GE, Py_GT, Py_LE, Py_LT, Py_NE, PyObject
from cpython.sequence cimport PySequence_Check
from libc.math cimport fabs

from pyengine._core.values.clipping cimport clip_line
from pyengine._core.values.vec2 cimport (
    Point, assign_items, is_game_subclass, iterate, need_point, number_of, place_of, read_number, read_point,
)

import copyreg

from pyengine._core.values import bounds as _bounds


cdef extern from "support/slots.h":
    void set_constructor(object cls, void* constructor)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    object new_as(object base, object cls, tuple no_arguments)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


cdef extern from "support/overlap.h":
    bint areas_overlap(const double* a, const double* b)


cdef struct Area:
    double x, y, w, h


cdef enum Anchor:
    START
    MIDDLE
    END


cdef int MOST_NESTING = 16  # of objects whose `rect` has a `rect`
cdef object Bounds = _bounds.Bounds


@cython.freelist(64)
cdef class Box:
    """A mutable rectangle with the attributes and methods of `pygame.FRect`.

    `x` and `y` are its top left corner, and `w` and `h` its size.
    """

    def __init__(self, a=..., b=..., c=..., d=..., /):
        if a is not ... or b is not ... or c is not ... or d is not ...:
            put(self, area_from(a, b, c, d))

    def update(self, a, b=..., c=..., d=..., /):
        """Set its position and size, from whatever the constructor takes."""
        put(self, area_from(a, b, c, d))

    def copy(self):
        """A new box with the same position and size."""
        return box_like(self, area_in(self))

    def __copy__(self):
        return box_like(self, area_in(self))

    def __reduce__(self):
        numbers = self.x, self.y, self.w, self.h
        if is_game_subclass(self, Box):  # whose constructor may take anything
            return copyreg._reconstructor, (type(self), Box, numbers), self.__getstate__()
        return Box, numbers

    def __repr__(self):
        return f"{type(self).__name__}({self.x!r}, {self.y!r}, {self.w!r}, {self.h!r})"

    def __len__(self):
        return 4

    def __iter__(self):
        return iterate(&self.x, 4)

    def __contains__(self, item):
        cdef double number
        if read_number(item, &number):
            return number == self.x or number == self.y or number == self.w or number == self.h
        return encloses(self, area_of(item))

    def __getitem__(self, key):
        if key is ... or isinstance(key, slice):
            return [self.x, self.y, self.w, self.h][slice(None) if key is ... else key]
        return (&self.x)[place_of(key, 4)]

    def __setitem__(self, key, value):
        cdef double number
        if key is ...:
            key = slice(None)
        if isinstance(key, slice) and read_number(value, &number):
            value = [number] * len(range(4)[key])
        assign_items(&self.x, 4, key, value)

    def __delitem__(self, key):
        raise TypeError("a Box always has four items")

    def __richcmp__(self, other, int op):
        cdef Area area
        cdef int index = 0
        if not read_area(other, &area, 0):
            return NotImplemented
        while index < 4 and (&self.x)[index] == (<double*>&area)[index]:
            index += 1
        if index == 4:
            return op == Py_EQ or op == Py_LE or op == Py_GE
        if (&self.x)[index] < (<double*>&area)[index]:
            return op == Py_NE or op == Py_LE or op == Py_LT
        return op == Py_NE or op == Py_GE or op == Py_GT

    def __bool__(self):
        return self.w != 0 and self.h != 0

    @property
    def left(self):
        """The same as `x`."""
        return self.x

    @left.setter
    def left(self, value):
        self.x = number_of(value)

    @property
    def top(self):
        """The same as `y`."""
        return self.y

    @top.setter
    def top(self, value):
        self.y = number_of(value)

    @property
    def width(self):
        """The same as `w`."""
        return self.w

    @width.setter
    def width(self, value):
        self.w = number_of(value)

    @property
    def height(self):
        """The same as `h`."""
        return self.h

    @height.setter
    def height(self, value):
        self.h = number_of(value)

    @property
    def right(self):
        """Its right edge. Assigning any edge, corner or middle moves the box, and keeps its size."""
        return self.x + self.w

    @right.setter
    def right(self, value):
        self.x = number_of(value) - self.w

    @property
    def bottom(self):
        """Its bottom edge."""
        return self.y + self.h

    @bottom.setter
    def bottom(self, value):
        self.y = number_of(value) - self.h

    @property
    def centerx(self):
        """The x of its centre."""
        return self.x + self.w / 2

    @centerx.setter
    def centerx(self, value):
        self.x = number_of(value) - self.w / 2

    @property
    def centery(self):
        """The y of its centre."""
        return self.y + self.h / 2

    @centery.setter
    def centery(self, value):
        self.y = number_of(value) - self.h / 2

    @property
    def topleft(self):
        """Its top left corner."""
        return anchor(self, START, START)

    @topleft.setter
    def topleft(self, value):
        move_anchor(self, START, START, value)

    @property
    def topright(self):
        """Its top right corner."""
        return anchor(self, END, START)

    @topright.setter
    def topright(self, value):
        move_anchor(self, END, START, value)

    @property
    def bottomleft(self):
        """Its bottom left corner."""
        return anchor(self, START, END)

    @bottomleft.setter
    def bottomleft(self, value):
        move_anchor(self, START, END, value)

    @property
    def bottomright(self):
        """Its bottom right corner."""
        return anchor(self, END, END)

    @bottomright.setter
    def bottomright(self, value):
        move_anchor(self, END, END, value)

    @property
    def midtop(self):
        """The middle of its top edge."""
        return anchor(self, MIDDLE, START)

    @midtop.setter
    def midtop(self, value):
        move_anchor(self, MIDDLE, START, value)

    @property
    def midbottom(self):
        """The middle of its bottom edge."""
        return anchor(self, MIDDLE, END)

    @midbottom.setter
    def midbottom(self, value):
        move_anchor(self, MIDDLE, END, value)

    @property
    def midleft(self):
        """The middle of its left edge."""
        return anchor(self, START, MIDDLE)

    @midleft.setter
    def midleft(self, value):
        move_anchor(self, START, MIDDLE, value)

    @property
    def midright(self):
        """The middle of its right edge."""
        return anchor(self, END, MIDDLE)

    @midright.setter
    def midright(self, value):
        move_anchor(self, END, MIDDLE, value)

    @property
    def center(self):
        """Its centre."""
        return anchor(self, MIDDLE, MIDDLE)

    @center.setter
    def center(self, value):
        move_anchor(self, MIDDLE, MIDDLE, value)

    @property
    def size(self):
        """Its (width, height). Assigning it keeps the top left corner."""
        return self.w, self.h

    @size.setter
    def size(self, value):
        cdef Point size
        need_point(value, &size)
        self.w, self.h = size.x, size.y

    @property
    def relcenter(self):
        """Its centre from its top left corner: half its size."""
        return self.w / 2, self.h / 2

    @relcenter.setter
    def relcenter(self, value):
        cdef Point half
        need_point(value, &half)
        self.w, self.h = half.x * 2, half.y * 2

    @property
    def bounds(self):
        """Its edges."""
        return Bounds(self.x, self.y, self.x + self.w, self.y + self.h)

    def normalize(self):
        """Make a negative width or height positive, in place, covering the same area."""
        put(self, normalized(area_in(self)))

    def move(self, x, y=..., /):
        """A copy moved by an offset."""
        cdef Point by = point_from(x, y)
        return box_like(self, Area(self.x + by.x, self.y + by.y, self.w, self.h))

    def move_ip(self, x, y=..., /):
        """`move()`, in place."""
        cdef Point by = point_from(x, y)
        self.x += by.x
        self.y += by.y

    def move_to(self, **attributes):
        """A copy with attributes assigned, as in `box.move_to(center=(0, 0))`."""
        if not attributes:
            raise TypeError("move_to() needs a keyword, such as center=(0, 0)")
        moved = box_like(self, area_in(self))
        for name, value in attributes.items():
            setattr(moved, name, value)
        return moved

    def inflate(self, x, y=..., /):
        """A copy that is this much wider and taller, about the same centre."""
        return box_like(self, inflated(self, point_from(x, y)))

    def inflate_ip(self, x, y=..., /):
        """`inflate()`, in place."""
        put(self, inflated(self, point_from(x, y)))

    def scale_by(self, x=..., y=..., *, scale_by=...):
        """A copy scaled about its centre. With no `y`, or 0, both sides are scaled by `x`."""
        return box_like(self, scaled(self, factors_from(x, y, scale_by)))

    def scale_by_ip(self, x=..., y=..., *, scale_by=...):
        """`scale_by()`, in place."""
        put(self, scaled(self, factors_from(x, y, scale_by)))

    def clamp(self, a, b=..., c=..., d=..., /):
        """A copy moved to lie inside another box, or centred on it where it is too large."""
        return box_like(self, clamped(self, area_from(a, b, c, d)))

    def clamp_ip(self, a, b=..., c=..., d=..., /):
        """`clamp()`, in place."""
        put(self, clamped(self, area_in(<Box>a) if is_one_box(a, b) else area_from(a, b, c, d)))

    def clip(self, a, b=..., c=..., d=..., /):
        """The overlap with another box, which has no size if they do not overlap."""
        cdef Area other = area_from(a, b, c, d)
        cdef double x = max(other.x, self.x), y = max(other.y, self.y)
        cdef double w = min(other.x + other.w, self.x + self.w) - x
        cdef double h = min(other.y + other.h, self.y + self.h) - y
        return box_like(self, Area(self.x, self.y, 0, 0) if w <= 0 or h <= 0 else Area(x, y, w, h))

    def clipline(self, a, b=..., c=..., d=..., /):
        """The ends of the part of a line that is inside, up to `right - 1` and `bottom - 1`, or `()`."""
        cdef Area line = area_from(a, b, c, d), area = normalized(area_in(self))
        cdef Point start = Point(line.x, line.y), end = Point(line.w, line.h)
        if area.w <= 0 or area.h <= 0:
            return ()
        if not clip_line(Point(area.x, area.y), Point(area.x + area.w, area.y + area.h), &start, &end):
            return ()
        return (start.x, start.y), (end.x, end.y)

    def fit(self, a, b=..., c=..., d=..., /):
        """The largest box of its proportions that fits in another, centred there."""
        cdef Area other = area_from(a, b, c, d)
        cdef double ratio = max(self.h / other.h, self.w / other.w)
        cdef double w = self.w / ratio, h = self.h / ratio
        return box_like(self, Area(other.x + (other.w - w) / 2, other.y + (other.h - h) / 2, w, h))

    def union(self, a, b=..., c=..., d=..., /):
        """The smallest box around both."""
        return box_like(self, united(self, area_from(a, b, c, d)))

    def union_ip(self, a, b=..., c=..., d=..., /):
        """`union()`, in place."""
        put(self, united(self, area_from(a, b, c, d)))

    def unionall(self, boxes, /):
        """The smallest box around it and all of these."""
        return box_like(self, united_with_all(self, boxes))

    def unionall_ip(self, boxes, /):
        """`unionall()`, in place."""
        if not PySequence_Check(boxes) or len(boxes):
            put(self, united_with_all(self, boxes))

    def contains(self, a, b=..., c=..., d=..., /):
        """Whether another box is wholly inside it."""
        return encloses(self, area_in(<Box>a) if is_one_box(a, b) else area_from(a, b, c, d))

    def collidepoint(self, x, y=..., /):
        """Whether a point is inside it. Its right and bottom edges are outside."""
        cdef Point point = point_from(x, y)
        return self.x <= point.x < self.x + self.w and self.y <= point.y < self.y + self.h

    def colliderect(self, a, b=..., c=..., d=..., /):
        """Whether it overlaps another box. A shared edge is no overlap, and an empty box has none."""
        return overlaps(self, area_in(<Box>a) if is_one_box(a, b) else area_from(a, b, c, d))

    def collidelist(self, boxes, /):
        """The index of the first box that it overlaps, or -1."""
        cdef Py_ssize_t index
        for index, other in enumerate(boxes):
            if overlaps(self, area_in(<Box>other) if type(other) is Box else area_of(other)):
                return index
        return -1

    def collidelistall(self, boxes, /):
        """The indices of the boxes that it overlaps."""
        cdef Py_ssize_t index
        return [index for index, other in enumerate(boxes) if overlaps(self, area_of(other))]

    def collideobjects(self, objects, /, *, key=None):
        """The first object whose box it overlaps, or None. `key` gives an object's box."""
        for item in objects:
            if overlaps(self, area_of(item if key is None else key(item))):
                return item

    def collideobjectsall(self, objects, /, *, key=None):
        """The objects whose boxes it overlaps."""
        return [item for item in objects if overlaps(self, area_of(item if key is None else key(item)))]

    def collidedict(self, rect_dict, bint values=False):
        """The first (key, value) whose key it overlaps, or whose value with `values=True`; or None."""
        for key, value in rect_dict.items():
            if overlaps(self, area_of(value if values else key)):
                return key, value

    def collidedictall(self, rect_dict, bint values=False):
        """Every (key, value) that `collidedict()` could give."""
        return [item for item in rect_dict.items() if overlaps(self, area_of(item[values]))]


cdef Box new_box(double x, double y, double w, double h):
    cdef Box made = Box.__new__(Box)
    put(made, Area(x, y, w, h))
    return made


cdef inline Box box_like(Box original, Area area):
    cdef Box made = Box.__new__(Box) if type(original) is Box else new_as(Box, type(original), ())
    put(made, area)
    return made


cdef object construct(object cls, PyObject** values, size_t flags, PyObject* names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(flags)
    cdef Area area
    if names != NULL or count not in (1, 2, 4):
        return call_class(cls, values, count, names)
    if count == 4:
        area = area_from(<object>values[0], <object>values[1], <object>values[2], <object>values[3])
    else:
        area = area_from(<object>values[0], <object>values[1] if count == 2 else ..., ..., ...)
    return new_box(area.x, area.y, area.w, area.h)


set_constructor(Box, <void*>construct)


cdef inline Area area_in(Box box) noexcept:
    return Area(box.x, box.y, box.w, box.h)


cdef inline void put(Box box, Area area) noexcept:
    box.x, box.y, box.w, box.h = area.x, area.y, area.w, area.h


cdef inline bint read_four(object x, object y, object w, object h, Area* area) except -1:
    return (
        read_number(x, &area.x) and read_number(y, &area.y)
        and read_number(w, &area.w) and read_number(h, &area.h)
    )


cdef inline bint read_two(object corner, object size, Area* area) except -1:
    return read_point(corner, <Point*>&area.x) and read_point(size, <Point*>&area.w)


cdef bint read_area(object value, Area* area, int depth) except -1:
    """Read a Box, a Bounds, four numbers, a corner and a size, or an object with such a `rect`; else False.
    """
    cdef Py_ssize_t count
    if isinstance(value, Box):
        area[0] = area_in(<Box>value)
        return True
    if type(value) is tuple or (PySequence_Check(value) and hasattr(value, "__len__")):
        count = len(value)
        if count == 4 and read_four(value[0], value[1], value[2], value[3], area):
            if type(value) is not tuple and isinstance(value, Bounds):
                area.w -= area.x
                area.h -= area.y
            return True
        if count == 2 and read_two(value[0], value[1], area):
            return True
    rect = getattr(value, "rect", None)
    if rect is None or depth == MOST_NESTING:
        return False
    return read_area(rect() if callable(rect) else rect, area, depth + 1)


cdef inline Area area_of(object value) except *:
    cdef Area area
    if type(value) is Box:
        return area_in(<Box>value)
    if not read_area(value, &area, 0):
        raise TypeError(f"expected a Box, a Bounds or (x, y, width, height), not {value!r}")
    return area


cdef inline bint is_one_box(object a, object b) noexcept:
    """The usual arguments, which the commonest methods take without looking for an error."""
    return type(a) is Box and b is ...


cdef inline Area area_from(object a, object b, object c, object d) except *:
    """From a method's one, two or four arguments."""
    cdef Area area
    if c is ... and d is ...:
        if b is ...:
            return area_of(a)
        if read_two(a, b, &area):
            return area
    elif read_four(a, b, c, d, &area):
        return area
    given = tuple([value for value in (a, b, c, d) if value is not ...])
    raise TypeError(f"expected a Box, a corner and a size, or x, y, width and height, not {given!r}")


cdef inline Point point_from(object x, object y) except *:
    cdef Point point
    if y is not ...:
        return Point(number_of(x), number_of(y))
    need_point(x, &point)
    return point


cdef Point factors_from(object x, object y, object pair) except *:
    cdef Point factors = Point(0, 0)
    if pair is not ... and (x is not ... or y is not ...):
        raise TypeError("give scale_by, or x and y, but not both")
    if y is not ... or not read_number(x, &factors.x):
        factors = point_from(x if pair is ... else pair, y)
    return Point(fabs(factors.x), fabs(factors.y if fabs(factors.y) > 0 else factors.x))


cdef inline double along(Anchor where, double start, double size) noexcept:
    return start if where == START else start + size if where == END else start + size / 2


cdef inline double start_for(Anchor where, double start, double size, double goal) noexcept:
    return goal if where == START else goal - size if where == END else start + (goal - (start + size / 2))


cdef inline tuple anchor(Box box, Anchor across, Anchor down):
    return along(across, box.x, box.w), along(down, box.y, box.h)


cdef inline int move_anchor(Box box, Anchor across, Anchor down, object value) except -1:
    cdef Point goal
    need_point(value, &goal)
    box.x, box.y = start_for(across, box.x, box.w, goal.x), start_for(down, box.y, box.h, goal.y)
    return 0


cdef inline Area normalized(Area area) noexcept:
    if area.w < 0:
        area.x, area.w = area.x + area.w, -area.w
    if area.h < 0:
        area.y, area.h = area.y + area.h, -area.h
    return area


cdef inline Area inflated(Box box, Point by) noexcept:
    return Area(box.x - by.x / 2, box.y - by.y / 2, box.w + by.x, box.h + by.y)


cdef inline Area scaled(Box box, Point by) noexcept:
    cdef double w = box.w * by.x, h = box.h * by.y
    return Area(box.x + box.w / 2 - w / 2, box.y + box.h / 2 - h / 2, w, h)


cdef inline double clamped_start(double start, double size, double low, double room) noexcept:
    if size >= room:
        return low + room / 2 - size / 2
    return low if start < low else low + room - size if start + size > low + room else start


cdef inline Area clamped(Box box, Area limit) noexcept:
    cdef double x = clamped_start(box.x, box.w, limit.x, limit.w)
    return Area(x, clamped_start(box.y, box.h, limit.y, limit.h), box.w, box.h)


cdef inline Area united(Box box, Area other) noexcept:
    cdef double x = min(other.x, box.x), y = min(other.y, box.y)
    return Area(x, y, max(other.x + other.w, box.x + box.w) - x, max(other.y + other.h, box.y + box.h) - y)


cdef Area united_with_all(Box box, object boxes) except *:
    cdef double left = box.x, top = box.y, right = box.x + box.w, bottom = box.y + box.h
    cdef Area area
    for other in boxes:
        area = area_of(other)
        left, top = min(area.x, left), min(area.y, top)
        right, bottom = max(area.x + area.w, right), max(area.y + area.h, bottom)
    return Area(left, top, right - left, bottom - top)


cdef inline bint encloses(Box box, Area other) noexcept:
    cdef double right = box.x + box.w, bottom = box.y + box.h
    return (
        box.x <= other.x < right and other.x + other.w <= right
        and box.y <= other.y < bottom and other.y + other.h <= bottom
    )


cdef inline bint overlaps(Box box, Area other) noexcept:
    return areas_overlap(&box.x, &other.x)

# cython: cdivision=True
"""What a world looks like: its pools of drawn components, read into batches of quads. It knows no SDL."""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport M_PI, NAN, cos, floor, sin
from libc.stdint cimport INT64_MAX, int32_t, uint32_t

from pyengine._core.interpreter cimport list_item
from pyengine._core.kind cimport Family
from pyengine._core.layout cimport BOOL, FLOAT, INT, Cell, Entry, Storage, layout_of
from pyengine._core.memory cimport resize
from pyengine._core.pool cimport ABSENT, IDLE, WAITING, Pool, peek_record, row_of
from pyengine._core.pose cimport compose, world_pose
from pyengine._core.quads cimport Depth, Picture, Placement
from pyengine._core.store cimport Frame, id_of, record_at
from pyengine._core.world cimport WorldCore

from pyengine._core.errors import ArgumentError, StateError

cdef enum:
    UNSEEN = ABSENT | IDLE | WAITING
    ELLIPSE = 1  # its position among a shape's kinds


@cython.final
@cython.internal
cdef class Reader:
    """Where one pool keeps what drawing needs, and the picture that each of its rows last had."""
    cdef Store store
    cdef Pool pool
    cdef object picture_of
    cdef int layer, visible, alpha, screen, color
    cdef int width, height, kind          # of shapes
    cdef int revision, flip_x, flip_y     # of pictures; the flips are -1 where there are none
    # By row. A picture holds while the row has the same object at the same revision.
    cdef list owners, pictures
    cdef int64_t* revisions

    def __cinit__(self, Store store not None, Pool pool not None, str color not None, picture_of):
        self.store = store
        self.pool = pool
        self.picture_of = picture_of
        self.owners = []
        self.pictures = []
        self.layer = column(pool, "layer", INT)
        self.visible = column(pool, "visible", BOOL)
        self.alpha = column(pool, "alpha", FLOAT)
        self.screen = column(pool, "screen", BOOL)
        self.color = column(pool, color, INT)
        if picture_of is None:
            self.width = column(pool, "width", FLOAT)
            self.height = column(pool, "height", FLOAT)
            self.kind = column(pool, "_kind", INT)
        else:
            self.revision = column(pool, "_revision", INT)
            self.flip_x = column(pool, "flip_x", BOOL, False)
            self.flip_y = column(pool, "flip_y", BOOL, False)

    def __dealloc__(self):
        PyMem_Free(self.revisions)


@cython.final
cdef class DrawList:
    """Draws the classes that it is told of, and their subclasses. It never changes the world."""

    def __cinit__(self, WorldCore world not None, bint turns_apart):
        if world.store is None:
            raise StateError(f"this {type(world).__name__} was not initialised; call super().__init__()")
        self.store = world.store
        self.sources = []
        self.readers = {}
        self.quads = Quads(turns_apart)

    def __dealloc__(self):
        PyMem_Free(self.past)

    def add_class(self, cls, str color not None, picture_of=None):
        """Draw a class as shapes, or as what `picture_of(component)` gives when the component has changed.

        While that gives None, the component keeps the picture that it had.
        """
        self.sources.append((self.store.family(cls), color, picture_of))

    def add_parts(self, WorldCore parts not None, anchor_class):
        """Draw the classes added so far from a second world too, on the entities that its anchors name."""
        if parts.store is None or parts.store is self.store or self.parts is not None:
            raise StateError("a DrawList takes one other world for its parts")
        self.anchors = parts.store.pool(layout_of(anchor_class))
        self.anchor_column = column(self.anchors, "id", INT)
        self.parts = parts.store
        self.sources += [(self.parts.family((<Family>item[0]).cls), *item[1:]) for item in self.sources]

    def remember(self):
        """Note where everything is, just before a tick, so that frames can be drawn part way through it."""
        cdef Pool pool = self.store.transforms
        cdef Py_ssize_t row, index, count = len(self.store.kind_by_slot)
        cdef int32_t slot
        if count > self.past_count:
            resize(&self.past, count, sizeof(Past))
            for index in range(self.past_count, count):
                self.past[index].serial = 0
            self.past_count = count
        for row in range(pool.count):
            slot = pool.slots[row]
            if slot >= 0:
                self.past[slot].serial = id_of(self.store, slot)
                self.past[slot].pose = world_pose(self.store, slot)
        self.past_tick = self.store.tick

    def build(self, int width, int height, double x, double y, double zoom, double lag):
        """The frame that has the world's (x, y) at its center: (vertices, batches), as `Quads.finish`.

        With `lag` above 0, entities are drawn that part of the way back to where they were remembered.
        """
        if self.building:
            raise StateError("a frame was asked for while one was being drawn; let that one finish")
        self.building = True
        try:
            self.view = View(width / 2.0 - x * zoom, height / 2.0 - y * zoom, zoom)
            self.lag = lag if self.past_tick + 1 == self.store.tick else 0
            self.quads.begin(width, height)
            for index, (family, color, picture_of) in enumerate(self.sources):
                for pool in (<Family>family).pools:
                    reader = self.readers.get((index, pool))
                    if reader is None:
                        store = self.store if pool in self.store.pool_list else self.parts
                        reader = self.readers[index, pool] = Reader(store, pool, color, picture_of)
                    if picture_of is None:
                        add_shapes(self, <Reader>reader)
                    else:
                        add_pictures(self, <Reader>reader)
            return self.quads.finish()
        finally:
            self.building = False


cdef int column(Pool pool, str name, Storage storage, bint needed=True) except -2:
    cdef Entry* entry = pool.layout.search(name)
    if entry != NULL and entry.storage == storage:
        return entry.index
    if needed:
        raise ArgumentError(
            f"{pool.layout.cls.__name__}.{name} cannot be drawn from; give it the annotation that it inherits"
        )
    return -1


cdef inline Cell cell(Reader reader, int column, Py_ssize_t row) noexcept:
    return reader.pool.columns[column][row]


cdef inline bint is_shown(Reader reader, Py_ssize_t row) noexcept:
    if reader.pool.flags[row] & UNSEEN:
        return False
    return cell(reader, reader.visible, row).i != 0 and cell(reader, reader.alpha, row).f > 0


cdef inline uint32_t color_of(Reader reader, Py_ssize_t row) noexcept:
    cdef uint32_t color = <uint32_t>cell(reader, reader.color, row).i
    return color >> 8 << 8 | <uint32_t>((color & 255) * min(cell(reader, reader.alpha, row).f, 1.0) + 0.5)


cdef inline Depth locate(DrawList frame, Reader reader, Py_ssize_t row, Placement* at) noexcept:
    cdef int32_t slot = reader.pool.slots[row]
    cdef bint screen = cell(reader, reader.screen, row).i != 0
    cdef Depth depth = Depth(screen, cell(reader, reader.layer, row).i, id_of(reader.store, slot), 0)
    cdef View view = View(0, 0, 1) if depth.screen else frame.view
    cdef bint is_part = reader.store is not frame.store
    cdef Pose pose = part_pose(frame, slot, &depth) if is_part else shown_pose(frame, slot)
    cdef double cosine = 1, sine = 0
    if pose.rotation != 0:
        cosine, sine = cos(pose.rotation * (M_PI / 180)), sin(pose.rotation * (M_PI / 180))
        if pose.rotation == floor(pose.rotation / 90) * 90:  # exactly upright, to be snapped to pixels
            cosine, sine = floor(cosine + 0.5), floor(sine + 0.5)
    at.x, at.y = view.x + pose.x * view.zoom, view.y + pose.y * view.zoom
    at.xx, at.xy = cosine * pose.scale_x * view.zoom, sine * pose.scale_x * view.zoom
    at.yx, at.yy = -sine * pose.scale_y * view.zoom, cosine * pose.scale_y * view.zoom
    return depth


cdef inline Pose shown_pose(DrawList frame, int32_t slot) noexcept:
    cdef Pose pose = world_pose(frame.store, slot)
    if frame.lag > 0 and slot < frame.past_count and frame.past[slot].serial == id_of(frame.store, slot):
        rewind(&pose, &frame.past[slot].pose, frame.lag)
    return pose


cdef Pose part_pose(DrawList frame, int32_t slot, Depth* depth) noexcept:
    """A part moves with the entity that it represents, and takes that one's place in its layer."""
    cdef Pose pose = world_pose(frame.parts, slot)
    cdef Frame carrier
    while frame.parts.parents != NULL and frame.parts.parents[slot] >= 0:
        slot = frame.parts.parents[slot]
    cdef Py_ssize_t row = row_of(frame.anchors, slot)
    depth.part = depth.serial
    depth.serial = INT64_MAX if row < 0 else frame.anchors.columns[frame.anchor_column][row].i
    if row < 0 or depth.screen:
        return pose
    slot = frame.store.slot_with_id(depth.serial)
    if slot < 0:
        return Pose(NAN, NAN, 0, 1, 1)  # which is nowhere
    carrier.pose = shown_pose(frame, slot)
    carrier.cosine = cos(carrier.pose.rotation * (M_PI / 180))
    carrier.sine = sin(carrier.pose.rotation * (M_PI / 180))
    return compose(&carrier, pose)


cdef inline void rewind(Pose* pose, const Pose* past, double lag) noexcept:
    cdef double turn = past.rotation - pose.rotation
    pose.x += (past.x - pose.x) * lag
    pose.y += (past.y - pose.y) * lag
    if turn != 0:
        pose.rotation += (turn - floor(turn / 360 + 0.5) * 360) * lag  # the short way round
    # A change of sign is a flip, which must not pass through nothing.
    if past.scale_x * pose.scale_x >= 0:
        pose.scale_x += (past.scale_x - pose.scale_x) * lag
    if past.scale_y * pose.scale_y >= 0:
        pose.scale_y += (past.scale_y - pose.scale_y) * lag


cdef int add_shapes(DrawList frame, Reader reader) except -1:
    cdef Py_ssize_t row
    cdef Placement at
    cdef Depth depth
    cdef double width, height
    for row in range(reader.pool.count):
        if is_shown(reader, row):
            depth = locate(frame, reader, row, &at)
            width, height = cell(reader, reader.width, row).f, cell(reader, reader.height, row).f
            if not (width > 0 and height > 0):
                continue
            if cell(reader, reader.kind, row).i == ELLIPSE:
                frame.quads.ellipse(&at, width, height, color_of(reader, row), depth)
            else:
                frame.quads.box(&at, width, height, color_of(reader, row), depth)
    return 0


cdef int add_pictures(DrawList frame, Reader reader) except -1:
    cdef Py_ssize_t row, count = reader.pool.count
    cdef PyObject* picture
    cdef Placement at
    cdef Depth depth
    fit_rows(reader, count)
    for row in range(count):
        if row < reader.pool.count and not is_current(reader, row):
            update_picture(reader, row)
        # Asked again, because that ran Python.
        if row >= reader.pool.count:
            break
        picture = list_item(<PyObject*>reader.pictures, row)
        if picture == <PyObject*>None or not is_shown(reader, row):
            continue
        depth = locate(frame, reader, row, &at)
        if reader.flip_x >= 0 and cell(reader, reader.flip_x, row).i:
            at.xx, at.xy = -at.xx, -at.xy
        if reader.flip_y >= 0 and cell(reader, reader.flip_y, row).i:
            at.yx, at.yy = -at.yx, -at.yy
        frame.quads.picture(&at, <Picture>picture, color_of(reader, row), depth)
    return 0


cdef int fit_rows(Reader reader, Py_ssize_t count) except -1:
    cdef Py_ssize_t row, known = len(reader.owners)
    if count > known:
        resize(&reader.revisions, count, sizeof(int64_t))
        for row in range(known, count):
            reader.revisions[row] = -1
        reader.pictures[known:] = [None] * (count - known)
        reader.owners[known:] = [None] * (count - known)
    elif count < known:
        del reader.owners[count:]
        del reader.pictures[count:]
    return 0


cdef inline bint is_current(Reader reader, Py_ssize_t row) noexcept:
    cdef PyObject* owner = list_item(<PyObject*>reader.owners, row)
    if reader.pool.flags[row] & UNSEEN:
        return owner == <PyObject*>None
    if owner != peek_record(reader.pool, row):
        return False
    return reader.revisions[row] == cell(reader, reader.revision, row).i


cdef int update_picture(Reader reader, Py_ssize_t row) except -1:
    cdef int64_t revision = cell(reader, reader.revision, row).i
    record = None if reader.pool.flags[row] & UNSEEN else record_at(reader.store, reader.pool, row)
    reader.revisions[row] = -1
    if reader.owners[row] is not record:
        reader.pictures[row] = None
        reader.owners[row] = record
    if record is not None:
        picture = reader.picture_of(record)
        if picture is not None:
            reader.pictures[row] = <Picture?>picture
            reader.revisions[row] = revision
    return 0

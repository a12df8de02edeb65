"""The quick way through a pool: most rows are far from the view, or upright sprites with no parent.

It gives the quads that `add_picture` in drawlist.pyx would, and leaves every other row to that.
"""

from cpython.object cimport PyObject
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint32_t

from pyengine._core.render.draw_columns cimport UNSEEN, Look, cell, color_of
from pyengine._core.render.interpolation cimport Position, is_remembered, rewind
from pyengine._core.render.quads cimport (
    ADD, NORMAL, Depth, Entry, Frames, Picture, in_memory_order, share_detail,
)
from pyengine._core.storage.pose cimport Pose, Poses, has_parent, is_unposed, pose_in, poses_of, row_in
from pyengine._core.support.interpreter cimport list_item, tuple_item
from pyengine._core.support.simd2 cimport (
    Pair, both_at_most, both_below, magnitude, minus, pair, plus, snap_box, times, y_of,
)

cdef enum:  # a Look's traits
    KNOWN = 1
    USUAL = 2  # else it is not for this file
    FLIP_X = 4
    FLIP_Y = 8
    OFF_CENTER = 16
    Y_SORT = 32
    ADDED = 64
    LAYER = 128  # times its layer
    OF_THE_BOX = FLIP_X | FLIP_Y | OFF_CENTER | Y_SORT
    OF_THE_RUN = -Y_SORT  # that and all above it

cdef enum:
    HIGHEST_LAYER = 16000000  # that fits in the traits
    LARGEST = 16000           # pixels; on a screen of any size, what is smaller has edges that fit 16 bits

cdef double[2] SIGNS = [1, -1]  # a table, since flips are too random for a branch


cdef Py_ssize_t skip_far(Reader reader, Py_ssize_t row, Py_ssize_t end, const Sight* sight) noexcept:
    """The first row from this one on that may be near the view, or `end`."""
    cdef Poses poses = poses_of(reader.store)
    cdef const int32_t* slots = reader.pool.slots
    cdef Py_ssize_t place
    while row < end:
        place = row_in(&poses, slots[row])
        if place >= 0:
            if not is_far(sight, &poses, place, reader.reaches[row]) or has_parent(&poses, slots[row]):
                break
        row += 1
    return row


cdef inline bint is_far(const Sight* sight, const Poses* poses, Py_ssize_t place, double reach) noexcept:
    reach *= fabs(poses.scale_x[place].f) + fabs(poses.scale_y[place].f)
    if fabs(poses.x[place].f - sight.x) - reach > sight.reach_x:
        return True
    return fabs(poses.y[place].f - sight.y) - reach > sight.reach_y


cdef Py_ssize_t add_uprights(
    Reader reader, Py_ssize_t row, Py_ssize_t end, const Sight* sight, Past past, Quads quads
) except -1:
    """Returns the first row that it cannot deal with, or `end`. `past.near` must have room for them all."""
    cdef Poses poses = poses_of(reader.store)
    cdef const int32_t* slots = reader.pool.slots
    cdef const uint32_t* stamps = past.stamps
    cdef const Position* positions = past.positions
    cdef Look* looks = reader.looks
    cdef Pair center = pair(sight.x, sight.y), reach = pair(sight.reach_x, sight.reach_y)
    cdef Pair origin = pair(sight.origin_x, sight.origin_y), screen = pair(quads.width, quads.height)
    cdef Pair zoom = pair(sight.zoom, sight.zoom), leap = pair(sight.leap, sight.leap)
    cdef Pair lag = pair(past.lag, past.lag), at, step, size, pivot, start, stop
    cdef PyObject* page = NULL  # that of the run which it is adding to
    cdef PyObject* picture
    cdef Depth depth = Depth(False, 0, 0, 0, 0, NORMAL)
    cdef int64_t serial, unborn = past.unborn if past.lag > 0 else 0
    cdef uint32_t era = past.era
    cdef Py_ssize_t place, known = past.count, count = quads.count, near_count = past.near_count
    cdef int32_t* near = past.near
    cdef int32_t slot, traits, kind = 0
    cdef Pose pose
    cdef Entry* entry
    cdef double y
    row -= 1
    while True:
        row += 1
        if row == end:
            break
        slot = slots[row]
        place = row_in(&poses, slot)
        if place < 0:
            continue
        if has_parent(&poses, slot):
            break
        at = pair(poses.x[place].f, poses.y[place].f)
        if not both_at_most(magnitude(minus(at, center)), reach):
            if is_far(sight, &poses, place, reader.reaches[row]):
                row = skip_far(reader, row + 1, end, sight) - 1
                continue
        traits = looks[row].traits
        if not traits & USUAL:
            if not traits & KNOWN:
                study(reader, row, &looks[row])
            traits = looks[row].traits
            if not traits & USUAL:
                break

        picture, serial, pivot, y = looks[row].picture, poses.serial[place].i, pair(0.5, 0.5), -INFINITY
        size = pair((<Picture>picture).width, (<Picture>picture).height)
        if is_unposed(&poses, place) and serial < unborn and slot < known and stamps[slot] == era:
            step = minus(pair(positions[slot].x, positions[slot].y), at)  # it has only moved
            if both_at_most(magnitude(step), leap):
                at = plus(at, times(step, lag))
        else:
            pose = pose_in(&poses, place)
            if pose.rotation == 0 and is_remembered(past, slot, serial):
                rewind(past, slot, &pose, sight.leap)
            if pose.rotation != 0:
                break
            at, size = pair(pose.x, pose.y), times(size, pair(pose.scale_x, pose.scale_y))
        size = times(size, zoom)
        if not both_below(magnitude(size), pair(LARGEST, LARGEST)):
            break
        if traits & OF_THE_BOX:
            size = times(size, pair(SIGNS[traits & FLIP_X != 0], SIGNS[traits & FLIP_Y != 0]))
            if traits & OFF_CENTER:
                pivot = pair(cell(reader, reader.origin_x, row).f, cell(reader, reader.origin_y, row).f)
            if traits & Y_SORT:
                y = y_of(at) + cell(reader, reader.sort_offset, row).f
                if y != y:
                    break
        start = minus(plus(origin, times(at, zoom)), times(pivot, size))
        stop = plus(start, size)
        near[near_count] = slot
        near_count += 1
        if not both_below(magnitude(minus(plus(start, stop), screen)), plus(magnitude(size), screen)):
            continue

        if (
            <PyObject*>(<Picture>picture).page != page or traits & OF_THE_RUN != kind
            or count == quads.capacity
        ):
            page, kind, quads.count = <PyObject*>(<Picture>picture).page, traits & OF_THE_RUN, count
            depth.layer, depth.y = cell(reader, reader.layer, row).i, 0 if traits & Y_SORT else -INFINITY
            depth.blend = ADD if traits & ADDED else NORMAL
            quads.join_run(<Picture>picture, &depth)
        if (<Picture>picture).view != quads.view:
            share_detail(quads, <Picture>picture)
        entry = &quads.entries[count]
        snap_box(entry.edges, start, stop)
        entry.color, entry.detail, quads.serials[count] = looks[row].color, (<Picture>picture).detail, serial
        if traits & Y_SORT:
            quads.ys[count] = y
        count += 1
    quads.count, past.near_count = count, near_count
    return row


cdef void study(Reader reader, Py_ssize_t row, Look* look) noexcept:
    """Sum a row up. That holds until the pool changes, which spares most frames a dozen columns."""
    cdef PyObject* frames = list_item(<PyObject*>reader.frames, row)
    cdef int64_t index = cell(reader, reader.frame, row).i, blend = cell(reader, reader.blend, row).i
    cdef int64_t layer = cell(reader, reader.layer, row).i
    if (
        reader.pool.flags[row] & UNSEEN or frames == <PyObject*>None
        or cell(reader, reader.screen, row).i or not NORMAL <= blend <= ADD
        or not -HIGHEST_LAYER <= layer <= HIGHEST_LAYER
        or not cell(reader, reader.visible, row).i or not cell(reader, reader.alpha, row).f > 0
        or not 0 <= index < len((<Frames>frames).pictures)
    ):
        look.traits = KNOWN
        return
    look.picture = tuple_item(<PyObject*>(<Frames>frames).pictures, index)
    look.color = in_memory_order(color_of(reader, row))
    look.traits = KNOWN | USUAL | ADDED * (blend == ADD) | LAYER * <int32_t>layer
    look.traits |= Y_SORT * (cell(reader, reader.y_sort, row).i != 0)
    look.traits |= FLIP_X * (cell(reader, reader.flip_x, row).i != 0)
    look.traits |= FLIP_Y * (cell(reader, reader.flip_y, row).i != 0)
    if cell(reader, reader.origin_x, row).f != 0.5 or cell(reader, reader.origin_y, row).f != 0.5:
        look.traits |= OFF_CENTER

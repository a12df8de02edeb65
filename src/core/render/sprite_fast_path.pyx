"""The sprite fast path: one tight loop that culls, interpolates and emits sprites with no parent.

`add_rows` in drawlist.pyx calls this, and handles each row that the loop stops at. The quads must be exactly
those that `add_picture` there would give. Each row's columns are cached in a SpriteSummary until the pool
changes.
"""

from cpython.object cimport PyObject
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcmp, memcpy

from pyengine._core.render.brush cimport sine_and_cosine
from pyengine._core.render.draw_columns cimport NOT_DRAWN, SpriteSummary, cell, color_of
from pyengine._core.render.interpolation cimport POSED, Position, RotationScale, rewind
from pyengine._core.render.quads cimport (
    ADD, NORMAL, TURNED, Detail, DrawOrder, Frames, PackedQuad, Picture, end_entity, in_memory_order,
    share_detail,
)
from pyengine._core.render.styles cimport style_of
from pyengine._core.storage.pose cimport (
    Pose, Poses, has_parent, is_translation_only, pose_in, poses_of, row_in,
)
from pyengine._core.support.interpreter cimport list_item, tuple_item
from pyengine._core.support.simd2 cimport (
    Pair, both_at_most, both_below, magnitude, minus, pack_turned, pair, plus, snap_box, store_floats, times,
    twice_x, twice_y, y_of,
)

cdef enum:  # the flags of a SpriteSummary
    KNOWN = 1  # the summary is up to date
    FAST = 2  # the fast path can draw the row
    FLIP_X = 4
    FLIP_Y = 8
    OFF_CENTER = 16
    Y_SORT = 32
    ADDED = 64  # additive blending
    LAYER = 128  # the layer is stored in the bits from here up
    BOX_FLAGS = FLIP_X | FLIP_Y | OFF_CENTER | Y_SORT
    RUN_FLAGS = -Y_SORT  # Y_SORT and every higher bit: a change in these starts a new run

cdef enum:
    HIGHEST_LAYER = 16000000  # the most that fits in the flags
    LARGEST = 16000           # pixels; a smaller sprite's edges fit 16 bits on any screen
    TURN = 1 << 20            # the angle of a whole turn, in a TURNED quad

cdef double ROUNDING = 0.5 + 2.0 ** 44  # whole turns, so that truncating rounds a negative angle too

cdef double[2] SIGNS = [1, -1]  # a table, since flips are too random for a branch


cdef Py_ssize_t skip_far(DrawColumns drawn, Py_ssize_t row, Py_ssize_t end, const ViewArea* area) noexcept:
    """The first row from this one on that may be near the view, or `end`."""
    cdef Poses poses = poses_of(drawn.store)
    cdef const int32_t* slots = drawn.pool.slots
    cdef Py_ssize_t pose_row
    while row < end:
        pose_row = row_in(&poses, slots[row])
        if pose_row >= 0:
            if not is_far(area, &poses, pose_row, drawn.radii[row]) or has_parent(&poses, slots[row]):
                break
        row += 1
    return row


cdef inline bint is_far(const ViewArea* area, const Poses* poses, Py_ssize_t pose_row, double reach) noexcept:
    reach *= fabs(poses.scale_x[pose_row].f) + fabs(poses.scale_y[pose_row].f)
    if fabs(poses.x[pose_row].f - area.x) - reach > area.reach_x:
        return True
    return fabs(poses.y[pose_row].f - area.y) - reach > area.reach_y


cdef Py_ssize_t add_sprites(
    DrawColumns drawn, Py_ssize_t row, Py_ssize_t end, const ViewArea* area, PoseHistory history, Quads quads,
    Styles styles,
) except -1:
    """Returns the first row that needs the general path, or `end`. `history.near` must have room for all."""
    cdef Poses poses = poses_of(drawn.store)
    cdef const int32_t* slots = drawn.pool.slots
    cdef const uint32_t* stamps = history.stamps
    cdef const Position* positions = history.positions
    cdef SpriteSummary* summaries = drawn.summaries
    cdef Pair center = pair(area.x, area.y), reach = pair(area.reach_x, area.reach_y)
    cdef Pair origin = pair(area.origin_x, area.origin_y), screen = pair(quads.width, quads.height)
    cdef Pair zoom = pair(area.zoom, area.zoom), leap = pair(area.leap, area.leap)
    cdef Pair lag = pair(history.lag, history.lag), at, step, size, pivot, start, stop, across, down, extent
    cdef Pair padded = plus(screen, pair(2 * quads.slack, 2 * quads.slack))
    cdef bint has_styles = styles.is_in_use, device_turns = quads.device_turns
    cdef uint32_t angle
    cdef PyObject* style = <PyObject*>None
    cdef PyObject* page = NULL  # the page of the current run
    cdef PyObject* picture
    cdef DrawOrder depth = DrawOrder(False, 0, 0, 0, 0, NORMAL)
    cdef int64_t entity_id, first_new_id = history.first_new_id if history.lag > 0 else 0
    cdef uint32_t generation = history.generation
    cdef Py_ssize_t pose_row, known = history.count, count = quads.count, near_count = history.near_count
    cdef int32_t* near = history.near
    cdef int32_t slot, flags, run_flags = 0
    cdef Pose pose
    cdef PackedQuad* entry
    cdef Detail* detail
    cdef const RotationScale* before
    cdef Pair scale
    cdef double y, rotation, sine, cosine
    across = down = center
    end_entity(quads)
    row -= 1
    while True:
        row += 1
        if row == end:
            break
        slot = slots[row]
        pose_row = row_in(&poses, slot)
        if pose_row < 0:
            continue
        if has_parent(&poses, slot) or slot == area.rider:
            break
        at = pair(poses.x[pose_row].f, poses.y[pose_row].f)
        if not both_at_most(magnitude(minus(at, center)), reach):
            if is_far(area, &poses, pose_row, drawn.radii[row]):
                row = skip_far(drawn, row + 1, end, area) - 1
                continue
        flags = summaries[row].flags
        if not flags & FAST:
            if not flags & KNOWN:
                summarize(drawn, row, &summaries[row])
            flags = summaries[row].flags
            if not flags & FAST:
                break

        picture, entity_id = summaries[row].picture, poses.entity_id[pose_row].i
        pivot, y = pair(0.5, 0.5), -INFINITY
        sine, cosine, angle = 0, 1, 0
        size = pair((<Picture>picture).width, (<Picture>picture).height)
        if (
            is_translation_only(&poses, pose_row) and entity_id < first_new_id and slot < known
            and stamps[slot] == generation
        ):
            step = minus(pair(positions[slot].x, positions[slot].y), at)  # only the position can have changed
            if both_at_most(magnitude(step), leap):
                at = plus(at, times(step, lag))
        else:
            rotation = poses.rotation[pose_row].f
            scale = pair(poses.scale_x[pose_row].f, poses.scale_y[pose_row].f)
            if entity_id < first_new_id and slot < known and stamps[slot] | POSED == generation | POSED:
                before = &history.rot_scales[slot]
                if (
                    stamps[slot] & POSED and fabs(before.rotation - rotation) < 180
                    and before.scale_x == poses.scale_x[pose_row].f
                    and before.scale_y == poses.scale_y[pose_row].f
                ):  # as `rewind` would, but in registers
                    step = minus(pair(positions[slot].x, positions[slot].y), at)
                    if both_at_most(magnitude(step), leap):
                        at = plus(at, times(step, lag))
                        rotation += (before.rotation - rotation) * history.lag
                else:
                    pose = pose_in(&poses, pose_row)
                    rewind(history, slot, &pose, area.leap)
                    at, scale = pair(pose.x, pose.y), pair(pose.scale_x, pose.scale_y)
                    rotation = pose.rotation
            if rotation != 0 and device_turns:
                if not fabs(rotation) < 1e9:
                    break
                angle = <uint32_t><int64_t>(rotation * (<double>TURN / 360) + ROUNDING) & (TURN - 1)
                if angle & (TURN // 4 - 1) == 0:  # a quarter turn, whose edges are snapped
                    break
            elif rotation != 0:
                sine_and_cosine(rotation, &sine, &cosine)
                if cosine == 0:  # likewise, and its corners are in another order
                    break
            size = times(size, scale)
        size = times(size, zoom)
        if not both_below(magnitude(size), pair(LARGEST, LARGEST)):
            break
        if flags & BOX_FLAGS:
            size = times(size, pair(SIGNS[flags & FLIP_X != 0], SIGNS[flags & FLIP_Y != 0]))
            if flags & OFF_CENTER:
                pivot = pair(cell(drawn, drawn.origin_x, row).f, cell(drawn, drawn.origin_y, row).f)
            if flags & Y_SORT:
                y = y_of(at) + cell(drawn, drawn.sort_offset, row).f
                if y != y:
                    break
        at = plus(origin, times(at, zoom))
        if angle:
            across = times(pivot, size)
            across, down = minus(pair(0, 0), across), minus(size, across)  # two corners, from the pivot
            extent = plus(magnitude(plus(across, down)), magnitude(size))
            start, stop, extent = at, at, plus(twice_x(extent), twice_y(extent))
            if not both_below(magnitude(at), pair(2 * LARGEST, 2 * LARGEST)):
                break
        elif sine == 0:
            size = times(size, pair(cosine, cosine))
            start = minus(at, times(pivot, size))
            stop, extent = plus(start, size), magnitude(size)
        else:
            across, down = times(pair(cosine, sine), twice_x(size)), times(pair(-sine, cosine), twice_y(size))
            start = minus(at, plus(times(across, twice_x(pivot)), times(down, twice_y(pivot))))
            stop, extent = plus(plus(start, across), down), plus(magnitude(across), magnitude(down))
        near[near_count] = slot
        near_count += 1
        if not both_below(magnitude(minus(plus(start, stop), screen)), plus(extent, padded)):
            continue

        if has_styles:
            style = style_of(styles, slot)
            if style != <PyObject*>quads.style:
                page = NULL
        if (
            <PyObject*>(<Picture>picture).page != page or flags & RUN_FLAGS != run_flags
            or count == quads.capacity
        ):
            page, run_flags, quads.count = <PyObject*>(<Picture>picture).page, flags & RUN_FLAGS, count
            depth.layer, depth.y = cell(drawn, drawn.layer, row).i, 0 if flags & Y_SORT else -INFINITY
            depth.blend = ADD if flags & ADDED else NORMAL
            quads.style = <object>style
            quads.join_run(<Picture>picture, &depth)
        entry = &quads.entries[count]
        if angle:
            pack_turned(entry.edges, at, angle)
            entry.detail = TURNED | turned_detail(quads, <Picture>picture, across, down)
        elif sine == 0:
            if (<Picture>picture).view != quads.view:
                share_detail(quads, <Picture>picture)
            snap_box(entry.edges, start, stop)
            entry.detail = (<Picture>picture).detail
        else:
            detail, entry.detail = &quads.details[quads.detail_count], <int32_t>quads.detail_count
            detail.texels = (<Picture>picture).texels
            store_floats(&detail.corners[0].x, start, plus(start, across))
            store_floats(&detail.corners[2].x, stop, plus(start, down))
            quads.detail_count += 1
        entry.color = summaries[row].color
        if has_styles:
            quads.slots[count] = slot
        quads.entity_ids[count] = entity_id
        if flags & Y_SORT:
            quads.ys[count] = y
        count += 1
    quads.count, history.near_count = count, near_count
    return row


cdef inline int32_t turned_detail(Quads quads, Picture picture, Pair first, Pair third) noexcept:
    """The index of a Detail with these corners: the picture's last if that has them, or else a new one."""
    cdef float[4] corners
    cdef Detail* detail
    store_floats(corners, first, third)
    if picture.turned_view == quads.view:
        if memcmp(quads.details[picture.turned_detail].corners, corners, sizeof(corners)) == 0:
            return picture.turned_detail
    detail = &quads.details[quads.detail_count]
    detail.texels = picture.texels
    memcpy(detail.corners, corners, sizeof(corners))
    picture.turned_view, picture.turned_detail = quads.view, <int32_t>quads.detail_count
    quads.detail_count += 1
    return picture.turned_detail


cdef void summarize(DrawColumns drawn, Py_ssize_t row, SpriteSummary* summary) noexcept:
    """Cache a row's summary. It is valid until the pool changes, so most frames skip a dozen columns."""
    cdef PyObject* frames = list_item(<PyObject*>drawn.frames, row)
    cdef int64_t index = cell(drawn, drawn.frame, row).i, blend = cell(drawn, drawn.blend, row).i
    cdef int64_t layer = cell(drawn, drawn.layer, row).i
    if (
        drawn.pool.flags[row] & NOT_DRAWN or frames == <PyObject*>None
        or cell(drawn, drawn.screen, row).i or not NORMAL <= blend <= ADD
        or not -HIGHEST_LAYER <= layer <= HIGHEST_LAYER
        or not cell(drawn, drawn.visible, row).i or not cell(drawn, drawn.alpha, row).f > 0
        or not 0 <= index < len((<Frames>frames).pictures)
    ):
        summary.flags = KNOWN
        return
    summary.picture = tuple_item(<PyObject*>(<Frames>frames).pictures, index)
    summary.color = in_memory_order(color_of(drawn, row))
    summary.flags = KNOWN | FAST | ADDED * (blend == ADD) | LAYER * <int32_t>layer
    summary.flags |= Y_SORT * (cell(drawn, drawn.y_sort, row).i != 0)
    summary.flags |= FLIP_X * (cell(drawn, drawn.flip_x, row).i != 0)
    summary.flags |= FLIP_Y * (cell(drawn, drawn.flip_y, row).i != 0)
    if cell(drawn, drawn.origin_x, row).f != 0.5 or cell(drawn, drawn.origin_y, row).f != 0.5:
        summary.flags |= OFF_CENTER

# cython: cdivision=True
"""The draw list: turns a world's drawn components into sorted batches of quads, one view at a time.

This is Python's entry point to rendering. For each pool it culls the rows against the view, interpolates
their poses (interpolation.pyx) and adds quads (quads.pyx); batching.pyx then puts those in draw order. Plain
sprites take the loop in sprite_fast_path.pyx, and everything else takes `add_shape`, `add_picture` or a paint
callback.
"""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport INFINITY, M_PI, NAN, cos, fabs, floor, sin
from libc.stdint cimport INT64_MAX, INT64_MIN, int32_t, int64_t, uint8_t, uint32_t

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.render.brush cimport add_parallax, orient, place_in_view
from pyengine._core.render.draw_columns cimport DEFERRED, NOT_DRAWN, DrawColumns, cell, color_of, skip_hidden
from pyengine._core.render.interpolation cimport is_remembered, reserve_near, rewind
from pyengine._core.render.quads cimport (
    MULTIPLY, NORMAL, Affine, DrawOrder, Frames, Picture, end_entity, faded, is_aligned, shift, snap,
)
from pyengine._core.render.sprite_fast_path cimport add_sprites, skip_far
from pyengine._core.render.styles cimport style_of
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.column_map cimport column_named
from pyengine._core.storage.layout cimport INT, layout_of
from pyengine._core.storage.pool cimport row_of
from pyengine._core.storage.pose cimport Pose, compose, update_parent_frames, world_pose
from pyengine._core.storage.store cimport Frame, describe, id_of, record_at
from pyengine._core.support.interpreter cimport list_item, tuple_item

from pyengine._core.support.errors import BadValueError, StateError, annotate

cdef enum:
    ELLIPSE = 1  # the index among a shape's kinds
    MOST_REPEATS = 1000000  # of one picture in one view
    SLACK = 64  # screen pixels beyond a view from which a material's margin still shows


@cython.final
cdef class DrawList:
    """Draws the registered classes and their subclasses. Drawing never changes the world.

    A frame is `start_frame`, then `begin` and `finish` for each view, with `gather` and `paint` between.
    """

    def __cinit__(self, WorldCore world not None):
        if world.store is None:
            raise StateError(f"this {type(world).__name__} was not initialised; call super().__init__()")
        self.store = world.store
        self.sources = []
        self.columns_by_pool = {}
        self.quads = Quads()
        self.brush = Brush(self.quads)
        self.batcher = Batcher(self.quads)
        self.history = PoseHistory(self.store)
        self.group_classes = []
        self.tree = Inheritance(self.store, self.quads, self.history)
        self.styles = Styles(self.store)

    def add_class(self, cls, describe_class not None, estimate=None):
        """Draw the pools of a class and its subclasses from their columns, as shapes or as pictures.

        For each pool, `describe_class(cls)` gives None to skip it, or a `ColumnMap` and `frames_of`. With no
        `frames_of` they are shapes. Otherwise `frames_of(component)` is called when its `revision` changes;
        while that gives None, the component keeps the frames that it had. With `estimate(component)`, which
        bounds the reach of its pictures, that call waits until the component is near a view.
        """
        self.sources.append((self.store, self.store.family(cls), describe_class, None, estimate))

    def add_painter(self, cls, describe_class not None, paint not None):
        """Draw a class by `paint(component, brush)`, in every view. The brush is placed on its entity."""
        self.sources.append((self.store, self.store.family(cls), describe_class, paint, None))

    def add_group(self, cls, describe_class not None):
        """Have a class affect what is drawn on its entities' descendants, as inheritance.pyx sets out.

        `describe_class(cls)` gives each pool's `ColumnMap`, or None to skip it.
        """
        self.group_classes.append((cls, describe_class))

    def add_parts(self, WorldCore parts not None, anchor_class, str id_field not None):
        """Draw the classes added so far from a second world too, on the entities that its anchors name."""
        if parts.store is None or parts.store is self.store or self.parts is not None:
            raise StateError("a DrawList takes one other world for its parts")
        self.anchors = parts.store.pool(layout_of(anchor_class))
        self.anchor_column = column_named(self.anchors, id_field, INT)
        self.parts = parts.store
        self.parts_tree = Inheritance(self.parts, self.quads, None)
        self.parts_styles = Styles(self.parts)
        self.sources += [
            (self.parts, self.parts.family((<Family>source[1]).cls), *source[2:]) for source in self.sources
        ]

    def use_shaders(self, cls):
        """Batch quads by their entities' components of this class (styles.pyx), and let the device turn them.
        """
        check_idle(self)
        self.quads.device_turns = True
        self.styles.choose(cls)
        if self.parts is not None:
            self.parts_styles.choose(cls)

    def remember(self):
        """Note where things are, just before a tick, so that frames can be drawn part way through it."""
        self.history.take()

    def reset(self):
        """Drop the caches and the pose history, after a restore has rewound the components' revisions."""
        check_idle(self)
        self.columns_by_pool = {}
        self.history.clear()

    def forget(self, int64_t entity_id):
        """Stop interpolating the entity with this id, until the next `remember`."""
        self.history.forget(entity_id)

    def start_frame(self, double lag, double leap):
        """With `lag` above 0, entities are drawn that part of the way back to where they were remembered,
        unless that is more than `leap` pixels away.
        """
        check_idle(self)
        self.brush.lag = self.history.start_frame(lag)
        self.leap = leap

    def begin(
        self, int width, int height, double x, double y, double zoom, double rotation, bint snaps=False
    ):
        """Start a view that has the world's (x, y) at its center, and is itself turned by `rotation`.

        If it `snaps`, the world moves on the screen only by whole pixels, so that what stands still keeps its
        spacing. Returns what was taken off the world's position for that.
        """
        cdef Affine at, unmoved = Affine(0, 0, 1, 0, 0, 1)
        check_idle(self)
        orient(&at, -rotation, zoom, zoom)
        at.x, at.y = width / 2.0, height / 2.0
        shift(&at, -x, -y)
        self.view.rest_x = self.view.rest_y = self.rider_count = 0
        cdef double exact_x = at.x, exact_y = at.y
        if snaps and is_aligned(&at):
            self.view.rest_x, self.view.rest_y = at.x - snap(at.x), at.y - snap(at.y)
            # Whole pixels from the center, which on an odd side is in the middle of one.
            at.x, at.y = snap(at.x) - (width & 1) / 2.0, snap(at.y) - (height & 1) / 2.0
        self.view.at, self.view.x, self.view.y, self.view.zoom, self.view.rotation = at, x, y, zoom, rotation
        self.screen_view.at, self.screen_view.zoom = unmoved, 1
        self.screen_view.x, self.screen_view.y = width / 2.0, height / 2.0
        cdef double leap = self.leap / zoom
        self.area = ViewArea(
            x=x, y=y, origin_x=at.x, origin_y=at.y, zoom=zoom, leap=leap, rider=-1,
            reach_x=(fabs(at.xx) * width + fabs(at.xy) * height) / (2 * zoom * zoom) + leap,
            reach_y=(fabs(at.yx) * width + fabs(at.yy) * height) / (2 * zoom * zoom) + leap,
        )
        self.quads.begin(width, height)
        return exact_x - at.x, exact_y - at.y

    def ride(self, int64_t entity_id, double x, double y):
        """In this view, shift an entity and its descendants by so many pixels of the screen."""
        cdef int32_t slot = self.store.slot_with_id(entity_id)
        if slot >= 0 and self.rider_count < MOST_RIDERS:
            self.riders[self.rider_count] = Rider(slot, x, y)
            self.rider_count += 1
            if self.store.parents == NULL or self.store.parents[slot] < 0:
                self.area.rider = slot

    def gather(self, bint world, bint screen):
        """Add the components that are placed in the world, or on the screen, or both."""
        cdef DrawColumns drawn
        check_idle(self)
        self.building, self.shows_world, self.shows_screen = True, world, screen
        try:
            begin_tree(self, self.tree)
            if self.parts is not None:
                begin_tree(self, self.parts_tree)
            self.quads.slack = SLACK if self.styles.survey() | survey_parts(self) else 0
            for index, (store, family, describe_class, paint, estimate) in enumerate(self.sources):
                for pool in (<Family>family).pools:
                    description = describe_class((<Pool>pool).layout.cls)
                    if description is None:
                        continue
                    declared, frames_of = description
                    drawn = columns_of(self, index, store, pool, declared, frames_of, paint, estimate)
                    if paint is None:
                        drawn.refresh()
                        fetch_near(self, drawn)
                        add_rows(self, drawn)
                    else:
                        paint_rows(self, drawn)
        finally:
            end_entity(self.quads)
            self.building = self.brush.ready = False

    def paint(self, paint, bint screen, bint over):
        """Call `paint()` with the brush under or over every layer of the world, or of the screen."""
        check_idle(self)
        self.brush.view = self.screen_view if screen else self.view
        self.brush.at = self.brush.view.at
        self.brush.depth = DrawOrder(screen, INT64_MIN, -INFINITY, 0, 0, NORMAL)
        if over:
            self.brush.depth = DrawOrder(screen, INT64_MAX, INFINITY, INT64_MAX, INT64_MAX, NORMAL)
        self.brush.alpha = 1
        self.building = self.brush.ready = True
        try:
            paint()
        finally:
            end_entity(self.quads)
            self.building = self.brush.ready = False

    def multiply(self, Picture picture not None, int64_t layer):
        """Multiply the world, up to and including a layer, by a picture of the view's size."""
        check_idle(self)
        cdef DrawOrder depth = DrawOrder(False, layer, INFINITY, INT64_MAX - 1, 0, MULTIPLY)
        self.quads.picture(&self.screen_view.at, picture, 0xFFFFFFFFU, depth)

    def finish(self):
        """Put the view's quads in `batcher`, and return its batches."""
        check_idle(self)
        self.building = True
        try:
            return self.batcher.arrange()
        finally:
            self.building = False


cdef int check_idle(DrawList frame) except -1:
    if frame.building:
        raise StateError("a frame was asked for while one was being drawn; let that one finish")
    return 0


cdef inline bint has_migrated(DrawColumns drawn) noexcept:
    """Whether a reload has moved the pool's columns since they were looked up."""
    return drawn.layout is not drawn.pool.layout


cdef inline int survey_parts(DrawList frame) except -1:
    return frame.parts is not None and frame.parts_styles.survey()


cdef DrawColumns columns_of(
    DrawList frame, Py_ssize_t index, store, pool, declared, frames_of, paint, estimate
):
    cdef DrawColumns drawn = frame.columns_by_pool.get((index, pool))
    if drawn is None or drawn.declared is not declared or has_migrated(drawn):
        drawn = DrawColumns(store, pool, declared, frames_of, paint, estimate)
        frame.columns_by_pool[index, pool] = drawn
    return drawn


cdef int begin_tree(DrawList frame, Inheritance tree) except -1:
    cdef Pool pool
    cdef list groups = []
    for index, (cls, describe_class) in enumerate(frame.group_classes):
        for pool in list(tree.store.family(cls).pools):
            if pool.count and (declared := describe_class(pool.layout.cls)) is not None:
                groups.append(columns_of(frame, -1 - index, tree.store, pool, declared, None, None, None))
    groups = [group for group in groups if not has_migrated(group)]
    return tree.begin(groups, frame.view, frame.screen_view, frame.leap)


cdef inline int is_shown(DrawList frame, DrawColumns drawn, Py_ssize_t row) except -1:
    """Also sets `frame.inherited`, for `locate` and `shade`."""
    if drawn.pool.flags[row] & NOT_DRAWN or cell(drawn, drawn.culled, row).i:
        return False
    if not (cell(drawn, drawn.visible, row).i != 0 and cell(drawn, drawn.alpha, row).f > 0):
        return False
    if drawn.store is frame.store:
        frame.tree.find(drawn.pool.slots[row], &frame.inherited)
    else:
        frame.parts_tree.find(drawn.pool.slots[row], &frame.inherited)
    if frame.inherited.screen < 0:
        frame.inherited.screen = cell(drawn, drawn.screen, row).i != 0
    return frame.inherited.alpha > 0 and (frame.shows_screen if frame.inherited.screen else frame.shows_world)


cdef inline uint32_t shade(DrawList frame, DrawColumns drawn, Py_ssize_t row) noexcept:
    cdef uint32_t color = color_of(drawn, row)
    return color if frame.inherited.alpha == 1 else faded(color, frame.inherited.alpha)


cdef inline int locate(
    DrawList frame, DrawColumns drawn, Py_ssize_t row, Affine* at, DrawOrder* depth
) except -1:
    cdef int32_t slot = drawn.pool.slots[row]
    cdef Pose* pose = &frame.brush.pose
    cdef int32_t carrier = slot
    cdef const Inherited* inherited = &frame.inherited
    frame.quads.clip = inherited.clip
    depth.screen = inherited.screen
    depth.layer = cell(drawn, drawn.layer, row).i
    depth.entity_id = id_of(drawn.store, slot)
    depth.part = 0
    depth.blend = <uint8_t>min(<size_t>cell(drawn, drawn.blend, row).i, <size_t>MULTIPLY)
    cdef View* view = &frame.screen_view if depth.screen else &frame.view
    if drawn.store is frame.store:
        find_pose(frame, slot, view.zoom, pose)
        frame.quads.style = None
    else:
        find_part_pose(frame, slot, depth, pose, &carrier)
        frame.quads.style, frame.quads.slot = <object>style_of(frame.parts_styles, slot), slot
    if frame.quads.style is None and carrier >= 0:
        frame.quads.style, frame.quads.slot = <object>style_of(frame.styles, carrier), carrier
    depth.y = -INFINITY
    if cell(drawn, drawn.y_sort, row).i:
        depth.y = pose.y + cell(drawn, drawn.sort_offset, row).f
        if depth.y != depth.y:
            depth.y = -INFINITY
    if inherited.depth:
        depth.layer, depth.y = max(depth.layer, inherited.layer), inherited.y
        if drawn.store is frame.store:
            depth.part = max(depth.entity_id, inherited.newest_id) << 8 | min(inherited.depth, 255)
            depth.entity_id = inherited.root_id
    place_in_view(at, view, pose)
    if frame.rider_count and not depth.screen:
        add_ride(frame, carrier, at)
    depth.screen |= inherited.is_lifted  # placed as before, but in order after the widgets
    return 0


cdef void add_ride(DrawList frame, int32_t slot, Affine* at) noexcept:
    cdef int index, _
    for _ in range(MOST_RIDERS):
        if slot < 0:
            return
        for index in range(frame.rider_count):
            if frame.riders[index].slot == slot:
                at.x, at.y = at.x + frame.riders[index].x, at.y + frame.riders[index].y
                return
        slot = -1 if frame.store.parents == NULL else frame.store.parents[slot]


cdef inline int find_pose(DrawList frame, int32_t slot, double zoom, Pose* pose) except -1:
    reserve_near(frame.history, 1)
    frame.history.near[frame.history.near_count] = slot
    frame.history.near_count += 1
    pose[0] = world_pose(frame.store, slot)
    if is_remembered(frame.history, slot, id_of(frame.store, slot)):
        rewind(frame.history, slot, pose, frame.leap / zoom)
    return 0


cdef int find_part_pose(DrawList frame, int32_t slot, DrawOrder* depth, Pose* pose, int32_t* found) except -1:
    """A part moves with the entity that it represents, and takes that entity's place in the draw order.

    That entity's slot goes in `found`, or -1 if the part is not drawn on one.
    """
    cdef Frame carrier
    found[0] = -1
    pose[0] = world_pose(frame.parts, slot)
    while frame.parts.parents != NULL and frame.parts.parents[slot] >= 0:
        slot = frame.parts.parents[slot]
    cdef Py_ssize_t row = row_of(frame.anchors, slot)
    depth.part = depth.entity_id
    depth.entity_id = INT64_MAX if row < 0 else frame.anchors.columns[frame.anchor_column][row].i
    if row < 0 or depth.screen:
        return 0
    slot = found[0] = frame.store.slot_with_id(depth.entity_id)
    if slot < 0:
        pose.x = NAN  # so that the part is culled
        return 0
    find_pose(frame, slot, frame.view.zoom, &carrier.pose)
    carrier.cosine = cos(carrier.pose.rotation * (M_PI / 180))
    carrier.sine = sin(carrier.pose.rotation * (M_PI / 180))
    pose[0] = compose(&carrier, pose[0])
    return 0


cdef int fetch_near(DrawList frame, DrawColumns drawn) except -1:
    """Get the frames of the deferred rows that may show in this view."""
    cdef Py_ssize_t row
    cdef bint has_more = False
    for row in range(drawn.count if drawn.has_deferred else 0):
        if drawn.revisions[row] != DEFERRED:
            continue
        if row >= drawn.pool.count or has_migrated(drawn) or not is_shown(frame, drawn, row):
            has_more = True
        elif drawn.store is frame.store and not frame.inherited.screen and is_far(frame, drawn, row):
            has_more, drawn.frames[row] = True, None
        else:
            drawn.fetch(row)
    drawn.has_deferred = has_more
    return 0


cdef inline bint is_far(DrawList frame, DrawColumns drawn, Py_ssize_t row) noexcept:
    cdef Pose pose = world_pose(frame.store, drawn.pool.slots[row])
    cdef double reach = drawn.radii[row] * (fabs(pose.scale_x) + fabs(pose.scale_y))
    if fabs(pose.x - frame.area.x) - reach > frame.area.reach_x:
        return True
    return fabs(pose.y - frame.area.y) - reach > frame.area.reach_y


cdef int add_rows(DrawList frame, DrawColumns drawn) except -1:
    """Add the quads of a pool's visible rows. Runs no Python."""
    cdef Py_ssize_t row = 0, end = 0 if has_migrated(drawn) else min(drawn.count, drawn.pool.count)
    cdef ViewArea area = frame.area
    if drawn.store is not frame.store:  # a part's own transform does not say where it is
        area.reach_x = area.reach_y = INFINITY
    cdef bint may_be_fast = (
        drawn.is_plain_sprite and drawn.store is frame.store
        and frame.view.rotation == 0 and frame.shows_world and frame.tree.lifted < 0
    )
    reserve_near(frame.history, end)
    if not frame.tree.has_clips:  # else most rows may be out of sight, in a long list
        update_parent_frames(drawn.store, drawn.pool.slots, end)
    while True:
        row = skip_hidden(drawn, row, end)
        if may_be_fast:
            row = add_sprites(drawn, row, end, &area, frame.history, frame.quads, frame.styles)
        else:
            row = skip_far(drawn, row, end, &area)
        if row == end:
            return 0
        if is_shown(frame, drawn, row):
            if drawn.frames_of is None:
                add_shape(frame, drawn, row)
            else:
                add_picture(frame, drawn, row)
        row += 1


cdef inline void apply_origin(
    DrawColumns drawn, Py_ssize_t row, Affine* at, double width, double height
) noexcept:
    shift(
        at, (0.5 - cell(drawn, drawn.origin_x, row).f) * width,
        (0.5 - cell(drawn, drawn.origin_y, row).f) * height,
    )


cdef int add_shape(DrawList frame, DrawColumns drawn, Py_ssize_t row) except -1:
    cdef Affine at
    cdef DrawOrder depth
    cdef double width = cell(drawn, drawn.width, row).f, height = cell(drawn, drawn.height, row).f
    cdef double outline = cell(drawn, drawn.outline, row).f
    locate(frame, drawn, row, &at, &depth)
    if not (width > 0 and height > 0):
        return 0
    apply_origin(drawn, row, &at, width, height)
    if cell(drawn, drawn.kind, row).i == ELLIPSE:
        return frame.brush.scanlines.ellipse(&at, width, height, outline, shade(frame, drawn, row), depth)
    return frame.brush.scanlines.rectangle(&at, width, height, outline, shade(frame, drawn, row), depth)


cdef int add_picture(DrawList frame, DrawColumns drawn, Py_ssize_t row) except -1:
    cdef PyObject* frames = list_item(<PyObject*>drawn.frames, row)
    cdef int64_t index = cell(drawn, drawn.frame, row).i
    cdef Affine at
    cdef DrawOrder depth
    if frames == <PyObject*>None:
        return 0
    cdef Py_ssize_t count = len((<Frames>frames).pictures)
    if not 0 <= index < count:
        if count == 0:
            return 0
        if drawn.revisions[row] >= 0:
            reject_frame(drawn, row, index, count)
        index = 0  # the frame number is for an image that is still loading
    cdef PyObject* picture = tuple_item(<PyObject*>(<Frames>frames).pictures, index)
    locate(frame, drawn, row, &at, &depth)
    if cell(drawn, drawn.flip_x, row).i:
        at.xx, at.xy = -at.xx, -at.xy
    if cell(drawn, drawn.flip_y, row).i:
        at.yx, at.yy = -at.yx, -at.yy
    apply_origin(drawn, row, &at, (<Picture>picture).width, (<Picture>picture).height)
    if drawn.repeats:
        return add_repeats(frame, drawn, row, &at, <Picture>picture, depth)
    return frame.quads.picture(&at, <Picture>picture, shade(frame, drawn, row), depth)


cdef int reject_frame(DrawColumns drawn, Py_ssize_t row, int64_t index, Py_ssize_t count) except -1:
    owner, entity = drawn.owners[row], describe(drawn.store.handle(drawn.pool.slots[row]))
    image = (<Frames>drawn.frames[row]).title
    fix = f"choose from 0 to {count - 1}" if count > 1 else "cut it into frames with pe.Sheet"
    raise BadValueError(
        f"{type(owner).__name__} on {entity} shows frame {index}, which {image} does not have; {fix}"
    )


cdef int add_repeats(
    DrawList frame, DrawColumns drawn, Py_ssize_t row, Affine* at, Picture picture, DrawOrder depth
) except -1:
    cdef View* view = &frame.screen_view if frame.inherited.screen else &frame.view
    cdef double x = view.x * (1 - cell(drawn, drawn.parallax_x, row).f)
    cdef double y = view.y * (1 - cell(drawn, drawn.parallax_y, row).f)
    cdef double width = frame.quads.width, height = frame.quads.height, area = at.xx * at.yy - at.xy * at.yx
    cdef double across = 0, down = 0, columns = 0, rows = 0
    cdef Py_ssize_t step, line
    cdef Affine copy
    add_parallax(at, view, x, y)
    # The copy that is at the screen's center, and how many more it takes on each side to reach the corners.
    x, y = width / 2 - at.x, height / 2 - at.y
    if cell(drawn, drawn.repeat_x, row).i:
        across = floor((x * at.yy - y * at.yx) / area / picture.width + 0.5)
        columns = floor((width * fabs(at.yy) + height * fabs(at.yx)) / fabs(2 * area * picture.width)) + 1
    if cell(drawn, drawn.repeat_y, row).i:
        down = floor((y * at.xx - x * at.xy) / area / picture.height + 0.5)
        rows = floor((width * fabs(at.xy) + height * fabs(at.xx)) / fabs(2 * area * picture.height)) + 1
    if not (2 * columns + 1) * (2 * rows + 1) <= MOST_REPEATS:
        return 0
    for line in range(-<Py_ssize_t>rows, <Py_ssize_t>rows + 1):
        for step in range(-<Py_ssize_t>columns, <Py_ssize_t>columns + 1):
            copy = at[0]
            shift(&copy, (across + step) * picture.width, (down + line) * picture.height)
            frame.quads.picture(&copy, picture, shade(frame, drawn, row), depth)
    return 0


cdef int paint_rows(DrawList frame, DrawColumns drawn) except -1:
    cdef Brush brush = frame.brush
    cdef Py_ssize_t row = -1, end = drawn.pool.count
    while not has_migrated(drawn):
        end = min(end, drawn.pool.count)
        row = skip_hidden(drawn, row + 1, end)
        if row >= end:
            break
        if not is_shown(frame, drawn, row):
            continue
        locate(frame, drawn, row, &brush.at, &brush.depth)
        brush.view = frame.screen_view if frame.inherited.screen else frame.view
        brush.alpha = min(cell(drawn, drawn.alpha, row).f, 1.0) * frame.inherited.alpha
        record = record_at(drawn.store, drawn.pool, row)
        brush.ready = True
        try:
            drawn.paint(record, brush)
        except Exception as error:
            annotate(error, f"while drawing {type(record).__name__} on {describe(record.entity)}")
            raise
        brush.ready = False
    return 0

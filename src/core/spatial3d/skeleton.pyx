"""Sampling and blending of keyframes, and the matrices that they give a model's nodes.

`scene3d/posing.py` makes one `Skeleton` for a model and one `Tracks` for each of its clips. A pose is a flat
array of values: for each node a translation, a rotation, a scale and its morph weights. Sizes and indices are
checked when these objects are made, and nothing changes them afterwards, so the loops check nothing.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from libc.math cimport acos, sin, sqrt
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from pyengine._core.support.memory cimport resize

cdef enum:  # where each property starts among a node's values
    TRANSLATION = 0
    ROTATION = 3
    SCALE = 7
    WEIGHTS = 10

cdef enum:
    STEP
    LINEAR
    CUBIC

cdef struct Joint:
    Py_ssize_t parent
    Py_ssize_t start  # of its values in a pose
    Py_ssize_t weight_count
    bint has_matrix
    double matrix[12]

cdef struct Track:
    Py_ssize_t start  # of the property's values in a pose
    Py_ssize_t width
    Py_ssize_t key_count
    int interpolation
    bint is_rotation
    const float* times
    const float* values


@cython.final
cdef class Skeleton:
    """A model's hierarchy and its rest pose, from a tuple of `Node`."""

    cdef Joint* joints
    cdef Py_ssize_t joint_count
    cdef double* rest
    cdef Py_ssize_t value_count

    def __cinit__(self, tuple nodes not None):
        cdef Py_ssize_t index, place
        cdef Joint* joint
        cdef list values = []
        resize(&self.joints, len(nodes) + 1, sizeof(Joint))
        for index in range(len(nodes)):
            node, joint = nodes[index], &self.joints[index]
            joint.parent, joint.start = node.parent, len(values)
            if not -1 <= joint.parent < index:
                raise ValueError(f"the parent of node {index} does not come before it")
            x, y, z = node.translation
            i, j, k, w = node.rotation
            width, height, depth = node.scale
            values.extend((x, y, z, i, j, k, w, width, height, depth))
            values.extend(node.weights)
            joint.weight_count = len(values) - joint.start - WEIGHTS
            joint.has_matrix = node.matrix is not None
            if joint.has_matrix:
                for place in range(12):
                    joint.matrix[place] = node.matrix[place]
        numbers = tuple(values)
        resize(&self.rest, len(numbers) + 1, sizeof(double))
        for index in range(len(numbers)):
            self.rest[index] = numbers[index]
        self.joint_count, self.value_count = len(nodes), len(numbers)

    def __dealloc__(self):
        PyMem_Free(self.joints)
        PyMem_Free(self.rest)


@cython.final
@cython.no_gc_clear
cdef class Tracks:
    """One clip's keyframes, from a tuple of `Channel`."""

    cdef Skeleton skeleton
    cdef Track* tracks
    cdef Py_ssize_t count
    cdef tuple buffers  # the bytes that the tracks point into

    def __cinit__(self, Skeleton skeleton not None, tuple channels not None):
        cdef Py_ssize_t index, node, size
        cdef Track* track
        cdef bytes times, values
        cdef tuple buffers = tuple([(channel.times, channel.values) for channel in channels])
        resize(&self.tracks, len(channels) + 1, sizeof(Track))
        for index in range(len(channels)):
            channel, track = channels[index], &self.tracks[index]
            node = channel.node
            if not 0 <= node < skeleton.joint_count:
                raise ValueError(f"channel {index} animates node {node}, which does not exist")
            track.start, track.width = {
                "translation": (TRANSLATION, 3),
                "rotation": (ROTATION, 4),
                "scale": (SCALE, 3),
                "weights": (WEIGHTS, skeleton.joints[node].weight_count),
            }[channel.path]
            track.is_rotation = track.start == ROTATION
            track.start += skeleton.joints[node].start
            track.interpolation = {"step": STEP, "linear": LINEAR, "cubic": CUBIC}[channel.interpolation]
            times, values = buffers[index]
            track.key_count = len(times) // 4
            size = track.width * (3 if track.interpolation == CUBIC else 1)
            if track.key_count == 0 or size and len(values) // 4 // track.key_count != size:
                raise ValueError(f"channel {index} does not have one value for each of its times")
            track.times = <const float*>PyBytes_AS_STRING(times)
            track.values = <const float*>PyBytes_AS_STRING(values)
        self.skeleton, self.buffers, self.count = skeleton, buffers, len(channels)

    def __dealloc__(self):
        PyMem_Free(self.tracks)


@cython.final
@cython.no_gc_clear
cdef class NodePoses:
    """Where a skeleton's nodes are under some layers, each of which is (tracks, time, weight).

    A property is the weighted mean of the layers that animate it. Where their weights add up to less than 1,
    the rest pose makes up the difference.
    """

    cdef Skeleton skeleton
    cdef Py_ssize_t count
    cdef double* values  # followed by the blend's working space, and then by `matrices`
    cdef double* matrices  # from each node's space to the model's

    def __cinit__(self, Skeleton skeleton not None, layers):
        cdef Tracks clip
        cdef double time, weight
        cdef Py_ssize_t index, size = skeleton.value_count
        resize(&self.values, 3 * size + 12 * skeleton.joint_count + 1, sizeof(double))
        cdef double* totals = self.values + size  # each property's weight so far, at its start
        cdef double* sampled = totals + size
        self.matrices = sampled + size
        memcpy(self.values, skeleton.rest, size * sizeof(double))
        memset(totals, 0, size * sizeof(double))
        for clip, time, weight in layers:
            if clip is None or clip.skeleton is not skeleton:
                raise ValueError("a layer's tracks were made for another skeleton")
            if weight > 0:
                for index in range(clip.count):
                    add_track(&clip.tracks[index], time, weight, self.values, totals, sampled)
        for index in range(skeleton.joint_count):
            add_rest(&skeleton.joints[index], skeleton.rest, self.values, totals)
            place_joint(&skeleton.joints[index], self.values, self.matrices, index)
        self.skeleton, self.count = skeleton, skeleton.joint_count

    def __dealloc__(self):
        PyMem_Free(self.values)

    def matrix(self, Py_ssize_t node):
        """From a node's space to the model's, as three rows of four."""
        cdef const double* m = self.matrices + 12 * self.checked(node)
        return m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9], m[10], m[11]

    def weights(self, Py_ssize_t node):
        """A node's morph weights."""
        self.checked(node)
        cdef const Joint* joint = &self.skeleton.joints[node]
        cdef Py_ssize_t index
        return tuple([self.values[joint.start + WEIGHTS + index] for index in range(joint.weight_count)])

    def palette(self, bytes joints not None, bytes inverse_binds not None):
        """A skin's matrices for `skinning.skin`, from 32-bit node numbers and twelve doubles for each."""
        cdef Py_ssize_t index, row, column, count = len(joints) // 4
        cdef double product[12]
        if len(inverse_binds) // (12 * 8) != count:
            raise ValueError("a skin needs one inverse bind matrix for each joint")
        cdef const int32_t* nodes = <const int32_t*>PyBytes_AS_STRING(joints)
        cdef const double* binds = <const double*>PyBytes_AS_STRING(inverse_binds)
        palette = PyBytes_FromStringAndSize(NULL, 16 * 4 * count)
        cdef float* out = <float*>PyBytes_AS_STRING(palette)
        for index in range(count):
            multiply(self.matrices + 12 * self.checked(nodes[index]), binds + 12 * index, product)
            for column in range(4):
                for row in range(3):
                    out[4 * column + row] = <float>product[4 * row + column]
                out[4 * column + 3] = column == 3
            out += 16
        return palette

    cdef Py_ssize_t checked(self, Py_ssize_t node) except -1:
        if not 0 <= node < self.count:
            raise IndexError(f"the model has no node {node}")
        return node


@cython.cdivision(True)
cdef void add_track(
    const Track* track, double time, double weight, double* values, double* totals, double* sampled
) noexcept:
    """Fold one track into its property's running mean."""
    cdef Py_ssize_t start = track.start
    if track.width == 0:
        return
    if totals[start] == 0:
        sample(track, time, values + start)
    else:
        sample(track, time, sampled)
        mix(values + start, sampled, weight / (totals[start] + weight), track.width, track.is_rotation)
    totals[start] += weight


cdef void add_rest(const Joint* joint, const double* rest, double* values, const double* totals) noexcept:
    cdef Py_ssize_t part, start, width
    cdef Py_ssize_t[5] edges = [TRANSLATION, ROTATION, SCALE, WEIGHTS, WEIGHTS + joint.weight_count]
    for part in range(4):
        start, width = joint.start + edges[part], edges[part + 1] - edges[part]
        if width and 0 < totals[start] < 1:
            mix(values + start, rest + start, 1 - totals[start], width, edges[part] == ROTATION)


@cython.cdivision(True)
cdef void sample(const Track* track, double time, double* out) noexcept:
    """A track's value at a time. It holds its first value before its first key, and its last afterwards."""
    cdef Py_ssize_t index, middle, key = 0, after = track.key_count, width = track.width
    cdef Py_ssize_t stride = 3 * width if track.interpolation == CUBIC else width
    cdef double span, t, rise
    cdef double goal[4]
    while after - key > 1:
        middle = (key + after) >> 1
        if track.times[middle] <= time:
            key = middle
        else:
            after = middle
    cdef const float* here = track.values + key * stride + (width if track.interpolation == CUBIC else 0)
    for index in range(width):
        out[index] = here[index]
    if after == track.key_count or track.interpolation == STEP or not time > track.times[key]:
        return
    span = <double>track.times[after] - track.times[key]
    t = (time - track.times[key]) / span
    if track.interpolation == CUBIC:  # Hermite: this key's out-tangent follows it, then the next in-tangent
        rise = t * t * (3 - 2 * t)
        for index in range(width):
            out[index] += rise * (here[stride + index] - out[index]) + span * t * (t - 1) * (
                (t - 1) * here[width + index] + t * here[2 * width + index]
            )
        if track.is_rotation:
            normalize(out)
    elif track.is_rotation:
        for index in range(4):
            goal[index] = here[4 + index]
        mix(out, goal, t, 4, True)
    else:
        for index in range(width):
            out[index] += t * (here[width + index] - out[index])


@cython.cdivision(True)
cdef void mix(double* value, const double* goal, double t, Py_ssize_t width, bint is_rotation) noexcept:
    """Move a value part of the way to a goal. A rotation takes the shorter arc, at an even pace (slerp)."""
    cdef Py_ssize_t index
    cdef double cosine, angle, sine, keep = 1 - t
    if is_rotation:
        cosine = value[0] * goal[0] + value[1] * goal[1] + value[2] * goal[2] + value[3] * goal[3]
        if abs(cosine) < 0.9999:  # on a smaller arc, a straight line is within 1e-7 radians
            angle, sine = acos(abs(cosine)), sqrt(1 - cosine * cosine)
            keep, t = sin(keep * angle) / sine, sin(t * angle) / sine
        if cosine < 0:
            t = -t
    for index in range(width):
        value[index] = keep * value[index] + t * goal[index]
    if is_rotation:
        normalize(value)


@cython.cdivision(True)
cdef inline void normalize(double* q) noexcept:
    cdef Py_ssize_t index
    cdef double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
    if length > 0:
        for index in range(4):
            q[index] /= length


cdef void place_joint(const Joint* joint, const double* values, double* matrices, Py_ssize_t index) noexcept:
    cdef double local[12]
    if joint.has_matrix:
        memcpy(local, joint.matrix, sizeof(local))
    else:
        compose(values + joint.start, local)
    if joint.parent < 0:
        memcpy(matrices + 12 * index, local, sizeof(local))
    else:
        multiply(matrices + 12 * joint.parent, local, matrices + 12 * index)


@cython.cdivision(True)
cdef inline void compose(const double* values, double* m) noexcept:
    """The matrix that scales, then rotates, then translates."""
    cdef Py_ssize_t row, column
    cdef const double* q = values + ROTATION
    cdef double x = q[0], y = q[1], z = q[2], w = q[3]
    cdef double square = x * x + y * y + z * z + w * w
    cdef double s = 2 / square if square > 0 else 0
    m[0], m[1], m[2] = 1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)
    m[4], m[5], m[6] = s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)
    m[8], m[9], m[10] = s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)
    for row in range(3):
        for column in range(3):
            m[4 * row + column] *= values[SCALE + column]
        m[4 * row + 3] = values[TRANSLATION + row]


cdef inline void multiply(const double* a, const double* b, double* out) noexcept:
    cdef Py_ssize_t column
    for _ in range(3):
        for column in range(4):
            out[column] = a[0] * b[column] + a[1] * b[4 + column] + a[2] * b[8 + column]
        out[3] += a[3]
        a += 4
        out += 4

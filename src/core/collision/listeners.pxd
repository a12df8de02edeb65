# Whether anybody would hear a message, which the collision events ask before they make one.

from cpython.type cimport PyType_IsSubtype


cdef inline bint handles(object topics, object message_class) except -1:
    """Whether a handler with these topics takes messages of this class."""
    for topic in topics:
        if isinstance(topic, type) and PyType_IsSubtype(<type?>message_class, <type>topic):
            return True
    return False

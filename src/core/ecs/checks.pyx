"""What must hold before components are attached or removed, and the errors for when it does not."""

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport Field
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store, describe

from enum import Enum

from pyengine._core.support.errors import (
    ArgumentError, BadValueError, MissingComponentError, OrderError, StateError, a_or_an,
)


cdef int check_name(object name) except -1:
    if name is not None and not isinstance(name, str) and not isinstance(name, Enum):
        raise ArgumentError(f"an entity's name is a string or an enum member, not {name!r}")
    return 0


cdef Kind extend(Roster roster, Kind kind, tuple components, Handle handle, str call):
    """The kind that these components make, checked, with its classes admitted to the world."""
    cdef Store store = roster.store
    cdef bint has_transform = handle.slot >= 0
    roster.catch_up()
    for component in components:
        if not isinstance(component, Record) or (<Record>component).layout is None:
            raise not_a_component(component, handle, call)
        if (<Record>component).layout is store.transforms.layout and not has_transform:
            has_transform = True
        elif (<Record>component).layout is kind.last_added:
            kind = kind.after_adding
        else:
            kind = store.kinds.plus(kind, store.pool((<Record>component).layout))
        if kind is None:
            name = type(component).__name__
            raise BadValueError(
                f"{describe(handle)} cannot have two {name} components; change the fields of the first, "
                "or put the second on another entity"
            )
    if not kind.admitted:
        check_siblings(kind, handle, call)
        try:
            roster.admit(kind.pools)
        except OrderError as error:
            raise OrderError(f"cannot {call} for {describe(handle)}: {error}") from None
        kind.admitted = True
        for pool in kind.pools:
            kind.admitted &= (<Pool>pool).managers is not None
    return kind


cdef object not_a_component(object value, Handle handle, str call):
    if isinstance(value, type) and issubclass(value, Record):
        found = f"the class {value.__name__}; write {value.__name__}() to make one"
    elif getattr(value, "__prefab__", False):
        found = f"the prefab {value.__name__}; call it: {value.__name__}()"
    elif hasattr(value, "_combine"):
        found = "a recipe; only spawn() takes those"
    elif isinstance(value, (list, tuple)):
        found = f"a {type(value).__name__}; unpack it with *"
    elif isinstance(value, (str, Enum)) and call != "add":
        found = f"{a_or_an(type(value).__name__)}; give a name as name="
    else:
        found = f"{a_or_an(type(value).__name__)}; subclass pe.Component"
    return ArgumentError(f"{call}() for {describe(handle)} takes components, not {found}")


cdef int check_siblings(Kind kind, Handle handle, str call) except -1:
    """`call` is None for a removal."""
    cdef Pool pool
    cdef Field field
    cdef Family family
    if kind.complete:
        return 0
    for pool in kind.pools:
        for field, family in zip(pool.layout.siblings, pool.links):
            if not field.link()[1] and kind.find(family) is None:
                needer = pool.layout.cls.__name__
                fix = f"remove the {needer} first" if call is None else f"add one to the same {call}() call"
                raise MissingComponentError(
                    f"{needer} on {describe(handle)} needs {a_or_an(family.cls.__name__)}; {fix}"
                )
    kind.complete = True
    return 0


cdef object restored_meanwhile():
    return StateError("the world was restored while components were being attached; attach them again")


cdef object already_attached(Record record, Handle handle):
    return BadValueError(
        f"this {type(record).__name__} was attached to {describe(<Handle>record.handle)}, "
        f"and a component attaches once; make a new one for {describe(handle)}"
    )

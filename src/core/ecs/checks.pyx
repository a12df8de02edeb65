"""The checks that lifecycle.pyx makes before attaching or removing components, and their errors."""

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


cdef Archetype extend(Registry registry, Archetype archetype, tuple components, Handle handle, str call):
    """The archetype after adding these components. Checks them, and admits their classes to the world.

    It is not `complete` if it lacks a sibling that the engine supplies: extend again, with `to_supply`.
    """
    cdef Store store = registry.store
    cdef bint has_transform = handle.slot >= 0
    registry.catch_up()
    for component in components:
        if not isinstance(component, Record) or (<Record>component).layout is None:
            raise not_a_component(component, handle, call)
        if (<Record>component).layout is store.transforms.layout and not has_transform:
            has_transform = True
        elif (<Record>component).layout is archetype.last_added:
            archetype = archetype.after_adding
        else:
            archetype = store.archetypes.plus(archetype, store.pool((<Record>component).layout))
        if archetype is None:
            name = type(component).__name__
            raise BadValueError(
                f"{describe(handle)} cannot have two {name} components; change the fields of the first, "
                "or put the second on another entity"
            )
    if not archetype.admitted and not classes_to_supply(archetype):
        check_siblings(archetype, handle, call)
        try:
            registry.admit(archetype.pools)
        except OrderError as error:
            raise OrderError(f"cannot {call} for {describe(handle)}: {error}") from None
        archetype.admitted = True
        for pool in archetype.pools:
            archetype.admitted &= (<Pool>pool).managers is not None
    return archetype


cdef list classes_to_supply(Archetype archetype):
    cdef Pool pool
    cdef Field field
    cdef Family family
    cdef list classes = []
    for pool in () if archetype.complete else archetype.pools:
        for field, family in zip(pool.layout.siblings, pool.sibling_families):
            if archetype.find(family) is None and not field.link()[1] and family.cls not in classes:
                if getattr(family.cls, "__supplied__", False):
                    classes.append(family.cls)
    return classes


cdef tuple to_supply(Archetype archetype):
    """A new component for each missing sibling whose class is marked `__supplied__`, as Transform3D is."""
    return tuple([cls() for cls in classes_to_supply(archetype)])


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


cdef int check_siblings(Archetype archetype, Handle handle, str call) except -1:
    """Raise if a required sibling is missing. `call` is the method to name in the error; None for a removal.
    """
    cdef Pool pool
    cdef Field field
    cdef Family family
    if archetype.complete:
        return 0
    for pool in archetype.pools:
        for field, family in zip(pool.layout.siblings, pool.sibling_families):
            if not field.link()[1] and archetype.find(family) is None:
                needer = pool.layout.cls.__name__
                fix = f"remove the {needer} first" if call is None else f"add one to the same {call}() call"
                raise MissingComponentError(
                    f"{needer} on {describe(handle)} needs {a_or_an(family.cls.__name__)}; {fix}"
                )
    archetype.complete = True
    return 0


cdef object restored_meanwhile():
    return StateError("the world was restored while components were being attached; attach them again")


cdef object already_attached(Record record, Handle handle):
    return BadValueError(
        f"this {type(record).__name__} was attached to {describe(<Handle>record.handle)}, "
        f"and a component attaches once; make a new one for {describe(handle)}"
    )

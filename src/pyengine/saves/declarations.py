"""The fields of a class, and fitting saved attributes to them as they are now."""

import dataclasses
from collections.abc import Callable
from dataclasses import MISSING
from functools import partial
from typing import Any

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.snapshot.object_state import Form, put_attributes
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import a_or_an
from pyengine.ecs.component import Component
from pyengine.ecs.ownership import is_engines
from pyengine.ecs.transients import default_of, transient_fields
from pyengine.saves.evolution import histories, removals, renames
from pyengine.saves.type_hints import annotation_of, fits, is_same_type, spelling
from pyengine.saves.value_kinds import is_property


class Unloadable(Exception):
    """The cause for which a save is refused, in words that follow the file's name."""


class TooMuch(Unloadable):
    """That cause is a stated limit."""


def declared_fields(cls: type) -> dict[str, Callable[[], Any] | None]:
    """Those that hold state, each with what makes its default; None if it must be given."""
    found: dict[str, Callable[[], Any] | None] = {}
    if issubclass(cls, Component):
        for field in cls.__layout__.fields:
            if field.storage is not Storage.SIBLING and not is_property(cls, field.name):
                unset = field.default is MISSING and field.required
                found[field.name] = field.factory or (None if unset else partial(_same, field.default))
    elif dataclasses.is_dataclass(cls):
        for item in dataclasses.fields(cls):
            if item.default_factory is not MISSING:
                found[item.name] = item.default_factory
            else:
                found[item.name] = (
                    None if item.default is MISSING and item.init else partial(_same, item.default)
                )
    elif issubclass(cls, tuple):
        defaults = getattr(cls, "_field_defaults", {})
        for name in getattr(cls, "_fields", ()):
            found[name] = partial(_same, defaults[name]) if name in defaults else None
    transient = transient_fields(cls)
    return {name: maker for name, maker in found.items() if name not in transient}


def versions_of(cls: type) -> dict[str, int]:
    """By the name of each class that has declared one."""
    return {base.__name__: history.version for base, history in histories(cls) if history.version > 1}


def types_of(cls: type) -> dict[str, str]:
    """The annotations of the fields that the game declared."""
    return {name: spelling(cls, name) for name in declared_fields(cls) if _is_games_field(cls, name)}


def _is_games_field(cls: type, name: str) -> bool:
    found = annotation_of(cls, name)
    return found is not None and not is_engines(str(found[0].__module__))


def _is_sibling(cls: type, name: str) -> bool:
    return issubclass(cls, Component) and any(field.name == name for field in cls.__layout__.siblings)


def _same(value: object) -> object:
    return value


class Fitting:
    """From a class as it was saved to the class as it is."""

    def __init__(
        self,
        cls: type,
        form: Form,
        saved_fields: list[str],
        saved_versions: dict[str, int],
        saved_types: dict[str, str],
    ) -> None:
        self.cls: Any = cls
        self.fields = declared_fields(cls)
        self._form = form
        self._renames = {old: new for old, new in renames(cls).items() if new not in saved_fields}
        self._saved = {self._renames.get(name, name) for name in saved_fields}
        self.added = [name for name in self.fields if name not in self._saved]
        self._setters = {name for name in self._saved if name not in self.fields and is_property(cls, name)}
        self._setters -= (
            {field.name for field in cls.__layout__.siblings} if issubclass(cls, Component) else set()
        )
        self._dropped = {*(self._saved - self.fields.keys() - self._setters), *form.transient}
        self._columns = {field.name for field in cls.__layout__.columns} if issubclass(cls, Component) else ()
        self.migrations = []
        versions = dict(saved_versions)
        for base, history in histories(cls):
            names = (base.__name__, *(name.rpartition(".")[2] for name in history.formerly))
            saved = max(versions.pop(name, 1) for name in names)
            if saved > history.version:
                raise self._too_new(saved, history.version)
            if saved < history.version and history.migrate is not None:
                self.migrations.append((history.migrate, saved))
        if cls.__name__ in versions:
            raise self._too_new(versions[cls.__name__], 1)
        # A migration answers for every change. Without one, these must be checked against their values.
        gone = self._dropped - form.transient.keys() - removals(cls)
        new = [name for name in self.added if _is_games_field(cls, name)]
        self._unexplained = {
            name for name in gone if not is_property(cls, name) and not _is_sibling(cls, name)
        }
        self._arrivals = [] if self.migrations else new
        self._saved_types = {self._renames.get(name, name): text for name, text in saved_types.items()}
        self._retyped = [
            name
            for name, text in self._saved_types.items()
            if name in self.fields and name not in self._columns and text != spelling(cls, name)
        ]
        self._version = max((history.version for base, history in histories(cls) if base is cls), default=1)

    @property
    def has_retyped_fields(self) -> bool:
        """Whether `complete` has values to check. Their containers must then be filled first."""
        return bool(self._retyped)

    def check_not_renamed(self, saved: str, kind_of: Callable[[], type | None]) -> None:
        """Refuse to drop a field if a new one could be meant to have its value, of the class `kind_of()`."""
        name = self._renames.get(saved, saved)
        for new in self._arrivals if name in self._unexplained else ():
            if is_same_type(self._saved_types.get(name), kind_of(), self.cls, new):
                raise Unloadable(
                    f"it has {self.cls.__name__}.{name}, which has gone, and no {new}, which is new. "
                    f'If that is a rename, write @pe.evolved(renamed={{"{name}": "{new}"}}) on the class; '
                    f'if not, @pe.evolved(removed="{name}")'
                )

    def _check_types(self, values: dict[str, Any]) -> None:
        for name in self._retyped:
            is_default = values.get(name) is None and self.fields[name] and self.default(name) is None
            if name in values and not is_default and not fits(self.cls, name, values[name]):
                raise Unloadable(
                    f"its {self.cls.__name__}.{name} holds {a_or_an(type(values[name]).__name__)}, "
                    f"which does not fit {spelling(self.cls, name)}; convert it with "
                    f"@pe.evolved(version={self._version + 1}, migrate=...) on the class"
                )

    @property
    def has_setters(self) -> bool:
        """Whether a saved field has since become a property."""
        return bool(self._setters)

    def name_of(self, saved: str) -> str | None:
        """An attribute's present name; None if it is not needed."""
        name = self._renames.get(saved, saved)
        return None if name in self._dropped and not self.migrations else name

    def complete(self, values: dict[str, Any]) -> dict[str, Any]:
        """Migrate, drop what has gone, and give defaults to what is new."""
        for migrate, version in self.migrations:
            try:
                result = migrate(values, version)
            except Exception as error:
                raise Unloadable(
                    f"migrating {self.cls.__name__} from version {version} raised {error!r}"
                ) from error
            values = result if isinstance(result, dict) else values
        self._check_types(values)
        values = {name: value for name, value in values.items() if name not in self._dropped}
        for name in self.added:
            if name not in values and (default := self.default(name)) is not MISSING:
                values[name] = default
        return values

    def default(self, name: str) -> Any:
        """That of a field which the save lacks; `MISSING` if it is to stay unset."""
        if (maker := self.fields[name]) is None:
            raise Unloadable(
                f"it has no {self.cls.__name__}.{name}; give that field a default, or declare a rename or a "
                "migration with @pe.evolved()"
            )
        return maker()

    def fill(self, target: Any, values: dict[str, Any]) -> None:
        """Give a blank object its completed values, running none of its code but new properties'."""
        plain = {n: v for n, v in values.items() if n not in self._columns and n not in self._setters}
        put_attributes(target, self._form, tuple(part for pair in plain.items() for part in pair), False)
        assign = ComponentCore.__setattr__ if isinstance(target, Component) else object.__setattr__
        for name in sorted(values.keys() - plain.keys(), key=lambda name: (name in self._setters, name)):
            try:
                assign(target, name, values[name])
            except (TypeError, OverflowError, AttributeError, ValueError) as error:
                raise Unloadable(
                    f"its {self.cls.__name__}.{name} no longer fits ({error}); "
                    f"convert it with @pe.evolved(version={self._version + 1}, migrate=...) on the class"
                ) from error

    def reset_transients(self, target: object) -> None:
        defaults = {
            name: default_of(field) for name, field in self._form.transient.items() if field is not None
        }
        for name, value in defaults.items():
            object.__setattr__(target, name, value)

    def _too_new(self, saved: int, present: int) -> Unloadable:
        return Unloadable(
            f"a newer version of the game wrote it: its {self.cls.__name__} is version {saved}, not {present}"
        )

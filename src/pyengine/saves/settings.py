"""`pe.Settings`: the player's choices, in a text file of their own."""

import copy
import dataclasses
import itertools
import stat
import tomllib
import typing
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform
from weakref import WeakValueDictionary

from pyengine._core.support.errors import ArgumentError, SaveError, StateError, reject_keywords
from pyengine.ecs.annotations import Scope, own_annotations
from pyengine.ecs.transients import is_transient, transient
from pyengine.saves.atomic_write import write_atomically
from pyengine.saves.container import SaveLimitError, system_refusal
from pyengine.saves.settings_text import to_text
from pyengine.saves.settings_values import (
    Misfit,
    entry_kinds,
    from_stored,
    is_supported,
    key_from_stored,
    key_to_stored,
    to_stored,
)
from pyengine.saves.user_folder import user_folder

_FILE_NAME = "settings.toml"
_LARGEST = 1 << 20  # bytes
_REMOVED = {"removed": True}  # in place of an entry of a dict's default, which would otherwise come back
_RESERVED = ("open", "save", "path", "problems")

_opened: "WeakValueDictionary[int, Settings]" = WeakValueDictionary()  # in order of opening
_count = itertools.count()


@dataclasses.dataclass
class _Field:
    annotation: Any
    scope: Scope | None  # until the annotation has been evaluated
    default: Callable[[], Any]
    is_stored: bool

    @property
    def kind(self) -> Any:
        if self.scope is not None:
            self.annotation, self.scope = self.scope.evaluate(self.annotation), None
        return self.annotation


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(dataclasses.field, transient))
class Settings:
    """The player's choices. A subclass declares fields with defaults, as a component does.

    `Options.open("my-game")` reads them from a text file in the game's user folder, and `save()` writes them.
    They are no part of any world's state, so a rewind or a load leaves them alone.
    """

    __fields__: ClassVar[dict[str, _Field]] = {}

    def __init_subclass__(cls, **others: Any) -> None:
        super().__init_subclass__(**others)
        fields: dict[str, _Field] = {}
        for base in reversed(cls.__mro__[1:]):
            fields |= vars(base).get("__fields__", {}) if issubclass(base, Settings) else {}
        for name in fields.keys() & vars(cls).keys():
            fields[name] = dataclasses.replace(fields[name], default=_default_of(cls, name))
        scope = Scope(cls)
        for name, annotation in own_annotations(cls).items():
            outline = scope.outline(annotation)
            if ClassVar not in (outline, typing.get_origin(outline)):
                is_stored = not is_transient(vars(cls).get(name))
                fields[name] = _Field(annotation, scope, _default_of(cls, name), is_stored)
        cls.__fields__ = fields

    def __init__(self, **values: Any) -> None:
        cls = type(self)
        reject_keywords(
            f"{cls.__name__}()",
            {k: v for k, v in values.items() if k not in cls.__fields__},
            tuple(cls.__fields__),
        )
        for name, field in self._stored_fields():
            if not is_supported(field.kind):
                raise ArgumentError(
                    f"{cls.__name__}.{name} cannot be a setting, being {field.kind!r}; use numbers, flags, "
                    "strings, enums, and tuples, lists, sets and dicts of those"
                )
        self.__game: str | None = None
        self.__path: Path | None = None
        self.__problems: tuple[str, ...] = ()
        self.__as_read: dict[str, Any] = {}  # tells which fields the game has changed
        for name, field in cls.__fields__.items():
            setattr(self, name, values[name] if name in values else field.default())

    @classmethod
    def open(cls, game: str, /) -> Self:
        """Read the settings of the game with this name, as given to `pe.user_folder`.

        What is missing or wrong in the file takes its default. What is wrong is also a warning, and is listed
        in `problems`.
        """
        settings = cls()
        settings.__game, settings.__path = game, user_folder(game) / _FILE_NAME
        settings._read()
        _opened[next(_count)] = settings
        for problem in settings.problems:
            warnings.warn(problem, stacklevel=2)
        return settings

    @property
    def path(self) -> Path:
        """The file, which does not exist until the first `save`."""
        if self.__path is None:
            name = type(self).__name__
            raise StateError(f"this {name} has no file; make it with {name}.open('my-game')")
        return self.__path

    @property
    def problems(self) -> tuple[str, ...]:
        """What was wrong with the file when it was opened, each as a sentence to show the player."""
        return self.__problems

    def save(self) -> None:
        """Write the file, whole or not at all, or raise `SaveError`.

        It keeps comments, unknown keys, and the file's value for each field that the game has not changed.
        Before it replaces a damaged file or a wrong value, it makes a copy, such as `settings.1.bak`.
        """
        try:
            old = _read_bytes(self.path)
            data, loses_something = self._merged_with(old)
            if loses_something:
                copies = (self.path.with_suffix(f".{number}.bak") for number in itertools.count(1))
                write_atomically(next(file for file in copies if not file.exists()), old)
            write_atomically(self.path, data)
        except SaveError:
            raise
        except OSError as error:
            raise system_refusal(f"cannot write the settings '{self.path}'", error) from error
        self._note_values()

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name, _ in self._stored_fields())
        return f"{type(self).__name__}({values})"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a component's default is copied for each instance, and they must all share this

    def _stored_fields(self) -> list[tuple[str, _Field]]:
        return [(name, field) for name, field in self.__fields__.items() if field.is_stored]

    def _note_values(self) -> None:
        self.__as_read = {name: copy.deepcopy(getattr(self, name)) for name, _ in self._stored_fields()}

    def _read(self) -> None:
        table: dict[str, Any] = {}
        causes: list[str] = []
        try:
            table = _parse(_read_bytes(self.path))[1]
        except OSError as error:
            causes.append(f"it cannot be read: {error.strerror or error}; using the defaults")
        except _Damaged as error:
            causes.append(f"{error}; using the defaults")
        for name, field in self._stored_fields():
            setattr(
                self, name, _value_of(name, field, table[name], causes) if name in table else field.default()
            )
        self.__problems = tuple(f"in the settings '{self.path}', {cause}" for cause in causes)
        self._note_values()

    def _merged_with(self, old: bytes) -> tuple[bytes, bool]:
        """The file's new content, and whether it replaces something that could not be read."""
        lost: list[str] = []
        try:
            text, table = _parse(old)
        except _Damaged as error:
            text, table, lost = "", {}, [str(error)]
        for name, field in self._stored_fields():
            value = getattr(self, name)
            stored = self._checked(name, field, value)
            if name in table and value == self.__as_read[name]:
                continue
            if name in table:
                in_file = _value_of(name, field, table[name], lost)
                if type(value) is dict and type(in_file) is dict:
                    stored = self._checked(name, field, _merged(self.__as_read[name], value, in_file))
            table[name] = stored
        try:
            data = to_text(table, text).encode()
        except (ValueError, RecursionError) as error:  # such as half of a surrogate pair
            raise SaveError(f"cannot write the settings '{self.path}': {error}") from None
        if len(data) > _LARGEST:
            raise SaveLimitError(
                f"cannot write the settings '{self.path}': they take {len(data):,} bytes, over the limit of "
                f"{_LARGEST:,}; use pe.save_data()"
            )
        return data, bool(lost)

    def _checked(self, name: str, field: _Field, value: Any) -> Any:
        """What to store for a field, which is sure to be read back."""
        try:
            stored = to_stored(value)
            if not _is_same(from_stored(stored, field.kind), value):
                raise Misfit(value, "what the field's annotation says")
        except (Misfit, RecursionError) as error:
            where = f"{type(self).__name__}.{name}"
            raise SaveError(f"cannot write the settings '{self.path}': in {where}, {error}") from None
        if entry_kinds(field.kind) is not None:
            stored |= {key_to_stored(key): _REMOVED for key in field.default() if key not in value}
        return stored


def game_of(settings: Settings) -> str | None:
    """The name that it was opened with. That and its class are all that a save holds of it."""
    return vars(settings)["_Settings__game"]  # type: ignore[no-any-return]


def settings_for(cls: type[Settings], game: str | None) -> Settings:
    """What a save's reference stands for: the settings that the game has open, or else the file's."""
    if game is None:
        return cls()
    path = user_folder(game) / _FILE_NAME
    found = [settings for settings in _opened.values() if type(settings) is cls and settings.path == path]
    return found[-1] if found else cls.open(game)


def files_in_use() -> list[Path]:
    """The files of the settings that this user's game has open."""
    opened = [(settings.path, game_of(settings)) for settings in _opened.values()]
    return [path for path, game in opened if game is not None and path.parent == user_folder(game)]


@contextmanager
def reopened() -> Iterator[None]:
    """For a replay: inside the block, settings that were open already are read again."""
    before = [(settings, dict(vars(settings))) for settings in _opened.values()]
    try:
        for settings, _ in before:
            settings._read()
        yield
    finally:
        for settings, attributes in before:
            vars(settings).update(attributes)


def _merged(as_read: dict[Any, Any], ours: dict[Any, Any], in_file: dict[Any, Any]) -> dict[Any, Any]:
    """The file's entries, with those that the game has changed or deleted since it read them."""
    kept = {key: value for key, value in in_file.items() if key in ours or key not in as_read}
    return kept | {key: value for key, value in ours.items() if key not in as_read or as_read[key] != value}


class _Damaged(Exception):
    """The file as a whole makes no sense."""


def _default_of(cls: type, name: str) -> Callable[[], Any]:
    if name in _RESERVED:
        raise ArgumentError(f"{cls.__name__} redefines {name!r}, which all settings have; use another name")
    default = getattr(cls, name, dataclasses.MISSING)
    if isinstance(default, dataclasses.Field):
        if default.default_factory is not dataclasses.MISSING:
            return default.default_factory
        default = default.default
    if default is dataclasses.MISSING:
        raise ArgumentError(f"{cls.__name__}.{name} needs a default, for a player who has no settings yet")
    return partial(copy.deepcopy, default)


def _read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
    except FileNotFoundError:
        return b""
    if not stat.S_ISREG(status.st_mode):  # reading a pipe might never end
        raise OSError("it is a folder or a device, not a file")
    return path.read_bytes()


def _parse(data: bytes) -> tuple[str, dict[str, Any]]:
    if len(data) > _LARGEST:
        raise _Damaged(f"there are {len(data):,} bytes, over the limit of {_LARGEST:,}")
    try:
        text = data.decode("utf-8-sig")
        return text, tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _Damaged(f"line {line} is not UTF-8; save the file in that encoding") from None
    except (ValueError, RecursionError) as error:
        raise _Damaged(f"the text is not valid TOML: {error}") from None


def _value_of(name: str, field: _Field, stored: Any, causes: list[str]) -> Any:
    """A field's value. A dict is its default with the file's entries, so one bad entry spoils no other."""
    value, kinds = field.default(), entry_kinds(field.kind)
    if kinds is None or not isinstance(stored, dict):
        try:
            return from_stored(stored, field.kind)
        except (Misfit, RecursionError) as error:
            causes.append(f"{name} is wrong: {error}; using the default")
            return value
    for text, item in stored.items():
        try:
            key = key_from_stored(text, kinds[0])
            if item == _REMOVED:
                value.pop(key, None)
            else:
                value[key] = from_stored(item, kinds[1])
        except (Misfit, RecursionError) as error:
            causes.append(f"{name}.{text} is wrong: {error}; ignoring it")
    return value


def _is_same(read: Any, value: Any) -> bool:
    """Equal, but that a list may stand for a tuple."""
    if isinstance(read, list | tuple) and isinstance(value, list | tuple):
        return all(map(_is_same, read, value))
    if isinstance(read, dict) and isinstance(value, dict):
        return read.keys() == value.keys() and all(_is_same(read[key], value[key]) for key in read)
    return bool(read == value)

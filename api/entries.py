"""What a public name offers: its constructor or signature, its members, and their docstrings."""

import ast
import dataclasses
import enum
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field

import pyengine as pe
from api import source
from api.topics import MADE_BY_THE_ENGINE

OPERATORS = {
    "__len__": "`len()`",
    "__iter__": "`for`",
    "__contains__": "`in`",
    "__getitem__": "`[]`",
    "__setitem__": "`[] =`",
    "__enter__": "`with`",
    "__await__": "`await`",
    "__add__": "`+`",
    "__sub__": "`-`",
    "__mul__": "`*`",
    "__truediv__": "`/`",
    "__floordiv__": "`//`",
    "__round__": "`round()`",
}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Signature:
    """Parameters as they are written, each with its type."""

    required: list[str]
    """All but the optional keywords, with `/` and `*` where they belong."""
    keywords: list[str] = field(default_factory=list)
    result: str = ""


@dataclass
class Member:
    """A field or property, which has a `type`, or else a method, which has `signatures`."""

    name: str
    doc: str
    owner: type | None = None
    type: str = ""
    notes: list[str] = field(default_factory=list)
    signatures: list[Signature] = field(default_factory=list)


@dataclass
class Entry(Member):
    """A name in `pyengine.__all__`. A class's `signatures` are its constructor's, if games may call that."""

    is_class: bool = False
    bases: list[str] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)


def read(name: str) -> Entry:
    """The entry of a public name."""
    value = getattr(pe, name)
    if inspect.isfunction(value):
        nodes = source.definitions(value.__module__, name)
        signatures = _signatures(value.__module__, nodes, skip=0)
        return Entry(name, inspect.getdoc(value) or "", notes=_notes(nodes), signatures=signatures)
    if not isinstance(value, type):
        return _alias(name)
    entry = Entry(name, inspect.cleandoc(value.__doc__ or ""), is_class=True, bases=_public_bases(value))
    entry.members = _members(value)
    if name not in MADE_BY_THE_ENGINE and not issubclass(value, enum.Enum | BaseException):
        entry.signatures = _constructor(value)
    return entry


def _alias(name: str) -> Entry:
    imports = (node for node in source.statements("pyengine") if isinstance(node, ast.ImportFrom))
    module = next(node.module for node in imports if name in (alias.name for alias in node.names))
    node, doc = next(
        pair for pair in source.with_docstrings(source.statements(module)) if source.name_of(pair[0]) == name
    )
    return Entry(name, doc, type=source.type_text(module, node.value))


def _is_public(cls: type) -> bool:
    return cls.__name__ in pe.__all__ and getattr(pe, cls.__name__) is cls


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("pyengine.")


def _public_bases(cls: type) -> list[str]:
    """The nearest ones that a game can name, with their type arguments."""
    (node,) = source.definitions(cls.__module__, cls.__name__)
    written = [source.type_text(cls.__module__, base) for base in node.bases]
    names = []
    for base in cls.__bases__:
        if _is_ours(base) and not _is_public(base):
            names += _public_bases(base)
        elif base not in (object, tuple):  # that a class is a tuple is promised only by its docstring
            names.append(
                next((text for text in written if text.startswith(f"{base.__name__}[")), base.__name__)
            )
    return names


def _body(cls: type) -> list[ast.stmt]:
    (node,) = source.definitions(cls.__module__, cls.__name__)
    return node.body


def _members(cls: type) -> list[Member]:
    """Its own and its private bases', less those that it merely overrides from a public base."""
    public = [base for base in cls.__mro__[1:] if _is_public(base)]
    inherited = {base for public_base in public for base in public_base.__mro__}
    members: dict[str, Member] = {}
    for owner in reversed(cls.__mro__):
        if _is_ours(owner) and owner not in inherited:
            members.update((member.name, member) for member in _declared(cls, owner))
    for name in list(members):
        older = next((base for base in public if name in dir(base) or name in _fields(base)), None)
        if older and (name not in _fields(cls) or _default(cls, name) == _default(older, name)):
            del members[name]
    return list(members.values())


def _declared(cls: type, owner: type) -> Iterator[Member]:
    module, body = owner.__module__, _body(owner)
    initializer = next((node.body for node in body if source.name_of(node) == "__init__"), [])
    on_self = [
        pair for pair in source.with_docstrings(initializer) if ast.unparse(pair[0]).startswith("self.")
    ]
    for node, doc in [*source.with_docstrings(body), *on_self]:
        name = source.name_of(node)
        if name is None or (name.startswith("_") and name not in OPERATORS):
            continue
        if isinstance(node, _Function):
            nodes = [other for other in body if source.name_of(other) == name]
            if not (node.returns and ast.unparse(node.returns) == "NoReturn"):
                yield _method(owner, name, nodes)
        elif isinstance(node, ast.AnnAssign):
            yield _attribute(cls, Member(name, doc, owner, source.type_text(module, node.annotation)))
        elif issubclass(cls, enum.Enum):
            yield Member(name, doc, owner, cls.__name__, [f"= {cls[name].value!r}"])
        elif not any(name in map(source.name_of, _body(base)) for base in cls.__mro__ if _is_ours(base)):
            yield Member(name, doc, owner)  # an attribute with no annotation, which `faults` reports


def _method(owner: type, name: str, nodes: list[_Function]) -> Member:
    doc = inspect.cleandoc(getattr(owner, name).__doc__ or "") if name not in OPERATORS else ""
    member = Member(name, doc, owner, notes=_notes(nodes))
    decorators = {ast.unparse(decorator) for node in nodes for decorator in node.decorator_list}
    if decorators & {"property", "cached_property"}:
        member.type = source.type_text(owner.__module__, nodes[0].returns)
        if f"{name}.setter" not in decorators:
            member.notes.append("read-only")
        elif (taken := source.type_text(owner.__module__, nodes[-1].args.args[-1].annotation)) != member.type:
            member.notes.append(f"takes `{taken}`")
    else:
        member.signatures = _signatures(owner.__module__, nodes, skip="staticmethod" not in decorators)
    return member


def _attribute(cls: type, member: Member) -> Member:
    if member.type.startswith("Checked["):
        taken, member.type = _checked_types(member.type)
        member.notes.append(f"takes `{taken}`")
    if member.name in _fields(cls) and _fields(cls)[member.name].storage.name == "SIBLING":
        member.notes.append("a sibling")
    if issubclass(cls, tuple) or (dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen):
        member.notes.append("read-only")
    return member


def _checked_types(text: str) -> list[str]:
    """What a `Checked[Taken, Given]` field takes, and what it reads back as."""
    return [ast.unparse(part) for part in ast.parse(text, mode="eval").body.slice.elts]


def _notes(nodes: list[_Function]) -> list[str]:
    kinds = {ast.unparse(decorator) for decorator in nodes[0].decorator_list} & {
        "classmethod",
        "staticmethod",
    }
    return ["async"] if isinstance(nodes[0], ast.AsyncFunctionDef) else sorted(kinds)


def _signatures(module: str, nodes: list[_Function], skip: int) -> list[Signature]:
    overloads = [node for node in nodes if "overload" in map(ast.unparse, node.decorator_list)]
    return [_signature(module, node, skip) for node in overloads or nodes]


def _signature(module: str, node: _Function, skip: int) -> Signature:
    def text(parameter: ast.arg, default: ast.expr | None = None) -> str:
        annotation = f": {source.type_text(module, parameter.annotation)}" if parameter.annotation else ""
        return parameter.arg + annotation + (f" = {source.default_text(module, default)}" if default else "")

    given = node.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    required = list(map(text, positional, defaults))[skip:]
    if len(given.posonlyargs) > skip:
        required.insert(len(given.posonlyargs) - skip, "/")
    named = list(zip(given.kwonlyargs, given.kw_defaults, strict=True))
    needed = [text(parameter) for parameter, default in named if default is None]
    required += [f"*{text(given.vararg)}", *needed] if given.vararg else ["*", *needed] if needed else []
    keywords = [text(parameter, default) for parameter, default in named if default is not None]
    if given.kwarg and not text(given.kwarg).endswith(": Never"):  # that one only names a misspelt keyword
        keywords.append(f"**{text(given.kwarg)}")
    return Signature(required, keywords, source.type_text(module, node.returns) if node.returns else "")


def _fields(cls: type) -> dict:
    return {field.name: field for field in cls.__layout__.fields} if issubclass(cls, pe.Component) else {}


def _default(cls: type, name: str) -> str:
    """A component's default for a field, as it reads back."""
    fields = _fields(cls)
    factory = fields.get(f"_{name}", fields[name]).factory  # a checked field keeps its value in another
    value = factory() if factory else getattr(cls.__new__(cls), name)
    if "Color" in _taken_type(cls, name) and value is not None:
        value = {(255, 255, 255, 255): "white", (0, 0, 0, 0): "transparent"}.get(value, value)
    return source.value_text(value)


def _taken_type(cls: type, name: str) -> str:
    owner, node = next(
        (base, node)
        for base in cls.__mro__
        if _is_ours(base)
        for node in _body(base)
        if isinstance(node, ast.AnnAssign) and source.name_of(node) == name
    )
    text = source.type_text(owner.__module__, node.annotation)
    return _checked_types(text)[0] if text.startswith("Checked[") else text


def _constructor(cls: type) -> list[Signature]:
    for base in filter(_is_ours, cls.__mro__):
        for name in ("__init__", "__new__"):
            nodes = [node for node in _body(base) if source.name_of(node) == name]
            if nodes and (base is cls or not base.__module__.startswith("pyengine._core.")):
                return [dataclasses.replace(one, result="") for one in _signatures(base.__module__, nodes, 1)]
    parameters = list(_generated_parameters(cls))
    texts = {
        name: f"{name}: {_taken_type(cls, name)}{f' = {default}' if default else ''}"
        for name, default, _ in parameters
    }
    required = [texts[name] for name, _, by_keyword in parameters if not by_keyword]
    return [Signature(required, [texts[name] for name, _, by_keyword in parameters if by_keyword])]


def _generated_parameters(cls: type) -> Iterator[tuple[str, str, bool]]:
    """Each one's name, its default if it has one, and whether it must be given by keyword."""
    if issubclass(cls, pe.Component):
        for name, described in _fields(cls).items():
            if described.init:
                yield name, "" if described.required else _default(cls, name), described.kw_only
    elif dataclasses.is_dataclass(cls) or issubclass(cls, tuple):
        for name, parameter in inspect.signature(cls).parameters.items():
            default = "" if parameter.default is parameter.empty else source.value_text(parameter.default)
            yield name, default, parameter.kind is parameter.KEYWORD_ONLY


def faults(entry: Entry) -> Iterator[str]:
    """What is public there but lacks a type or a docstring. A class's docstring may speak for a field."""
    if not entry.doc:
        yield f"{entry.name} has no docstring"
    for member in entry.members:
        where = f"{member.owner.__name__}.{member.name}"
        spoken_for = member.type and f"`{member.name}`" in (member.owner.__doc__ or "")
        if not member.type and not member.signatures:
            yield f"{where} has no annotation; give it one, or a leading underscore"
        elif not (member.doc or member.name in OPERATORS or spoken_for):
            yield f"{where} has no docstring"

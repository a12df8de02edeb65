"""The reference, as Markdown."""

from collections.abc import Iterator
from pathlib import Path

from api.entries import OPERATORS, Entry, Member, Signature
from api.topics import TOPICS

_WIDTH = 110
_NOTICE = "<!-- Written by `python3 dev.py api`. Edit the docstrings, not this page. -->"
_SHARED = "Fields of everything drawn"
_INTRODUCTION = """\
Only the names listed here, which are those of `pyengine.__all__`, and the members listed under them are
public. Use them through `import pyengine as pe`. Every submodule is private, as is any name with a leading
underscore, and any constructor that is not shown. Of a type that is mentioned but not listed, only what the
text says is public.

A component's fields can be assigned at any time, and a subclass can give them other defaults."""


def write(entries: dict[str, Entry], docs: Path) -> dict[Path, str]:
    """The text of each page, by its path."""
    pages = {docs / "reference.md": _index()}
    for stem, (title, guides, names) in TOPICS.items():
        links = ", ".join(f"[{_title(docs / f'{guide}.md')}](../{guide}.md)" for guide in guides.split())
        blocks = [f"# {title}", f"Part of the [API reference](../reference.md). See also: {links}."]
        if stem == "drawing":
            shared = [member for member in entries["Sprite"].members if _is_shared(member)]
            blocks += [
                f"## {_SHARED}",
                _code(_call("pe.Sprite", Signature(["..."], _shared_keywords(entries)))),
                _list(shared),
            ]
        for name in names.split():
            blocks += _entry(entries[name], entries)
        pages[docs / "reference" / f"{stem}.md"] = blocks
    return {path: "\n\n".join([_NOTICE, *filter(None, blocks)]) + "\n" for path, blocks in pages.items()}


def _title(page: Path) -> str:
    return page.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ").partition(":")[0]


def _index() -> list[str]:
    blocks = ["# API reference", _INTRODUCTION]
    for stem, (title, _, names) in TOPICS.items():
        links = (f"[{name}](reference/{stem}.md#{name.lower()})" for name in names.split())
        blocks += [f"## [{title}](reference/{stem}.md)", ",\n".join(links)]
    return blocks


def _is_shared(member: Member) -> bool:
    return member.owner.__name__ == "Drawable"


def _shared_keywords(entries: dict[str, Entry]) -> list[str]:
    names = [member.name for member in entries["Sprite"].members if _is_shared(member)]
    return [text for text in entries["Sprite"].signatures[0].keywords if text.partition(":")[0] in names]


def _entry(entry: Entry, entries: dict[str, Entry]) -> Iterator[str]:
    yield f"## {entry.name}"
    shared = _shared_keywords(entries)
    is_drawn = _is_drawn(entry, entries)
    if entry.type:
        yield _code(f"pe.{entry.name} = {entry.type}")
    for signature in entry.signatures:
        own = [keyword for keyword in signature.keywords if not (is_drawn and keyword in shared)]
        shown = Signature(signature.required, own + ["..."] * is_drawn, signature.result)
        yield _code(_call(f"{'await ' * ('async' in entry.notes)}pe.{entry.name}", shown))
    yield entry.doc
    facts = [f"Derives from {', '.join(map(_link, dict.fromkeys(entry.bases)))}."] if entry.bases else []
    if is_drawn:
        facts.append(f"Has the [{_SHARED.lower()}](drawing.md#{_SHARED.lower().replace(' ', '-')}).")
    if operators := [OPERATORS[member.name] for member in entry.members if member.name in OPERATORS]:
        facts.append(f"Works with {', '.join(operators)}.")
    yield " ".join(facts)
    members = [member for member in entry.members if member.name not in OPERATORS and not _is_shared(member)]
    yield _list([member for member in members if member.type])
    for method in (member for member in members if member.signatures):
        yield f"### {entry.name}.{method.name}"
        name = f"pe.{entry.name}.{method.name}" if method.notes else method.name
        signatures = method.signatures
        if len(signatures) > 4:  # one for each number of arguments, of which two show the pattern
            signatures = [*signatures[:2], signatures[-1]]
        yield _code("\n".join(_call(name, signature) for signature in signatures))
        yield method.doc


def _is_drawn(entry: Entry, entries: dict[str, Entry]) -> bool:
    bases = (entries[base] for base in entry.bases if base in entries)
    return any(map(_is_shared, entry.members)) or any(_is_drawn(base, entries) for base in bases)


def _link(base: str) -> str:
    name = base.partition("[")[0]
    stem = next((stem for stem, (_, _, names) in TOPICS.items() if name in names.split()), None)
    return f"[`{base}`]({stem}.md#{name.lower()})" if stem else f"`{base}`"


def _list(members: list[Member]) -> str:
    items = []
    for member in members:
        notes = f" ({', '.join(member.notes)})" if member.notes else ""
        items.append(f"- **{member.name}**: `{member.type}`{notes}. {' '.join(member.doc.split())}".rstrip())
    return "\n".join(items)


def _call(name: str, signature: Signature) -> str:
    starred = any(text.startswith("*") for text in signature.required)
    star = ["*"] if not starred and any(text[0] not in "*." for text in signature.keywords) else []
    parameters = [*signature.required, *star, *signature.keywords]
    result = f" -> {signature.result}" if signature.result else ""
    line = f"{name}({', '.join(parameters)}){result}"
    if len(line) <= _WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {parameter}," for parameter in parameters), f"){result}"])


def _code(text: str) -> str:
    return f"```pyi\n{text}\n```"

"""The public names and signatures, as lines. What a game could not notice leaves the old lines standing."""

from collections.abc import Iterator

from api.entries import Entry, Member


def lines(entries: list[Entry]) -> list[str]:
    """Each entry's lines, in a fixed order."""
    return [line for entry in sorted(entries, key=lambda entry: entry.name) for line in _entry(entry)]


def _entry(entry: Entry) -> Iterator[str]:
    if entry.is_class:
        yield f"class {entry.name}"
        yield from (f"class {entry.name}({base})" for base in entry.bases)
    yield from _member(entry.name, entry)
    for member in sorted(entry.members, key=lambda member: member.name):
        yield from _member(f"{entry.name}.{member.name}", member)


def _member(name: str, member: Member) -> Iterator[str]:
    notes = "".join(f", {note}" for note in member.notes).replace("`", "")
    if member.type:
        yield f"{name}: {member.type}{notes}"
    for signature in member.signatures:
        result = f" -> {signature.result}" if signature.result else ""
        yield f"{name}({', '.join(signature.required)}){result}{notes}"
    # One to a line, so that a new optional keyword is an addition.
    keywords = {keyword for signature in member.signatures for keyword in signature.keywords}
    yield from (f"{name}(..., {keyword})" for keyword in sorted(keywords))

"""The Unicode bidirectional algorithm (UAX #9), as far as the embedding levels of one paragraph.

Comments name its rules. What rule X9 removes takes the level of the character before it.
"""

import unicodedata
from itertools import groupby, pairwise

_DEEPEST = 125
_MOST_OPEN_BRACKETS = 63
_ISOLATES = ("LRI", "RLI", "FSI")
_EMBEDDINGS = ("LRE", "RLE", "LRO", "RLO")
_REMOVED = (*_EMBEDDINGS, "PDF", "BN")
_NEUTRALS = {"B", "S", "WS", "ON", "PDI", *_ISOLATES}
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}  # as the rules for neutrals see them


def embedding_levels(paragraph: str) -> tuple[int, list[int]]:
    """The paragraph's own level, and that of each character."""
    classes = [unicodedata.bidirectional(character) or "L" for character in paragraph]
    ends, directions = _isolates(classes)
    base = directions.get(-1, 0)
    kinds, explicit = _explicit_levels(classes, directions, base)
    kept = [at for at, kind in enumerate(classes) if kind not in _REMOVED]
    previous, following = dict(pairwise(reversed(kept))), dict(pairwise(kept))
    levels = explicit.copy()
    for run in _isolating_runs(kept, explicit, ends):  # X10
        level = explicit[run[0]]
        neighbours = previous.get(run[0]), None if classes[run[-1]] in _ISOLATES else following.get(run[-1])
        first, last = ("LR"[max(level, base if at is None else explicit[at]) % 2] for at in neighbours)
        types = _resolve_weak([kinds[at] for at in run], first)
        _resolve_brackets(types, [paragraph[at] for at in run], first, "LR"[level % 2])
        _resolve_neutral(types, first, last, "LR"[level % 2])
        for at, kind in zip(run, types, strict=True):  # I1 and I2
            levels[at] += kind != "R" if level % 2 else {"L": 0, "R": 1}.get(kind, 2)
    for at, kind in enumerate(classes):
        if kind in _REMOVED:
            levels[at] = levels[at - 1] if at else base
    return base, levels


def _isolates(classes: list[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Where each isolate ends, and the direction of the first letter in each and (at -1) in the paragraph."""
    ends: dict[int, int] = {}
    directions: dict[int, int] = {}
    unclosed = [-1]
    for at, kind in enumerate(classes):
        if kind in _ISOLATES:
            unclosed.append(at)
        elif kind == "PDI" and len(unclosed) > 1:
            ends[unclosed.pop()] = at
        elif kind in ("L", "R", "AL"):
            directions.setdefault(unclosed[-1], int(kind != "L"))
    return ends, directions


def _explicit_levels(
    classes: list[str], directions: dict[int, int], base: int
) -> tuple[list[str], list[int]]:
    """X1 to X8: each character's class after overrides, and its level."""
    stack = [(base, "", False)]  # a level, its override, and whether it is an isolate's
    extra_isolates = extra_embeddings = open_isolates = 0
    kinds, levels = [], []
    for at, kind in enumerate(classes):
        if kind == "PDI" and extra_isolates:
            extra_isolates -= 1
        elif kind == "PDI" and open_isolates:
            extra_embeddings, open_isolates = 0, open_isolates - 1
            while not stack.pop()[2]:
                pass
        elif kind == "PDF" and not extra_isolates:
            if extra_embeddings:
                extra_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        level, override, _ = stack[-1]
        kinds.append(override or kind)
        levels.append(level)
        if (is_isolate := kind in _ISOLATES) or kind in _EMBEDDINGS:
            backwards = directions.get(at, 0) if kind == "FSI" else kind[0] == "R"
            inner = (level + 1) | 1 if backwards else (level + 2) & ~1
            if inner <= _DEEPEST and not extra_isolates and not extra_embeddings:
                stack.append((inner, kind[0] if kind[2] == "O" else "", is_isolate))
                open_isolates += is_isolate
            elif is_isolate:
                extra_isolates += 1
            elif not extra_isolates:
                extra_embeddings += 1
    return kinds, levels


def _isolating_runs(kept: list[int], levels: list[int], ends: dict[int, int]) -> list[list[int]]:
    """BD13: runs of one level, joined across the isolates between them."""
    runs: list[list[int]] = []
    awaited: dict[int, list[int]] = {}  # by where each goes on
    for _, group in groupby(kept, levels.__getitem__):
        places = list(group)
        if (run := awaited.pop(places[0], None)) is None:
            runs.append(run := [])
        run += places
        if places[-1] in ends:
            awaited[ends[places[-1]]] = run
    return runs


def _resolve_weak(types: list[str], first: str) -> list[str]:
    before = strong = first
    for at, kind in enumerate(types):
        if kind == "NSM":  # W1
            kind = "ON" if before == "PDI" or before in _ISOLATES else before
        before, strong = kind, kind if kind in ("L", "R", "AL") else strong
        types[at] = "AN" if kind == "EN" and strong == "AL" else "R" if kind == "AL" else kind  # W2 and W3
    for at in range(1, len(types) - 1):  # W4
        between = types[at], types[at - 1], types[at + 1]
        if between in (("ES", "EN", "EN"), ("CS", "EN", "EN"), ("CS", "AN", "AN")):
            types[at] = types[at - 1]
    for start, end in _spans(types, {"ET"}):  # W5
        if "EN" in (*types[max(start - 1, 0) : start], *types[end : end + 1]):
            types[start:end] = ["EN"] * (end - start)
    strong = first
    for at, kind in enumerate(types):  # W6 and W7
        strong = kind if kind in ("L", "R") else strong
        types[at] = "ON" if kind in ("ES", "ET", "CS") else "L" if kind == "EN" and strong == "L" else kind
    return types


def _resolve_brackets(types: list[str], characters: list[str], first: str, own: str) -> None:
    """N0: a pair of brackets goes the way of what it holds."""
    for start, end in _bracket_pairs(types, characters):
        if inside := {_STRONG[kind] for kind in types[start:end] if kind in _STRONG}:
            earlier = (_STRONG[types[at]] for at in range(start - 1, -1, -1) if types[at] in _STRONG)
            way = own if own in inside else next(earlier, first)
            for at in (start, end):
                types[at] = way
                while (at := at + 1) < len(types) and unicodedata.bidirectional(characters[at]) == "NSM":
                    types[at] = way


def _bracket_pairs(types: list[str], characters: list[str]) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    unclosed: list[tuple[str, int]] = []  # the name of the bracket that would close each, and its place
    for at, character in enumerate(characters):
        if types[at] != "ON" or not unicodedata.mirrored(character):
            continue
        category, name = unicodedata.category(character), unicodedata.name(character)
        if category == "Ps":
            if len(unclosed) == _MOST_OPEN_BRACKETS:
                break
            unclosed.append((name.replace("LEFT", "RIGHT"), at))
        elif category == "Pe" and any(name == closer for closer, _ in unclosed):
            while (opener := unclosed.pop())[0] != name:
                pass
            pairs.append((opener[1], at))
    return sorted(pairs)


def _resolve_neutral(types: list[str], first: str, last: str, own: str) -> None:
    """N1 and N2."""
    for start, end in _spans(types, _NEUTRALS):
        before = _STRONG[types[start - 1]] if start else first
        after = _STRONG[types[end]] if end < len(types) else last
        types[start:end] = [before if before == after else own] * (end - start)


def _spans(types: list[str], wanted: set[str]) -> list[tuple[int, int]]:
    spans, start = [], 0
    for is_wanted, group in groupby(types, wanted.__contains__):
        end = start + len(list(group))
        if is_wanted:
            spans.append((start, end))
        start = end
    return spans

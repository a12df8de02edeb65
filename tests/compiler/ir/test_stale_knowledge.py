"""What the compiler remembers of an object is forgotten when a write changes it, through any name.

The reads and the write share a line, since the compiler forgets much between lines anyway.
"""

import pytest
from grammar import listed
from sampling import pairings
from side_by_side import compare_calls

# How to make one, what to read of it, and the writes, which go through another name.
SUBJECTS = {
    "list": (
        "[1, 2.5, k]",
        "len(a), bool(a), a[0], a[-1], k in a, 9 in a, a == [1, 2.5, k], a.index(k) if k in a else -1",
        """b[0] = 9; b[-1] = 9; b[k] += 8; b.append(9); b.insert(0, 9); b.pop(); b.pop(0); b.remove(k)
        b.extend((9, 8)); b += [9]; del b[0]; b[0], b[2] = b[2], b[0]; b.reverse(); b[1:] = [9]""",
    ),
    "nested list": (
        "[[k], Vec2(k, 0)]",
        "inner in a, point in a, a[0][0], a[1].x, len(a[0])",
        "b[0][0] = 9; b[1].x = 9; b[0].append(1); inner[0] = 9; point.x = 9; point *= 3",
    ),
    "dict": (
        "{'a': 1, k: 2, (k, 0): 3}",
        "len(a), 'a' in a, 'z' in a, k in a, 9 in a, a.get('a'), a.get(k), a.get((k, 0)), a.get('z')",
        """b['a'] = 2.5; b['z'] = 9; b[9] = None; b[k] += 1; b[k, 0] = 'x'; b[float(k)] = 9; del b['a']
        b.pop(k); b.setdefault('z', 9); b.pop((k, 0)); b.clear()""",
    ),
    "dict of names": ("{'a': k}", "a.get('a'), a.get('z'), len(a)", "b['a'] = 9; b['z'] = 9; del b['a']"),
    "set": (
        "{'a', k}",
        "len(a), k in a, 9 in a, 'a' in a",
        "b.add(9); b.discard(k); b.remove('a'); b |= {9}",
    ),
    "deque": (
        "deque([k, 2], 2)",
        "len(a), a[0], a[-1]",
        "b.append(9); b.appendleft(9); b.pop(); b.popleft()",
    ),
    "instance": (
        "Plain(k, 2)",
        "a.x, a.y, a.extra, a.size(), getattr(a, 'z', None), hasattr(a, 'z')",
        """b.x = 9; b.y += 0.5; b.extra = 9; b.z = 9; b.size = int; setattr(b, 'x', 9); Plain.extra = k
        object.__setattr__(b, 'x', 9); b.__init__(8, 9)""",
    ),
    "instance and its dict": (
        "with_dict(Plain(k, 2))",
        "a.x, a.extra, getattr(a, 'z', None), names['x'], 'z' in names, 'extra' in names, len(names)",
        """names['x'] = 9; names['x'] = 'ab'; names['xy'[k - 1]] = 9; names['extra'] = 9; names['z'] = 9
        names.setdefault('z', 9); b.x = 9; b.z = 9; b.extra = 9; names.pop('y')""",
    ),
    "slots": ("Slotted(k, 2)", "a.x, a.y, a.size()", "b.x = 9; b.y *= 0.5; b.__init__(8, 9)"),
    "vector": (
        "Vec2(k, 2)",
        "a.x, a[1], a.length(), a == (k, 2), tuple(a)",
        """b.x = 9; b[1] = 9; b += (1, 1); b *= 2; b.normalize_ip(); b.update(8, 9); b.xy = 8, 9
        b.update(b.y, b.x); b += b; b.reflect_ip(b); b.move_towards_ip(b * 2, b.x)""",
    ),
    "box": (
        "Box(k, 2, 3, 4)",
        "a.x, a.bottom, a.center, a[2], a.collidepoint(3, 3)",
        """b.left = 9; b.h = 9; b.center = b.size; b.move_ip(1, 1); b.inflate_ip(b.size)
        b.union_ip(b.move(5, 5))""",
    ),
    "globals": (
        "globals()",
        "score, LIMIT, a['score']",
        "score = k; score += 1; b['score'] = k; b['LIMIT'] = k; b['score'] = str(k)",
    ),
    "closure": ("counter()", "a(0)", "b(); b(2.5)"),
}

PROGRAM = """
def with_dict(instance):
    global latest
    latest = vars(instance)
    return instance

def before(self, n):
    k = 1 + n % 2
    self.first = self.second = {make}

def run(self, n):
    global score
    k = 1 + n % 2
    {names}
    inner, point = [k], Vec2(k, 0)
    note(({reads},)); {write}; note(({reads},))

latest = None
"""
CASES = [(subject, write) for subject, (*_, writes) in SUBJECTS.items() for write in listed(writes)]


@pytest.mark.parametrize(("case", "origin"), pairings(CASES, ["kept", "new"]), ids=str)
def test_a_write_shows_in_the_next_read(case, origin):
    """A new object need not be made at all."""
    subject, write = case
    make, reads, _ = SUBJECTS[subject]
    names = "a, b = self.first, self.second" if origin == "kept" else f"a = b = {make}"
    source = PROGRAM.format(make=make, reads=reads, write=write, names=f"{names}; names = latest")
    run = compare_calls(source, calls=4)
    assert run.native_calls or run.method.compilations > 1
    assert run.errors == 0

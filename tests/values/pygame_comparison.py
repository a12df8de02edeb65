"""Runs expressions on pygame-ce's types and on the engine's, and prints where they differ, as JSON.

It is a program of its own because pygame loads another copy of SDL.
"""

import json
import math
import warnings
from random import Random
from types import SimpleNamespace

import pygame
from value_cases import any_number, exactly

import pyengine as pe

ROUNDS = 500

# `a` and `b` are vectors, `p` is a vector, a tuple or a list, and `s` and `t` are numbers.
VECTORS = [
    *(
        f"V({arguments})"
        for arguments in ("", "s", "s, t", "p", "x=s", "y=t", "x=s, y=t", "'a'", "(1, 2, 3)")
    ),
    *("V(None)", "V(s, None)"),
    *(f"a.update({arguments})" for arguments in ("", "s", "s, t", "p", "x=s, y=t")),
    *(
        form.format(operator, other)
        for operator in ("+", "-", "*", "/", "//")
        for other in ("p", "s", "a", "None")
        for form in ("a {0} {1}", "{1} {0} a", "c = a; c {0}= {1}; result = c, c is a")
    ),
    *("a == p", "a != p", "a == a + (s * 1e-6, 0)", "p == a", "a == s", "a != None", "a < b", "hash(a)"),
    *("-a", "+a", "bool(a)", "len(a)", "list(a)", "s in a", "round(a)", "round(a, 2)", "round(a, -1)"),
    *("a[0], a[1], a[-1], a[-2]", "a[2]", "a[-3]", "a['x']", "a[:], a[::-1], a[1:], a[5:]", "del a[0]"),
    *(
        "a[0] = s",
        "a[-1] = s",
        "a[2] = s",
        "a[:] = p",
        "a[::-1] = p",
        "a[1:] = [s]",
        "a[:] = [s]",
        "a[0] = ''",
    ),
    *("a.x = s", "a.y = s", "a.xy = p", "a.yx = p", "a.x, a.y, a.xy, a.yx, a.xx, a.yy, a.epsilon"),
    *("a.angle", "a.angle_rad", "str(V(1.5, 1e7))", "a.copy()", "a.__copy__()", "a.as_polar()"),
    *(f"a.{name}()" for name in ("length", "length_squared", "magnitude", "magnitude_squared")),
    *("a.normalize()", "a.normalize_ip()", "a.is_normalized()", "a.normalize().is_normalized()"),
    *(f"a.{name}(p)" for name in ("dot", "cross", "distance_to", "distance_squared_to", "angle_to")),
    *(f"a.{name}(p)" for name in ("reflect", "reflect_ip", "project", "from_polar")),
    *(f"a.{name}(s)" for name in ("rotate", "rotate_ip", "rotate_rad", "rotate_rad_ip", "rotate_ip_rad")),
    *(f"a.{name}(s)" for name in ("scale_to_length", "clamp_magnitude", "clamp_magnitude_ip")),
    *("a.clamp_magnitude(s, t)", "a.clamp_magnitude_ip(s, t)", "a.slerp(a * s, t)"),
    *(f"a.{name}(p, s)" for name in ("lerp", "slerp", "smoothstep", "move_towards", "move_towards_ip")),
    *(
        form.format(operator, other)
        for operator in ("+", "-", "*", "/", "//", "%", "**", "==", "!=", "<", "<=", ">", ">=")
        for other in ("b", "float(s)", "b.elementwise()")
        for form in ("a.elementwise() {0} {1}", "{1} {0} a.elementwise()")
        if not (other == "b" and form[0] == "{" and operator[0] in "=!<>")  # the vector answers those
    ),
    *(f"{function}(a.elementwise())" for function in ("abs", "-", "+", "bool")),
]

# `a` and `b` are boxes, `r` is anything like one, and `rs` is a list of those.
EDGES = ["x", "y", "w", "h", "width", "height", "left", "top", "right", "bottom", "centerx", "centery"]
POINTS = [
    "topleft",
    "topright",
    "bottomleft",
    "bottomright",
    "midtop",
    "midbottom",
    "midleft",
    "midright",
    "center",
    "size",
    "relcenter",
]
BOXES = [
    *(f"B({arguments})" for arguments in ("", "r", "p, p", "s, t, t, s", "s", "s, t", "s, t, s", "'abcd'")),
    *(f"a.{name}" for name in EDGES + POINTS),
    *(f"a.{name} = s" for name in EDGES),
    *(f"a.{name} = p" for name in POINTS),
    *(
        f"a {operator} {other}"
        for operator in ("==", "!=", "<", "<=", ">", ">=")
        for other in ("r", "a", "s")
    ),
    *(
        "a < a.inflate(0, s).move(0, s / 2)",
        "bool(a)",
        "len(a)",
        "list(a)",
        "r in a",
        "float(s) in a",
        "hash(a)",
    ),
    *(
        "a[0], a[3], a[-1], a[-4]",
        "a[4]",
        "a[-5]",
        "a[:], a[::-2], a[...]",
        "a[2] = s",
        "a[-1] = s",
        "del a[0]",
    ),
    *("a[1:3] = p", "a[:] = s", "a[...] = b", "a[...] = s", "a.copy()", "a.__copy__()", "a.normalize()"),
    *(
        f"a.{name}({arguments})"
        for name in ("move", "move_ip", "inflate", "inflate_ip", "collidepoint", "scale_by", "scale_by_ip")
        for arguments in ("p", "s, t", "s", "")
    ),
    *("a.scale_by(x=s, y=t)", "a.scale_by(scale_by=p)", "a.move_to(center=p, w=s)", "a.move_to()"),
    *(
        f"a.{name}({arguments})"
        for name in [
            "update",
            "clamp",
            "clamp_ip",
            "clip",
            "fit",
            "union",
            "union_ip",
            "contains",
            "colliderect",
        ]
        for arguments in ("r", "*b", "b.topleft, b.size", "s")
    ),
    *(f"a.inflate(3, 3).move(s, t).clipline({line})" for line in ("*b", "tuple(b)", "p, b.center")),
    *(f"a.{name}(rs)" for name in ("unionall", "unionall_ip", "collidelist", "collidelistall")),
    *("a.collideobjects(rs) is None", "len(a.collideobjectsall(rs))"),
    *(f"a.{name}(range(len(rs)), key=rs.__getitem__)" for name in ("collideobjects", "collideobjectsall")),
    *(f"a.{name}({{tuple(b): 1, (0, 0, s, t): 2}})" for name in ("collidedict", "collidedictall")),
    *(f"a.{name}({{1: b, 2: a}}, values=True)" for name in ("collidedict", "collidedictall")),
]


def vector_names(random, V, B):
    a, b, p = ((any_number(random), any_number(random)) for _ in range(3))
    p = random.choice((V, tuple, list))(p)
    return {"V": V, "a": V(a), "b": V(b), "p": p, "s": any_number(random), "t": any_number(random)}


def box_names(random, V, B):
    """Small multiples of a quarter, whose sums and products are exact in FRect's single precision."""

    def number():
        return random.choice((random.randint(-2, 8), random.randint(-20, 60) / 4))

    def box():
        return B(number(), number(), number(), number())

    def like_a_box():
        forms = (B, tuple, list, lambda b: (b.topleft, V(b.size)), lambda b: SimpleNamespace(rect=b))
        return random.choice((*forms, lambda b: SimpleNamespace(rect=b.copy)))(box())

    names = {"B": B, "a": box(), "b": box(), "r": like_a_box(), "s": number(), "t": number()}
    names["p"] = random.choice((V, tuple, list))((number(), number()))
    return names | {"rs": [like_a_box() for _ in range(random.randint(0, 4))]}


def outcome(code, names):
    try:
        return eval(code, names), names.get("result"), names["a"]
    except (TypeError, ValueError, IndexError, ArithmeticError) as error:
        return type(error).__name__


def is_close(ours, theirs):
    """For the results of a division, which FRect rounds to single precision."""
    if isinstance(ours, float):
        return math.isclose(ours, theirs, rel_tol=1e-5, abs_tol=1e-3) or exactly(ours) == exactly(theirs)
    if isinstance(ours, tuple | pe.Box):
        return len(ours) == len(theirs) and all(map(is_close, ours, theirs))
    return ours == theirs


def differences(cases, make_names):
    for case in cases:
        try:
            code = compile(case, "case", "eval")
        except SyntaxError:
            code = compile(case, "case", "exec")
        for seed in range(ROUNDS):
            names = make_names(Random(seed), pe.Vec2, pe.Box)
            if "clipline" in case and min(map(abs, names["a"].inflate(3, 3).size)) < 1:
                continue  # SDL may never return
            ours = outcome(code, names)
            theirs = outcome(code, make_names(Random(seed), pygame.Vector2, pygame.FRect))
            divides = "fit" in case or "clipline" in case
            if not (is_close(ours, theirs) if divides else exactly(ours) == exactly(theirs)):
                given = {k: v for k, v in make_names(Random(seed), pe.Vec2, pe.Box).items() if k.islower()}
                yield f"{case} with {given}: {ours}, but pygame gives {theirs}"
                break


def missing(ours, theirs):
    return [name for name in vars(theirs) if not hasattr(ours, name)]


if __name__ == "__main__":
    warnings.simplefilter("ignore", DeprecationWarning)
    report = {
        "missing": missing(pe.Vec2, pygame.Vector2) + missing(pe.Box, pygame.FRect),
        "vectors": list(differences(VECTORS, vector_names)),
        "boxes": list(differences(BOXES, box_names)),
    }
    print(json.dumps(report))

"""As pygame_comparison.py, for Vec3 and Vector3. Turns use other formulas, so they are only close."""

import json
import math
from random import Random

import pygame
from pygame_comparison import VECTORS, outcome
from value_cases import any_number, exactly

import pyengine as pe

ROUNDS = 100
ONLY_2D = ("V(", "update(", ".xy", ".yx", "a.angle", "polar", "rotate", "[2]", "[-3]", "1:]", "1e-6", "slerp")
EXACT = [
    *(case for case in VECTORS if not any(word in case for word in ONLY_2D)),
    *(
        f"V({arguments})"
        for arguments in ("", "s", "s, t", "s, t, s", "p", "x=s, y=t, z=s", "(1, 2)", "None")
    ),
    *("a.update(p)", "a.update(s, t, s)", "a[2], a[-3]", "a[3]", "a[2] = s", "a[1:] = s, t", "a.z = s"),
    *("a.xy, a.xz, a.yz, a.xyz", "a.xz = s, t", "a.xy = s, t", "a.yz = s, t", "a.xyz = p"),
]
CLOSE = [
    *(f"a.rotate{form}(s * 90, p)" for form in ("", "_ip", "_rad", "_rad_ip")),
    *(f"a.rotate_{axis}{form}(s * 90)" for axis in "xyz" for form in ("", "_ip", "_rad", "_rad_ip")),
    *("a.rotate(90 * round(s * 4), p)", "a.angle_to(p)", "a.slerp(p, s)", "a.as_spherical()"),
    "a.from_spherical(p)",
]


def names_for(seed, V, number):
    random = Random(seed)
    a, b, p = ([number(random) for _ in range(3)] for _ in range(3))
    p = random.choice((V, tuple, list))(p)
    return {"V": V, "a": V(a), "b": V(b), "p": p, "s": number(random), "t": number(random)}


def is_close(ours, theirs):
    if isinstance(ours, float):
        return math.isclose(ours, theirs, abs_tol=1e-9)
    if isinstance(ours, tuple | pe.Vec3):
        return len(ours) == len(theirs) and all(map(is_close, ours, theirs))
    return ours == theirs


def differences(cases, number, agree):
    for case in cases:
        try:
            code = compile(case, "case", "eval")
        except SyntaxError:
            code = compile(case, "case", "exec")
        for seed in range(ROUNDS):
            ours, theirs = (outcome(code, names_for(seed, V, number)) for V in (pe.Vec3, pygame.Vector3))
            if not agree(ours, theirs):
                yield f"{case} with {names_for(seed, pe.Vec3, number)}: {ours}, but pygame gives {theirs}"
                break


report = {
    "missing": [
        name for name in vars(pygame.Vector3) if not hasattr(pe.Vec3, name) and "_ip_rad" not in name
    ],
    "exact": list(differences(EXACT, any_number, lambda a, b: exactly(a) == exactly(b))),
    "close": list(differences(CLOSE, lambda random: random.uniform(-1, 1), is_close)),
}
print(json.dumps(report))

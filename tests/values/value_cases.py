"""Numbers to try on vectors and boxes, and results in a form that compares bit for bit."""

import math

AWKWARD = (
    *(
        0.0,
        -0.0,
        0,
        1,
        -1,
        True,
        0.5,
        2,
        90,
        -90,
        180.0,
        270,
        360,
        89.99999,
        450.00001,
        math.pi,
        -math.pi / 2,
    ),
    *(1e-6, 9e-7, 1e-3, 1 + 1e-7, 1e-170, 5e-324, 1e160, -1.7e308, math.inf, -math.inf, math.nan),
)


def any_number(random):
    kind = random.random()
    if kind < 0.2:
        return random.choice(AWKWARD)
    if kind < 0.5:
        return random.randint(-3, 3)
    return random.uniform(-1, 1) * random.choice((1, 1, 10, 1000))


def exactly(value):
    """With the sign of a zero, and the types of numbers. One NaN is like another."""
    if isinstance(value, float):
        return value.hex()
    if isinstance(value, list | tuple):
        return type(value).__name__, [exactly(item) for item in value]
    if type(value).__name__ in ("Vec2", "Vector2", "Vec3", "Vector3", "Quat", "Box", "FRect"):
        return "value", [exactly(item) for item in value]
    return repr(value)

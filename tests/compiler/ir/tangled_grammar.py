"""A small grammar with nothing that the tier leaves to CPython, so objects stay elided for long.

Its programs share, swap and nest a few objects, and change their types, in deep branches and loops: that is
the work of the joins between paths, and of rebuilding frames.
"""

from grammar import listed, paragraphs

_EXPRESSIONS = {
    "num": """
        x; y; i; n; 1; 0.5; self.f; t.x; v.x; u.y; p[0]; $num + $num; $num - $num; $num * 0.5; $num % 3; -$num
        min($num, $num); $num if $bool else $num; $thing.x; $thing.y; $thing.size(); $vec.y; $pair[1]; len(a)
        $list[0]; $list[-1]; d.get($key, 0); h($num); clamp($num); sum($iter); max($iter, default=$num)
        next((x for x in $iter if $bool), $num); $vector.x; or_else(d, $key, $num); (y := $num); int($num)
    """,
    "bool": """
        c; n % 2; n > 3; x < y; i % 3 == 0; rng.random() < 0.5; rng.random() < 0.5; $num < $num; not $bool
        $bool and $bool; $bool or $bool; $thing is $thing; a is b; v is $vec; z is None; $pair == $pair
        any($bool for x in $iter); $num in $list; $key in d; isinstance(z, Plain); s == 'a'; z is t
    """,
    "key": "'a'; 'b'; s; i % 2; (i % 2, 1)",
    "thing": "t; t; self.thing; Plain(x, y); Slotted($num); Derived($num); t if $bool else $thing",
    "vec": "v; v; self.position; Vec2(x, 1); $vec + $vec; $vec * 0.5; v if $bool else $vec",
    "vector": "u; u; self.vector; Vector(x, i); $vector + $vector; $vector * 0.5; u if $bool else $vector",
    "pair": "p; (x, y); (1, 2); ($num, $num); Pair($num, $num); p if $bool else $pair",
    "list": "a; b; [x]; [1, y]; [$num, $num]; [$num for x in $pair]; a if $bool else $list; [*$pair]",
    "iter": """
        p; a; range(3); (x, y, 1); $list; $pair; $vector; count_up(2); d.values(); ($num for x in $iter)
        (x for x in $iter if $bool); (x + y for x, y in zip($iter, $iter)); (i for i, _ in enumerate($iter))
    """,
    "any": """
        z; None; t; v; a; x; s; c; $num; $bool; $thing; $vec; $list; ($any, $any); [$any]; Plain($any, $any)
        {'a': $any}; f'{x}{s}'; z if $bool else $any; $any and $any; getattr(t, 'extra', z)
    """,
    "place": "x; y; x; y; t.x; self.f; v.x; u.y; a[0]; b[-1]; $thing.y; $vec.y; d[$key]; $vector.x",
    "simple": """
        i += 1; x, y = y, x; a, b = b, a; y = x; b = a; z = t; c = not c; note(x); i = int(c); x = i
        $place = $num; $place = $num; $place += $num; $place, $place = $pair; c = $bool; t = $thing
        v = $vec; v += $vec; u = $vector; u += $vector; p = $pair; a = $list; b = $list; z = $any; z = $any
        self.thing = $thing; self.position = $vec; self.late = $any; note($any); b.append($num)
        d = {'a': $num, 'b': $num}; h = lambda w: w + $num; h = adder($num); t = Plain(t.y, t.x); s += 'b'
        z = Plain($any); Plain(z).y = $any; z = [z, $any][1]; t, self.thing = self.thing, t; s = f'{i % 2}'
    """,
}

_COMPOUND = """
    if $bool:
        $block

    if $bool:
        $block
    else:
        $block

    for x in $iter:
        $body

    for i in range(4):
        $body

    for t in (t, $thing):
        $body

    for z in ($any, $any, $any):
        $body
    else:
        $block

    while rng.random() < 0.7:
        $body

    try:
        $block
        y = look_up(d, $key)
    except KeyError:
        $block

    try:
        $block
    finally:
        $block

    if type(t) is Plain:
        t.extra = $any

    def steps(y):
        for x in $iter:
            if $bool:
                yield $num
            y += 1
        yield y
    for y in steps($num):
        $body

    def change():
        nonlocal x, t
        if $bool:
            x, t = $num, $thing
    change()
"""

_BODIES = """
    x += 1

    $block

    $block
    $block

    $block
    if $bool:
        break

    if $bool:
        $block
        continue
    $block
"""

TANGLED_GRAMMAR = {
    **{symbol: listed(text) for symbol, text in _EXPRESSIONS.items()},
    "compound": ["pass", *paragraphs(_COMPOUND)],
    "statement": ["pass", "$simple", "$simple", "$compound"],
    "block": ["y = x", "$statement", "$simple\n$statement", "$statement\n$simple\n$simple"],
    "body": paragraphs(_BODIES),
}

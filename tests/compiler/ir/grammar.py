"""What generated programs are made of. Names that are not Python's own come from game_library.py.

`$name` stands for any production of that symbol. A semicolon or a new line ends a production; a compound
statement ends at a blank line. Symbols give only a likely type, so that some programs raise.
"""

import re
import textwrap

# The locals, and what each may be at first.
LOCALS = {
    "i": "n; 0; self.i; n - 2",
    "j": "1; n % 3; 300; self.hp",
    "x": "0.5; self.f; n * 0.25; 0",
    "y": "self.g; -1.5; 2; n / 3",
    "c": "True; self.flag; n > 1",
    "s": "'a'; self.text; f'n{n}'",
    "a": "[]; [1, 2.5]; self.items; [n, n, 3]; list(self.more)",
    "b": "[0.5, n]; self.more; [0] * 3",
    "p": "(n, 1); self.pair; Pair(n, 0.5)",
    "d": "{}; {'a': n, 'b': 2}; self.table; dict(TABLE); collections.defaultdict(int)",
    "e": "set(); {1, n}; self.seen",
    "v": "Vec2(n, 1); self.position; self.position.copy()",
    "r": "Box(0, 0, n, 2); self.box",
    "u": "Vector(n, 1); self.vector",
    "t": "Plain(n, 1); self.thing; Slotted(1, n); Data(n)",
    "m": "self.mood; Mood.CALM",
    "o": "self.other; self",
    "z": "None; n; self.thing",
    "h": "self.callback; abs; self.scaled; adder(n)",
}

_EXPRESSIONS = {
    "small": "0; 1; 2; 3; -1; n % 3; i % 4; $int % 3; len($list) - 1; $bool",
    "divisor": "2; 3; 0.5; -4; 7.5; n + 1; 2.0; $num",
    "int": """
        i; j; i; j; n; 1; 2; -3; 7; 1000; 2**31; LIMIT; self.i; self.hp; o.hp; self.limit; score; Plain.made
        $subject.hp; $small; $wide; $int + $int; $int - $int; $int * $small; $int % 1000 * $int; -$int; ~+$int
        $int // 3; $int % 5; $int // $int; $int % $int; $int & $int; $int | $int; $int ^ $int
        $int << abs($small); $int >> abs($small); ($int % 50) ** 2; abs($int); int($num); round($num)
        math.floor($num); math.ceil($num); len($sized); min($int, $int); max($int, $int, $int)
        $int if $bool else $int; $bool + $bool; $int.bit_length(); ord($str[:1] or 'a'); $str.find($str)
        $list.count($num); ($list + [x]).index(x); sum(1 for x in $iter if $bool); note($int); opaque($int)
        rng.randint(0, 5); rng.randrange(1, 20, 3); rng.getrandbits(5); rng.randrange($small + 2)
        factorial($small); Level.HIGH + $int; (Side.LEFT | Side.RIGHT).value; divmod($int, 3)[$bool]
    """,
    "wide": "2**62; -2**63; 2**63 - 1; 2**53 + 1; BIG; 2**30; Level.LOW",
    "num": """
        x; y; x; y; i; n; 0.5; -1.25; 3.0; 0.1; -0.0; 2; 1e9; self.f; self.g; o.f; self.speed; self.doubled
        math.pi; t.x; v.x; u.y; $int; $int; $subject.g; $subject.doubled; getattr($subject, 'late', $num)
        $num + $num; $num - $num; $num * 0.5; float($num) * $num; $num / $divisor; $num // $divisor
        $num % $divisor; -$num; +$num; abs($num); clamp($num) ** 2; abs(clamp($num)) ** 0.5; 2.0 ** $small
        min($num, $num); max($num, $num); max($num, min($num, $num)); round($num, $small); float($num)
        $num if $bool else $num; $num or $num; $num and $num; (y := $num); note($num); opaque($num)
        math.sqrt(abs($num)); math.sin($num); math.cos($num); math.atan2($num, $num); math.hypot($num, $num)
        math.radians($num); math.degrees($num); math.copysign($num, $num); math.exp(clamp($num))
        math.log($num); math.fmod($num, $divisor); math.dist($point, $point); math.fsum($iter)
        clamp($num, $num); clamp($num, high=$num, scale=2); clamp(*$pair); clamp($num, **{'low': $num})
        total($num, $num, extra=$num); total(*$list); forward(clamp, $num, scale=$small); check($num)
        $function($num); forward($function, $num); $subject.scaled($num); Plain.half($num); $vector($num)
        $list[$small]; ($list or [0])[-1]; ($list or [0]).pop(); $pair[$bool]; $dict[$key]; $dict.get($key, 0)
        $dict.pop($key, $num); $dict.setdefault($key, $num); look_up($dict, $key); or_else($dict, $key, $num)
        sum($iter); sum($iter, $num); min($iter, default=$num); max($iter, default=0, key=$function)
        max($list); min($num, $num, key=abs); next(iter($iter), $num); next((x for x in $iter if $bool), $num)
        next($num for x in $iter); (self.queue or [0])[$small]; Bag($list)[$small]; $mood.value
        $thing.x; $thing.y; $thing.size(); getattr($thing, 'extra', $num); getattr($thing, $field)
        $vec.x; $vec.y; $vec[$small]; $vec.length(); $vec.length_squared(); $vec.distance_to($point)
        $vec.dot($point); $vec * $vec; $vec.cross($point); $vec.angle_to($point); $vec.angle
        $box.left; $box.right; $box.centery; $box.w; $box.bottom; $box[$small]
        $vector.x; abs($vector); $vector[$bool]; rng.random(); rng.uniform($num, $num); rng.gauss(0, 1)
        rng.choice($list or [1]); rng.triangular(); rng.choices((1, 2.5), (1, 3))[0]; rng.expovariate(2)
    """,
    "bool": """
        c; c; True; False; self.flag; o.awake; n % 2 == 0; x < y; i > 1; x > 0; n < 3
        $num < $num; $num <= $num; $num > $num; $num >= $num; $num == $num; $num != $num; $int < $int
        $num < $num <= $num; $int == $int; not $any; bool($any); $bool and $bool; $bool or $bool
        $bool & $bool; $bool ^ $bool; $bool is True; $any is None; $any == $any; $any != $any
        $num in $list; $num not in $pair; $num in (1, 2, 0.5); $key in $dict; $key in $set; $str in $str
        $key in $dict.keys(); $num in Bag($list); $num in $iter; $str in ('a', 'b'); $key in {1, 'a'}
        $str == $str; $str < $str; $str.startswith($str); $str.isdigit(); $pair == $pair; $pair < $pair
        $list == $list; $list is $list; $thing is $thing; $thing == $thing; $thing in $things; $set <= $set
        $mood is Mood.CALM; $mood == $mood; $mood in (Mood.CALM, Mood.ASLEEP); $subject is self
        any($bool for x in $iter); all($bool for x in $iter); any($list); isinstance($any, $class)
        type($any) is $class; hasattr($subject, 'late'); hasattr($thing, 'extra'); callable($any)
        $vec == $point; $vector == $vector; $vector != $any; $vector < $vector; $vector > $vector
        $box.colliderect($box); $box.collidepoint($point); $box.contains($box); $box == $box
        math.isclose($num, $num); math.isfinite($num); rng.random() < 0.5; note($bool)
    """,
    "class": "int; float; Plain; (int, str); int | float; Derived; tuple; Vec2; Mood; list; type(z)",
    "field": "'x'; 'y'; 'xy'[n % 2]",
    "str": """
        s; s; 'a'; 'b'; ''; 'é'; '12'; self.text; o.text; f'{i}'; f'{x}:{s}'; f'{x:.2f} {j:03d}'; f'{y:.0f}'
        f'{i:4d}|{c}'; f'{s!r:>6}{m}'; f'{x:{n}.1f}'; f'{i:.1f}{z!s:.3}'; f'{self.f:g}{p}'; str($num)
        $str + $str; $str * $small; $str[$small]; $str[1:]; $str[::-1]; $str.upper(); $str.strip($str)
        $str.replace('a', 'bb'); $str.zfill($small); '%d %s' % ($num, $str); '{} {}'.format($num, $str)
        $str.join(str(x) for x in $iter); ' '.join($str.split()); $mood.name; chr(97 + $small); repr($pair)
        $str if $bool else $str; $str or $str; format($num, '.1f'); type($any).__name__; note($str)
    """,
    "list": """
        a; b; a; b; self.items; self.more; o.items; []; [x, i]; [1, 2, 3]; $subject.items; [$num]
        [$num, $num, $num]; [*$iter, $num]; list($iter); $list + $list; $list * $small; $list[:]; $list.copy()
        $list[$small:]; $list[::-1]; $list[:$small]; [$num for x in $iter]; [$num for x in $iter if $bool]
        [$num for x in $iter for y in $pair]; [$num for i, x in enumerate($iter)]; [t.x for t in $things]
        sorted($iter); sorted($iter, key=$function); sorted($iter, key=lambda x: $num, reverse=$bool)
        $list if $bool else $list; $list or $list; rng.sample(range(9), 2); note($list); opaque($list)
        [$list, $list][$bool]; [g() for g in [lambda: x for x in $iter]]
    """,
    "pair": """
        p; p; (1, 2); (x, y); (i, j); self.pair; o.pair; ($num, $num); ($int, $int); Pair($num, y=$num)
        tuple($vec); tuple($vector); (*$pair,); $pair[::-1]; divmod($num, $divisor); Pair(*$pair)
        tuple($num for x in $pair); $box.center; $box.size; $vec.as_polar(); $pair if $bool else $pair
        Pair($num)._replace(y=$num); ($pair + $pair)[1:3]; note($pair)
    """,
    "point": "v; p; $vec; $pair; [$num, $num]",
    "key": "'a'; 'b'; 1; 2; s; i; m; (0, 1); 1.0; True; None; $str; $small; ($small, $small); $mood; $num",
    "dict": """
        d; d; self.table; o.table; TABLE; {}; {'a': $num, 'b': $num}; {$key: $num, $key: $num}; dict($dict)
        {**$dict, $key: $num}; {$key: $num for x in $iter}; $dict.copy(); dict(a=$num); $dict | $dict
        dict(zip('ab', $iter)); collections.Counter($iter); note($dict)
    """,
    "set": """
        e; e; self.seen; o.seen; set(); {$key, $key}; {$key for x in $iter}; set($iter); $set | $set
        $set & $set; $set - $set; {*$dict}
    """,
    "sized": "a; d; s; self.queue; $list; $dict; $set; $str; $pair; $things; Bag($list); $vec; range($small)",
    "iter": """
        a; b; p; self.items; self.queue; range(3); range(n % 4); (1, 2.5, -1); $list; $list; $pair; $vec; $box
        range($small, 4); range(5, $small, -2); range(0, 5, $small or 1); reversed($list); $dict.values()
        ($num for x in $iter); (x for x in $iter if $bool); count_up($small); count_up(2, step=0.75)
        noted($iter); map($function, $iter); filter(None, $iter); $vector; Bag($list); {1, 2, n}; iter($list)
        (x * 0.5 + y for x, y in zip($iter, $iter)); (i + x for i, x in enumerate($iter, 1))
    """,
    "vec": """
        v; v; self.position; o.position; Vec2(x, y); Vec2(3, 4); Vec2(); Vec2($num, $num); Vec2($point)
        $vec + $point; $point - $vec; $vec * $num; $num * $vec; $vec / $divisor; -$vec; $vec.copy()
        $vec.normalize(); $vec.rotate($num); $vec.lerp($point, 0.25); $vec.move_towards($point, $num)
        $vec.reflect($point); $vec.clamp_magnitude($num); $vec.project($point); $vec.yx; $vec // $divisor
        $vec if $bool else $vec; $vec or $vec; note($vec); sum((v for _ in $iter), Vec2())
    """,
    "box": """
        r; r; self.box; o.box; Box(x, y, 2, 3); Box($num, $num, $num, $num); Box($point, $point); $box.copy()
        $box.move($point); $box.inflate($num, $num); $box.clamp($box); $box.clip($box); $box.union($box)
        $box.move_to(center=$point); note($box)
    """,
    "vector": """
        u; u; self.vector; o.vector; Vector(x, 1); Vector($num, $num); $vector + $vector; $vector - $vector
        $vector * $num; $num * $vector; -$vector; sum([$vector, $vector]); $vector or $vector; Vector(*$pair)
        $vector if $bool else $vector; note($vector); $vector + $any
    """,
    "thing": """
        t; t; self.thing; o.thing; Plain(x); Plain.unit(); Plain($num, $num); Derived($num); Slotted($num)
        Data($num, y=$num); Frozen($num); Managed($num, $num); Proxy($num); Pair($num); Derived.unit()
        ($things or [t])[0]; min($things, key=lambda t: $num, default=t); type($thing)($num, $num)
        $thing if $bool else $thing; note($thing); opaque($thing); dataclasses.replace(Data($num), y=$num)
    """,
    "things": """
        self.things; o.things; [t]; [$thing, $thing]; [t for t in $things if $bool]; [$thing for x in $iter]
        sorted($things, key=lambda t: $num)
    """,
    "mood": """
        m; self.mood; o.mood; Mood.CALM; Mood.ANGRY; $mood.next(); Mood(1); Mood['ASLEEP']
        $mood if $bool else $mood; rng.choice(list(Mood)); {Mood.CALM: Mood.ASLEEP}.get($mood, $mood)
    """,
    "subject": "self; self; o; self.other; $subject.other; $subject if $bool else $subject",
    "function": """
        h; abs; float; clamp; self.callback; self.scaled; note; counter(); adder($num); lambda x: $num
        lambda x, y=$num: $num; functools.partial(clamp, high=$num); $subject.scaled; $vector
    """,
    "any": """
        z; z; None; x; s; $num; $int; $bool; $str; $list; $pair; $dict; $set; $vec; $box; $vector; $thing
        $mood; $dict.get($key); ($any, $any); [$any]; $any if $bool else $any; $any or $any; $any and $any
    """,
    "error": "Trouble; KeyError; ValueError('no'); Trouble($num); StopIteration; IndexError($str)",
    "caught": """
        Exception; Trouble; KeyError; LookupError; ZeroDivisionError; (TypeError, ValueError); AttributeError
    """,
    "scope": "Scope(); Scope(True); scoped(); contextlib.suppress($caught); Scope($bool)",
    # What can be assigned
    "int_place": "i; j; i; j; self.i; self.hp; o.hp; score; Plain.made; self.limit; $subject.i",
    "place": """
        x; y; x; y; self.f; self.g; o.f; self.speed; self.doubled; self.late; t.x; v.x; u.y; $subject.g
        $list[$small]; $dict[$key]; $thing.x; $thing.y; $thing.extra; $vec.y; $vec[$bool]; $vector.x
        $box.x; $box.right; $box.centery; $box.height; Bag($list)[$small]
    """,
}

_SIMPLE = """
    x = y; i += 1; self.f += x; note(x); x, y = y, x; c = not c; self.hp -= 1; a, b = b, a; opaque()
    $place = $num; $place = $num; $place = $num; $place += $num; $place += $num; $place -= $num
    $place *= 0.5; $place /= $divisor; $place %= $divisor; $place = $place = $num; $place, $place = $point
    $place, $place = $num, $num; x, *a = $iter; *b, x, y = $iter; (x, y), i = $pair, $int
    $int_place = $int; $int_place += $int; $int_place -= 1; $int_place //= 2; $int_place ^= $int
    c = $bool; $subject.flag = $bool; $subject.awake = $bool; s = $str; s += $str; $subject.text = $str
    a = $list; b = $list; $subject.items = $list; a += $list; self.more += $pair; p = $pair; o.pair = $pair
    d = $dict; self.table = $dict; e = $set; e |= $set; m = $mood; $subject.mood = $mood; o = $subject
    v = $vec; $subject.position = $vec; v += $point; self.position -= $point; v *= $num; r = $box
    u = $vector; u += $vector; u -= $vector; $subject.vector += $vector; u *= $num; self.box = $box
    t = $thing; $subject.thing = $thing; self.things = $things; z = $any; t.extra = $any; h = $function
    self.callback = $function; self.other = $subject; note($any); note($any); setattr($thing, $field, $num)
    $list.append($num); $list.append($num); $list.extend($list); $list.extend($num for x in $iter)
    $list.insert($small, $num); $list.remove($num); $list.pop($small); $list.sort(); $list.reverse()
    $list.clear(); $list[$small:] = $pair; del $list[$small]; del $list[:1]; rng.shuffle($list)
    $list.sort(key=$function); $things.append($thing); $things.remove($thing); del $dict[$key]
    $dict.update($dict); $dict.clear(); d[$key] = d.get($key, 0) + 1; $set.add($key); $set.discard($key)
    $set.remove($key); self.queue.append($num); o.queue.appendleft($num); self.queue.popleft()
    $vec.normalize_ip(); $vec.scale_to_length($num); $vec.rotate_ip($num); $vec.update($num, $num)
    $vec.xy = $point; $box.center = $point; $box.topleft = $point; $box.move_ip($point); $box.clamp_ip($box)
    $box.inflate_ip($num, $num); $box.union_ip($box); del $subject.late; del $thing.extra; vars($thing)
    vars($subject)['g'] = $num; $subject.__dict__.pop('late', None); assert $bool, $str
    x = $any; $place = $any
"""

_COMPOUND = """
    if $bool:
        $block

    if $any:
        $block
    else:
        $block

    if $bool:
        $block
    elif $bool:
        $block
    else:
        $block

    if $bool:
        return $any

    if $bool:
        raise $error

    if $bool:
        del z

    for x in $iter:
        $body

    for i in range($small + 2):
        $body

    for y in $iter:
        $body
    else:
        $block

    for j, x in enumerate($iter):
        $body

    for x, y in zip($iter, $iter):
        $body

    for t in $things:
        $body

    for z, x in $dict.items():
        $body

    for z in $dict:
        $body

    for z in $set:
        $body

    for s in $str[:4]:
        $body

    for m in Mood:
        $body

    for o in (self, self.other):
        $body

    for x, y in ((0, 1), (1, 0), $pair):
        $body

    for x in guarded($list):
        $block

    turns = 0
    while turns < 4 and $bool:
        turns += 1
        $body
    else:
        $block

    while True:
        if rng.random() < 0.3:
            break
        $body

    while a:
        x = a.pop()
        $body

    steps = $iter
    for x in steps:
        if $bool:
            break
    note(list(steps))

    steps = ($num for x in $iter)
    $block
    note(next(steps, None))
    note(sum(steps))

    try:
        $block
    except $caught:
        $block

    try:
        $block
    except $caught as error:
        note(error)
        $block
    except Exception:
        note(sys.exc_info()[1])
    else:
        $block

    try:
        $block
    finally:
        $block

    try:
        x = $dict[$key]
    except KeyError:
        $block

    try:
        x = look_up($dict, $key)
    except $caught:
        $block
        raise

    try:
        raise $error
    except $caught as error:
        if $bool:
            raise $error from error
        $block

    try:
        if $bool:
            return $any
        $block
    finally:
        note(sys.exc_info()[1])

    with $scope:
        $block

    with $scope as z, $scope:
        $block

    match $any:
        case None | True:
            $block
        case 1 | 'a' | Mood.CALM:
            $block
        case (x, y) if $bool:
            $block
        case [z, *a]:
            $block
        case {'a': x}:
            $block

    match $thing:
        case Data(x, y=0):
            $block
        case Plain(x=x, extra=z):
            $block
        case Pair(int(x), y):
            $block
        case _:
            $block

    def inner(x, y=$num):
        nonlocal j
        j += 1
        if $bool:
            return $num
        return $num
    $place = inner($num)
    h = inner

    def steps(x):
        for y in $iter:
            if $bool:
                yield $num
        yield x
    for x in steps($num):
        $body

    x = (self
        .scaled($num)
        + $thing
        .size())
"""

_BODIES = """
    x += 1

    $block

    $block

    if $bool:
        break
    $block

    $block
    if $bool:
        continue
    $block

    try:
        $body
    finally:
        $block

    try:
        $block
    except Exception:
        continue

    with $scope:
        $body
"""


def listed(text):
    return [item.strip() for item in re.split("[;\n]", text) if item.strip()]


def paragraphs(text):
    return textwrap.dedent(text).strip().split("\n\n")


STATEMENTS = {"simple", "compound", "statement", "block", "body"}
GRAMMAR = {
    **{symbol: listed(text) for symbol, text in _EXPRESSIONS.items()},
    "simple": listed(_SIMPLE),
    "compound": ["pass", *paragraphs(_COMPOUND)],
    "statement": ["pass", "$simple", "$simple", "$simple", "$compound"],
    "block": ["i += 1", "note(n)", "$statement", "$statement", "$statement\n$statement"],
    "body": paragraphs(_BODIES),
}

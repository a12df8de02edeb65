"""What programs in a world have beyond grammar.py. Their other names come from world_library.py."""

from grammar import GRAMMAR, listed, paragraphs

_EXPRESSIONS = {
    "entity": """
        self.entity; other; other; o.entity; $subject.entity; $vitals.entity; world.find('n1') or other
        world.space.nearest($point, ignore=self.entity) or other; $vitals.friend or other
        world.spawn(Cinder(heat=$num), pe.Transform(x=$num)); world.random.choice($entities or [other])
        min($entities, key=lambda other: other.transform.x - $num, default=other)
        world.spawn(pe.Transform($num), Mote($num, $int)); world.spawn(Mote(count=$int), Cinder())
        $entity.parent or other; $entity if $bool else $entity
    """,
    "entities": """
        list(world); [other]; self.entity.children; world.space.in_radius(self.transform.position, 6)
        world.space.in_radius($num, $num, 9, ignore=$entity); world.space.in_area($box)
        world.space.at_point($point); [each.entity for each in world.query(Vitals) if $bool]
    """,
    "vitals": """
        self.vitals; vitals; vitals; $entity[Vitals]; $subject.vitals; $entity.get(Vitals) or vitals
        max(world.query(Vitals), key=lambda each: each.life); next(iter(world.query(Vitals)), vitals)
    """,
    "transform": "self.transform; other.transform; $entity.transform; $entity[pe.Transform]",
    "kind": "Vitals; Cinder; Mote; ToughVitals; Lead; pe.Collider; (Cinder, Vitals)[n % 2]",
    "int": """
        world.tick; $entity.id; $vitals.hits; len(world); len(world.query($kind)); len($entities)
        world.random.randint(1, 6); self.sprite.frame; sum(1 for _ in world.query($kind, without=Lead))
    """,
    "num": """
        world.time; self.transform.x; $transform.x; $transform.y; $transform.rotation; $vitals.life
        self.body.vx; world.random.random(); world.random.uniform(-1, $num); $entity.world_transform.x
        sum(each.life for each in world.query(Vitals)); world.one(ToughVitals).life; world.one(Cinder).heat
        self.cinder.heat if self.cinder else $num; $entity.world.time
    """,
    "bool": """
        $entity.alive; $kind in $entity; $entity is $entity; $entity == $entity; $entity in $entities
        $entity in world; $vitals.enabled; $entity.get($kind) is None; self.sprite.image is RED
        bool(world.query($kind)); isinstance($vitals, $kind); self.sprite.flip_x; $vitals is vitals
    """,
    "str": "$vitals.tag; $entity.name or ''",
    "vec": "self.transform.position; $transform.position; self.body.velocity; $subject.body.velocity",
    "any": "$entity; $entity.get($kind); $vitals.friend; self.cinder; self.sprite.tint",
    "place": """
        self.transform.x; $transform.x; $transform.y; $transform.rotation; $vitals.life; self.body.vy
        $transform.position.x; self.body.velocity.y; $vitals.extra
    """,
    "int_place": "$vitals.hits; self.sprite.frame",
    "simple": """
        other = $entity; vitals = $vitals; $entity.send(Wound($num)); self.send(Wound($num))
        $entity.send(Prod(depth + 1)); world.post(Wound($num), to=$entity); $entity.destroy()
        world.post(Wound($num), delay=0.02); world.spawn(Mote($num)); $entity.add(Mote(size=$num))
        world.spawn(Cinder(), Vitals(life=$num), parent=$entity); $entity.add(Cinder()); $entity.remove($kind)
        $vitals.enabled = $bool; $vitals.friend = $entity; $vitals.tag = $str; $transform.position = $point
        $transform.position += $point; self.body.velocity *= 0.5; self.body.velocity = $point
        self.sprite.image = RED if $bool else BLUE; self.sprite.flip_x = $bool; self.sprite.tint = 'red'
        $entity.parent = $entity; $vitals.history.append($num); $vitals.hits = $any; $vitals.life = $any
        self.body.velocity.scale_to_length($num); $subject.enabled = n != 3
    """,
}

_COMPOUND = """
    for vitals in world.query(Vitals):
        $body

    for vitals, o in world.query(Vitals, Lead):
        $body

    for z in world.query(Mote) if world.spawn(Mote(n)) and world.spawn(Mote(count=n)) else ():
        note(z.size)
        $block
        note((z.count, z.entity.get(Mote) is z))

    for z in world.query($kind):
        $entity.destroy() if $bool else $entity.add(Cinder())
        note(z)

    for vitals in world.query(Vitals, without=Cinder):
        $block
    else:
        $block

    for other in $entities:
        $body

    for other in world.space.in_radius(self.transform.x, self.transform.y, 8, ignore=self.entity):
        other.send(Wound($num))
        $body

    for i, (vitals, place) in enumerate(world.query(Vitals, pe.Transform)):
        place.x += vitals.life
        $body

    v = $transform.position
    $transform.x += 1
    v.y += $num
    note((v, self.transform.y))

    if len(world) < 7:
        world.spawn(Lead(n % 4), Vitals(), pe.Body(), pe.Sprite(BLUE))
"""

ADDITIONS = {
    **{symbol: listed(text) for symbol, text in _EXPRESSIONS.items()},
    "compound": paragraphs(_COMPOUND),
}


def _merged(symbol):
    """About a third of the choices are of the world."""
    plain, added = GRAMMAR.get(symbol, []), ADDITIONS.get(symbol, [])
    return plain + added * (1 + len(plain) // (2 * len(added) or 1))


WORLD_GRAMMAR = {symbol: _merged(symbol) for symbol in GRAMMAR | ADDITIONS}

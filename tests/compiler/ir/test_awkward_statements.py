"""Statements that the grammars cannot make, or seldom do."""

import pytest
from side_by_side import WorldRun, compare_calls, compare_failing_guards, compare_stopping_everywhere
from test_generated_worlds import EACH, UPDATE

ALONE = r"""
    a = [1]; a.extend(x for x in a if len(a) < 5); note(a)
    note([type(steps).__name__ for steps in (iter([]), zip([], []), enumerate([]), reversed([]))])
    note([i for i, _ in enumerate('abc', 2**63 - 2)])
    note((sum((x for x in (1, 2)), True), sum((), True), max([1, 2], key=None), min(1, True), min(0.0, -0.0)))
    note((max(x + n for x in (1, 2.5)), min(x for x in self.more)))
    steps = iter([1, 2, 3, 4, 5]); note(list(zip(steps, steps)))
    steps = zip([1, 2, 3], [4]); note((list(steps), list(steps)))
    steps = enumerate(Vector(1, 2)); note((next(steps), list(steps)))
    next(x for x in ())
    min(x for x in ())
    'a'.join(x for x in (1, 2))
    a = [3, 1, 2]; note(sorted(a, key=lambda x: a.pop()))
    d = {1: 1}; [d.setdefault(k + 1, 1) for k in d]
    d = {1: 1, 2: 2}; [(d.pop(k), d.setdefault(k + 5, note(k))) for k in d]
    e = {1, 2}; [e.add(k + 9) for k in e]
    [self.queue.append(1) for _ in self.queue]
    a = [1, 2, 3]; note([(k, a.clear()) for k in reversed(a)])
    d = collections.OrderedDict(a=1, b=2); d.move_to_end('a'); note(([k for k in d], list(d.values())))
    note(set() in {frozenset()}); {}[[]]
    a = []; a.append(a); t = Plain(1); u = Plain(t); t.y = u; note((a, t))
    s, p = 'a' + str(n), (n, 1); note((s is s, f'{s}' is s, p[:] is p, tuple(p) is p))
    note((abs(True), +True, True // True, round(True), True**2, divmod(True, True), f'{True:d}{True}'))
"""
IN_A_WORLD = """
    Lead.update = lambda self, dt: note('replaced'); note(abs(self.hp))
    self.other.update = lambda dt: note('its own'); opaque(); note(abs(self.hp))
    Lead.hp = 3; note(self.hp)
    vars(self)['hp'] = 77; note(self.hp)
    vitals.__class__ = ToughVitals; note(vitals.tag)
    self.entity.destroy(); self.hp += 1; note((self.transform.x, vitals.life, self.entity.alive))
    kept = getattr(self, 'late', Vec2()); self.late = self.transform.position; kept.x += 1
    v = self.body.velocity; self.body.vx += 1; v += (1, 1); v.x = 3; note((v, self.body.vx, self.body.vy))
    loose = Cinder(); loose.heat += 1; note(loose.heat); loose.transform
    self.hp = True; self.speed = 2**53 + 1; note((self.hp, self.speed)); self.awake = 1
    self.entity[pe.Collider].width = n - 2
    note(sum(1 for a in world.query(Vitals) for b in world.query(Vitals) if a is not b)); world.one(Lead)
    self.sprite.image = None; self.sprite.image = BLUE; note(self.sprite.image is BLUE); self.sprite.image = 3
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize("statement", lines(ALONE))
def test_a_statement_does_what_it_does_in_python(statement):
    source = f"def run(self, n):\n    {statement}"
    compare_calls(source, calls=3)
    assert compare_failing_guards(source, follow=False)
    assert compare_stopping_everywhere(source)


def test_frames_that_are_rebuilt_in_a_handler_handle_the_right_exception():
    source = """
        def inner(self):
            try:
                TABLE["none"]
            except KeyError:
                note((self.f + 1, sys.exc_info()[1]))

        def run(self, n):
            try:
                try:
                    TABLE[n]
                except IndexError:
                    pass
            except KeyError:
                inner(self)
                note(sys.exc_info()[1])
    """
    assert compare_stopping_everywhere(source)
    assert compare_failing_guards(source, follow=False)


@pytest.mark.parametrize("statement", lines(IN_A_WORLD))
def test_so_does_one_in_an_update(statement):
    caught = f"try: {statement}\n    except Exception as error: note(error)"
    assert compare_calls(UPDATE.replace("$code", caught), WorldRun, calls=3).native_calls


@pytest.mark.parametrize("holder", ["manager", "Director"])
def test_each_may_be_replaced_in_mid_pass(holder):
    statement = f"if n == 2: {holder}.each = lambda *_: note('replaced')\n    note(abs(self.hp))"
    assert compare_calls(EACH.replace("$code", statement), WorldRun).native_calls

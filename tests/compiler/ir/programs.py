"""Deriving programs from a grammar, and shrinking one that fails.

Each program features the next few productions in turn, so a run of consecutive numbers has them all.
"""

import ast
import functools
import itertools
import random
import re
import textwrap
import tracemalloc
import warnings
from typing import NamedTuple

from grammar import LOCALS, STATEMENTS, listed
from sampling import ROUNDS, SEED

_SYMBOL = re.compile(r"\$([a-z_]+)")
_WRAPPERS = "$statement", *["try:\n    $statement\nexcept Exception as error:\n    note(error)"] * 2
_MOST_TURNS, _MOST_BYTES = 3000, 500_000


class Node(NamedTuple):
    symbol: str
    template: str
    children: tuple = ()

    def text(self):
        children = iter(self.children)

        def expand(match):
            line = self.template[: match.start()].rpartition("\n")[2]
            return next(children).text().replace("\n", "\n" + line * line.isspace())

        text = _SYMBOL.sub(expand, self.template)
        is_bare = self.symbol in STATEMENTS or re.fullmatch(r"[a-zA-Z'$][\w.'$]*", self.template)
        return text if is_bare else f"({text})"

    def descendants(self):
        for child in self.children:
            yield child
            yield from child.descendants()


class Program(NamedTuple):
    """The body of a function, whose surroundings come from `frame`."""

    frame: str
    root: Node
    choices: int  # a seed for the rest

    @property
    def source(self):
        chance, body = random.Random(self.choices), self.root.text()
        values = {name: (chance.choice(listed(text)), chance.random() < 0.5) for name, text in LOCALS.items()}
        used = [name for name in LOCALS if re.search(rf"(?<![\w.]){name}\b(?!')", body)]
        results = "".join(f"{name}, " for name in used if values[name][1])
        lines = [*[f"{name} = {values[name][0]}" for name in used], body, f"return note(({results}))"]
        text = self.frame.replace("$code", textwrap.indent("\n".join(lines), "    ").lstrip())
        return f"FIRST = {self.choices % 4}\n{text}"


class Generator:
    def __init__(self, grammar, featured, frames, make_run, featuring=7, extras=1):
        """A program has so many of the `featured` productions, and `extras` compound statements more."""
        self._grammar, self._frames, self._make_run = grammar, frames, make_run
        self._extras = ["simple", *["compound"] * extras]
        self._leaves = {symbol: [t for t in items if "$" not in t] for symbol, items in grammar.items()}
        self._featured = [(symbol, item) for symbol in featured for item in dict.fromkeys(featured[symbol])]
        self.program = functools.lru_cache(256)(self._program)
        self.round = -(-len(self._featured) // featuring)  # so many programs feature every production

    def numbers(self, step=1):
        return range(SEED * 100_000, SEED * 100_000 + ROUNDS * self.round, step)

    def _program(self, number):
        featured = self._featured.copy()
        random.Random(number // self.round).shuffle(featured)
        featured = featured[number % self.round :: self.round]
        for attempt in range(200):
            chance = random.Random(f"{number} {attempt}")
            parts = [self._statement(chance, *production) for production in featured]
            parts += [self._derive(chance, symbol, 4) for symbol in self._extras]
            chance.shuffle(parts)
            wrapped = tuple(Node("statement", chance.choice(_WRAPPERS), (part,)) for part in parts)
            root = Node("block", "\n".join(["$statement"] * len(parts)), wrapped)
            if chance.random() < 0.25:
                root = Node("block", "for _ in range(3):\n    $block", (root,))
            program = Program(self._frames[number % len(self._frames)], root, chance.getrandbits(32))
            if self._is_tame(program.source):
                return program
        raise AssertionError(f"no program {number} is fit to test; the last was\n{program.source}")

    def _statement(self, chance, symbol, template):
        node = self._derive(chance, symbol, 3, template)
        if symbol in STATEMENTS:
            return node if symbol != "body" else Node("compound", "for x in a:\n    $body", (node,))
        return Node("simple", "$place = n" if symbol.endswith("place") else "note($any)", (node,))

    def _derive(self, chance, symbol, depth, template=None):
        if template is None:
            is_leaf = depth <= 0 or (symbol not in STATEMENTS and chance.random() < 0.45)
            choices = self._leaves[symbol] if is_leaf else self._grammar[symbol]
            template = chance.choice([t for t in choices if is_leaf or "$" in t] or choices)
        below = depth if symbol in ("block", "statement") else depth - 1
        children = (self._derive(chance, child, below) for child in _SYMBOL.findall(template))
        return Node(symbol, template, tuple(children))

    def _is_tame(self, source):
        """Whether it is valid, ends soon, stays small, seldom fails and makes no NaN (which has identity)."""
        turns = itertools.count()

        def take_turn():
            if next(turns) > _MOST_TURNS or tracemalloc.get_traced_memory()[0] > _MOST_BYTES:
                raise _Runaway
            return True

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                run = self._make_run(_with_turns(source), specialised=False)
        except SyntaxError:
            return False
        run.game["take_turn"] = take_turn
        tracemalloc.start()
        try:
            for n in range(run.CALLS):
                run.advance(n)
                take_turn()
        except _Runaway:
            return False
        finally:
            tracemalloc.stop()
        return run.errors <= run.CALLS // 2 and "'nan'" not in str(run.state())

    def check(self, number, test):
        """Returns `test(source)`. If that fails, it is with the smallest program that is found to fail."""
        program = self.program(number)
        try:
            return test(program.source)
        except AssertionError as error:
            failure = error
        for _ in range(3):
            program, failure = self._shrink(program, failure, test)
        raise AssertionError(f"program {number}, shrunk:\n{program.source}\n{failure}")

    def _shrink(self, program, failure, test):
        pending = [(index,) for index in range(len(program.root.children))]
        for path in pending:
            node = _at(program.root, path)
            for smaller in self._smaller(node):
                candidate = program._replace(root=_replaced(program.root, path, smaller))
                try:
                    if self._is_tame(candidate.source):
                        test(candidate.source)
                except AssertionError as error:
                    program, failure, node = candidate, error, smaller
                    break
            pending += [(*path, index) for index in range(len(node.children))]
        return program, failure

    def _smaller(self, node):
        if node.symbol in STATEMENTS:
            inner = [item for item in node.descendants() if item.symbol in ("simple", "compound")]
            return [Node(node.symbol, "pass"), *inner] if node.template != "pass" else []
        inner = [item for item in node.descendants() if node.symbol in (item.symbol, "any")]
        return [Node(node.symbol, self._leaves[node.symbol][0]), *inner] if node.children else []


class _Runaway(BaseException):
    pass


def _with_turns(source):
    """The same program, which calls `take_turn` in every loop."""
    tree, turn = ast.parse(source), ast.parse("take_turn()").body[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, turn)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, turn.value)
    return ast.unparse(tree)


def _at(node, path):
    return _at(node.children[path[0]], path[1:]) if path else node


def _replaced(node, path, new):
    if not path:
        return new
    children = list(node.children)
    children[path[0]] = _replaced(children[path[0]], path[1:], new)
    return node._replace(children=tuple(children))

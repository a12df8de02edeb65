"""Fast paths that reach into pools, as the core's pool_operations.pxd and engine.pyx do."""

from collections.abc import Callable

from pyengine.compiler.llvm.listing import Instruction
from pyengine.compiler.llvm.objects import has_type
from pyengine.compiler.llvm.writer import Writer, fast_path


def _present(w: Writer, owner: str, name: str) -> str:
    """A field that is not None."""

    def find() -> str:
        value = w.field(owner, name)
        w.require(w.compare("ne", value, w.layout["&None"]))
        return value

    return w.once(("present", name, owner), find)


def _store_of(w: Writer, record: str) -> str:
    return w.fixed_field(_present(w, record, "record.pool"), "pool.store")


def _transforms_of(w: Writer, record: str) -> str:
    return w.fixed_field(_store_of(w, record), "store.transforms")


def _row_of(w: Writer, pool: str, slot: str, test: Callable[[str], None]) -> str:
    """`test` is what is done about an entity that has no row."""
    bits = w.layout["page_bits"]
    page = w.integer("ashr", slot, bits)
    w.require(w.compare("ult", page, w.fixed_field(pool, "pool.page_count")))
    rows = w.load(w.element(w.fixed_field(pool, "pool.pages"), page))
    row = w.load_narrow(w.element(rows, w.integer("and", slot, (1 << bits) - 1), 4), 0, "i32", "sext")
    test(w.compare("sge", row, 0))
    return row


def _slot_of(w: Writer, record: str) -> str:
    slots = w.fixed_field(_present(w, record, "record.pool"), "pool.slots")
    return w.load_narrow(w.element(slots, w.fixed_field(record, "record.row"), 4), 0, "i32", "sext")


def _record_at(w: Writer, pool: str, row: str) -> str:
    return w.load(w.element(w.field(w.field(pool, "pool.records"), "list.items"), row))


def _transfer(w: Writer, op: Instruction, pool: str, row: str) -> None:
    """Read or write a cell. A write that a journal or a watch must hear of is left to the step."""
    cell = w.element(w.load(w.fixed_field(pool, "pool.columns"), 8 * op.d), row)
    if op.name.startswith("GET"):
        w.put(op.a, w.load(cell))
        return
    w.expect(w.compare("sge", w.field(pool, "pool.journal_count"), w.field(pool, "pool.journal_limit")))
    w.expect(w.compare("sge", row, w.field(pool, "pool.watched")))
    w.store(w.int_in(op.a), cell)
    w.store(w.integer("add", w.field(pool, "pool.writes"), 1), pool, w.layout["pool.writes"])


@fast_path("GET_COLUMN", "SET_COLUMN")
def _column(w: Writer, op: Instruction) -> None:
    record = w.int_in(op.b)

    def check_layout() -> str:
        w.guard(w.compare("eq", w.field(record, "record.layout"), op.p))
        return "true"

    w.once(("layout", record, op.p), check_layout)
    _transfer(w, op, _present(w, record, "record.pool"), w.fixed_field(record, "record.row"))


@fast_path("POSE_ROW")
def _pose_row(w: Writer, op: Instruction) -> None:
    record = w.int_in(op.b)
    transforms = _transforms_of(w, record)
    row = _row_of(w, transforms, _slot_of(w, record), w.guard)
    w.known["in range", transforms, row] = "true"
    w.put(op.a, row)


@fast_path("GET_POSE", "SET_POSE")
def _pose(w: Writer, op: Instruction) -> None:
    transforms, row = _transforms_of(w, w.int_in(op.b)), w.int_in(op.c)

    def check_row() -> str:
        w.guard(w.compare("ult", row, w.field(transforms, "pool.count")))
        return "true"

    w.once(("in range", transforms, row), check_row)
    _transfer(w, op, transforms, row)


@fast_path("GET_TRANSFORM")
def _transform(w: Writer, op: Instruction) -> None:
    transform = w.field(_present(w, w.int_in(op.b), "record.handle"), "handle.transform")
    w.guard(w.compare("ne", transform, w.layout["&None"]))
    w.put(op.a, transform)


@fast_path("GET_WORLD")
def _world(w: Writer, op: Instruction) -> None:
    world = w.field(_store_of(w, w.int_in(op.b)), "store.world")
    w.guard(has_type(w, world, op.p))
    w.put(op.a, world)


@fast_path("NEXT_MATCH")
def _next_match(w: Writer, op: Instruction) -> None:
    selection, position = w.int_in(op.b), w.int_in(op.c)
    w.guard(w.compare("slt", position, w.field(selection, "selection.count")))
    version = w.field(w.field(selection, "selection.store"), "store.version")
    w.guard(w.compare("eq", w.field(selection, "selection.store_version"), version))
    member = w.element(w.field(selection, "selection.members"), position, w.layout["member.size"])
    pool = w.field(member, "member.pool")
    row = _row_of(w, pool, w.load_narrow(member, w.layout["member.slot"], "i32", "sext"), w.guard)
    record = _record_at(w, pool, row)
    w.guard(has_type(w, record, op.p))
    w.put(op.a, record)
    w.put(op.c, w.integer("add", position, 1))


@fast_path("entity")
def _entity(w: Writer, op: Instruction) -> None:
    handle = _present(w, w.int_in(op.b), "record.handle")
    w.require(has_type(w, handle, w.int_in(op.e)))
    w.put(op.a, handle)


@fast_path("sibling")
def _sibling(w: Writer, op: Instruction) -> None:
    """One of the very class that was declared, which has an object already."""
    record = w.int_in(op.b)
    w.require(w.compare("eq", w.field(record, "record.layout"), w.int_in(op.c)))
    families = w.field(_present(w, record, "record.pool"), "pool.siblings")
    pool = _present(w, w.load(families, w.layout["tuple.items"] + 8 * op.d), "family.exact")
    sibling = _record_at(w, pool, _row_of(w, pool, _slot_of(w, record), w.require))
    w.require(w.all(has_type(w, sibling, w.int_in(op.e)), w.compare("ne", sibling, w.layout["&None"])))
    w.put(op.a, sibling)

"""The second style: components are only data, and a manager holds the logic for each type."""

import sqlite3

import pyengine as pe


class Tank(pe.Component):
    fuel: float = 1.0
    row: int | None = None  # a handle into another library


class Depot(pe.Manager[Tank]):
    """Defining it registers it. Each world that has a Tank makes one."""

    def __init__(self) -> None:
        self.ledger = sqlite3.connect(":memory:")
        self.ledger.execute("create table tanks (left_over real)")
        self.burn = 0.0

    def added(self, tank: Tank) -> None:
        tank.row = self.ledger.execute("insert into tanks values (null)").lastrowid

    def removed(self, tank: Tank) -> None:
        self.ledger.execute("update tanks set left_over = ? where rowid = ?", (tank.fuel, tank.row))

    def update(self, dt: float) -> None:
        self.burn = 6 / max(len(self.components), 1)  # the tanks share one engine

    def each(self, tank: Tank, dt: float) -> None:
        tank.fuel = max(0, tank.fuel - self.burn * dt)


world = pe.World()
tanks = world.spawn_many(12, Tank())
world.step(30)
tanks[0].destroy()
ledger = world.manager(Depot).ledger
(left_over,) = ledger.execute("select max(left_over) from tanks").fetchone()
ledger.close()
print(f"the scrapped tank had {left_over:.2f} left; native: {world.explain(Depot).compiled}")
# Prints: the scrapped tank had 0.75 left; native: True

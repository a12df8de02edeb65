from collections.abc import Callable
from typing import Self, TypeAlias

from typing_extensions import disjoint_base

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.world import WorldCore

_Filter: TypeAlias = tuple[int, int, bool]

@disjoint_base
class SpaceCore:
    def __new__(cls, world: WorldCore, collider_class: type, body_class: type) -> Self: ...
    @property
    def _index_work(self) -> tuple[int, int]: ...
    def _validate(self) -> None: ...
    def _move(self, dt: float, is_version_1: bool) -> tuple[bytes, Exception | None]: ...
    def _announce_hits(
        self,
        hits: bytes,
        classes: tuple[type, type, type],
        needs: dict[object, type],
        fail: Callable[[Exception], None],
    ) -> None: ...
    def _forget(self) -> None: ...
    def _pairs(self) -> list[tuple[Entity, Entity]]: ...
    def _compare(
        self, entries: bytearray, classes: tuple[type, type]
    ) -> tuple[bytearray, bytes, Exception | None]: ...
    def _announce(
        self, entries: bytearray, changes: bytes, send: Callable[[Entity, object], None]
    ) -> None: ...
    def _end_touches(self, entries: bytearray, entity_id: int) -> list[Entity]: ...
    def _in_area(
        self, left: float, top: float, right: float, bottom: float, wanted: _Filter
    ) -> list[Entity]: ...
    def _in_radius(self, x: float, y: float, radius: float, wanted: _Filter) -> list[Entity]: ...
    def _nearest(self, x: float, y: float, within: float, wanted: _Filter) -> Entity | None: ...
    def _cast_ray(
        self, x: float, y: float, dx: float, dy: float, wanted: _Filter
    ) -> tuple[Entity, float, float, float] | None: ...
    def _cast_shape(
        self,
        collider: ComponentCore,
        form: int,
        width: float,
        height: float,
        x: float,
        y: float,
        dx: float,
        dy: float,
        wanted: _Filter,
    ) -> tuple[Entity, float, float, float] | None: ...
    def _solids_in(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[Entity, int, tuple[float, float, float, float], bool]]: ...
    def _occluders(self, x: float, y: float, reach: float, mask: int, ignored: int) -> bytes: ...
    def _cells_under(self, grid: int, other: int) -> list[tuple[int, int]]: ...

__test__: dict[str, str]

"""Models of LinkedVec2, which the properties `transform.position` and `body.velocity` construct.

`LinkedVec2(x, y, owner, x_name, y_name)` reads as a Vec2 does, fits POINT, and has Vec2's models. Only a
write to `x` or `y` differs, and one of these runs just before it. They hold for a vector that the compiled
call itself made, which is of the present tick. One that it loaded may be older, so its writes are real.
"""

from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine.compiler.ir.models.registry import NUMBER, OBJECT, model


@model(LinkedVec2, "before x", OBJECT, NUMBER)
def write_x_through(self: LinkedVec2, value: float) -> None:
    if getattr(self.owner, self.x_name) == self.x:
        setattr(self.owner, self.x_name, value)
    else:
        self.x = value  # real


@model(LinkedVec2, "before y", OBJECT, NUMBER)
def write_y_through(self: LinkedVec2, value: float) -> None:
    if getattr(self.owner, self.y_name) == self.y:
        setattr(self.owner, self.y_name, value)
    else:
        self.y = value  # real

"""Steering a `Platformer` or a `TopDown` by the player's input."""

from dataclasses import KW_ONLY

from pyengine._core.support.errors import MissingComponentError
from pyengine.ecs.component import Component
from pyengine.ecs.fields import sibling
from pyengine.ecs.order import Phase
from pyengine.gameplay.locomotion import Platformer, TopDown
from pyengine.input.default_bindings import bind_defaults


class Controls(Component, phase=Phase.INPUT):
    """Copies input actions to its entity's `Platformer` or `TopDown`, which then need know nothing of input.

    If an action has its usual name and is not bound, it binds the usual keys and buttons.
    """

    _: KW_ONLY
    left: str = "left"
    """The action that steers to the left."""
    right: str = "right"
    """The action that steers to the right."""
    up: str = "up"
    """The action that steers a `TopDown` up."""
    down: str = "down"
    """The action that steers a `TopDown` down."""
    jump: str = "jump"
    """The action that makes a `Platformer` jump."""
    player: int | None = None
    """Whose input it follows; None is anyone's."""

    _platformer: Platformer | None = sibling()
    _top_down: TopDown | None = sibling()

    def start(self) -> None:
        """Bind the usual keys where the game has bound none."""
        if self._platformer is None and self._top_down is None:
            raise MissingComponentError(
                f"{type(self).__name__} on {self.entity!r} needs a Platformer or a TopDown; "
                "add one to the same spawn() call"
            )
        bind_defaults(self.world.input, self.left, self.right, self.up, self.down, self.jump)

    def update(self, dt: float) -> None:
        """Steer."""
        actions = self.world.input if self.player is None else self.world.input.player(self.player)
        if (platformer := self._platformer) is not None:
            platformer.run = actions.axis(self.left, self.right)
            platformer.jump_pressed |= actions.pressed(self.jump)
            platformer.jump_held = actions.held(self.jump)
        if (walker := self._top_down) is not None:
            walker.move_x, walker.move_y = actions.vector(self.left, self.right, self.up, self.down)

"""The widget with which a player chooses an action's key."""

from dataclasses import KW_ONLY, field

from pyengine._core.support.errors import BadValueError
from pyengine.ecs.checked import choice
from pyengine.graphics.canvas import Canvas
from pyengine.input.actions import Actions
from pyengine.input.consumption import withhold_keys
from pyengine.ui.captioned import Captioned

_DEVICES = ("any", "keyboard", "pad")
_PATIENCE = 5.0  # seconds; a pad has no key to cancel with, since any may be wanted


class KeyBinder(Captioned):
    """Shows an action's key, and waits for a new one when activated: `pe.KeyBinder("Jump", action="jump")`.

    The new key replaces the action's first on the same device. If another binder's action has it, they swap.
    """

    _: KW_ONLY
    action: str = ""
    """The action that it binds."""
    player: int = 0
    """Whose bindings it changes, from 1 up; or 0 for the shared ones."""
    device: str = choice(_DEVICES)
    """What it shows and takes: `"keyboard"`, which includes the mouse, `"pad"` or `"any"`."""
    prompt: str = "Press a key"
    """Shown while it waits."""
    key_width: float = 88.0
    """The pixels that it keeps for the key's name."""

    _device: int = field(default=0, init=False)
    _patience: float = field(default=0.0, init=False)

    @property
    def waiting(self) -> bool:
        """Whether the next key will be bound. Escape, or five seconds, ends the wait."""
        return self._patience > 0

    @property
    def shown(self) -> str:
        """What it shows beside its caption: the names on the player's own keys, or else the prompt."""
        if self.waiting:
            return self.prompt
        firsts = {_is_pad(key): key for key in reversed(self._keys()) if self._takes(key)}
        return " / ".join(self.key_label(firsts[is_pad]) for is_pad in sorted(firsts)) or "-"

    def key_label(self, key: str) -> str:
        """The name that it shows for a key. Override it to translate names such as "Space"."""
        return self.world.input.key_label(key)

    def activate(self) -> None:
        """Begin to wait for a key, as a click does."""
        self._keys()
        self.focus()
        self._patience = _PATIENCE
        super().activate()

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its caption and its key. Override it for another look."""
        super().draw(canvas)
        room, box = self._value_box, self.box
        if self.text:  # a long name may use the caption's spare room, but not cover it
            start = box.left + self.padding + self.measure().width + self.size / 2
            canvas._brush.clip(start, box.top, box.right, box.bottom)
            self._write(canvas, self.shown, room.right, "right", self._ink)
        else:
            self._write(canvas, self.shown, (room.left + room.right) // 2, "center", self._ink)

    @property
    def _value_width(self) -> float:
        return self.key_width

    @property
    def _actions(self) -> Actions:
        return self.world.input.player(self.player) if self.player else self.world.input

    def _keys(self) -> tuple[str, ...]:
        if not self.action:
            raise BadValueError(f"KeyBinder({self.text!r}) has no action; give it one, as action='jump'")
        self._actions._current(self.action)
        return self._actions._keys_of(self.action)

    def _takes(self, key: str) -> bool:
        return self.device in ("any", "pad" if _is_pad(key) else "keyboard")

    def _lose_focus(self) -> None:
        self._patience = 0.0
        super()._lose_focus()

    def _listen(self, dt: float) -> bool:
        if not self.waiting:
            return False
        self._patience -= dt
        everyones = self.world.input.pressed_keys
        keys = [key for key in everyones if not _is_pad(key) or key in self._actions.pressed_keys]
        withhold_keys(self.world.input, set(everyones))
        key = next(filter(self._takes, keys), None)
        if key is not None or "escape" in keys:
            self._patience = 0.0
        if key is not None and "escape" not in keys:
            self._bind(key)
        return True

    def _bind(self, key: str) -> None:
        keys = self._keys()
        old = next((own for own in keys if _is_pad(own) == _is_pad(key)), None)
        if key == old:
            return
        rivals = [
            binder
            for binder in self.world.query(KeyBinder)
            if binder.action not in ("", self.action) and (binder.player == self.player or not _is_pad(key))
        ]
        self._set((key, *keys) if old is None else tuple(key if own == old else own for own in keys))
        for binder in rivals:
            if binder.entity.alive and key in (theirs := binder._keys()):
                binder._set(tuple(filter(None, (old if own == key else own for own in theirs))))

    def _set(self, keys: tuple[str, ...]) -> None:
        self._actions.bind(self.action, *keys)
        self._report(self._keys())


def _is_pad(key: str) -> bool:
    return key.startswith("pad_")

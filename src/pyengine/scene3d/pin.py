"""Keeping 2D things, such as name tags, at a place in the 3D world."""

from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.scene3d.attachment import BoneAttachment
from pyengine.scene3d.camera import Camera3D, shown_cameras
from pyengine.scene3d.placed import Placed

_OFF_SCREEN = -1e6


class Pin3D(Placed):
    """Keeps its entity's 2D transform where the first `Camera3D` shows its `Transform3D`.

    So its text, sprite or particles appear at that place, in front of everything, and at their 2D size.
    """


class Pins(Manager[Pin3D], phase=Phase.LATE, after=BoneAttachment):
    """Moves them all, with one look at the camera."""

    def update(self, dt: float) -> None:
        cameras = shown_cameras(self.world.query(Camera3D)) if self.components else []
        if not cameras:
            return
        lens, port = cameras[0]._own_lens(), cameras[0]._port()
        for pin in self.components:
            if pin.enabled:
                x, y = lens.on_screen(pin.transform3d.world_position, port) or (_OFF_SCREEN, _OFF_SCREEN)
                if (parent := pin.entity.parent) is not None:  # which may be pinned too
                    x, y = x - parent.world_transform.x, y - parent.world_transform.y
                pin.transform.x, pin.transform.y = x, y

"""Picking 3D entities with the mouse. `scene.py` imports this only for a world that has some."""

import math

from pyengine._core.ecs.entity import Entity
from pyengine._core.values.box import Box
from pyengine.scene3d.camera import Camera3D
from pyengine.scene3d.mesh import Drawable3D, Mesh
from pyengine.world.world import World


def pick_meshes(world: World, point: tuple[float, float], reach: float) -> list[Entity]:
    """What is shown at a point of the screen: the mesh under it, then those whose position is within reach.

    The second kind includes billboards, and meshes that rays pass through.
    """
    shown = [camera for camera in world.query(Camera3D) if camera.enabled and camera.image is None]
    insets = [camera for camera in shown if camera.viewport and Box(*camera._port()).collidepoint(point)]
    camera = insets[-1] if insets else next((camera for camera in shown if camera.viewport is None), None)
    if camera is None:
        return []
    gaps = {}
    for drawable in world.query(Drawable3D):
        position = drawable.transform3d.world_position
        if drawable.visible and not drawable.screen and math.isfinite(position.length()):
            spot = camera.world_to_screen(position)
            if spot is not None and math.dist(spot, point) <= reach:
                gaps[drawable.entity] = math.dist(spot, point)
    ray = camera.screen_to_ray(point)
    # A cast would wait for a model that is loading, and so change what the game sees next.
    is_loaded = all(mesh.model is None or mesh.model.ready for mesh in world.query(Mesh))
    if is_loaded and (hit := world.raycast_3d(*ray)) is not None:
        gaps[hit.other] = -1.0
    return sorted(gaps, key=gaps.__getitem__)

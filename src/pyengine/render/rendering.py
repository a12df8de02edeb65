"""Drawing a world: cameras' images, the 3D views, each 2D camera's view, and then what is on the screen.

`Stage` keeps one `Rendering` for each world. Each view is gathered into the core's draw list, which returns
batches for the device. Frames between ticks are interpolated from the positions that `remember` recorded,
except for whatever has teleported.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, TypeVar

from pyengine._core.render.drawlist import DrawList
from pyengine._core.render.members import running
from pyengine._core.support.errors import StateError
from pyengine.ecs.component import Component
from pyengine.graphics.camera import Camera, Shot, image_cameras, shown_cameras
from pyengine.graphics.light import Ambient
from pyengine.graphics.material import Material, PostEffect, Shaded
from pyengine.graphics.visual3d import Visual3D
from pyengine.render.device import Device, Surroundings
from pyengine.render.drawables import register_drawables
from pyengine.render.framing import Framing
from pyengine.render.lighting import Lighting
from pyengine.render.maps import Maps
from pyengine.render.painters import Painters
from pyengine.render.renderer import IDLE_HOOKS, Renderer
from pyengine.render.text_cache import TextCache
from pyengine.render.texture_pages import Region
from pyengine.render.textures import Textures
from pyengine.values.color import RGBA
from pyengine.world.view import Carrier, View
from pyengine.world.world import World

if TYPE_CHECKING:
    from pyengine.render.scene import SceneRendering
    from pyengine.scene3d.camera import Camera3D

_TELEPORT_SHARE = 0.25  # of the screen's longer side; a longer step in one tick is taken for a teleport
_LEAST_TELEPORT = 64.0  # pixels

_C = TypeVar("_C", bound=Component)


class Rendering:
    """The state for drawing one world, kept out of `Renderer` so that its subclasses may use any names."""

    def __init__(self, world: World, textures: Textures, text_cache: TextCache, cls: type[Renderer]) -> None:
        self.world = world
        self.draw_calls = 0
        self._textures = textures
        self._list = DrawList(world)
        self._maps = Maps(world, textures)
        painters = Painters(world, self._list.brush, textures, text_cache)
        register_drawables(self._list, self._maps, painters, textures, text_cache)
        self._lighting = Lighting(world, self._list)
        self._canvas = painters.canvas
        width, height = self.device.size
        self._whole, self._unmoved = (0, 0, width, height), Shot(width / 2, height / 2, 1.0, 0.0)
        self._teleport_distance = max(_TELEPORT_SHARE * max(width, height), _LEAST_TELEPORT)
        self._framing = Framing(world, self._teleport_distance)
        self._surroundings = Surroundings(world.assets, 0.0, textures.page_of)
        self._restores = world._restores
        self._view: View | None = None
        self._scene: SceneRendering | None = None
        self._open = True
        self._drawing = False
        # Of the frame that is being drawn.
        self._lag = 0.0
        self._ambient: Ambient | None = None
        self._calls = 0
        self.renderer = cls._make(self)

    @property
    def device(self) -> Device:
        return self._textures.device

    def remember(self) -> None:
        """Record the positions of drawables and cameras before a tick, for interpolation."""
        self._follow_restores()
        self._list.remember()
        self._framing.remember(self.world.query(Camera))
        if (scene := self._find_scene()) is not None:
            scene.remember()
        self.world._teleported = set()

    def prepare(self, lag: float, *, patient: bool) -> None:
        """Run the representations for the frame that `draw` is to draw. If `patient`, wait for resources."""
        if self._drawing:
            raise StateError("a frame was asked for while one was being drawn; let that one finish")
        if patient:
            self.world.wait_for_resources()
        if self._view is None and self.world._representations:
            self._view = View(self.world)
            self._list.add_parts(self._view.parts, Carrier, "id")
        if self._view is not None:
            self._view.refresh(lag)
            if patient:
                self._view.parts.wait_for_resources()

    def shader_users(self, *, even_optional: bool) -> list[Shaded | Visual3D]:
        """Some of its materials, post effects and 3D components, if it has any."""
        unless = None if even_optional else "optional"
        shaded = [found for world in self._worlds() for found in running(world, Shaded, 1, unless)]
        return [*self._visuals(), *shaded]

    def draw(self, background: RGBA, lag: float) -> None:
        """Draw the world as it was `lag` of a tick ago, from 0 to 1."""
        if not self._open:
            return
        self._follow_restores()
        self._drawing = True
        try:
            self._start_frame(lag)
            effects = [] if self.device.shaders is None else self._running(PostEffect)
            self._draw_images(background, effects)
            if self._scene is not None:
                effects = self._draw_scenes(self._scene, background, effects)
            self._draw_screen(background, effects)
            self.draw_calls = self._calls
        finally:
            self._drawing, self._ambient = False, None

    def cover(self, color: RGBA) -> None:
        """Blend a color over the whole frame."""
        width, height = self.device.size
        self._list.begin(width, height, *self._unmoved)
        self._list.paint(
            lambda: self._canvas.rectangle(width / 2, height / 2, width, height, color), True, True
        )
        self._finish(self.device, self._whole, None)

    def close(self) -> None:
        """Drop the representations."""
        self._open = False
        self.world._teleported = None
        if self._view is not None:
            self._view.close()

    def _follow_restores(self) -> None:
        if self._restores != self.world._restores:
            self._restores = self.world._restores
            self._framing.reset()
            self._list.reset()
            if self._scene is not None:
                self._scene.reset()

    def _visuals(self) -> list[Visual3D]:
        return [next(iter(query)) for world in self._worlds() if len(query := world.query(Visual3D))]

    def _find_scene(self) -> "SceneRendering | None":
        if self._scene is None and self._visuals():
            from pyengine.render.scene import SceneRendering

            self._scene = SceneRendering(self.world, self._running)
        return self._scene

    def _worlds(self) -> list[World]:
        return [self.world] if self._view is None else [self.world, self._view.parts]

    def _running(self, cls: type[_C]) -> list[_C]:
        """In order of spawning, and on one entity, of attachment."""
        return [
            found for world in self._worlds() for found in sorted(running(world, cls, sys.maxsize), key=_age)
        ]

    def _start_frame(self, lag: float) -> None:
        world = self.world
        self._textures.sweep()
        self._list.start_frame(lag, self._teleport_distance)
        for entity_id in world._teleported or ():
            self._list.forget(entity_id)
        self._framing.start_frame()
        self._maps.start_frame()
        self._lag, self._calls, self._ambient = lag, 0, next(iter(self._running(Ambient)), None)
        if self.device.shaders is not None:
            self._list.use_shaders(Material)
            time = world.time - (0 if world.paused else self._list.brush.lag / world.tick_rate)
            self._surroundings = Surroundings(self._surroundings.folder, time, self._textures.page_of)
            if (scene := self._find_scene()) is not None:
                scene.start_frame(self._worlds(), lag)

    def _draw_scenes(
        self, scene: "SceneRendering", background: RGBA, effects: list[PostEffect]
    ) -> list[PostEffect]:
        """Draw the 3D views. Returns the effects that are not one of those views' own."""
        for index, (camera, port) in enumerate(scene.views(self._whole)):
            if not self._open or not (camera is None or camera.entity.alive):
                continue
            own = [] if camera is None else _own(camera, effects)
            effects = [effect for effect in effects if all(effect is not other for other in own)]
            image = camera and camera._image
            with self.device.onto(self._textures.page_of(image)) if image else nullcontext(self.device) as on:
                if image or (index and port != self._whole):
                    on.clear(background, port)
                self._calls += scene.draw(on, camera, port, self._surroundings)
                self._apply(on, own, port)
        return effects

    def _draw_images(self, background: RGBA, effects: list[PostEffect]) -> None:
        for camera in image_cameras(self.world):
            if self._open and camera.entity.alive and (image := camera._image) is not None:
                with self.device.onto(self._textures.page_of(image)) as device:
                    self._draw_view(device, camera, camera._port(), background, with_screen=False)
                    self._apply(device, _own(camera, effects), camera._port())

    def _draw_screen(self, background: RGBA, effects: list[PostEffect]) -> None:
        device, whole = self.device, self._whole
        views: list[tuple[Camera | None, Region, list[PostEffect]]] = [
            (camera, camera._port(), _own(camera, effects)) for camera in shown_cameras(self.world)
        ] or [(None, whole, [])]
        shared = [effect for effect in effects if not _has_own_view(effect.entity.get(Camera))]
        early = [effect for effect in shared if not effect.screen]
        alone = len(views) == 1 and views[0][1:] == (whole, []) and not early  # then one pass draws it all
        for index, (camera, port, own) in enumerate(views):
            if camera is None or camera.entity.alive:  # a hook may have destroyed it
                self._draw_view(device, camera, port, background if index else None, with_screen=alone)
                self._apply(device, own, port)
        if not alone:
            self._apply(device, early, whole)
            self._list.begin(*device.size, *self._unmoved)
            self._list.gather(world=False, screen=True)
            self._paint(self.renderer.draw_overlay, screen=True, over=True)
            self._finish(device, whole, None)
        self._apply(device, [effect for effect in shared if effect.screen], whole)

    def _draw_view(
        self,
        device: Device,
        camera: Camera | None,
        port: Region,
        background: RGBA | None,
        *,
        with_screen: bool,
    ) -> None:
        if camera is None:
            self._list.begin(port[2], port[3], *self._unmoved)
        else:
            self._framing.begin(self._list, camera, port[2], port[3], self._lag)
        self._lighting.begin(port[2], port[3], self._ambient)
        self._paint(self.renderer.draw_background, camera, screen=False, over=False)
        self._list.gather(world=True, screen=with_screen)
        self._paint(self.renderer.draw_foreground, camera, screen=False, over=True)
        if with_screen:
            self._paint(self.renderer.draw_overlay, screen=True, over=True)
        if self._open:
            self._lighting.finish(device)
        self._finish(device, port, background)

    def _paint(self, hook: Callable[..., object], *arguments: object, screen: bool, over: bool) -> None:
        if getattr(hook, "__func__", None) not in IDLE_HOOKS:
            self._list.paint(lambda: hook(self._canvas, *arguments), screen, over)

    def _finish(self, device: Device, port: Region, background: RGBA | None) -> None:
        batches = self._list.finish()
        if not self._open:  # a hook has closed the game
            return
        if background is not None:
            device.clear(background, port)
        device.draw(port, self._list.batcher, batches, self._surroundings)
        self._calls += len(batches)

    def _apply(self, device: Device, effects: list[PostEffect], region: Region) -> None:
        for effect in effects:
            if self._open and device.shaders is not None:
                device.shaders.apply(effect, region, self._surroundings)


def _age(component: Component) -> tuple[int, int]:
    entity = component.entity
    return entity.id, next(at for at, other in enumerate(entity.components) if other is component)


def _has_own_view(camera: "Camera | Camera3D | None") -> bool:
    return camera is not None and (camera._viewport is not None or camera._image is not None)


def _own(camera: "Camera | Camera3D", effects: list[PostEffect]) -> list[PostEffect]:
    """The effects that apply to this camera's view alone."""
    return [effect for effect in effects if effect.entity == camera.entity and _has_own_view(camera)]

"""Drawing a stack of scenes on one screen, for `Game`."""

from collections.abc import Callable
from contextlib import ExitStack, suppress

from pyengine.backends.platform import Platform
from pyengine.ecs.determinism import unrecorded
from pyengine.ecs.quit import Quit
from pyengine.graphics.visual3d import Visual3D
from pyengine.render.device import DisplayError
from pyengine.render.renderer import Renderer
from pyengine.render.rendering import Rendering
from pyengine.render.text_cache import TextCache
from pyengine.render.textures import Textures
from pyengine.timing.task import describe
from pyengine.values.color import RGBA
from pyengine.world.scenes import Scenes
from pyengine.world.world import World


class Stage:
    """Keeps one renderer for each world on the scene stack, until that world is popped.

    Under the back end `"auto"`, it switches to OpenGL before the first frame that has a use for it.
    """

    def __init__(
        self,
        scenes: Scenes,
        platform: Platform,
        backend: str,
        renderer: type[Renderer],
        on_quit: Callable[[], None],
    ) -> None:
        self.scenes = scenes
        self._platform = platform
        self._no_opengl = ""  # why not, once that is known
        if backend == "sdl":
            self._no_opengl = 'this game has backend="sdl"; use "auto"'
        elif backend == "opengl":
            platform.use_opengl()
        elif platform.prefers_opengl:
            with suppress(DisplayError):  # a shader that needs it asks again, and is told why not
                platform.use_opengl()
        self._renderer_class = renderer
        self._on_quit = on_quit
        self._textures = Textures(platform.device)
        self._text_cache = TextCache(self._textures)
        self._renderers: dict[World, Rendering] = {}
        self._owned: dict[World, ExitStack] = {}
        self._interpolated: World | None = None  # the world whose frames are interpolated, if any

    def follow(self) -> None:
        """Catch up with pushes and pops. An empty stack keeps its last world, for a screenshot."""
        worlds = [*(list(self.scenes) or [self.scenes._latest]), *self.scenes._leaving]
        for world in worlds:
            if world not in self._renderers:
                self._add_world(world)
        for world in [world for world in self._renderers if world not in worlds]:
            self._remove_world(world)

    @property
    def renderer(self) -> Renderer:
        """The top world's renderer."""
        return self._renderers[self.scenes._latest].renderer

    def remember(self) -> None:
        """Record the top world's positions before a tick, so that frames can be interpolated."""
        self._interpolated = self.scenes._latest
        self._renderers[self._interpolated].remember()

    def stop_interpolating(self) -> None:
        """Turn interpolation off until the next `remember`."""
        self._interpolated = None

    def draw(self, background: RGBA, lag: float = 0.0, *, patient: bool) -> None:
        """Draw the top world as it was `lag` of a tick ago, over any that show through.

        If `patient`, it first waits for their resources.
        """
        self._textures.device = self._platform.device  # another, if the platform lost its context
        if self._interpolated is not self.scenes._latest:
            self._interpolated = None
        layers = [
            (self._renderers[world], lag * (world is self._interpolated)) for world in self.scenes._shown()
        ]
        for renderer, own_lag in layers:
            renderer.prepare(own_lag, patient=patient)
        if self._renderers:  # game code may have closed the game
            if self._platform.device.shaders is None:
                self._meet_needs([renderer for renderer, _ in layers])
            self._platform.device.clear(background)
            for renderer, own_lag in layers:
                renderer.draw(background, own_lag)
            if (fade := self.scenes._fade) is not None:
                layers[-1][0].cover(fade.cover(lag))

    def close(self) -> None:
        """Close every world's renderer. The screen frees the textures. Dropped worlds end now."""
        try:
            self._remove_worlds()
        finally:
            self.scenes._fade = None
            self.scenes._release_dropped(last=True)

    def _meet_needs(self, shown: list[Rendering]) -> None:
        if not self._no_opengl and any(each.shader_users(even_optional=True) for each in shown):
            try:
                self._platform.use_opengl()
            except DisplayError as error:
                self._no_opengl = str(error)
            self._textures.device = self._platform.device
        for each in shown if self._no_opengl else ():
            for user in each.shader_users(even_optional=False):
                who = f"{type(user).__name__} on {describe(user.entity)}"
                if isinstance(user, Visual3D):
                    raise DisplayError(f"{who} is drawn in 3D, but {self._no_opengl}")
                raise DisplayError(
                    f"{who} has a shader, but {self._no_opengl}. To go on without it, give it optional=True"
                )

    def _remove_worlds(self) -> None:
        with ExitStack() as all_of:
            for world in self._renderers:
                all_of.callback(self._remove_world, world)

    @unrecorded()
    def _add_world(self, world: World) -> None:
        renderer = self._renderers[world] = Rendering(
            world, self._textures, self._text_cache, self._renderer_class
        )
        owned = self._owned[world] = ExitStack()
        owned.callback(renderer.close)
        owned.callback(world.subscribe(Quit, lambda _: self._on_quit()).cancel)
        world._screen_size = self._platform.device.size

    @unrecorded()
    def _remove_world(self, world: World) -> None:
        del self._renderers[world]
        if self._interpolated is world:  # or it would count as kept
            self._interpolated = None
        self._owned.pop(world).close()

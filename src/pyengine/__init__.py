"""A 2D game engine that runs ordinary Python components at native speed.

The names listed here are the whole public API; every submodule is private.
"""

import typing as _typing

from pyengine import typesetting as _typesetting
from pyengine._core.entity import Entity
from pyengine._core.errors import DeadEntityError, EngineError, LimitError, MissingComponentError, OrderError
from pyengine._core.events import Destroyed, Loaded, Spawned, Unloaded
from pyengine._core.messages import Subscription
from pyengine._core.placement import WorldTransform
from pyengine._core.query import Query
from pyengine.actions import Actions
from pyengine.audio.audio import Audio
from pyengine.audio.voice import Voice
from pyengine.color import Color
from pyengine.component import Component, Transform
from pyengine.components import focus as _focus  # noqa: F401  (defining the buttons' manager registers it)
from pyengine.components.animation import Animation, AnimationEnded, Clip
from pyengine.components.backdrop import Backdrop
from pyengine.components.body import Body, Hit, Landed
from pyengine.components.button import Activated, Button, Focused
from pyengine.components.camera import Camera
from pyengine.components.canvas import Canvas, Drawing
from pyengine.components.collider import Collider, Touch, Untouch
from pyengine.components.controls import KeyMovement, MouseLook
from pyengine.components.dice import Dice
from pyengine.components.expiry import DestroyOutsideCamera, Lifetime
from pyengine.components.figures import Line, Polygon
from pyengine.components.grid import CellShape, GridCollider
from pyengine.components.health import Damage, Died, Health, Hurt
from pyengine.components.label import Label
from pyengine.components.locomotion import Bounce, Patrol, Platformer, TopDown
from pyengine.components.particles import Particles
from pyengine.components.rigid_body import RigidBody
from pyengine.components.shape import Shape
from pyengine.components.speaker import Speaker
from pyengine.components.sprite import Sprite
from pyengine.components.steering import Controls
from pyengine.components.streamed import Streamed
from pyengine.components.text import Text
from pyengine.explain import Explanation
from pyengine.fields import sibling
from pyengine.handlers import on
from pyengine.input import Input
from pyengine.manager import Manager
from pyengine.mouse import Mouse
from pyengine.order import Phase
from pyengine.prefabs import Recipe, prefab
from pyengine.quit import Quit
from pyengine.rect import Rect
from pyengine.representation import Representation
from pyengine.resources import media as _media
from pyengine.resources.media import Font, Image, Music, Sound
from pyengine.resources.resource import Resource, ResourceError
from pyengine.resources.sheet import Sheet
from pyengine.scenes import Scenes
from pyengine.space import RayHit, Space
from pyengine.space import plug_in as _plug_in_collision
from pyengine.tiled.element import MapError
from pyengine.timing.task import Task
from pyengine.timing.waits import next_tick, receive, sleep, until
from pyengine.world import World

__all__ = [
    "Actions",
    "Activated",
    "Animation",
    "AnimationEnded",
    "Audio",
    "Backdrop",
    "Body",
    "Bounce",
    "Button",
    "Camera",
    "Canvas",
    "CellShape",
    "Clip",
    "Collider",
    "Color",
    "Component",
    "Controls",
    "Damage",
    "DeadEntityError",
    "DestroyOutsideCamera",
    "Destroyed",
    "Dice",
    "Died",
    "DisplayError",
    "Drawing",
    "EngineError",
    "Entity",
    "Explanation",
    "Focused",
    "Font",
    "Game",
    "GridCollider",
    "Health",
    "Hit",
    "Hurt",
    "Image",
    "ImageLayer",
    "Input",
    "KeyMovement",
    "Label",
    "Landed",
    "Level",
    "Lifetime",
    "LimitError",
    "Line",
    "Loaded",
    "Manager",
    "MapError",
    "MapObject",
    "MissingComponentError",
    "Mouse",
    "MouseLook",
    "Music",
    "OrderError",
    "Particles",
    "Patrol",
    "Phase",
    "Platformer",
    "Polygon",
    "Query",
    "Quit",
    "RayHit",
    "Recipe",
    "Rect",
    "Renderer",
    "Representation",
    "Resource",
    "ResourceError",
    "RigidBody",
    "Scenes",
    "Shape",
    "Sheet",
    "Sound",
    "Space",
    "Spawned",
    "Speaker",
    "Sprite",
    "Streamed",
    "Subscription",
    "Task",
    "Text",
    "Tile",
    "TileLayer",
    "TileSprite",
    "TopDown",
    "Touch",
    "Transform",
    "Unloaded",
    "Untouch",
    "Voice",
    "World",
    "WorldTransform",
    "next_tick",
    "on",
    "prefab",
    "receive",
    "run",
    "sibling",
    "sleep",
    "until",
]


def _sdl_decoders() -> _media.Decoders:
    from pyengine.sdl import decoders

    return decoders


def _sdl_face(font: Font, size: int) -> _typesetting.Face:
    from pyengine.sdl.faces import open_face

    return open_face(font, size)


_media.plug_in(_sdl_decoders)
_typesetting.plug_in(_sdl_face)
_plug_in_collision(Collider, Body)

# These need SDL, which a world alone does not, so they are imported when first used.
_LAZY = {
    "DisplayError": "pyengine.sdl.errors",
    "Game": "pyengine.sdl.game",
    "Renderer": "pyengine.sdl.renderer",
    "run": "pyengine.sdl.game",
}
# And these need the map reader, which is slow to import for a game that has no maps.
_LAZY |= dict.fromkeys(("ImageLayer", "Tile", "TileLayer", "TileSprite"), "pyengine.components.maps.layers")
_LAZY |= {"Level": "pyengine.components.maps.level", "MapObject": "pyengine.components.maps.objects"}

if _typing.TYPE_CHECKING:
    from pyengine.components.maps.layers import ImageLayer, Tile, TileLayer, TileSprite
    from pyengine.components.maps.level import Level
    from pyengine.components.maps.objects import MapObject
    from pyengine.sdl.errors import DisplayError
    from pyengine.sdl.game import Game, run
    from pyengine.sdl.renderer import Renderer
else:

    def __getattr__(name):
        import importlib

        if name not in _LAZY:
            raise AttributeError(f"module 'pyengine' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)

    def __dir__():
        return sorted({*globals(), *_LAZY})

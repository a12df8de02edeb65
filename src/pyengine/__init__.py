"""A 2D game engine that runs ordinary Python components at native speed.

The names listed here are the whole public API; every submodule is private.
"""

from pyengine._core.entity import Entity
from pyengine._core.errors import DeadEntityError, EngineError, LimitError, MissingComponentError, OrderError
from pyengine._core.events import Destroyed, Spawned
from pyengine._core.messages import Subscription
from pyengine._core.query import Query
from pyengine.color import Color
from pyengine.component import Component, Transform
from pyengine.components.body import Body, Hit, Landed
from pyengine.components.camera import Camera
from pyengine.components.collider import Collider, Touch, Untouch
from pyengine.components.shape import Shape
from pyengine.explain import Explanation
from pyengine.fields import sibling
from pyengine.handlers import on
from pyengine.input import Input
from pyengine.manager import Manager
from pyengine.order import Phase
from pyengine.quit import Quit
from pyengine.rect import Rect
from pyengine.resources import media as _media
from pyengine.resources.media import Font, Image, Sound
from pyengine.resources.resource import Resource, ResourceError
from pyengine.space import Space
from pyengine.world import World

__all__ = [
    "Body",
    "Camera",
    "Collider",
    "Color",
    "Component",
    "DeadEntityError",
    "Destroyed",
    "EngineError",
    "Entity",
    "Explanation",
    "Font",
    "Hit",
    "Image",
    "Input",
    "Landed",
    "LimitError",
    "Manager",
    "MissingComponentError",
    "OrderError",
    "Phase",
    "Query",
    "Quit",
    "Rect",
    "Resource",
    "ResourceError",
    "Shape",
    "Sound",
    "Space",
    "Spawned",
    "Subscription",
    "Touch",
    "Transform",
    "Untouch",
    "World",
    "on",
    "sibling",
]


def _sdl_decoders() -> _media.Decoders:
    from pyengine.sdl import decoders

    return decoders


_media.plug_in(_sdl_decoders)

"""A 2D game engine that runs ordinary Python components at native speed.

The names listed here are the whole public API; every submodule is private.
"""

import typing as _typing

from pyengine import typesetting as _typesetting
from pyengine._core.bounds import Bounds
from pyengine._core.boxes import Box
from pyengine._core.entity import Entity
from pyengine._core.errors import (
    DeadEntityError,
    EngineError,
    LimitError,
    MissingComponentError,
    OrderError,
    SaveError,
)
from pyengine._core.events import Destroyed, Loaded, Restored, Spawned, Unloaded
from pyengine._core.messages import Subscription
from pyengine._core.placement import WorldTransform
from pyengine._core.query import Query
from pyengine._core.vectors import Vec2
from pyengine.component import Component, Transform
from pyengine.fields import sibling
from pyengine.handlers import on
from pyengine.manager import Manager
from pyengine.order import Phase
from pyengine.resources import media as _media
from pyengine.resources.media import Font, Image, Music, Sound
from pyengine.resources.resource import Resource, ResourceError
from pyengine.transients import transient

__all__ = [
    "Actions",
    "Activated",
    "Animation",
    "AnimationEnded",
    "Audio",
    "Backdrop",
    "Body",
    "Bounce",
    "Bounds",
    "Box",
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
    "DivergenceError",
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
    "Renderer",
    "Representation",
    "Resource",
    "ResourceError",
    "Restored",
    "RigidBody",
    "SaveError",
    "Scenes",
    "Shape",
    "Sheet",
    "Snapshot",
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
    "Vec2",
    "Voice",
    "World",
    "WorldTransform",
    "evolved",
    "next_tick",
    "on",
    "prefab",
    "receive",
    "replay",
    "run",
    "sibling",
    "sleep",
    "transient",
    "until",
    "user_folder",
]


def _sdl_decoders() -> _media.Decoders:
    from pyengine.sdl import decoders

    return decoders


def _sdl_face(font: Font, size: int) -> _typesetting.Face:
    from pyengine.sdl.faces import open_face

    return open_face(font, size)


_media.plug_in(_sdl_decoders)
_typesetting.plug_in(_sdl_face)

# The rest is imported when first used, so that a program waits only for what it needs, and a world alone
# never loads SDL. Each name is here twice: for Python, and below for type checkers.
_LAZY = {
    "actions": "Actions",
    "audio.audio": "Audio",
    "audio.voice": "Voice",
    "color": "Color",
    "components.animation": "Animation AnimationEnded Clip",
    "components.backdrop": "Backdrop",
    "components.body": "Body Hit Landed",
    "components.button": "Activated Focused",
    "components.camera": "Camera",
    "components.canvas": "Canvas Drawing",
    "components.collider": "Collider Touch Untouch",
    "components.controls": "Controls",
    "components.dice": "Dice",
    "components.expiry": "DestroyOutsideCamera Lifetime",
    "components.figures": "Line Polygon",
    "components.focus": "Button",  # with its manager
    "components.grid": "CellShape GridCollider",
    "components.health": "Damage Died Health Hurt",
    "components.key_movement": "KeyMovement MouseLook",
    "components.label": "Label",
    "components.locomotion": "Bounce Patrol Platformer TopDown",
    "components.maps.layers": "ImageLayer Tile TileLayer TileSprite",
    "components.maps.level": "Level",
    "components.maps.objects": "MapObject",
    "components.particles": "Particles",
    "components.rigid_body": "RigidBody",
    "components.shape": "Shape",
    "components.speaker": "Speaker",
    "components.sprite": "Sprite",
    "components.streamed": "Streamed",
    "components.text": "Text",
    "compiler.explain": "Explanation",
    "input": "Input",
    "mouse": "Mouse",
    "prefabs": "Recipe prefab",
    "quit": "Quit",
    "recordings.player": "DivergenceError replay",
    "representation": "Representation",
    "resources.sheet": "Sheet",
    "saves.evolution": "evolved",
    "saves.folders": "user_folder",
    "saves.snapshot": "Snapshot",
    "scenes": "Scenes",
    "sdl.errors": "DisplayError",
    "sdl.game": "Game run",
    "sdl.renderer": "Renderer",
    "space": "RayHit Space",
    "tiled.element": "MapError",
    "timing.task": "Task",
    "timing.waits": "next_tick receive sleep until",
    "world": "World",
}

if _typing.TYPE_CHECKING:
    from pyengine.actions import Actions
    from pyengine.audio.audio import Audio
    from pyengine.audio.voice import Voice
    from pyengine.color import Color
    from pyengine.compiler.explain import Explanation
    from pyengine.components.animation import Animation, AnimationEnded, Clip
    from pyengine.components.backdrop import Backdrop
    from pyengine.components.body import Body, Hit, Landed
    from pyengine.components.button import Activated, Button, Focused
    from pyengine.components.camera import Camera
    from pyengine.components.canvas import Canvas, Drawing
    from pyengine.components.collider import Collider, Touch, Untouch
    from pyengine.components.controls import Controls
    from pyengine.components.dice import Dice
    from pyengine.components.expiry import DestroyOutsideCamera, Lifetime
    from pyengine.components.figures import Line, Polygon
    from pyengine.components.grid import CellShape, GridCollider
    from pyengine.components.health import Damage, Died, Health, Hurt
    from pyengine.components.key_movement import KeyMovement, MouseLook
    from pyengine.components.label import Label
    from pyengine.components.locomotion import Bounce, Patrol, Platformer, TopDown
    from pyengine.components.maps.layers import ImageLayer, Tile, TileLayer, TileSprite
    from pyengine.components.maps.level import Level
    from pyengine.components.maps.objects import MapObject
    from pyengine.components.particles import Particles
    from pyengine.components.rigid_body import RigidBody
    from pyengine.components.shape import Shape
    from pyengine.components.speaker import Speaker
    from pyengine.components.sprite import Sprite
    from pyengine.components.streamed import Streamed
    from pyengine.components.text import Text
    from pyengine.input import Input
    from pyengine.mouse import Mouse
    from pyengine.prefabs import Recipe, prefab
    from pyengine.quit import Quit
    from pyengine.recordings.player import DivergenceError, replay
    from pyengine.representation import Representation
    from pyengine.resources.sheet import Sheet
    from pyengine.saves.evolution import evolved
    from pyengine.saves.folders import user_folder
    from pyengine.saves.snapshot import Snapshot
    from pyengine.scenes import Scenes
    from pyengine.sdl.errors import DisplayError
    from pyengine.sdl.game import Game, run
    from pyengine.sdl.renderer import Renderer
    from pyengine.space import RayHit, Space
    from pyengine.tiled.element import MapError
    from pyengine.timing.task import Task
    from pyengine.timing.waits import next_tick, receive, sleep, until
    from pyengine.world import World
else:

    def __getattr__(name):
        import importlib

        for module, names in _LAZY.items():
            if name in names.split():
                value = globals()[name] = getattr(importlib.import_module(f"pyengine.{module}"), name)
                return value
        if name == "Rect":
            raise AttributeError(
                "module 'pyengine' has no attribute 'Rect'; use pe.Box(x, y, width, height), which is like "
                "pygame's, or pe.Bounds(left, top, right, bottom), which is what pe.Rect was"
            )
        raise AttributeError(f"module 'pyengine' has no attribute {name!r}")

    def __dir__():
        return [*__all__, *(name for name in globals() if name.startswith("__"))]

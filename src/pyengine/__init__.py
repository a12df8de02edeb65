"""A 2D and 3D game engine that runs ordinary Python components at native speed.

The names listed here are the whole public API; every submodule is private.
"""

import typing as _typing

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.events import Destroyed, Loaded, Restored, Spawned, Unloaded
from pyengine._core.ecs.messages import Subscription
from pyengine._core.ecs.query import Query
from pyengine._core.storage.world_transform import WorldTransform
from pyengine._core.support.errors import (
    DeadEntityError,
    EngineError,
    LimitError,
    MissingComponentError,
    OrderError,
    SaveError,
)
from pyengine._core.values.bounds import Bounds
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.backends import host as _host
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.fields import sibling
from pyengine.ecs.handlers import on
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.ecs.transients import transient
from pyengine.graphics import text_layout as _typesetting
from pyengine.graphics import unicode_rules as _unicode
from pyengine.resources import media as _media
from pyengine.resources.media import Font, Image, Music, Sound
from pyengine.resources.resource import Resource, ResourceError

__all__ = [
    "CRT",
    "Actions",
    "Activated",
    "Ambient",
    "AmbientLight",
    "Anchor",
    "Animation",
    "Animation3D",
    "AnimationEnded",
    "Arrived",
    "Audio",
    "Backdrop",
    "Billboard",
    "Bloom",
    "Blur",
    "Body",
    "BoneAttachment",
    "Bounce",
    "Bounds",
    "Box",
    "BoxTrigger",
    "Button",
    "Camera",
    "Camera3D",
    "Canvas",
    "CellShape",
    "Changed",
    "Checkbox",
    "Clip",
    "Collider",
    "Color",
    "Column",
    "Component",
    "Controls",
    "Crushed",
    "Damage",
    "DeadEntityError",
    "DestroyOutsideCamera",
    "Destroyed",
    "Dice",
    "Died",
    "DisplayError",
    "Dissolve",
    "DivergenceError",
    "Draggable",
    "Drawing",
    "DropTarget",
    "Dropped",
    "EngineError",
    "Entity",
    "Environment",
    "Explanation",
    "Flash",
    "FlyMovement",
    "Focused",
    "Fog",
    "Font",
    "Game",
    "Grid",
    "GridCollider",
    "Health",
    "Hit",
    "Hurt",
    "Image",
    "ImageLayer",
    "Input",
    "KeyBinder",
    "KeyMovement",
    "Label",
    "Landed",
    "Level",
    "Lifetime",
    "Light",
    "LimitError",
    "Line",
    "Loaded",
    "Manager",
    "MapError",
    "MapObject",
    "Material",
    "Mesh",
    "MissingComponentError",
    "Model",
    "Mouse",
    "MouseLook",
    "MouseLook3D",
    "Music",
    "NavAgent",
    "NavGrid",
    "OrderError",
    "Outline",
    "PaletteSwap",
    "Panel",
    "Particles",
    "Patrol",
    "Phase",
    "Pin3D",
    "PixelImage",
    "Platformer",
    "PointLight",
    "Polygon",
    "PostEffect",
    "Quat",
    "Query",
    "Quit",
    "Ray",
    "RayHit",
    "RayHit3D",
    "Recipe",
    "Renderer",
    "Representation",
    "Resource",
    "ResourceError",
    "Restored",
    "RichText",
    "RigidBody",
    "Row",
    "SaveError",
    "Scenes",
    "Scroll",
    "Settings",
    "ShaderError",
    "Shape",
    "Sheet",
    "Skybox",
    "Slider",
    "Snapshot",
    "Sound",
    "Space",
    "Spawned",
    "Speaker",
    "SphereTrigger",
    "Sprite",
    "Streamed",
    "Subscription",
    "Sun",
    "Task",
    "Text",
    "TextField",
    "Tile",
    "TileLayer",
    "TileSprite",
    "Tooltip",
    "TopDown",
    "Touch",
    "Transform",
    "Transform3D",
    "Unloaded",
    "Untouch",
    "Vec2",
    "Vec3",
    "Voice",
    "Window",
    "World",
    "WorldTransform",
    "draw_as",
    "evolved",
    "load_data",
    "moved_files",
    "next_tick",
    "on",
    "prefab",
    "receive",
    "replay",
    "run",
    "save_data",
    "save_info",
    "sibling",
    "sleep",
    "transient",
    "until",
    "user_folder",
]


_media.plug_in(_host.decoders)
_typesetting.plug_in(_host.open_face)
_unicode.plug_in(_host.text_rules)

# The rest is imported when first used, so that a program waits only for what it needs, and a world alone
# never loads SDL. Each name is here twice: for Python, and below for type checkers.
_LAZY = {
    "_core.values.quat": "Quat",
    "_core.values.vec3": "Vec3",
    "app.game": "Game run",
    "audio.audio": "Audio",
    "audio.speaker": "Speaker",
    "audio.voice": "Voice",
    "compiler.explain": "Explanation",
    "ecs.prefabs": "Recipe prefab",
    "ecs.quit": "Quit",
    "gameplay.controls": "Controls",
    "gameplay.dice": "Dice",
    "gameplay.expiry": "DestroyOutsideCamera Lifetime",
    "gameplay.health": "Damage Died Health Hurt",
    "gameplay.key_movement": "KeyMovement MouseLook",
    "gameplay.locomotion": "Bounce Patrol Platformer TopDown",
    "gameplay.streamed": "Streamed",
    "graphics.animation": "Animation AnimationEnded",
    "graphics.backdrop": "Backdrop",
    "graphics.camera": "Camera",
    "graphics.canvas": "Canvas Drawing",
    "graphics.draw_as": "draw_as",
    "graphics.effects": "CRT Bloom Blur Dissolve Flash Outline PaletteSwap",
    "graphics.figures": "Line Polygon",
    "graphics.light": "Ambient Light",
    "graphics.material": "Material PostEffect",
    "graphics.particles": "Particles",
    "graphics.representation": "Representation",
    "graphics.rich_text": "RichText",
    "graphics.shape": "Shape",
    "graphics.sprite": "Sprite",
    "graphics.text": "Text",
    "input.actions": "Actions",
    "input.input": "Input",
    "input.mouse": "Mouse",
    "learning.environment": "Environment",
    "navigation.agent": "Arrived NavAgent",
    "navigation.grid": "NavGrid",
    "physics.body": "Body Crushed Hit Landed",
    "physics.collider": "Collider Touch Untouch",
    "physics.grid": "CellShape GridCollider",
    "physics.rigid_body": "RigidBody",
    "physics.space": "RayHit Space",
    "recordings.player": "DivergenceError replay",
    "render.device": "DisplayError ShaderError",
    "render.renderer": "Renderer",
    "resources.clip": "Clip",
    "resources.model": "Model",
    "resources.pixel_image": "PixelImage",
    "resources.sheet": "Sheet",
    "saves.data": "load_data save_data",
    "saves.evolution": "evolved",
    "saves.folders": "moved_files",
    "saves.reader": "save_info",
    "saves.settings": "Settings",
    "saves.user_folder": "user_folder",
    "saves.snapshot": "Snapshot",
    "scene3d.flying": "FlyMovement MouseLook3D",
    "scene3d.transform": "Transform3D",
    "scene3d.animation": "Animation3D",
    "scene3d.attachment": "BoneAttachment",
    "scene3d.camera": "Camera3D Ray",
    "scene3d.lights": "AmbientLight Fog PointLight Skybox Sun",
    "scene3d.mesh": "Billboard Mesh",
    "scene3d.pin": "Pin3D",
    "scene3d.rays": "RayHit3D",
    "scene3d.triggers": "BoxTrigger SphereTrigger",
    "tilemap.layers": "ImageLayer Tile TileLayer TileSprite",
    "tilemap.level": "Level",
    "tilemap.objects": "MapObject",
    "tilemap.tiled.element": "MapError",
    "timing.task": "Task",
    "timing.waits": "next_tick receive sleep until",
    "ui.control": "Activated Changed Focused",
    "ui.dragging": "Dropped",
    "ui.kit": "Anchor Button Checkbox Column Draggable DropTarget Grid KeyBinder Panel Row Scroll Slider "
    "TextField Tooltip",
    "ui.label": "Label",
    "values.color": "Color",
    "world.scenes": "Scenes",
    "world.window": "Window",
    "world.world": "World",
}

if _typing.TYPE_CHECKING:
    from pyengine._core.values.quat import Quat
    from pyengine._core.values.vec3 import Vec3
    from pyengine.app.game import Game, run
    from pyengine.audio.audio import Audio
    from pyengine.audio.speaker import Speaker
    from pyengine.audio.voice import Voice
    from pyengine.compiler.explain import Explanation
    from pyengine.ecs.prefabs import Recipe, prefab
    from pyengine.ecs.quit import Quit
    from pyengine.gameplay.controls import Controls
    from pyengine.gameplay.dice import Dice
    from pyengine.gameplay.expiry import DestroyOutsideCamera, Lifetime
    from pyengine.gameplay.health import Damage, Died, Health, Hurt
    from pyengine.gameplay.key_movement import KeyMovement, MouseLook
    from pyengine.gameplay.locomotion import Bounce, Patrol, Platformer, TopDown
    from pyengine.gameplay.streamed import Streamed
    from pyengine.graphics.animation import Animation, AnimationEnded
    from pyengine.graphics.backdrop import Backdrop
    from pyengine.graphics.camera import Camera
    from pyengine.graphics.canvas import Canvas, Drawing
    from pyengine.graphics.draw_as import draw_as
    from pyengine.graphics.effects import CRT, Bloom, Blur, Dissolve, Flash, Outline, PaletteSwap
    from pyengine.graphics.figures import Line, Polygon
    from pyengine.graphics.light import Ambient, Light
    from pyengine.graphics.material import Material, PostEffect
    from pyengine.graphics.particles import Particles
    from pyengine.graphics.representation import Representation
    from pyengine.graphics.rich_text import RichText
    from pyengine.graphics.shape import Shape
    from pyengine.graphics.sprite import Sprite
    from pyengine.graphics.text import Text
    from pyengine.input.actions import Actions
    from pyengine.input.input import Input
    from pyengine.input.mouse import Mouse
    from pyengine.learning.environment import Environment
    from pyengine.navigation.agent import Arrived, NavAgent
    from pyengine.navigation.grid import NavGrid
    from pyengine.physics.body import Body, Crushed, Hit, Landed
    from pyengine.physics.collider import Collider, Touch, Untouch
    from pyengine.physics.grid import CellShape, GridCollider
    from pyengine.physics.rigid_body import RigidBody
    from pyengine.physics.space import RayHit, Space
    from pyengine.recordings.player import DivergenceError, replay
    from pyengine.render.device import DisplayError, ShaderError
    from pyengine.render.renderer import Renderer
    from pyengine.resources.clip import Clip
    from pyengine.resources.model import Model
    from pyengine.resources.pixel_image import PixelImage
    from pyengine.resources.sheet import Sheet
    from pyengine.saves.data import load_data, save_data
    from pyengine.saves.evolution import evolved
    from pyengine.saves.folders import moved_files
    from pyengine.saves.reader import save_info
    from pyengine.saves.settings import Settings
    from pyengine.saves.snapshot import Snapshot
    from pyengine.saves.user_folder import user_folder
    from pyengine.scene3d.animation import Animation3D
    from pyengine.scene3d.attachment import BoneAttachment
    from pyengine.scene3d.camera import Camera3D, Ray
    from pyengine.scene3d.flying import FlyMovement, MouseLook3D
    from pyengine.scene3d.lights import AmbientLight, Fog, PointLight, Skybox, Sun
    from pyengine.scene3d.mesh import Billboard, Mesh
    from pyengine.scene3d.pin import Pin3D
    from pyengine.scene3d.rays import RayHit3D
    from pyengine.scene3d.transform import Transform3D
    from pyengine.scene3d.triggers import BoxTrigger, SphereTrigger
    from pyengine.tilemap.layers import ImageLayer, Tile, TileLayer, TileSprite
    from pyengine.tilemap.level import Level
    from pyengine.tilemap.objects import MapObject
    from pyengine.tilemap.tiled.element import MapError
    from pyengine.timing.task import Task
    from pyengine.timing.waits import next_tick, receive, sleep, until
    from pyengine.ui.control import Activated, Changed, Focused
    from pyengine.ui.dragging import Dropped
    from pyengine.ui.kit import (
        Anchor,
        Button,
        Checkbox,
        Column,
        Draggable,
        DropTarget,
        Grid,
        KeyBinder,
        Panel,
        Row,
        Scroll,
        Slider,
        TextField,
        Tooltip,
    )
    from pyengine.ui.label import Label
    from pyengine.values.color import Color
    from pyengine.world.scenes import Scenes
    from pyengine.world.window import Window
    from pyengine.world.world import World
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

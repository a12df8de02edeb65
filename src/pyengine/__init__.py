"""A 2D game engine that runs ordinary Python components at native speed.

The names listed here are the whole public API; every submodule is private.
"""

from pyengine._core.entity import Entity
from pyengine._core.errors import DeadEntityError, EngineError, LimitError, MissingComponentError, OrderError
from pyengine._core.events import Destroyed, Spawned
from pyengine._core.messages import Subscription
from pyengine._core.query import Query
from pyengine.component import Component, Transform
from pyengine.fields import sibling
from pyengine.handlers import on
from pyengine.manager import Manager
from pyengine.order import Phase
from pyengine.world import World

__all__ = [
    "Component",
    "DeadEntityError",
    "Destroyed",
    "EngineError",
    "Entity",
    "LimitError",
    "Manager",
    "MissingComponentError",
    "OrderError",
    "Phase",
    "Query",
    "Spawned",
    "Subscription",
    "Transform",
    "World",
    "on",
    "sibling",
]

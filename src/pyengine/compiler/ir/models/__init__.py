"""Plain-Python equivalents of the engine's extension methods, which the compiler inlines in their place."""

from pyengine.compiler.ir.models import boxes, linked, vectors
from pyengine.compiler.ir.models.registry import MODELS, Kind, Model

__all__ = ["MODELS", "Kind", "Model", "boxes", "linked", "vectors"]

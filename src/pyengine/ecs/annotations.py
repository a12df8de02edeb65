"""Reading a class's annotations, whether they are objects, strings or forward references."""

import ast
import builtins
import sys
import typing
from collections import ChainMap
from collections.abc import Callable, Iterator
from types import FrameType, UnionType
from typing import Annotated, Any, Final, ForwardRef, Union


def own_annotations(cls: type) -> dict[str, Any]:
    """The annotations in the class's own body, unevaluated where they were written so."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(cls, format=annotationlib.Format.FORWARDREF)
    return dict(vars(cls).get("__annotations__", {}))


class Scope:
    """The names that a class statement could see, the locals of enclosing functions included.

    It keeps those functions' frames, so that a class defined further down is found; drop it soon.
    """

    def __init__(self, cls: type) -> None:
        self._cls = cls
        self._frames = list(_enclosing_frames(cls))

    def evaluate(self, annotation: Any, find_missing: Callable[[str], Any] | None = None) -> Any:
        """The annotation as an object, without `Annotated` or `Final`. NameError if it names nothing."""
        for _ in range(8):  # a quoted annotation under `from __future__` is a string in a string
            if isinstance(annotation, ForwardRef):
                annotation = annotation.__forward_arg__
            elif isinstance(annotation, str):
                annotation = self._evaluate_text(annotation, find_missing)
            elif typing.get_origin(annotation) in (Annotated, Final):
                annotation = typing.get_args(annotation)[0]
            elif type(annotation).__name__ == "TypeAliasType":
                annotation = annotation.__value__
            else:
                break
        return annotation

    def outline(self, annotation: Any) -> Any:
        """As `evaluate`; but for what cannot be evaluated yet, only what stands before its `[`, or None."""
        try:
            return self.evaluate(annotation)
        except Exception:
            head, bracket, _ = str(getattr(annotation, "__forward_arg__", annotation)).partition("[")
            return self.outline(head) if bracket else None

    def alternatives(self, annotation: Any, find_missing: Callable[[str], Any]) -> list[Any]:
        """The members of a union, each evaluated; anything else is a union of one."""
        annotation = self.evaluate(annotation, find_missing)
        if typing.get_origin(annotation) not in (Union, UnionType):
            return [annotation]
        return [self.evaluate(member, find_missing) for member in typing.get_args(annotation)]

    def _evaluate_text(self, text: str, find_missing: Callable[[str], Any] | None) -> Any:
        module = sys.modules.get(self._cls.__module__)
        names = ChainMap[str, Any](
            {self._cls.__name__: self._cls},
            *(frame.f_locals for frame in self._frames),
            *(frame.f_globals for frame in self._frames[:1]),
            vars(module) if module else {},
            vars(builtins),
            dict(vars(self._cls)),
        )
        tree = ast.parse(text.strip(), mode="eval")
        if find_missing:
            used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
            names.update({name: find_missing(name) for name in sorted(used) if name not in names})
        return eval(compile(tree, "<annotation>", "eval"), {}, names)


def _enclosing_frames(cls: type) -> Iterator[FrameType]:
    """The running frames, innermost first, of the code that lexically contains the class."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_globals.get("__name__", "builtins") == cls.__module__:
            name = frame.f_code.co_qualname
            if name == "<module>":
                yield frame
                return
            if cls.__qualname__.startswith(f"{name}."):
                yield frame
        frame = frame.f_back

"""The public widgets. They are imported from here, so that their managers are always defined."""

from pyengine.ui.anchor import Anchor
from pyengine.ui.button import Button
from pyengine.ui.checkbox import Checkbox
from pyengine.ui.container import Panel
from pyengine.ui.dragging import Draggable, DropTarget
from pyengine.ui.elements import Layouts
from pyengine.ui.key_binder import KeyBinder
from pyengine.ui.scroll import Scroll
from pyengine.ui.slider import Slider
from pyengine.ui.stacks import Column, Grid, Row
from pyengine.ui.text_field import TextField
from pyengine.ui.tooltip import Tooltip

__all__ = [
    "Anchor",
    "Button",
    "Checkbox",
    "Column",
    "Draggable",
    "DropTarget",
    "Grid",
    "KeyBinder",
    "Layouts",
    "Panel",
    "Row",
    "Scroll",
    "Slider",
    "TextField",
    "Tooltip",
]

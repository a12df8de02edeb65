from collections import OrderedDict
from typing import Any

class EntitiesById(OrderedDict[int, Any]):
    shuffled: bool

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

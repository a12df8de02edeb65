from pyengine.tools.shipping.needs import EXTRAS, collect

# The engine's own imports of these do not count; `collect` adds those that the game uses.
excludedimports = [*EXTRAS, "typing_extensions"]
hook = collect

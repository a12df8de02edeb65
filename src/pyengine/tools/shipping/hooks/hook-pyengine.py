from pyengine.tools.shipping.needs import EXTRAS, collect

# The engine's own imports of these do not count; `collect` adds the extras that the game uses.
excludedimports = [
    *EXTRAS,
    "llvmlite",
    "typing_extensions",
    "pyengine.tools.developing",
    "pyengine.backends.web",
]
hiddenimports = ["_cffi_backend"]  # miniaudio's extension imports it
hook = collect

import os
import sys

from PyInstaller.depend import bindepend, dylib
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

datas = collect_data_files("sdl2dll")
binaries = collect_dynamic_libs("sdl2dll")
excludedimports = ["pip"]  # imported only to word a warning


def _include_library(path, include=dylib.include_library):
    name = os.path.basename(path)
    # SDL's add-ons ask for it by a name that only a system's copy has, which would bring X11 and more along.
    if name == "libSDL2-2.0.so.0":
        return False
    # Every Linux desktop has these, and its graphics driver cannot load beside an older copy.
    if name in ("libstdc++.so.6", "libgcc_s.so.1") and str(path).startswith(("/lib", "/usr/lib")):
        return False
    return include(path)


def _get_imports(file, *others, get=bindepend.get_imports):
    # Where a system's copy is installed, ldd also lists all that it needs. The wheel needs none of that.
    imports = get(file, *others)
    if "sdl2dll" not in str(file).split(os.sep):
        return imports
    return {(name, path) for name, path in imports if path is None or "sdl2dll" in str(path).split(os.sep)}


dylib.include_library = _include_library
if sys.platform == "linux":
    bindepend.get_imports = _get_imports

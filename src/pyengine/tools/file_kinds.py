"""The suffixes of the files that the engine loads."""

TILED_SUFFIXES = {
    ".tmx": "map",
    ".tmj": "map",
    ".tsx": "tileset",
    ".tsj": "tileset",
    ".tx": "template",
    ".tj": "template",
}
MODEL_SUFFIXES = (".gltf", ".glb")
ASSET_SUFFIXES = (
    *TILED_SUFFIXES,
    *MODEL_SUFFIXES,
    *(".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tga", ".webp", ".qoi", ".svg"),
    *(".wav", ".ogg", ".opus", ".mp3", ".flac"),
    *(".ttf", ".otf", ".ttc"),
    *(".glsl", ".frag"),
)

"""From a glTF material, with its textures and their extensions, to a `Surface`."""

from dataclasses import replace
from math import cos, sin
from typing import Any, Literal, NamedTuple

from pyengine._core.spatial3d.glossiness import convert_factors
from pyengine.resources.gltf.element import Element, lacking
from pyengine.resources.gltf.images import Images
from pyengine.resources.model_data import Surface, Texture, Wrap

_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp_to_edge", 33648: "mirrored_repeat"}
_ALPHA_MODES: dict[str, Literal["opaque", "mask", "blend"]] = {
    "OPAQUE": "opaque",
    "MASK": "mask",
    "BLEND": "blend",
}
_NEAREST = 9728
_GLOSSY = "KHR_materials_pbrSpecularGlossiness"


class Material(NamedTuple):
    surface: Surface = Surface()
    uv_sets: tuple[int, ...] = (0, 1)  # the TEXCOORD attributes that become a primitive's two sets


def read_material(material: Element, images: Images) -> Material:
    core = material.child("pbrMetallicRoughness")
    is_glossy = material.has_extension(_GLOSSY)
    glossy = material.extension(_GLOSSY)
    is_unlit = material.has_extension("KHR_materials_unlit")
    uses = {"color_texture": glossy.child("diffuseTexture") if is_glossy else core.child("baseColorTexture")}
    if not is_unlit:
        uses["emissive_texture"] = material.child("emissiveTexture")
        uses["metallic_roughness_texture"] = (
            glossy.child("specularGlossinessTexture") if is_glossy else core.child("metallicRoughnessTexture")
        )
        uses["normal_texture"] = material.child("normalTexture")
        uses["occlusion_texture"] = material.child("occlusionTexture")
    wanted = {name: _uv_set(use) for name, use in uses.items() if use}
    uv_sets = (0, 1) if max(wanted.values(), default=0) < 2 else (*dict.fromkeys([*wanted.values(), 0]),)[:2]
    textures: dict[str, Any] = {
        name: _texture(uses[name], uv_sets.index(uv_set), images)
        for name, uv_set in wanted.items()
        if uv_set in uv_sets
    }
    strength = material.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1.0)
    glow = _fractions(material, "emissiveFactor", (0.0, 0.0, 0.0))
    red, green, blue = (0.0 if is_unlit else part * max(strength, 0.0) for part in glow)
    surface = Surface(
        color=_fractions(core, "baseColorFactor", (1.0, 1.0, 1.0, 1.0)),
        metallic=_fraction(core.number("metallicFactor", 1.0)),
        roughness=_fraction(core.number("roughnessFactor", 1.0)),
        emissive=(red, green, blue),
        normal_scale=material.child("normalTexture").number("scale", 1.0),
        occlusion_strength=_fraction(material.child("occlusionTexture").number("strength", 1.0)),
        alpha_mode=material.choice("alphaMode", _ALPHA_MODES, "OPAQUE"),
        alpha_cutoff=material.number("alphaCutoff", 0.5),
        is_double_sided=material.flag("doubleSided"),
        is_unlit=is_unlit,
        **textures,
    )
    return Material(_from_glossy(surface, glossy, images) if is_glossy else surface, uv_sets)


def _from_glossy(surface: Surface, glossy: Element, images: Images) -> Surface:
    """The surface's two maps are still the diffuse and the specular one, which are taken to line up."""
    *diffuse, alpha = _fractions(glossy, "diffuseFactor", (1.0, 1.0, 1.0, 1.0))
    specular = _fractions(glossy, "specularFactor", (1.0, 1.0, 1.0))
    gloss = _fraction(glossy.number("glossinessFactor", 1.0))
    dull, shiny = surface.color_texture, surface.metallic_roughness_texture
    if shiny is None or surface.is_unlit:
        # With only a diffuse map, a bright specular color is a careless export far more often than metal.
        is_painted = dull is not None or surface.is_unlit
        red, green, blue, metallic = convert_factors(diffuse, (0, 0, 0) if is_painted else specular)
        return replace(surface, color=(red, green, blue, alpha), metallic=metallic, roughness=1 - gloss)
    colors, finishes = images.converted(
        dull.pixels if dull else None, shiny.pixels, (*diffuse, *specular, gloss)
    )
    return replace(
        surface,
        color=(1.0, 1.0, 1.0, alpha),
        metallic=1.0,
        roughness=1.0,
        color_texture=replace(dull or shiny, pixels=colors),
        metallic_roughness_texture=replace(shiny, pixels=finishes),
    )


def _uv_set(use: Element) -> int:
    return use.extension("KHR_texture_transform").integer("texCoord", use.integer("texCoord", 0))


def _image_of(texture: Element) -> Element | None:
    """The image that a texture shows, if it has one that can be decoded."""
    holders = (texture, texture.extension("EXT_texture_webp"))
    return next((holder.follow("source", "images") for holder in holders if holder.has("source")), None)


def _texture(use: Element, uv_set: int, images: Images) -> Texture | None:
    texture = use.follow("index", "textures")
    if (image := _image_of(texture)) is None:
        if others := texture.child("extensions").names():
            raise lacking(others[0])
        return None
    sampler = texture.follow("sampler", "samplers") if texture.has("sampler") else Element({})
    transform = use.extension("KHR_texture_transform")
    (left, top), (wide, high) = (
        transform.numbers("offset", (0.0, 0.0)),
        transform.numbers("scale", (1.0, 1.0)),
    )
    angle = transform.number("rotation", 0.0)
    return Texture(
        images.pixels(image),
        wrap=(sampler.choice("wrapS", _WRAPS, 10497), sampler.choice("wrapT", _WRAPS, 10497)),
        is_smooth=sampler.number("magFilter", 0) != _NEAREST,
        uv_set=uv_set,
        uv_transform=(wide * cos(angle), high * sin(angle), left, -wide * sin(angle), high * cos(angle), top),
    )


def _fraction(number: float) -> float:
    return min(max(number, 0.0), 1.0)


def _fractions(element: Element, key: str, default: tuple[float, ...]) -> Any:
    return tuple(map(_fraction, element.numbers(key, default)))

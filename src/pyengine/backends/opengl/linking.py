"""Joins games' shader files and their classes' variables into GLSL programs, and maps errors back.

Each file becomes a stage, whose `source` is the stage before. Its variables are globals, loaded from a table
of 32-bit words. The names that a file declares get a prefix, so that the files of one entity cannot clash.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from pyengine._core.render.styles import Kind
from pyengine.backends.opengl.gpu import HEAD_LINES, Program, glsl
from pyengine.backends.opengl.mesh_programs import (
    ALL_MAPS,
    ATTRIBUTES,
    BLOCKS,
    MAPS,
    mesh_fragment_shader,
    mesh_samplers,
    mesh_vertex_shader,
)
from pyengine.graphics.material import Shading
from pyengine.render.device import ShaderError

Subject: TypeAlias = Literal["view", "quads", "mesh"]
"""What a program shades."""

# OpenGL promises 16 textures, and the engine has the rest.
MOST_IMAGES: dict[Subject, int] = {"view": 12, "quads": 12, "mesh": 8}
_OWN_SAMPLERS = {"view": ("pe_input", "pe_original"), "quads": ("pe_page",), "mesh": MAPS}

_TYPES = {
    Kind.NUMBER: "float",
    Kind.WHOLE: "int",
    Kind.FLAG: "bool",
    Kind.COLOR: "vec4",
    Kind.VEC2: "vec2",
    Kind.VEC3: "vec3",
    Kind.VEC4: "vec4",
    Kind.IMAGE: "sampler2D",
}
_WORDS = {Kind.VEC2: 2, Kind.VEC3: 3, Kind.VEC4: 4, Kind.IMAGE: 0}
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_IGNORED = re.compile(r"^[ \t]*#[ \t]*version\b.*", re.MULTILINE)
_UNSUPPORTED = re.compile(r"#[ \t]*(include|line)\b|[^\t-\r -~]")
_UNIFORM = re.compile(r"\buniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+(\w+(?:\s*,\s*\w+)*)\s*(;?)")
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_TOKEN = re.compile(r"#[ \t]*define[ \t]+(\w+).*|#.*|[{(})]|struct\s+(\w+)|\b\w+\s+(\w+)(?=\s*[(=;,\[])")
_STRUCT = re.compile(r"\bstruct\s+\w+\s*\{([^{}]*)\}")
_MEMBER = re.compile(r"\b\w+(?=\s*[;,\[])")
_PREFIX = re.compile(r"\bpe\d+_")
_DRIVERS_LINE = re.compile(r"(?:(?:ERROR|WARNING): )?\d+[:(](\d+)\)?(?:\(\d+\))? ?: *(.*)")


class Stage(NamedTuple):
    """One class's shader, and the text of its file."""

    shading: Shading
    file: Path
    text: str


@dataclass(frozen=True)
class Linked:
    """A program, and how to give it its values."""

    program: Program
    stages: tuple[Stage, ...]
    variables: tuple[tuple[tuple[Kind, str, int], ...], ...]  # as `Style.write_values` takes them
    stride: int  # words for each quad; a multiple of 4
    first_lines: tuple[int, ...]  # of each stage's file, in the fragment shader
    has_margin: bool

    def error(self, log: str) -> ShaderError:
        """What a driver's log means for the game's own files."""
        log = _PREFIX.sub("", log)
        found = [match for line in log.splitlines() if (match := _DRIVERS_LINE.match(line.strip()))]
        faults = [match for match in found if "warning" not in match[0][: match.start(2) + 7].lower()]
        if not faults or log.startswith("Vertex"):
            return fault(self.stages[-1], None, " ".join(log.split()))
        number, words = int(faults[0][1]), faults[0][2].removeprefix("error: ")
        at = max(sum(first <= number for first in self.first_lines) - 1, 0)
        stage = self.stages[at]
        line = min(max(number - self.first_lines[at] + 1, 1), stage.text.rstrip().count("\n") + 1)
        return fault(stage, line, words + _hint(stage, words))


def fault(stage: Stage, line: int | None, words: str) -> ShaderError:
    """An error that names the file, and shows the line."""
    where = f"{stage.file}" if line is None else f"{stage.file}:{line}"
    shown = "" if line is None else "\n    " + stage.text.split("\n")[line - 1].strip()[:200]
    error = ShaderError(f"{where}: {words} (the shader of {stage.shading.owner}){shown}")
    error.path, error.line = stage.file, line
    return error


def link(stages: tuple[Stage, ...], subject: Subject) -> Linked:
    """Raises `ShaderError` for what can be seen to be wrong without compiling."""
    text, tail = _pattern(subject).split("// MATERIALS")
    variables, first_lines, loads, margins, images, words = [], [], [], ["0.0"], [], 0
    source = "pe_source"
    for at, stage in enumerate(stages):
        prefix, code, margin = f"pe{at}_", _code_of(stage), stage.shading.margin
        used = _variables_in(code, stage.shading)
        enabled, placed = f"{_word(words)} != 0u", [(Kind.ENABLED, "", words)]
        words += 1
        for name, kind in used.items():
            text += f"{'uniform ' * (kind is Kind.IMAGE)}{_TYPES[kind]} {prefix}{name};\n"
            if kind is Kind.IMAGE:
                images.append(prefix + name)
            else:
                loads.append(f"{prefix}{name} = {_value(kind, words)};")
            if name == margin:
                margins.append(f"({enabled} ? {_value(kind, words)} : 0.0)")
            placed.append((kind, f"_{name}" if kind in (Kind.COLOR, Kind.IMAGE) else name, words))
            words += _WORDS.get(kind, 1)
        if not isinstance(margin, str):
            margins.append(f"({enabled} ? {margin!r} : 0.0)")
        variables.append(tuple(placed))
        first_lines.append(HEAD_LINES + text.count("\n") + 2)
        names = {name: prefix + name for name in (*used, *_declared_in(code))}
        text += f"\n{_renamed(code, {'source': source} | names, set(used))}\n"
        result = f"{enabled} ? {prefix}shade(pe_at) : {source}(pe_at)"
        text += f"vec4 pe_stage{at}(vec2 pe_at) {{ return {result}; }}\n"
        source = f"pe_stage{at}"
    if len(images) > (most := MOST_IMAGES[subject]):
        raise fault(stages[-1], None, f"{len(images)} images are read at once, and the limit is {most}")

    stride = -(-words // 4)
    kept = " + ".join(f"texelFetch({name}, ivec2(0), 0)" for name in (*_OWN_SAMPLERS[subject], *images))
    kept += " + pe_drawn(pe_albedo(pe_at))" * (subject == "mesh")
    text += f"""vec4 pe_run(vec2 pe_at) {{
    if (pe_ints.x < 0) return pe_floats[0] + {kept} + vec4(pe_record(pe_values, 0));  // never; see Program
    pe_begin();
    {" ".join(loads)}
    return {source}(pe_at);
}}
#define PE_STRIDE
{tail}"""
    for_vertices = (
        f"#define PE_STRIDE {stride}\nuniform usampler2D pe_values;\nflat out int pe_start;\n"
        f"float pe_margin() {{ return {' + '.join(margins)}; }}\n"
    )
    program = _program(subject, for_vertices, text, [(name, "nearest") for name in ("pe_values", *images)])
    has_margin = any(stage.shading.margin for stage in stages)
    return Linked(program, stages, tuple(variables), 4 * stride, tuple(first_lines), has_margin)


def _pattern(subject: Subject) -> str:
    """The fragment shader that the stages go into."""
    tables = glsl("tables") + "uniform usampler2D pe_values;\n"
    if subject == "view":
        return tables + glsl("effect")
    whole = mesh_fragment_shader(ALL_MAPS) if subject == "mesh" else glsl("quads")
    offered = glsl("mesh_material" if subject == "mesh" else "material")
    return f"{tables}flat in int pe_start;\n" + whole.replace("// MATERIALS", f"{offered}// MATERIALS")


def _program(subject: Subject, for_vertices: str, fragment: str, samplers: list[tuple[str, str]]) -> Program:
    if subject == "mesh":
        vertex = mesh_vertex_shader(for_vertices)
        return Program(vertex, fragment, (*mesh_samplers(ALL_MAPS), *samplers), ATTRIBUTES, BLOCKS)
    if subject == "view":
        vertex, own = glsl("cover.vertex"), [(name, "linear") for name in _OWN_SAMPLERS[subject]]
    else:
        vertex = quads_vertex_shader(for_vertices + glsl("material.vertex"))
        own = [(name, "nearest") for name in ("pe_quads", "pe_details", *_OWN_SAMPLERS[subject])]
    return Program(vertex, fragment, (*own, *samplers))


def quads_vertex_shader(materials: str = "") -> str:
    return glsl("tables") + glsl("corners") + glsl("quads.vertex").replace("// MATERIALS", materials)


def _word(word: int) -> str:
    return f"pe_record(pe_values, pe_start + {word // 4}).{'xyzw'[word % 4]}"


def _value(kind: Kind, word: int) -> str:
    if kind is Kind.COLOR:
        return f"vec4(uvec4({_word(word)}) >> uvec4(24, 16, 8, 0) & 255u) / 255.0"
    if kind in (Kind.WHOLE, Kind.FLAG):
        return f"{_TYPES[kind]}({_word(word)})"
    parts = (f"uintBitsToFloat({_word(word + part)})" for part in range(_WORDS.get(kind, 1)))
    return f"{_TYPES[kind]}({', '.join(parts)})"


def _blank(match: re.Match[str]) -> str:
    return " " + "\n" * match[0].count("\n")


def _code_of(stage: Stage) -> str:
    """The file without comments, or what the engine supplies itself. Every line keeps its number."""
    code = _IGNORED.sub("", _COMMENT.sub(_blank, stage.text))
    kinds, owner = dict(stage.shading.variables), stage.shading.owner

    def refuse(at: int, words: str) -> ShaderError:
        return fault(stage, code.count("\n", 0, at) + 1, words)

    if match := _UNSUPPORTED.search(code):
        raise refuse(match.start(), f"{match[0]!r} cannot be used in a shader; take it out")
    for match in _UNIFORM.finditer(code):
        for name in map(str.strip, match[2].split(",")):
            if name not in kinds or not match[3]:
                raise refuse(match.start(), f"nothing sets the uniform {name!r}; make it a field of {owner}")
            if match[1] != _TYPES[kinds[name]]:
                raise refuse(match.start(), f"{owner}.{name} is a {_TYPES[kinds[name]]}, not a {match[1]}")
    if match := re.search(r"\bvoid\s+main\s*\(", code):
        raise refuse(match.start(), "the engine has main(); write 'vec4 shade(vec2 uv)' and return the color")
    if not re.search(r"\bvec4\s+shade\s*\(", code):
        raise fault(stage, None, "it has no 'vec4 shade(vec2 uv)'; write one that returns the color")
    return _UNIFORM.sub(_blank, code)


def _variables_in(code: str, shading: Shading) -> dict[str, Kind]:
    """Only those that are mentioned, so that another field may share a name with one of GLSL's functions."""
    mentioned = {match[0] for match in _NAME.finditer(code) if not _is_called(match)}
    return {name: kind for name, kind in shading.variables if name in mentioned or name == shading.margin}


def _is_called(match: re.Match[str]) -> bool:
    return match.string[match.end() : match.end() + 80].lstrip().startswith("(")


def _declared_in(code: str) -> list[str]:
    """Its macros, and the functions, structs and variables at its top level."""
    depth, names = 0, []
    for match in _TOKEN.finditer(code):
        depth += (match[0] in ("{", "(")) - (match[0] in ("}", ")"))
        if name := match[1] or (depth == 0 and (match[2] or match[3])):
            names.append(name)
    return [name for name in names if name not in ("float", "int", "sampler2D")]  # of `precision`


def _renamed(code: str, names: dict[str, str], variables: set[str]) -> str:
    """A call is not of a variable, and a struct's members keep their names, as they do after a dot."""
    members = {
        match.start() + body.start(1)
        for body in _STRUCT.finditer(code)
        for match in _MEMBER.finditer(body[1])
    }

    def rename(match: re.Match[str]) -> str:
        is_other = match.start() in members or (match[0] in variables and _is_called(match))
        return match[0] if is_other else names.get(match[0], match[0])

    return _NAME.sub(rename, code)


def _hint(stage: Stage, words: str) -> str:
    for name in stage.shading.others:
        if re.search(rf"[`'\"]{re.escape(name)}['\"]", words):
            owner = stage.shading.owner
            return f"; annotate {owner}.{name} as float, int, bool, pe.Vec2, pe.Vec3, pe.Color or pe.Image"
    return ""

// The page's WebGL2 context, and linking zengl's OpenGL calls to it.

const OPTIONS = { alpha: false, antialias: false, depth: false, powerPreference: "high-performance" };
const LONGEST_LOG = 1000;

export const canvas = document.getElementById("webgl");
let emscripten = null;
let gl = null;
let isAccelerated;
let restoring = null; // a promise, from a loss of the context until the game has noticed it

canvas.addEventListener("webglcontextlost", (event) => {
  event.preventDefault(); // which asks for it back
  restoring = new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve, { once: true }));
});

export function attach(module) {
  emscripten = module;
}

/** False where WebGL is emulated on the processor, which the engine's own rasterizer outruns. */
export function hasGpu() {
  if (isAccelerated === undefined) {
    const probe = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
    const names = probe?.getExtension("WEBGL_debug_renderer_info");
    const renderer = names ? probe.getParameter(names.UNMASKED_RENDERER_WEBGL) : "";
    isAccelerated = probe !== null && !/swiftshader|llvmpipe|basic render/i.test(renderer);
    probe?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return isAccelerated;
}

/** `bindings` is the JavaScript that zengl carries. Returns the longest side of a texture, or 0 with no WebGL2. */
export function start(bindings) {
  if (gl === null) {
    gl = canvas.getContext("webgl2", OPTIONS);
    if (gl === null) return 0;
    emscripten.mergeLibSymbols(link(bindings));
  }
  gl.getExtension("EXT_color_buffer_float");
  gl.getExtension("EXT_texture_filter_anisotropic");
  return gl.getParameter(gl.MAX_TEXTURE_SIZE);
}

export function isLost() {
  return restoring !== null;
}

export async function restored() {
  await restoring;
  restoring = null;
}

/** zengl 2.7's bindings, with its faults mended. */
function link(bindings) {
  const functions = (0, eval)(bindings)(emscripten, gl);

  // It does not know the size of an RGBA_INTEGER pixel.
  const upload = functions.zengl_glTexSubImage2D;
  functions.zengl_glTexSubImage2D = (target, level, x, y, width, height, format, type, address) => {
    if (format !== gl.RGBA_INTEGER) return upload(target, level, x, y, width, height, format, type, address);
    const heap = type === gl.INT ? emscripten.HEAP32 : emscripten.HEAPU32;
    const words = heap.subarray(address >>> 2, (address >>> 2) + 4 * width * height);
    gl.texSubImage2D(target, level, x, y, width, height, format, type, words);
  };

  // It ends a string at the address that is the string's length. Only the first kilobyte of memory is unused.
  for (const name of ["getShaderInfoLog", "getProgramInfoLog"]) {
    const log = gl[name].bind(gl);
    gl[name] = (object) => (log(object) ?? "").replace(/[^\n -~]/g, "").slice(0, LONGEST_LOG);
  }
  for (const name of ["zengl_glGetShaderInfoLog", "zengl_glGetProgramInfoLog"]) {
    const read = functions[name];
    functions[name] = (object, room, length, address) => {
      read(object, room, length, address);
      emscripten.HEAPU8[(address >>> 0) + room - 1] = 0;
    };
  }
  return functions;
}

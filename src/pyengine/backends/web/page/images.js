// Decoding image files to exactly their pixels, and encoding a JPEG.

export { decodeQoi } from "./qoi.js";

const AS_STORED = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
const SVG = "http://www.w3.org/2000/svg";
const TILE = 2048; // the largest texture that WebGL2 promises

let gl = null;

/** An ImageBitmap, or undefined if the file cannot be decoded. */
export async function open(file) {
  const bytes = file.toJs();
  const isSvg = new TextDecoder().decode(bytes.subarray(0, 4)) === "<svg";
  try {
    return await createImageBitmap(isSvg ? await drawn(bytes) : new Blob([bytes]), AS_STORED);
  } catch {
    return undefined;
  }
}

/** Only an image element reads SVG. It runs no script in one, and fetches nothing for it. */
async function drawn(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([sized(new TextDecoder().decode(svg))], { type: "image/svg+xml" }));
  try {
    await image.decode();
  } finally {
    URL.revokeObjectURL(image.src);
  }
  return image;
}

/** A desktop takes a missing size from the view box, and needs no namespace. */
function sized(text) {
  const parse = (source) => new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const root = parse(/^<svg[^>]*\sxmlns\s*=/.test(text) ? text : text.replace("<svg", `<svg xmlns="${SVG}"`));
  if (root.querySelector("parsererror")) throw new SyntaxError("the SVG is not well formed");
  for (const side of ["width", "height"]) {
    const isStated = /^[^%]+$/.test(root.getAttribute(side) ?? "");
    if (!isStated) root.setAttribute(side, root.viewBox.baseVal[side]);
  }
  return new XMLSerializer().serializeToString(root);
}

/** Rows of RGBA. Through WebGL where there is any, since a 2D canvas rounds the colors of translucent pixels. */
export async function read(image) {
  const { width, height } = image;
  if (gl === null || gl.isContextLost()) gl = document.createElement("canvas").getContext("webgl2");
  const rgba = gl === null ? throughCanvas(image) : new Uint8Array(4 * width * height);
  for (let y = 0; gl !== null && y < height; y += TILE) {
    for (let x = 0; x < width; x += TILE) {
      const size = [Math.min(TILE, width - x), Math.min(TILE, height - y)];
      const tile = Math.max(width, height) > TILE ? await createImageBitmap(image, x, y, ...size, AS_STORED) : image;
      readTile(tile, rgba, 4 * (y * width + x), width);
      if (tile !== image) tile.close();
    }
  }
  image.close();
  return rgba;
}

function readTile(tile, rgba, offset, rowLength) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, tile);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.pixelStorei(gl.PACK_ROW_LENGTH, rowLength);
  gl.readPixels(0, 0, tile.width, tile.height, gl.RGBA, gl.UNSIGNED_BYTE, rgba, offset);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
}

function throughCanvas(image) {
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height).data;
}

export async function encodeJpeg(rgba, width, height) {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba.toJs()), width, height), 0, 0);
  const file = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
  return file.arrayBuffer();
}

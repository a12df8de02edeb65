// Where on the page the game's picture goes, full screen, and waiting for the display.
//
// A canvas has the game's own size, or a whole multiple of it, and the browser scales it to fit. There are two,
// since a canvas cannot change between 2D and WebGL.

import { withBytes } from "./buffers.js";
import * as panel from "./panel.js";
import * as webgl from "./webgl.js";

const pixels = document.getElementById("pixels");
let canvas = pixels; // the one in use
let isOpen = false;
let size = [1, 1];
let fills = false;
let place = null; // in CSS pixels; null when it must be worked out again
let zoom = 1; // the canvas's pixels for each of the game's
let image = null;
let wantsFullscreen = false;

addEventListener("resize", () => (place = null));

/** False if another game has the page. */
export function open(width, height, fill) {
  if (isOpen) return false;
  [isOpen, size, fills, place, image] = [true, [width, height], fill, null, null];
  return true;
}

export function close() {
  isOpen = false;
}

export function setTitle(title) {
  document.title = title;
}

export function setIcon(png) {
  const icon = document.getElementById("icon");
  URL.revokeObjectURL(icon.href);
  icon.href = URL.createObjectURL(new Blob([png.toJs()], { type: "image/png" }));
}

export function onNextFrame(wake) {
  panel.hide();
  requestAnimationFrame(() => wake());
}

/** Show rows of 0xAARRGGBB words. */
export function showPixels(frame) {
  use(pixels);
  image ??= new ImageData(...size);
  const target = new Uint32Array(image.data.buffer);
  withBytes(frame, (bytes) => {
    const source = new Uint32Array(bytes.buffer, bytes.byteOffset, target.length);
    for (let at = 0; at < target.length; at++) {
      const word = source[at];
      target[at] = 0xff000000 | (word << 16) | (word & 0xff00) | ((word >> 16) & 0xff);
    }
  });
  const context = pixels.getContext("2d", { alpha: false, willReadFrequently: true }); // kept in memory
  context.putImageData(image, 0, 0);
  if (zoom > 1) {
    context.imageSmoothingEnabled = false;
    context.drawImage(pixels, 0, 0, ...size, 0, 0, pixels.width, pixels.height);
  }
}

/** How many times larger than the frame to draw it, or 0 if the context is lost. */
export function beginWebgl() {
  use(webgl.canvas);
  return webgl.isLost() ? 0 : zoom;
}

/** A point of the page, in the game's pixels. */
export function toFrame(x, y) {
  const { left, top, scale } = placement();
  return [(x - left) / scale, (y - top) / scale];
}

export function fromFrame(x, y) {
  const { left, top, scale } = placement();
  return [left + x * scale, top + y * scale];
}

/** A browser allows it only just after a press, so the next press asks again. */
export function wantFullscreen(on) {
  wantsFullscreen = on;
  if (on) retryFullscreen();
  else if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
}

export function retryFullscreen() {
  if (wantsFullscreen && !document.fullscreenElement && navigator.userActivation.isActive) {
    document.documentElement.requestFullscreen?.().catch(() => {});
  }
}

function use(wanted) {
  if (wanted !== canvas) [canvas.hidden, canvas, place] = [true, wanted, null];
  placement();
  if (canvas.hidden) canvas.hidden = false;
  // Here, not on a resize: changing a canvas's size clears it.
  if (canvas.width !== zoom * size[0]) canvas.width = zoom * size[0];
  if (canvas.height !== zoom * size[1]) canvas.height = zoom * size[1];
}

function placement() {
  const ratio = devicePixelRatio;
  if (place?.ratio === ratio) return place;
  const room = [innerWidth, innerHeight].map((side) => Math.max(Math.round(side * ratio), 1));
  const most = Math.min(room[0] / size[0], room[1] / size[1]);
  const scale = fills ? most : Math.floor(most) || most;
  const [left, top] = room.map((side, axis) => Math.floor((side - size[axis] * scale) / 2) / ratio);
  // At a fraction, enlarging by the next whole number and then smoothing keeps pixels both sharp and even.
  const isWhole = Number.isInteger(scale);
  zoom = isWhole ? 1 : Math.ceil(scale);
  place = { left, top, scale: scale / ratio, ratio };
  Object.assign(canvas.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${size[0] * place.scale}px`,
    height: `${size[1] * place.scale}px`,
    imageRendering: isWhole ? "pixelated" : "auto",
  });
  return place;
}

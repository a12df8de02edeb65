// Measuring and drawing runs of text with a game's font files, for backends/web/faces.py.

const LONGEST_SIDE = 32767; // of a canvas
const MOST_PIXELS = 1 << 28;

const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
let opened = 0;

/** A font, or undefined if the browser refuses the file. */
export async function open(file) {
  const face = await new FontFace(`game-font-${++opened}`, file.toJs()).load().catch(() => undefined);
  if (face === undefined) return undefined;
  document.fonts.add(face);

  function choose(size, backwards) {
    context.font = `${size}px ${face.family}`;
    context.direction = backwards ? "rtl" : "ltr";
    context.textAlign = "left";
  }

  return {
    measure(text, size, backwards) {
      choose(size, backwards);
      return Math.round(context.measureText(text).width);
    },

    /** How much of each pixel is covered, and where they lie in the line; or undefined if they are too many. */
    render(text, size, backwards, ascent, lineHeight) {
      choose(size, backwards);
      const box = context.measureText(text);
      const left = Math.min(Math.floor(-box.actualBoundingBoxLeft), 0);
      const top = Math.min(ascent - Math.ceil(box.actualBoundingBoxAscent), 0);
      const width = Math.max(Math.ceil(box.actualBoundingBoxRight), Math.round(box.width), 1) - left;
      const height = Math.max(ascent + Math.ceil(box.actualBoundingBoxDescent), lineHeight, 1) - top;
      if (Math.max(width, height) > LONGEST_SIDE || width * height > MOST_PIXELS) return undefined;
      Object.assign(context.canvas, { width, height }); // which clears it, and resets its font
      choose(size, backwards);
      context.fillStyle = "white";
      context.fillText(text, -left, ascent - top);
      const rgba = context.getImageData(0, 0, width, height).data;
      const coverage = new Uint8Array(width * height);
      for (let at = 0; at < coverage.length; at++) coverage[at] = rgba[4 * at + 3];
      return { left, top, width, height, coverage };
    },

    close() {
      document.fonts.delete(face);
    },
  };
}

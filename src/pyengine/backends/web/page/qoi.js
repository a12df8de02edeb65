// The QOI image format, which no browser reads.

const HEADER = 14;

/** Rows of RGBA. Where the file ends early, its last color goes on. */
export function decodeQoi(file, pixelCount) {
  const bytes = file.toJs();
  const rgba = new Uint8Array(4 * pixelCount);
  const seen = new Uint8Array(4 * 64);
  const color = Uint8Array.of(0, 0, 0, 255); // its channels wrap around, as the format requires
  for (let from = HEADER, to = 0, repeats = 0; to < rgba.length; to += 4) {
    if (repeats) {
      repeats--;
    } else if (from < bytes.length - 8) {
      const code = bytes[from++];
      const [kind, value] = [code >> 6, code & 63];
      if (code >= 254) {
        color.set(bytes.subarray(from, (from += code - 251)));
      } else if (kind === 0) {
        color.set(seen.subarray(4 * value, 4 * value + 4));
      } else if (kind === 1) {
        for (const channel of [0, 1, 2]) color[channel] += ((value >> (4 - 2 * channel)) & 3) - 2;
      } else if (kind === 2) {
        const others = bytes[from++];
        color[0] += value - 40 + (others >> 4);
        color[1] += value - 32;
        color[2] += value - 40 + (others & 15);
      } else {
        repeats = value;
      }
      seen.set(color, 4 * ((3 * color[0] + 5 * color[1] + 7 * color[2] + 11 * color[3]) % 64));
    }
    rgba.set(color, to);
  }
  return rgba;
}

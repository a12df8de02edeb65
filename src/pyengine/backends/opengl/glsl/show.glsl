// "Sharp bilinear": as if enlarged by pe_floats[0].xy with no smoothing, so only the edges of pixels blend.
uniform sampler2D pe_frame;
in vec2 pe_uv;
out vec4 pe_out;

void main() {
    vec2 size = vec2(textureSize(pe_frame, 0)), scale = pe_floats[0].xy, point = pe_uv * size;
    vec2 off = fract(point) - 0.5, plain = 0.5 - 0.5 / scale;
    pe_out = texture(pe_frame, (floor(point) + 0.5 + (off - clamp(off, -plain, plain)) * scale) / size);
    pe_out.a = max(pe_out.a, pe_floats[0].z);
}

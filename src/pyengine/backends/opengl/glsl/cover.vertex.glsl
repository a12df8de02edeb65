// One quad over the whole viewport. With pe_ints.w, it is upside down, as a window has it.
out vec2 pe_uv;

void main() {
    int corner = 0xE24 >> 2 * gl_VertexID & 3;
    pe_uv = vec2(corner == 1 || corner == 2, corner >= 2);
    gl_Position = vec4((2.0 * pe_uv - 1.0) * vec2(1, 1 - 2 * pe_ints.w), 0, 1);
}

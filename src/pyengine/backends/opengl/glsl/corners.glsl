// Each quad is six vertices. Its corners go clockwise from the top left.
int pe_corner() { return 0xE24 >> 2 * (gl_VertexID % 6) & 3; }

vec2 pe_corner_uv(int corner) { return vec2(corner == 1 || corner == 2, corner >= 2); }

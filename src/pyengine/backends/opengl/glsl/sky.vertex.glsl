// One quad at the greatest depth. pe_floats has the view's right, up and back, in the sky's own space.
out vec3 pe_way;

void main() {
    vec2 point = 2.0 * pe_corner_uv(pe_corner()) - 1.0;
    pe_way = pe_floats[0].xyz * point.x + pe_floats[1].xyz * point.y - pe_floats[2].xyz;
    gl_Position = vec4(point, 1, 1);
}

// A square around each of the core's Lamp records (src/core/render/lights.pyx).
//
// pe_floats[0]: the view's size, and the cosine and sine that turn the screen into the world.
uniform usampler2D pe_lamps;
flat out vec4 pe_place;  // x, y, radius and shadow map
flat out vec3 pe_color;
flat out vec4 pe_cone;   // aim, edge and core

void main() {
    int first = 3 * (pe_ints.x + gl_VertexID / 6);
    vec4 color = uintBitsToFloat(pe_record(pe_lamps, first + 1));
    pe_place = uintBitsToFloat(pe_record(pe_lamps, first));
    pe_color = color.rgb;
    pe_cone = uintBitsToFloat(pe_record(pe_lamps, first + 2));
    vec2 point = pe_place.xy + (2.0 * pe_corner_uv(pe_corner()) - 1.0) * color.w;
    gl_Position = vec4(2.0 * clamp(point / pe_floats[0].xy, 0.0, 1.0) - 1.0, 0, 1);
}

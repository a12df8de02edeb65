// One light's share of a pixel. src/core/render/lights.pyx has the same formulas, and explains them.
uniform usampler2D pe_shadows;
flat in vec4 pe_place;
flat in vec3 pe_color;
flat in vec4 pe_cone;
out vec4 pe_out;

const int FACE = 512;
const float SOAK = 24.0;

float lit(int ray, float away) {
    vec4 two = uintBitsToFloat(pe_record(pe_shadows, ray >> 1));
    vec2 depth = (ray & 1) == 0 ? two.xy : two.zw;
    return away <= depth.x ? 1.0 : away >= depth.y ? 0.0 : max(1.0 - (away - depth.x) / SOAK, 0.0);
}

float visibility(int map, vec2 point) {
    float away = max(abs(point.x), abs(point.y));
    bool is_steep = abs(point.y) > abs(point.x);
    int face = is_steep ? 2 + int(point.y < 0.0) : int(point.x < 0.0);
    float place = ((is_steep ? point.x : point.y) / away + 1.0) * float(FACE / 2) - 0.5;
    place = clamp(place, 0.0, float(FACE - 1));
    int ray = min(int(place), FACE - 2), first = (4 * map + face) * FACE;
    return mix(lit(first + ray, away), lit(first + ray + 1, away), place - float(ray));
}

void main() {
    vec2 off = gl_FragCoord.xy - pe_place.xy, turn = pe_floats[0].zw;
    vec2 point = vec2(off.x * turn.x - off.y * turn.y, off.x * turn.y + off.y * turn.x);
    float square = dot(point, point);
    float share = clamp(1.0 - square / (pe_place.z * pe_place.z), 0.0, 1.0);
    share *= share;
    if (pe_cone.z >= -1.0 && square > 0.0) {
        share *= smoothstep(pe_cone.z, pe_cone.w, dot(point, pe_cone.xy) / sqrt(square));
    }
    if (pe_place.w >= 0.0 && square > 0.0 && share > 0.0) share *= visibility(int(pe_place.w), point);
    pe_out = vec4(min(pe_color * share, 1.0), 0);
}

// pe_ints.x: 0 for a panorama, and 1 for a cross. pe_floats[3]: its tint. The middle of either faces -z.
uniform sampler2D pe_sky;
in vec3 pe_way;
out vec4 pe_out;

const float PI = 3.14159265;

vec2 on_cross(vec3 way) {
    vec3 size = abs(way);
    vec2 cell, point;
    if (size.y >= max(size.x, size.z)) {
        cell = vec2(1.0, 1.0 - sign(way.y));
        point = vec2(way.x / size.y, -way.z / way.y);
    } else if (size.x >= size.z) {
        cell = vec2(1.0 + sign(way.x), 1.0);
        point = vec2(way.z / way.x, -way.y / size.x);
    } else {
        cell = vec2(2.0 + sign(way.z), 1.0);
        point = vec2(-way.x / way.z, -way.y / size.z);
    }
    vec2 edge = 0.5 * vec2(4, 3) / vec2(textureSize(pe_sky, 0));  // so that no empty square bleeds in
    return (cell + clamp(0.5 + 0.5 * point, edge, 1.0 - edge)) / vec2(4, 3);
}

void main() {
    vec3 way = normalize(pe_way);
    vec2 around = vec2(0.5 + atan(way.x, -way.z) / (2.0 * PI), acos(clamp(way.y, -1.0, 1.0)) / PI);
    vec4 texel = textureLod(pe_sky, pe_ints.x == 1 ? on_cross(way) : around, 0.0);
    pe_out = vec4(texel.rgb * pe_floats[3].rgb, 1.0) * texel.a;
}

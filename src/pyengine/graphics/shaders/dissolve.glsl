// From 0 up to 1. Whole numbers, so that every GPU gives the same pattern.
float chance(vec2 corner) {
    uvec2 at = uvec2(ivec2(corner) + 4096);
    uint bits = at.x * 0x9E3779B1u ^ at.y * 0x85EBCA77u;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    return float((bits ^ bits >> 12) >> 16) / 65536.0;
}

float patches(vec2 point) {
    vec2 corner = floor(point), share = smoothstep(0.0, 1.0, point - corner);
    float top = mix(chance(corner), chance(corner + vec2(1, 0)), share.x);
    return mix(top, mix(chance(corner + vec2(0, 1)), chance(corner + vec2(1, 1)), share.x), share.y);
}

vec4 shade(vec2 uv) {
    vec4 drawn = source(uv);
    float left = patches(floor(uv * source_size) / max(grain, 1.0)) - amount;
    if (left < 0.0) return vec4(0.0);
    return left < min(edge, amount) ? vec4(mix(drawn.rgb, color.rgb, color.a), drawn.a) : drawn;
}
